"""Entering a problem: its sizes, its numbers and its conventions."""

from functools import partial

import streamlit as st

from bpnn.activations import HIDDEN_ACTIVATIONS, OUTPUT_ACTIVATIONS
from bpnn.formats.numbers import parse_layers
from bpnn.formats.text import dashed
from bpnn.teaching.calculator.cells import cell_fields, cells, describe, resized, shown_blocks
from bpnn.teaching.calculator.conventions import LOSS_NAMES
from bpnn.teaching.calculator.pasting import typed_into
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.notation import MAX_LAYERS, MAX_NEURONS, layer_letters
from bpnn.ui.calculator.state import CalculatorScreen, can_undo, edit, removed_cells, undo
from bpnn.ui.framework.boxes import number_box, number_field, text_box
from bpnn.ui.framework.components import views
from bpnn.ui.framework.screen import declared_options, row


def undo_button(screen: CalculatorScreen) -> None:
    screen.button(
        "Undo",
        lambda: undo(screen),
        "Take back the last edit or update.",
        icon=":material/undo:",
        disabled=not can_undo(screen),
    )


def _change(screen: CalculatorScreen, field: str, value: object) -> None:
    edit(screen, screen.state.problem.but(**{field: value}))


def numbers(screen: CalculatorScreen) -> None:
    problem, conventions = screen.state.problem, screen.state.conventions

    def resize(text: str) -> None:
        sizes = parse_layers(text)
        edit(screen, resized(screen.state.problem, sizes, removed_cells(), screen.state.seed))

    def fill() -> None:
        now = screen.state.problem
        screen.refused.clear()
        edit(screen, now.but(**cell_fields(now.sizes, now.biases is not None, {}, screen.state.seed)))

    def type_in(name: str, text: str) -> None:
        edit(screen, typed_into(screen.state.problem, screen.state.conventions, name, text))

    with row():
        text_box(
            screen,
            "sizes",
            dashed(problem.sizes),
            resize,
            label="Layer sizes",
            help=f"Inputs first, such as 2-3-1. Up to {MAX_LAYERS} layers of {MAX_NEURONS} neurons.",
            width=150,
        )
        number_box(screen, "rate", problem.rate, partial(_change, screen, "rate"), **declared_options(Problem, "rate"))
        _biases_control(screen, "biases")
        number_field(screen, "seed", width=130)
        screen.button("Fill at random", fill, "Replace every number, using the seed.", icon=":material/casino:")
        undo_button(screen)
    blocks = shown_blocks(problem, conventions)
    sheets = views("calculator").sheets(blocks, partial(describe, conventions=conventions))
    screen.panel("sheets", sheets, type_in, blocks[0][1])


def _biases_control(screen: CalculatorScreen, key: str) -> None:
    def choose(mode: str) -> None:
        now = screen.state.problem
        zeros = dict.fromkeys(cells(now.but(biases=[[0.0] * size for size in now.sizes[1:]])), 0.0)
        fields = cell_fields(now.sizes, mode != "absent", zeros | removed_cells() | cells(now), 0)
        edit(screen, now.but(**fields, update_biases=mode != "frozen"))

    problem = screen.state.problem
    screen.bound(
        st.segmented_control,
        key,
        "absent" if problem.biases is None else "updated" if problem.update_biases else "frozen",
        choose,
        label="Biases",
        options=["absent", "frozen", "updated"],
        help="Frozen biases are added in the forward pass but never change.",
    )


def conventions(screen: CalculatorScreen) -> None:
    problem = screen.state.problem

    def activate(layer: int, name: str) -> None:
        names: list[str] = list(screen.state.problem.activations)
        names[layer] = name
        _change(screen, "activations", names)

    with row(gap="medium"):
        options = declared_options(Problem, "loss") | {"options": list(LOSS_NAMES), "format_func": LOSS_NAMES.get}
        screen.bound(st.segmented_control, "loss", problem.loss, partial(_change, screen, "loss"), **options)
        screen.control(st.segmented_control, "conventions.delta", names={"plus": "δ = ∂E/∂u", "minus": "δ = −∂E/∂u"})
        _biases_control(screen, "biases")
        screen.control(st.segmented_control, "conventions.offset")
        screen.control(st.segmented_control, "conventions.written")
        number_field(screen, "conventions.decimals", width=130)
        for layer, letter in enumerate(layer_letters(len(problem.sizes))[1:]):
            screen.bound(
                st.selectbox,
                f"activation-{letter}",
                problem.activations[layer],
                partial(activate, layer),
                label=f"Activation of {letter}",
                options=list(OUTPUT_ACTIVATIONS if letter == "o" else HIDDEN_ACTIVATIONS),
                help="The function that turns this layer's sums u into its outputs y.",
                width=150,
            )
