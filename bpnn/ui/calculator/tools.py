"""The Calculator's other views: nudging a weight, repeating the update, the engine's code, and files."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from bpnn import backprop, losses, optimizers
from bpnn.teaching.calculator import exports
from bpnn.teaching.calculator.problem_file import MAX_FILE_BYTES, Shown, read_problem, write_problem
from bpnn.teaching.calculator.solution import NUDGE, finite_difference, loss_along, solve
from bpnn.teaching.calculator.steps import PHASE_NAMES, Phase, Step
from bpnn.teaching.calculator.working import Working
from bpnn.teaching.notation import as_html, number, weight_places
from bpnn.ui.calculator.editor import undo_button
from bpnn.ui.calculator.state import CalculatorScreen, apply_updates, load
from bpnn.ui.charts.figure import axis, dots, figure, line, log_axis
from bpnn.ui.framework.components import chart, panel, views
from bpnn.ui.framework.screen import row

_CODE: dict[Phase, tuple[Callable[..., Any], ...]] = {
    "forward": (backprop.forward,),
    "loss": (backprop.mean_loss, losses.loss_terms),
    "output-deltas": (losses.output_delta,),
    "hidden-deltas": (backprop.backward,),
    "gradients": (backprop.backward,),
    "updates": (optimizers.GradientDescent,),
    "after": (backprop.forward, backprop.mean_loss),
}


def nudge(screen: CalculatorScreen, working: Working) -> None:
    solution, places, decimals = working.solution, weight_places(working.problem.sizes), working.conventions.decimals
    name = screen.state.weight or next(iter(places))
    layer, source, to = places[name]
    w, new = (float(network.weights[layer][source, to]) for network in (solution.network, solution.network_after))
    gradient = float(solution.gradients.weights[layer][source, to])
    reach = min(max(2.0, 1.5 * abs(new - w)), 1e9)
    along, near = w + np.linspace(-reach, reach, 81), np.array([-0.4, 0.4]) * reach
    loss_at = partial(loss_along, solution, layer, source, to)
    traces = [
        line("loss", along, loss_at(along), "train"),
        line("tangent", w + near, solution.loss + gradient * near, "backward", "dash", 2),
        dots("now", [w], [solution.loss], "forward"),
        dots("after the update", [new], loss_at(np.array([new])), "backward", "diamond-open", 15),
    ]
    picture, figures = st.columns([3, 2], gap="medium")
    with picture:
        chart("nudge", figure(f"The loss along weight {name}", traces, axis(f"weight {name}"), axis("loss E"), 320))
    with figures:
        options = {"label": "Weight", "help": "You can also click a weight in the diagram.", "options": list(places)}
        screen.bound(st.selectbox, "weight", name, lambda chosen: screen.change(weight=chosen), **options)
        slopes = {
            "Back-propagated ∂E/∂w": gradient,
            "Finite difference": finite_difference(solution, layer, source, to),
        }
        st.html(
            views("shell").figures(
                [(label, as_html(number(slope, max(decimals, 6))), "") for label, slope in slopes.items()]
            )
        )
        st.caption(
            f"The finite difference uses no calculus: it is (E(w + h) − E(w − h)) / 2h with h = {NUDGE:f}. "
            "The other weights stay as they are."
        )


def repeat(screen: CalculatorScreen, working: Working) -> None:
    state = screen.state
    with row():
        for times in (1, 10, 100, 10_000):
            label = "Apply once" if times == 1 else f"{times:,} times"
            screen.button(label, partial(apply_updates, screen, times), "Update the weights on this one example.")
        undo_button(screen)
    curve = {0: solve(state.start).loss} | state.losses
    figures = [
        ("Updates applied", f"{sum(state.applied):,}", ""),
        ("Loss now", as_html(number(working.solution.loss, 9)), "train"),
    ]
    st.html(views("shell").figures(figures))
    if state.applied:
        traces = [line("loss", list(curve), list(curve.values()), "train")]
        chart(
            "repeat",
            figure("The loss after each update", traces, axis("updates"), log_axis("loss E", traces), showlegend=False),
        )


def whole_solution(steps: list[Step]) -> None:
    panel("solution", views("calculator").solution(steps, PHASE_NAMES))


def code(phase: Phase) -> None:
    st.caption(
        f"The engine's own code for the phase “{PHASE_NAMES[phase]}”. It made the numbers above, and trains MNIST too."
    )
    for function in _CODE[phase]:
        st.code(f"# {function.__module__.replace('.', '/')}.py\n{inspect.getsource(function)}")


def files(screen: CalculatorScreen) -> None:
    def problem_file() -> str:
        state = screen.state
        return write_problem(state.start, Shown(conventions=state.conventions, updates_applied=sum(state.applied)))

    def exported(export: Callable[[Working, int], str]) -> Callable[[], str]:
        return lambda: export(Working(solve(screen.state.problem), screen.state.conventions), sum(screen.state.applied))

    with row():
        help = "The problem as you typed it. Load it here later, or run `bpnn step` on it."
        screen.download("Problem file", problem_file, "problem.json", help)
        screen.download(
            "Printable solution", exported(exports.printable), "solution.html", "Open it and print. It works offline."
        )
        screen.download("LaTeX", exported(exports.latex), "solution.tex", "The whole solution as a LaTeX document.")
        screen.download(
            "NumPy script", exported(exports.script), "step.py", "A short program that prints the same numbers."
        )
    help = "A file saved with “Problem file”. Undo brings back the problem that it replaces."
    screen.uploader(
        "Load a problem file", lambda _, content: load(screen, *read_problem(content)), MAX_FILE_BYTES, help=help
    )
