"""Entering a problem: its sizes, its numbers and its conventions."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

import streamlit as st
from markupsafe import Markup

from bpnn.activations import HIDDEN_ACTIVATIONS, OUTPUT_ACTIVATIONS, THRESHOLDS
from bpnn.formats.numbers import parse_layers
from bpnn.formats.text import dashed
from bpnn.teaching.calculator.cells import MAX_PATTERNS, cell_fields, cells, describe, resized, shown_blocks, with_cells
from bpnn.teaching.calculator.conventions import LOSS_NAMES, RULE_NAMES, UPDATE_NAMES, Conventions
from bpnn.teaching.calculator.pasting import typed_into
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.working import Working
from bpnn.teaching.notation import MAX_LAYERS, MAX_NEURONS, as_html, layer_letters, number
from bpnn.ui.calculator.state import CalculatorScreen, can_undo, edit, removed_cells, start_from_here, undo
from bpnn.ui.framework.boxes import number_box, number_field, text_box
from bpnn.ui.framework.components import panel, views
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
    edit(screen, screen.state.start.but(**{field: value}))


def effect(screen: CalculatorScreen, working: Working) -> None:
    """What the numbers lead to. Only a phone shows it."""
    solution, whole, name = working.solution, working.solution.whole, working.names[-1][0]
    figures = {f"Output {name}": solution.trace.y[-1].flat[0]}
    if working.problem.is_perceptron:
        figures["After the update"] = solution.trace_after.y[-1].flat[0]
    else:
        figures |= {"Loss E": whole.loss, "After the update": whole.loss_after}
    decimals, is_exact = working.conventions.decimals, working.problem.is_perceptron
    items = [(label, as_html(number(value, decimals, trim=is_exact)), "") for label, value in figures.items()]
    panel("effect", Markup() if screen.state.guessing else views("shell").figures(items))


def numbers(screen: CalculatorScreen) -> None:
    problem, conventions = screen.state.start, screen.state.conventions

    def resize(text: str) -> None:
        sizes = parse_layers(text)
        edit(screen, resized(screen.state.start, sizes, removed_cells(), screen.state.seed))

    def fill() -> None:
        now = screen.state.start
        screen.refused.clear()
        edit(
            screen, now.but(**cell_fields(now.sizes, now.biases is not None, {}, screen.state.seed, len(now.patterns)))
        )

    def count_patterns(count: int) -> None:
        now = screen.state.start
        edit(screen, with_cells(now, removed_cells() | cells(now), count))

    def type_in(name: str, text: str) -> None:
        edit(screen, typed_into(screen.state.start, screen.state.conventions, name, text))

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
        help = "How many examples the exercise has. Pasting a table into x1 sets this too."
        number_box(
            screen, "patterns", len(problem.patterns), count_patterns, 1, MAX_PATTERNS, 120, label="Patterns", help=help
        )
        number_box(screen, "rate", problem.rate, partial(_change, screen, "rate"), **declared_options(Problem, "rate"))
        _biases_control(screen, "biases")
        number_field(screen, "seed", width=130)
        screen.button("Fill at random", fill, "Replace every number, using the seed.", icon=":material/casino:")
        undo_button(screen)
        if screen.state.applied:
            help = "Make the weights of the open update the problem's first ones."
            screen.button("Start from the weights above", partial(start_from_here, screen), help)
    sheets, texts = _sheets(problem, conventions, screen.state.applied > 0)
    screen.panel("sheets", sheets, type_in, texts)


@lru_cache(maxsize=8)  # every step draws the page again, and the largest problem has 5,000 cells
def _sheets(problem: Problem, conventions: Conventions, has_moved_on: bool) -> tuple[Markup, Mapping[str, str]]:
    blocks = shown_blocks(problem, conventions)
    return views("calculator").sheets(blocks, partial(describe, conventions=conventions), has_moved_on), blocks[0][1]


def _biases_control(screen: CalculatorScreen, key: str) -> None:
    def choose(mode: str) -> None:
        now = screen.state.start
        zeros = dict.fromkeys(cells(now.but(biases=[[0.0] * size for size in now.sizes[1:]])), 0.0)
        fields = cell_fields(now.sizes, mode != "absent", zeros | removed_cells() | cells(now), 0, len(now.patterns))
        edit(screen, now.but(**fields, update_biases=mode != "frozen"))

    problem = screen.state.start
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
    problem = screen.state.start

    def choose(field: str, names: Mapping[Any, str], on_change: Callable[[Any], None] | None = None) -> None:
        screen.control(
            st.segmented_control, f"start.{field}", on_change or partial(_change, screen, field), names, wrap=True
        )

    def set_rule(rule: str) -> None:
        """A step goes with a perceptron rule and a slope with a gradient, so the activation follows."""
        now = screen.state.start
        if now.is_perceptron == (rule != "gradient"):
            return _change(screen, "rule", rule)
        is_signed = any(t < 0 for pattern in now.patterns for t in pattern.target)
        output = ("tanh" if is_signed else "sigmoid") if rule == "gradient" else "sign" if is_signed else "step"
        edit(screen, now.but(rule=rule, activations=[*now.activations[:-1], output], loss="half-squared"))

    def activate(layer: int, name: str) -> None:
        now = screen.state.start
        activations = [name if n == layer else old for n, old in enumerate(now.activations)]
        needs_a_rule = name in THRESHOLDS and not now.is_perceptron
        edit(
            screen,
            now.but(activations=activations, **{"rule": "perceptron", "loss": "half-squared"} if needs_a_rule else {}),
        )

    with row(gap="medium"):
        if len(problem.weights) == 1:
            choose("rule", RULE_NAMES, set_rule)
        if not problem.is_perceptron:
            choose("loss", LOSS_NAMES)
            screen.control(
                st.segmented_control, "conventions.delta", names={"plus": "δ = ∂E/∂u", "minus": "δ = −∂E/∂u"}
            )
        if len(problem.patterns) > 1:
            choose("update", UPDATE_NAMES)
        _biases_control(screen, "biases")
        screen.control(
            st.segmented_control,
            "conventions.offset",
            names={"bias": "bias", "threshold": "threshold", "input": "input of −1"},
        )
        screen.control(st.segmented_control, "conventions.written")
        number_field(screen, "conventions.decimals", width=130)
        number_field(screen, "start.momentum", partial(_change, screen, "momentum"))
        outputs = [*OUTPUT_ACTIVATIONS, *THRESHOLDS] if len(problem.weights) == 1 else OUTPUT_ACTIVATIONS
        for layer, letter in enumerate(layer_letters(len(problem.sizes))[1:]):
            screen.bound(
                st.selectbox,
                f"activation-{letter}",
                problem.activations[layer],
                partial(activate, layer),
                label=f"Activation of {letter}",
                options=list(outputs if letter == "o" else HIDDEN_ACTIVATIONS),
                help="The function that turns this layer's sums u into its outputs y.",
                width=150,
            )
        if problem.activations[0] in THRESHOLDS:
            choose("at_zero", {1: "1", 0: "0", -1: "−1"})
