"""One update of a problem, put through the engine with all that happened on the way."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from bpnn.arrays import Array
from bpnn.backprop import Gradients, Trace, backward, forward, mean_loss
from bpnn.errors import InputError
from bpnn.network import Network
from bpnn.teaching.calculator.learner import Learner, Position
from bpnn.teaching.calculator.problem import Problem, network_fields

NUDGE = 1e-6  # the step of the finite difference


@dataclass(frozen=True, eq=False)
class WholeUpdate:
    """The figures of all the update's patterns together."""

    trace: Trace  # a row a pattern
    deltas: list[Array]  # each pattern's own
    gradients: Gradients  # added up or averaged, as the problem says
    loss: float
    trace_after: Trace
    loss_after: float


@dataclass(frozen=True, eq=False)
class Solution:
    """Its trace, losses and gradients are of one pattern: the update's only one, or the one chosen from its batch."""

    problem: Problem
    update: int  # counted from 1
    pattern: int  # counted from 0
    targets: Array
    network: Network
    trace: Trace
    loss: float
    gradients: Gradients
    whole: WholeUpdate
    previous_changes: list[Array]  # under momentum, in the order of `Network.parameters`
    network_after: Network
    trace_after: Trace
    loss_after: float

    def report(self) -> dict[str, Any]:
        """The figures that `bpnn step` prints."""
        if not (np.isfinite([self.whole.loss, self.whole.loss_after]).all() and self.network_after.is_finite()):
            raise InputError("The numbers grow too large to hold. Use smaller weights or a lower rate.")
        after = network_fields(self.network_after)
        return {
            "u": [u[-1].tolist() for u in self.whole.trace.u],
            "y": [y[-1].tolist() for y in self.whole.trace.y],
            "delta": [(delta[-1] + np.float64(0)).tolist() for delta in self.whole.deltas],
            "loss": self.whole.loss,
            "new_weights": after["weights"],
            "new_biases": after["biases"],
            "loss_after": self.whole.loss_after,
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


@np.errstate(all="ignore")  # extreme numbers show as ∞
def solve(problem: Problem, position: Position | None = None, pattern: int = 0) -> Solution:
    """The update that comes after `position`, or the first. `pattern` chooses among a batch's."""
    learner = Learner(problem, position)
    rows, network, previous = learner.coming_rows(), deepcopy(learner.network), learner.previous_changes()
    learner.advance(learner.updates + 1)

    def through(rows: slice, factor: int) -> WholeUpdate:
        x, t = learner.x[rows], learner.t[rows]
        trace, trace_after = forward(network, x), forward(learner.network, x)
        mean = backward(network, trace, t, problem.source_of_delta)
        total = Gradients(*([factor * array for array in part] for part in (mean.deltas, mean.weights, mean.biases)))
        loss, loss_after = (factor * mean_loss(network, one, t, problem.loss) for one in (trace, trace_after))
        return WholeUpdate(trace, [len(x) * delta for delta in mean.deltas], total, loss, trace_after, loss_after)

    row, whole = min(rows.start + pattern, rows.stop - 1), through(rows, learner.batch_factor)
    one = through(slice(row, row + 1), 1) if problem.is_batch else whole
    return Solution(
        problem,
        learner.updates,
        row,
        learner.t[row : row + 1],
        network,
        one.trace,
        one.loss,
        one.gradients,
        whole,
        previous,
        learner.network,
        one.trace_after,
        one.loss_after,
    )


@np.errstate(all="ignore")
def loss_along(solution: Solution, layer: int, source: int, to: int, values: Array) -> list[float]:
    """The pattern's loss with one weight set to each of the values, and all else as it is."""
    network, x, losses = deepcopy(solution.network), solution.trace.x[0], []
    for value in values:
        network.weights[layer][source, to] = value
        losses.append(mean_loss(network, forward(network, x), solution.targets, solution.problem.loss))
    return losses


def finite_difference(solution: Solution, layer: int, source: int, to: int) -> float:
    """∂E/∂w with no back-propagation: nudge the weight both ways and see how the loss moves."""
    w = solution.network.weights[layer][source, to]
    below, above = loss_along(solution, layer, source, to, np.array([w - NUDGE, w + NUDGE]))
    return (above - below) / (2 * NUDGE)
