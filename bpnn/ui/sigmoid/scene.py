"""The Sigmoid page's picture, what each of its controls does, and the theory beneath."""

import threading
from functools import cache, partial

import numpy as np
import streamlit as st
from cachetools import LRUCache, cached
from markupsafe import Markup

from bpnn.formats.numbers import ANY_NUMBER
from bpnn.teaching.course.prose import paragraphs
from bpnn.teaching.sigmoid import DERIVATION, curve
from bpnn.ui.framework.components import panel, views
from bpnn.ui.framework.drag import Frame, draggable, pack
from bpnn.ui.framework.screen import Screen
from bpnn.ui.sigmoid import frames
from bpnn.ui.sigmoid.state import OTHERS, SigmoidState, path_of


def _released(screen: Screen[SigmoidState], handle: str, values: list[float]) -> None:
    if handle in frames.SLIDERS and values:
        screen.put(path_of(handle), values[0])


def _acted(screen: Screen[SigmoidState], action: str, text: str) -> None:
    match action.split():
        case [name] if name in frames.SLIDERS:
            screen.put(path_of(name), ANY_NUMBER.read(text, frames.SLIDERS[name].label))
        case ["mover", mover]:
            screen.change(mover=mover)
        case ["compare", name]:
            chosen = set(screen.state.others) ^ {name}
            screen.change(others=[other for other in OTHERS if other in chosen])


def _exact_points(state: SigmoidState) -> dict[str, list[str]]:
    """For downloading: the picture's own places are too coarse."""
    return {
        name: [
            " ".join(f"{u:g},{y:.6g}" for u, y in zip(frames.ALONG.tolist(), ys.tolist(), strict=True)) for ys in both
        ]
        for name, both in frames.curves(state.beta, state.others).items()
    }


@cached(LRUCache(200), condition=threading.Condition())
def drawn(state: SigmoidState, hidden: tuple[str, ...]) -> tuple[Markup, str]:
    """The page's HTML and its frames, made once for all the students who are in the same state."""
    plots = frames.plots(state.beta, state.others)
    now, points = Frame(frames.at_rest(state)), _exact_points(state)
    html = views("sigmoid").page(state, now, hidden, plots, frames.TICKS, points, frames.SLIDERS, OTHERS)
    return html, pack(frames.handles(state, "beta" not in hidden))


def show(screen: Screen[SigmoidState]) -> None:
    state = screen.state
    shown = ["beta", *(dict(state.neuron) if state.mover == "neuron" else ["u"])]
    texts = {name: str(state.setting(name)) for name in shown}
    picture = drawn(state.but(view="derivation"), screen.note.hidden)
    draggable(screen, "sigmoid", *picture, partial(_released, screen), partial(_acted, screen), texts)


@cache
def _derivation() -> Markup:
    return views("sigmoid").derivation([(paragraphs(f"$${formula}$$"), reason) for formula, reason in DERIVATION])


def derivation() -> None:
    panel("derivation", _derivation())


def table(beta: float) -> None:
    u = np.arange(-10, 11)
    rows = [(f"{n}", f"{y:.9f}", f"{slope:.9f}") for n, y, slope in zip(u, *curve(u, beta), strict=True)]
    st.caption(f"With β = {beta:g}. MATLAB calls these two functions logsig and dlogsig.")
    st.html(views("shell").table(("u", "f(u)", "f′(u)"), rows))
