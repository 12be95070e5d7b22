"""How a network decides on a digit: the stages, the layers, the evidence and disturbing it."""

import numpy as np
import streamlit as st

from bpnn.errors import InputError
from bpnn.inference import Answer, ask, evidence
from bpnn.storage import Model
from bpnn.ui.charts.rasters import ink_picture, signed_picture, to_unit
from bpnn.ui.framework.components import panel, views
from bpnn.ui.framework.screen import lazy_tabs
from bpnn.ui.test import corrections, disturbing
from bpnn.ui.test.state import Disturbance, TestScreen, TestState

VIEWS = {"stages": "Stages", "layers": "Layers", "why": "Why?", "disturb": "Disturb it", "teach": "Correct it"}


def alterations(state: TestState, has_stages: bool) -> str:
    """A reminder of what shapes the answer but may be out of sight."""
    notes = {
        "This digit is kept as the network received it. A new one replaces it.": state.picture and not has_stages,
        "Centring is off.": not state.centring and state.digit_from != "example",
        "The picture is disturbed.": state.disturbance != Disturbance(),
    }
    return " ".join(note for note, applies in notes.items() if applies)


def show(screen: TestScreen, question: disturbing.Question, original: Model, stages: dict[str, str]) -> None:
    (title, (model, _)), pixels = next(iter(question.asked.items())), question.received(screen.state.disturbance)
    view = lazy_tabs(screen, VIEWS)
    if view == "stages":
        received = {} if pixels is None else {"Received: 28×28": ink_picture(pixels)}
        kept = stages if screen.state.centring else dict(list(stages.items())[:1])
        panel("stages", views("test").stages(kept | received))
        screen.control(st.toggle, "centring", disabled=screen.state.digit_from == "example")
    elif view == "disturb":
        disturbing.offer(screen, question)
    elif view and pixels is None:
        st.caption("This fills in once there is a digit.")
    elif view and pixels is not None:
        try:
            answer = ask(model, pixels)
        except InputError:  # the answer's card says why
            return
        if view == "layers":
            panel("layers", views("test").layers(title, _activity(answer)))
        elif view == "why":
            slopes = to_unit(evidence(model, answer).reshape(28, 28))
            pictures = [signed_picture(1.5 * values) for values in (to_unit(slopes * pixels), slopes)]
            panel("why", views("test").why(title, answer, *pictures))
        else:
            corrections.offer(screen, original, pixels)


def _activity(answer: Answer) -> list[tuple[str, int, int]]:
    """Each hidden layer as a picture with a square for each neuron, its size, and how many are active."""
    layers = []
    for y in answer.trace.y[:-1]:
        columns = min(y.size, 32 if y.size <= 256 else 64)
        squares = np.pad(to_unit(y[0]), (0, -y.size % columns)).reshape(-1, columns)
        layers.append((signed_picture(squares), y.size, int(np.count_nonzero(squares > 0.1))))
    return layers
