"""Testing the small networks: a shape for the demo, a drawing, or a typed row."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import cast

import numpy as np
import streamlit as st

from bpnn.arrays import Array
from bpnn.data.demo import GridSize, as_pixels, as_row, standard_demo, toggle
from bpnn.data.drawings import as_bitmap, as_inputs
from bpnn.data.sketch import sketch_to_grid
from bpnn.errors import InputError
from bpnn.formats.numbers import SMALL_NUMBER
from bpnn.inference import ask, trace_of
from bpnn.storage import Model
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.diagram import compact_diagram
from bpnn.ui.charts.inside import is_drawable
from bpnn.ui.framework.components import panel, views
from bpnn.ui.framework.tab import held
from bpnn.ui.runs.handover import Handover, open_in_calculator, tested_demo_problem
from bpnn.ui.runs.plans import demo_in_use
from bpnn.ui.test.answers import answer_card
from bpnn.ui.test.canvas import canvas, drawing
from bpnn.ui.test.state import MAX_CELL, TestScreen, work

SOURCES = {"grid": "Click", "draw": "Draw", "example": "Test picture"}
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _shape(screen: TestScreen, size: int) -> str:
    """Puts the input into the state's grid, and returns the right answer if it is known."""

    source = screen.state.shape_from

    def grid() -> str:
        own = "" if source == "example" else work().state.grids.get(source, "")
        return own if len(own) == size**2 else "0" * size**2

    def put(pixels: str) -> None:
        work().change(grids={**work().state.grids, source: pixels})

    if source == "grid":
        screen.panel("grid", views("grids").grid(grid(), "280px", ""), lambda pixel, _: put(toggle(grid(), int(pixel))))
        screen.button("Clear", lambda: put(""), "Make every pixel white.", icon=":material/ink_eraser:")
    elif source == "draw":
        canvas(screen, "shape", lambda: put(""))
        if "1" not in grid():  # the strokes have changed, or the grid's size has
            put(sketch_to_grid(drawing("shape"), size))
    else:
        data = (demo if (demo := demo_in_use()).size == size else standard_demo(cast(GridSize, size))).dataset()
        shapes, chosen = [as_pixels(x) for x in data.test.x], (screen.state.example - 1) % len(data.test)
        screen.panel(
            "shapes", views("test").shapes(shapes, chosen), lambda number, _: screen.change(example=int(number))
        )
        screen.change(grid=shapes[chosen])
        return data.classes[data.test.labels[chosen]]
    screen.change(grid=grid() if "1" in grid() else "")
    return ""


def test_demo(screen: TestScreen, model: Model | None, origin: str, offer_training: Callable[[], None]) -> None:
    size = math.isqrt(model.network.sizes[0]) if model else demo_in_use().size
    if model is None and screen.state.network and screen.state.network.data.demo:
        size = screen.state.network.data.demo.size
    with st.container(horizontal=True, gap="medium", key="input-and-answers"):
        with st.container(width=280):
            truth = _shape(screen, size)
        with st.container(key="answers"):
            if model:
                grid = screen.state.grid
                x = as_row(grid) if "1" in grid and len(grid) == size**2 else None
                prompt = f"Make a shape. It has learned {', '.join(model.classes)}."
                _answer(model, origin, x, prompt, truth)
                if x is not None and screen.shows("calculator"):
                    _offer_calculator(screen, model, x, truth)
            else:
                st.write("There is no demo network yet.")
            offer_training()


def _answer(model: Model, origin: str, x: Array | None, prompt: str, truth: str = "") -> None:
    cards = [answer_card("Your network", origin, model, x, prompt, truth)]
    if x is not None and is_drawable(model.network):
        with suppress(InputError):  # the card says why
            levels = [x.ravel(), *(y[0] for y in trace_of(model, x).y)]
            cards.append(compact_diagram(model.network.weights, levels, model.output_names, 260))
    panel("answer", views("test").side_by_side(cards, ""))


def _offer_calculator(screen: TestScreen, model: Model, x: Array, truth: str) -> None:
    with suppress(InputError):  # the card says why
        label = model.classes.index(truth) if truth in model.classes else ask(model, x).ranking[0]
        held(Handover).demo_example = x, label
        screen.button(
            "See every number in the Calculator",
            lambda: open_in_calculator(tested_demo_problem(), Conventions(), preset="demo"),
            "This network, on this picture.",
            icon=":material/calculate:",
        )


def test_drawing(screen: TestScreen, model: Model | None, origin: str, offer_training: Callable[[], None]) -> None:
    with st.container(horizontal=True, gap="medium", key="input-and-answers"):
        with st.container(width=280):
            canvas(screen, "drawing", lambda: screen.change(drawing=as_bitmap(drawing("drawing"))))
        with st.container(key="answers"):
            if model:
                x = as_inputs(screen.state.drawing) if screen.state.drawing else None
                _answer(model, origin, x, f"Draw something new. It has learned {', '.join(model.classes)}.")
            offer_training()


def _plain_inputs(model: Model) -> dict[str, str]:
    count = model.network.sizes[0]
    names = [f"x{n}".translate(_LOWERED) for n in range(1, count + 1)] if count > 1 else ["x"]
    return dict.fromkeys(names, "0") | {names[0]: "1"}


def test_row(screen: TestScreen, model: Model | None, origin: str, offer_training: Callable[[], None]) -> None:
    if model:
        columns = model.encoding.columns if model.encoding else ()
        usual = {column.name: column.typical_cell for column in columns} or _plain_inputs(model)
        changed = dict(screen.state.typed)
        typed = {name: changed.get(number, text) for number, (name, text) in enumerate(usual.items())}

        def edited(number: str, text: str) -> None:
            if len(text) > MAX_CELL:
                raise InputError(f"A cell can have at most {MAX_CELL} characters.")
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
        screen.panel(
            "row", views("test").row(typed, choices, x), edited, {str(n): text for n, text in enumerate(typed.values())}
        )
    offer_training()
