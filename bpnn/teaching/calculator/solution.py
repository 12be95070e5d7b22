"""A problem, put through the engine: a float64 batch of one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bpnn.arrays import Array
from bpnn.backprop import Gradients, Trace, backward, forward, mean_loss
from bpnn.errors import InputError
from bpnn.network import Network
from bpnn.optimizers import GradientDescent
from bpnn.teaching.calculator.problem import MAX_NUMBER, Problem, network_fields
from bpnn.teaching.paper import drop_specks, on_paper

NUDGE = 1e-6  # the step of the finite difference


@dataclass(frozen=True, eq=False)
class Solution:
    problem: Problem
    network: Network
    trace: Trace
    loss: float
    gradients: Gradients
    network_after: Network
    trace_after: Trace
    loss_after: float

    @property
    def targets(self) -> Array:
        return _example(self.problem)[1]

    def report(self) -> dict[str, Any]:
        """The figures that `bpnn step` prints."""
        if not (np.isfinite([self.loss, self.loss_after]).all() and self.network_after.is_finite()):
            raise InputError("The numbers of this step grow too large to hold. Use smaller weights or a lower rate.")
        after = network_fields(self.network_after)
        return {
            "u": [u[0].tolist() for u in self.trace.u],
            "y": [y[0].tolist() for y in self.trace.y],
            "delta": [delta[0].tolist() for delta in self.gradients.deltas],
            "loss": self.loss,
            "new_weights": after["weights"],
            "new_biases": after["biases"],
            "loss_after": self.loss_after,
        }

    def as_text(self) -> str:
        lines = []
        for name, figures in self.report().items():
            if isinstance(figures, list):
                lines += [
                    f"{name}, layer {n}:\n{np.array2string(np.array(layer), precision=9)}"
                    for n, layer in enumerate(figures, 1)
                ]
            elif figures is not None:
                lines.append(f"{name}: {figures:.9g}")
        return "\n".join(lines)


def _example(problem: Problem) -> tuple[Array, Array]:
    return on_paper([problem.input]), on_paper([problem.target])


def _update(problem: Problem, network: Network, x: Array, t: Array) -> None:
    gradients = backward(network, forward(network, x), t, problem.loss)
    before = [abs(parameter) for parameter in network.parameters]
    if problem.update_biases:
        GradientDescent().step(network.parameters, gradients.parameters, problem.rate)
    else:
        GradientDescent().step(network.weights, gradients.weights, problem.rate)
    for parameter, size in zip(network.parameters, before, strict=True):
        drop_specks(parameter, size)


@np.errstate(all="ignore")  # extreme numbers show as ∞
def solve(problem: Problem) -> Solution:
    (x, t), network, after = _example(problem), problem.network(), problem.network()
    _update(problem, after, x, t)
    trace, trace_after = forward(network, x), forward(after, x)
    loss, loss_after = mean_loss(network, trace, t, problem.loss), mean_loss(after, trace_after, t, problem.loss)
    gradients = backward(network, trace, t, problem.loss)
    return Solution(problem, network, trace, loss, gradients, after, trace_after, loss_after)


@np.errstate(all="ignore")
def repeat(problem: Problem, times: int) -> tuple[Problem, dict[int, float]]:
    """The problem after so many updates, and the loss after up to 100 of them, by their number."""
    (x, t), network = _example(problem), problem.network()
    watched = set(np.geomspace(1, times, 100).round().tolist())
    losses = {}
    for update in range(1, times + 1):
        _update(problem, network, x, t)
        if update in watched:
            if not all(np.abs(parameter).max() <= MAX_NUMBER for parameter in network.parameters):
                raise InputError(
                    f"The weights pass {MAX_NUMBER:,.0f} by update {update:,}: each step overshoots further than "
                    "the last. Nothing was applied. Try a lower learning rate."
                )
            losses[update] = mean_loss(network, forward(network, x), t, problem.loss)
    return problem.but(**network_fields(network)), losses


@np.errstate(all="ignore")
def loss_along(problem: Problem, layer: int, source: int, to: int, values: Array) -> list[float]:
    """The loss with one weight set to each of the values, and all else as it is."""
    (x, t), network = _example(problem), problem.network()
    losses = []
    for value in values:
        network.weights[layer][source, to] = value
        losses.append(mean_loss(network, forward(network, x), t, problem.loss))
    return losses


def finite_difference(problem: Problem, layer: int, source: int, to: int) -> float:
    """∂E/∂w with no back-propagation: nudge the weight both ways and see how the loss moves."""
    w = problem.weights[layer][source][to]
    below, above = loss_along(problem, layer, source, to, np.array([w - NUDGE, w + NUDGE]))
    return (above - below) / (2 * NUDGE)
