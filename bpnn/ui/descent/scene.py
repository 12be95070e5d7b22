"""The Descent page as one panel, and what each of its controls does."""

from functools import lru_cache, partial

from markupsafe import Markup

from bpnn.formats.numbers import SMALL_NUMBER
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.descent.landscapes import SHAPES
from bpnn.teaching.descent.race import RACERS, STEPS
from bpnn.teaching.descent.working import plain_step
from bpnn.ui.descent import frames
from bpnn.ui.descent.state import DescentState
from bpnn.ui.descent.terrain import terrain
from bpnn.ui.framework.components import views
from bpnn.ui.framework.drag import Frame, draggable, pack
from bpnn.ui.framework.screen import Screen
from bpnn.ui.runs.handover import open_in_calculator

SETTINGS = ("rate", "momentum", "step")


def _released(screen: Screen[DescentState], handle: str, values: list[float]) -> None:
    if handle == "start":
        screen.state = screen.state.started_at(tuple(values))
    elif handle in SETTINGS and values:
        screen.put(handle, values[0])


def _acted(screen: Screen[DescentState], action: str, text: str) -> None:
    state = screen.state
    match action.split():
        case [setting] if setting in SETTINGS:
            screen.put(setting, SMALL_NUMBER.read(text, str(DescentState.model_fields[setting].title)))
        case ["shape", shape] if shape in SHAPES:
            screen.state = state.moved_to(shape, state.weights)
        case ["weights", "1" | "2" as count]:
            screen.state = state.moved_to(state.shape, int(count))
        case ["race", racer]:
            racers = {*state.racers, racer} if text else set(state.racers) - {racer}
            screen.attempt(lambda: setattr(screen, "state", state.with_racers(racers, state.followed)))
        case ["follow", racer]:
            screen.state = state.with_racers({*state.racers, racer}, racer)
        case ["next"]:
            screen.change(step=(state.step + 1) % (STEPS + 1))
        case ["calculator"]:
            screen.require_mended("descent")
            open_in_calculator(state.problem, Conventions())


@lru_cache(maxsize=100)
def drawn(state: DescentState, hidden: tuple[str, ...]) -> tuple[Markup, str]:
    """The page's HTML and its frames."""
    point = state.path(state.followed)[state.step]
    working = plain_step(state.landscape, state.followed, state.step, point, state.rate)
    land, now = terrain(state.landscape), Frame(frames.at_rest(state))
    html = views("descent").page(state, now, hidden, land, SHAPES, RACERS, frames.MOMENTUM, frames.STEP, working)
    return html, pack(frames.handles(state))


def show(screen: Screen[DescentState]) -> None:
    html, handles = drawn(screen.state, screen.note.hidden)
    texts = {setting: str(getattr(screen.state, setting)) for setting in SETTINGS}
    draggable(screen, "descent", html, handles, partial(_released, screen), partial(_acted, screen), texts)
