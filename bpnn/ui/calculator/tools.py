"""The Calculator's other views: nudging a weight, the whole solution, and the engine's code."""

import inspect
import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from cachetools import LRUCache, cached
from markupsafe import Markup

from bpnn import backprop, losses, optimizers, training
from bpnn.teaching.calculator import exports
from bpnn.teaching.calculator.solution import NUDGE, finite_difference, loss_along
from bpnn.teaching.calculator.steps import PHASE_NAMES, Phase
from bpnn.teaching.calculator.working import Working
from bpnn.teaching.notation import as_html, number, weight_places
from bpnn.ui.calculator.state import CalculatorScreen
from bpnn.ui.charts.figure import axis, dots, figure, line
from bpnn.ui.framework.components import chart, panel, views
from bpnn.ui.runs.student import in_a_worker

MAX_WEIGHTS_ON_THE_SPOT = 100  # the whole solution of a larger network takes a while to write
_CODE: dict[Phase, tuple[Callable[..., Any], ...]] = {
    "forward": (backprop.forward,),
    "loss": (backprop.mean_loss, losses.loss_terms),
    "output-deltas": (losses.output_delta,),
    "hidden-deltas": (backprop.backward,),
    "gradients": (backprop.backward,),
    "totals": (backprop.backward,),
    "updates": (training.learn, optimizers.GradientDescent, optimizers.Momentum),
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


def _written_out_key(working: Working) -> Hashable:
    return working.problem, working.solution.update, working.solution.pattern, working.conventions


@cached(LRUCache(16), key=_written_out_key, lock=threading.Lock())
def _written_out(working: Working) -> Markup:
    is_large = len(weight_places(working.problem.sizes)) > MAX_WEIGHTS_ON_THE_SPOT
    return in_a_worker(exports.whole_solution, working) if is_large else exports.whole_solution(working)


def whole_solution(working: Working) -> None:
    panel("solution", _written_out(working))


def code(phase: Phase) -> None:
    st.caption(
        f"The engine's own code for the phase “{PHASE_NAMES[phase]}”. It made the numbers above, and trains MNIST too."
    )
    for function in _CODE[phase]:
        st.code(f"# {function.__module__.replace('.', '/')}.py\n{inspect.getsource(function)}")
