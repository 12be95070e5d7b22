"""Testing the small networks: a shape for the demo, or a typed row for a table or the plane."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import cast

import numpy as np
import streamlit as st

from bpnn.arrays import Array
from bpnn.data.demo import GridSize, as_pixels, as_row, standard_demo, toggle
from bpnn.data.sketch import sketch_to_grid
from bpnn.errors import InputError
from bpnn.formats.numbers import SMALL_NUMBER
from bpnn.inference import ask
from bpnn.storage import Model
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.diagram import compact_diagram
from bpnn.ui.calculator.state import open_in_calculator
from bpnn.ui.charts.inside import is_drawable
from bpnn.ui.framework.components import panel, views
from bpnn.ui.test.answers import answer_card
from bpnn.ui.test.canvas import canvas
from bpnn.ui.test.state import TestScreen, demo_in_use, desk, tested_demo_problem

SOURCES = {"grid": "Click", "draw": "Draw", "example": "Test picture"}


def _shape(screen: TestScreen, size: int) -> str:
    """Puts the input into the state's grid, and returns the right answer if it is known."""

    def grid() -> str:
        return screen.state.grid if len(screen.state.grid) == size**2 else "0" * size**2

    if screen.state.shape_from == "grid":
        flip = screen.guarded(lambda pixel, _: screen.change(grid=toggle(grid(), int(pixel))))
        panel("grid", views("grids").grid(grid(), "280px", ""), flip)
        screen.button("Clear", lambda: screen.change(grid=""), "Make every pixel white.", icon=":material/ink_eraser:")
    elif screen.state.shape_from == "draw":
        if drawn := canvas(screen, "shape", 26, lambda: screen.change(grid="")):
            screen.change(grid=sketch_to_grid(drawn, size))
    else:
        data = (demo if (demo := demo_in_use()).size == size else standard_demo(cast(GridSize, size))).dataset()
        shapes, chosen = [as_pixels(x) for x in data.test.x], (screen.state.example - 1) % len(data.test)
        choose = screen.guarded(lambda number, _: screen.change(example=int(number)))
        panel("shapes", views("test").shapes(shapes, chosen), choose)
        screen.change(grid=shapes[chosen])
        return data.classes[data.test.labels[chosen]]
    return ""


def test_demo(screen: TestScreen, model: Model | None, origin: str, offer_training: Callable[[], None]) -> None:
    size = math.isqrt(model.network.sizes[0]) if model else demo_in_use().size
    if model is None and screen.state.network and screen.state.network.data.demo:
        size = screen.state.network.data.demo.size
    with st.container(horizontal=True, gap="medium", key="desk"):
        with st.container(width=280):
            truth = _shape(screen, size)
        with st.container(key="answers"):
            if model:
                grid = screen.state.grid
                x = as_row(grid) if "1" in grid and len(grid) == size**2 else None
                prompt = f"Make a shape. It has learned {', '.join(model.classes)}."
                _answer(model, origin, x, prompt, truth)
                if x is not None:
                    _offer_calculator(screen, model, x, truth)
            else:
                st.write("There is no demo network yet.")
            offer_training()


def _answer(model: Model, origin: str, x: Array | None, prompt: str, truth: str = "") -> None:
    cards = [answer_card("Your network", origin, model, x, prompt, truth)]
    if x is not None and is_drawable(model.network):
        with suppress(InputError):  # the card says why
            levels = [x.ravel(), *(y[0] for y in ask(model, x).trace.y)]
            cards.append(compact_diagram(model.network.weights, levels, model.classes, 260))
    panel("answer", views("test").side_by_side(cards, ""))


def _offer_calculator(screen: TestScreen, model: Model, x: Array, truth: str) -> None:
    try:
        desk().demo_example = x, model.classes.index(truth) if truth in model.classes else ask(model, x).ranking[0]
        if st.button(
            "See every number in the Calculator", icon=":material/calculate:", help="This network, on this picture."
        ):
            open_in_calculator(tested_demo_problem(), Conventions(), "demo")
    except InputError as error:
        screen.refusal = str(error)


def test_row(screen: TestScreen, model: Model | None, origin: str, offer_training: Callable[[], None]) -> None:
    if model:
        columns = model.encoding.columns if model.encoding else ()
        usual = {column.name: column.typical_cell for column in columns} or {"x₁": "1", "x₂": "0"}
        changed = dict(screen.state.typed)
        typed = {name: changed.get(number, text) for number, (name, text) in enumerate(usual.items())}

        def edited(number: str, text: str) -> None:
            screen.change(typed=list({**dict(screen.state.typed), int(number): text}.items()))

        choices = {column.name: column.categories for column in columns}
        x, prompt = None, ""
        try:
            x = (
                model.encoding.encode_row(typed)
                if model.encoding
                else np.array([SMALL_NUMBER.read(text, name) for name, text in typed.items()])
            )
        except InputError as error:
            prompt = str(error)
        _answer(model, origin, x, prompt)
        panel("row", views("test").row(typed, choices, x), screen.guarded(edited))
    offer_training()
