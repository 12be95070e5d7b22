"""The ways down, from many starts and at many settings at once."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from bpnn.arrays import Array
from bpnn.errors import InputError
from bpnn.fitting.batches import Batch
from bpnn.optimizers import OPTIMIZERS, Optimizer
from bpnn.teaching.calculator.learner import shaped_like
from bpnn.teaching.calculator.problem import MAX_NUMBER, Problem, network_fields
from bpnn.teaching.descent.copies import own_entries, patterns, side_by_side
from bpnn.training import learn

STEPS = 40
MAX_RATE = 10  # at which even the steepest landscape's loss still fits in a float after all the steps

RacerName = Literal["plain", "momentum", "adam", "online"]


class Racer(NamedTuple):
    title: str
    help: str
    optimizer: str
    is_online: bool = False


RACERS: dict[RacerName, Racer] = {
    "plain": Racer("Plain", "Each step is the rate times the slope on all the patterns: a batch.", "sgd"),
    "momentum": Racer("Momentum", "Each step also keeps a share of the step before, like a rolling ball.", "momentum"),
    "adam": Racer("Adam", "Each weight moves by about the rate, whether its slope is steep or flat.", "adam"),
    "online": Racer("One at a time", "Each step looks at one pattern only, so the path zigzags.", "sgd", True),
}


class _AtOwnRates:
    """Asks an optimiser for its step at a rate of 1, gives each copy its own multiple of that, and keeps the path."""

    def __init__(self, optimizer: Optimizer, starts: Array, rates: Array) -> None:
        self.optimizer, self.rates, self.path = optimizer, rates[:, None], [starts]

    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None:
        change = np.zeros(self.path[0].shape)
        self.optimizer.step([change], [np.array(own_entries(gradients)).T], rate)
        self.path.append(self.path[-1] + self.rates * change)
        for entries, values in zip(own_entries(parameters), self.path[-1].T, strict=True):
            entries[:] = values


def _batches(problem: Problem, is_online: bool, steps: int) -> Iterator[Batch]:
    x, t = patterns(problem)
    for step in range(steps):
        rows = slice(step % len(x), step % len(x) + 1) if is_online else slice(None)
        yield x[rows], t[rows], 1.0, False


def descend(problem: Problem, name: RacerName, starts: Array, rates: Array, momenta: Array, steps: int) -> Array:
    """Each copy's point before the first step and after every step: [copy, step, weight]."""
    racer, like = RACERS[name], [np.zeros(starts.shape)]
    keep: Any = momenta[:, None]  # a column does for each copy what one number does for all
    optimizer = OPTIMIZERS[racer.optimizer](like, keep)
    copies = _AtOwnRates(optimizer, starts, rates)
    batches = _batches(problem, racer.is_online, steps)
    learn(side_by_side(problem, starts), copies, batches, problem.loss, training_loss=lambda: np.inf, tolerance=0)
    return np.stack(copies.path, axis=1)


def problem_at(
    problem: Problem, name: RacerName, path: Array, step: int, rate: float, momentum: float
) -> tuple[Problem, int]:
    """A problem, and how many of its updates lead to this point of a racer's path. Adam's goes on by plain steps."""
    if abs(path[step]).max() > MAX_NUMBER:
        raise InputError(
            f"By this step a weight is beyond ±{MAX_NUMBER:,.0f}. Choose an earlier step, or a lower rate."
        )
    applied = step if name == "momentum" else 0  # its next change depends on those before
    first = step % len(problem.patterns) if RACERS[name].is_online else 0
    return problem.but(
        **network_fields(shaped_like(problem.network(), path[step - applied])),
        patterns=problem.patterns[first:] + problem.patterns[:first],
        update="online" if RACERS[name].is_online else "batch-mean",
        rate=rate,
        momentum=momentum if name == "momentum" else 0,
    ), applied
