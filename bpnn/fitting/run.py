"""A run is a value: all that training needs in order to go on.

So pausing, stepping and sharing a processor need no further loop, and slicing a run does not change its result.
"""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from bpnn.fitting.batches import Batches
from bpnn.fitting.history import Point, first_spacing, measure
from bpnn.fitting.recipe import Recipe
from bpnn.network import Network
from bpnn.optimizers import Optimizer

Stop = Literal["tolerance", "epochs", "diverged"]


@dataclass(eq=False)
class Run:
    recipe: Recipe
    network: Network
    optimizer: Optimizer
    updates_per_epoch: int
    planned: range  # the updates up to the epoch limit or, after "Train further", those of the latest extension
    spacing: int  # updates between two points of the history
    history: tuple[Point, ...]
    guessing: float  # the training accuracy of always naming the commonest class
    updates: int = 0
    extensions: int = 0  # how many of the recipe's `further` have begun
    stop: Stop | None = None
    train_seconds: float = 0.0  # in the training loop, without measuring for the curves

    @classmethod
    def at_start(cls, network: Network, optimizer: Optimizer, batches: Batches) -> Self:
        planned, first_point = range(batches.recipe.epochs * batches.per_epoch), measure(network, batches, 0)
        guessing = float(np.bincount(batches.examples.labels).max()) / len(batches.examples)
        return cls(
            batches.recipe,
            network,
            optimizer,
            batches.per_epoch,
            planned,
            first_spacing(batches),
            (first_point,),
            guessing,
        )

    @property
    def epoch(self) -> float:
        return self.updates / self.updates_per_epoch

    @property
    def tolerance(self) -> float:
        return 0.0 if self.extensions else self.recipe.tolerance

    def rates(self) -> Iterator[float]:
        """The rate of each coming update, up to the next rate change."""
        rate, decays = self.recipe.rate_after(self.updates)
        decay = 1 / len(self.planned) if decays else 0
        return (rate * (1 - decay * done) for done in range(self.updates - self.planned.start, len(self.planned)))

    def copy(self) -> Self:
        return replace(self, network=deepcopy(self.network), optimizer=deepcopy(self.optimizer))

    def amended(self, recipe: Recipe) -> Self:
        """Under a recipe that adds a rate change from now on, or further epochs."""
        amended = replace(self, recipe=recipe)
        amended.extend_if_asked()
        return amended

    def extend_if_asked(self) -> None:
        if self.stop in ("tolerance", "epochs") and self.extensions < len(self.recipe.further):
            more = self.recipe.further[self.extensions] * self.updates_per_epoch
            self.planned, self.stop = range(self.updates, self.updates + more), None
            self.extensions += 1
