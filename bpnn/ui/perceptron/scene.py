"""The Perceptron page as one panel, and what each of its controls does."""

import secrets
import threading
from dataclasses import dataclass
from functools import partial

from cachetools import LRUCache, cached
from markupsafe import Markup

from bpnn.formats.numbers import SMALL_NUMBER
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.perceptron.neurons import GATES, XOR_SOLVED, XOR_UNSOLVED, Neuron, hidden_obstacle
from bpnn.teaching.perceptron.rule import as_problem, next_update
from bpnn.ui.framework.components import views
from bpnn.ui.framework.drag import Frame, draggable, pack
from bpnn.ui.framework.screen import Screen
from bpnn.ui.framework.tab import held
from bpnn.ui.perceptron import frames
from bpnn.ui.perceptron.state import PerceptronState
from bpnn.ui.runs.handover import open_in_calculator

PerceptronScreen = Screen[PerceptronState]


@dataclass
class LastRun:
    """The browser replays a run, for as long as the page stands where that ended."""

    ended_in: PerceptronState | None = None
    replay: tuple[int, str] | None = None


def _released(screen: PerceptronScreen, handle: str, values: list[float]) -> None:
    state = screen.state
    match handle.split(), values:
        case ["arrow", name], [w1, w2]:
            screen.state = state.with_weights(name, w1=w1, w2=w2)
        case ["line", name], [b]:
            screen.state = state.with_weights(name, b=b)
        case ["weight", name, "w1" | "w2" | "b" as part], [value]:
            screen.state = state.with_weights(name, **{part: value})
        case ["point", index], [x1, x2] if index.isdecimal():
            screen.state = state.with_point(int(index), x1=x1, x2=x2)
        case ["rate"], [rate]:
            screen.state = state.edited(rate=rate)


def _acted(screen: PerceptronScreen, action: str, text: str) -> None:
    state = screen.state
    match action.split():
        case ["weight", _, part] if part in Neuron.model_fields:
            _released(screen, action, [SMALL_NUMBER.read(text, str(Neuron.model_fields[part].title))])
        case ["rate"]:
            _released(screen, action, [SMALL_NUMBER.read(text, frames.RATE.label)])
        case ["input", index, "x1" | "x2" as part] if index.isdecimal():
            screen.state = state.with_point(int(index), **{part: SMALL_NUMBER.read(text, f"Point {int(index) + 1}")})
        case ["network", network]:
            screen.state = state.with_network(network)
        case ["gate", gate] if gate in GATES:
            screen.state = state.with_gate(gate)
        case ["add", "0" | "1" as target]:
            screen.state = state.with_new_point(int(target))
        case ["target", index, "0" | "1" as target] if index.isdecimal():
            screen.state = state.with_point(int(index), target=int(target))
        case ["remove", index] if index.isdecimal():
            screen.state = state.without_point(int(index))
        case ["table", wanted]:
            screen.change(table=wanted == "open")
        case ["step"]:
            screen.require_mended("perceptron")
            screen.state = state.after(state.updates + 1)
        case ["back"]:
            screen.state = state.after(state.updates - 1)
        case ["rewind"]:
            screen.state = state.after(0)
        case ["run"]:
            screen.require_mended("perceptron")
            screen.state = end = state.at_the_end()
            first = state.updates if state.updates < end.updates else 0
            held(LastRun).ended_in, held(LastRun).replay = end, (first, secrets.token_hex(4))
        case ["solve"]:
            screen.state = state.edited(points=GATES["XOR"], layer=XOR_SOLVED)
        case ["scramble"]:
            screen.change(layer=XOR_UNSOLVED)
        case ["calculator"]:
            screen.require_mended("perceptron")
            first = state.updates % len(state.points)
            points = state.points[first:] + state.points[:first]
            open_in_calculator(as_problem(points, state.neuron, state.rate), Conventions())


@cached(LRUCache(100), condition=threading.Condition())
def drawn(state: PerceptronState, hidden: tuple[str, ...], run: tuple[int, str] | None) -> tuple[Markup, str]:
    """The page's HTML and its frames, made once for all the students who are in the same state."""
    tracks, view = frames.at_rest(state), views("perceptron")
    if state.network == "layer":
        obstacle = hidden_obstacle(state.points, state.layer)
        html = view.layer(state, Frame(tracks), hidden, GATES, frames.INPUTS, frames.HIDDEN, obstacle)
    else:
        update = next_update(state.problem, state.history)
        now = Frame(tracks | frames.line_tracks("next", (*update.after,)))
        html = view.neuron(state, now, hidden, GATES, frames.INPUTS, frames.SLIDERS.values(), frames.RATE, update)
    return html, pack(frames.handles(state, run))


def show(screen: PerceptronScreen) -> None:
    state, last = screen.state, held(LastRun)
    if last.ended_in != state:
        last.ended_in = last.replay = None
    html, handles = drawn(state, screen.note.hidden, last.replay)
    boxes = {f"weight {name} {part}": value for name, neuron in state.neurons.items() for part, value in neuron}
    if state.table:
        boxes |= {f"input {n} {part}": value for n, point in enumerate(state.points) for part, value in point}
    texts = {name: str(value) for name, value in (boxes | {"rate": state.rate}).items()}
    draggable(screen, "perceptron", html, handles, partial(_released, screen), partial(_acted, screen), texts)
