"""The Descent page as one panel, and what each of its controls does."""

import threading
from functools import partial

import streamlit as st
from cachetools import LRUCache, cached
from markupsafe import Markup

from bpnn.formats.numbers import SMALL_NUMBER
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.descent.landscapes import SHAPES
from bpnn.teaching.descent.race import RACERS, STEPS
from bpnn.teaching.descent.working import next_step
from bpnn.ui.descent import frames
from bpnn.ui.descent.state import DescentState
from bpnn.ui.descent.surface import surface
from bpnn.ui.descent.terrain import terrain
from bpnn.ui.framework.components import chart, views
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
        case ["view", view]:
            screen.change(surface=view == "surface")
        case ["next"]:
            screen.change(step=(state.step + 1) % (STEPS + 1))
        case ["calculator"]:
            screen.require_mended("descent")
            problem, applied = state.for_the_calculator()
            open_in_calculator(problem, Conventions(), applied=applied, in_table=applied)


@cached(LRUCache(100), condition=threading.Condition())
def drawn(state: DescentState, hidden: tuple[str, ...]) -> tuple[Markup, str]:
    """The page's HTML and its frames, made once for all the students who are in the same state."""
    path = frames.race(state)[state.followed][0]
    working = next_step(state.landscape, state.followed, path, state.step, state.rate, state.momentum)
    land, now = terrain(state.landscape), Frame(frames.at_rest(state))
    html = views("descent").page(state, now, hidden, land, SHAPES, RACERS, frames.MOMENTUM, frames.STEP, working)
    return html, pack(frames.handles(state))


def show(screen: Screen[DescentState]) -> None:
    state, hidden, acted = screen.state, screen.note.hidden, partial(_acted, screen)
    screen.panel("landscapes", views("descent").choices(state, hidden, SHAPES), acted)
    with st.container(key="landscape"):
        shown = [setting for setting in SETTINGS if setting != "momentum" or setting in state.racers]
        texts = {setting: str(getattr(state, setting)) for setting in shown}
        draggable(screen, "descent", *drawn(state, hidden), partial(_released, screen), acted, texts)
        if state.surface and state.weights == 2:
            with st.container(key="relief"):
                chart("surface", surface(state))
                st.html(views("descent").without_webgl())
