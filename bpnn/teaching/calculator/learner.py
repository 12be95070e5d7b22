"""A problem's updates, made by the training loop in float64 and as on paper."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bpnn.arrays import Array
from bpnn.backprop import forward, mean_loss
from bpnn.fitting.batches import Batch
from bpnn.network import Network
from bpnn.optimizers import GradientDescent, Momentum
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.paper import on_paper, restore_decimals
from bpnn.training import learn

Stop = Literal["tolerance", "settled", "cycle"]


@dataclass(frozen=True, eq=False)
class Position:
    """Where a problem stands after so many updates."""

    updates: int
    values: Array  # the weights and then the biases, in one row
    optimizer: GradientDescent | Momentum


class Learner:
    def __init__(self, problem: Problem, position: Position | None = None) -> None:
        self.problem, first = problem, problem.network()
        self.x = on_paper([pattern.input for pattern in problem.patterns])
        self.t = on_paper([pattern.target for pattern in problem.patterns])
        self.values = position.values.copy() if position else np.concatenate([w.ravel() for w in first.parameters])
        self.network = shaped_like(first, self.values)
        self._learning = len(first.parameters if problem.update_biases else first.weights)
        self.updates = position.updates if position else 0
        self.optimizer: GradientDescent | Momentum = GradientDescent()
        if position:
            self.optimizer = deepcopy(position.optimizer)
        elif problem.momentum:
            self.optimizer = Momentum(first.parameters[: self._learning], problem.momentum)
        # The backward pass averages over a batch, and a sum is so many times its mean.
        self.batch_factor = len(self.x) if problem.update == "batch-sum" else 1

    def position(self) -> Position:
        return Position(self.updates, self.values.copy(), deepcopy(self.optimizer))

    def coming_rows(self) -> slice:
        """The patterns of the next update."""
        row = self.updates % len(self.x)
        return slice(0, len(self.x)) if self.problem.is_batch else slice(row, row + 1)

    def previous_changes(self) -> list[Array]:
        """What the last update added to each array that learns. Only momentum remembers that."""
        velocities = self.optimizer.velocities if isinstance(self.optimizer, Momentum) else []
        return [-self.problem.rate * self.batch_factor * np.asarray(velocity) for velocity in velocities]

    @np.errstate(all="ignore")
    def loss(self) -> float:
        """On all the patterns: their mean or, where the updates add them up, their sum."""
        return self.batch_factor * mean_loss(self.network, forward(self.network, self.x), self.t, self.problem.loss)

    @np.errstate(all="ignore")
    def advance(self, last: int, tolerance: float = 0.0) -> bool:
        """Up to update number `last`. True if it stopped at the end of an epoch that reached the tolerance."""
        return learn(self.network, self, self._batches(last), self.problem.source_of_delta, self.loss, tolerance)

    def run_on(self, last: int, tolerance: float) -> Stop | None:
        """The same, but it also stops at an epoch that changes nothing, or that ends where an earlier one began."""
        per_epoch, beginnings = self.problem.updates_per_epoch, set()
        if self.advance(min(last, self.updates + -self.updates % per_epoch), tolerance):
            return "tolerance"
        while self.updates + per_epoch <= last:
            beginnings.add(beginning := self._state())
            has_changed = False
            for update in range(self.updates, self.updates + per_epoch):
                if self.advance(update + 1, tolerance):
                    return "tolerance"
                has_changed = has_changed or self._state() != beginning
            if self._state() in beginnings:
                return "cycle" if has_changed else "settled"
        return None

    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None:
        """The optimiser's update, less any frozen biases, and with its decimals put right."""
        before = abs(self.values)
        self.optimizer.step(parameters[: self._learning], list(map(np.asarray, gradients[: self._learning])), rate)
        restore_decimals(self.values, before + abs(self.values))
        self.updates += 1

    def _batches(self, last: int) -> Iterator[Batch]:
        rate, per_epoch = self.problem.rate * self.batch_factor, self.problem.updates_per_epoch
        while self.updates < last:
            rows = self.coming_rows()
            yield self.x[rows], self.t[rows], rate, (self.updates + 1) % per_epoch == 0

    def _state(self) -> bytes:
        """All that decides the coming epochs. Adding 0 makes −0 the same as 0."""
        return b"".join((array + 0.0).tobytes() for array in (self.values, *self.previous_changes()))


def shaped_like(network: Network, values: Array) -> Network:
    """A network whose arrays are views of one row of numbers."""
    ends = np.cumsum([w.size for w in network.parameters])
    arrays = [values[end - w.size : end].reshape(w.shape) for w, end in zip(network.parameters, ends, strict=True)]
    return Network(arrays[: len(network.weights)], arrays[len(network.weights) :] or None, network.activations)
