"""A run is a value: all that training needs in order to go on.

So pausing, stepping and sharing a processor need no further loop, and slicing a run does not change its result.
"""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from bpnn.fitting.batches import Batches
from bpnn.fitting.history import Point, first_spacing, measure
from bpnn.fitting.recipe import Recipe
from bpnn.fitting.scores import guessing
from bpnn.network import Network
from bpnn.optimizers import Optimizer

Stop = Literal["tolerance", "epochs", "diverged"]


class Best(NamedTuple):
    """The epoch's end with the lowest validation loss so far."""

    network: Network
    updates: int
    loss: float


@dataclass(eq=False)
class Run:
    recipe: Recipe
    newest: Network  # the weights that the updates change
    optimizer: Optimizer
    updates_per_epoch: int
    planned: range  # the updates up to the epoch limit or, after "Train further", those of the latest extension
    spacing: int  # updates between two points of the history
    history: tuple[Point, ...]
    guessing: float  # the training accuracy of always naming the commonest class
    updates: int = 0
    extensions: int = 0  # how many of the recipe's `further` have begun
    stop: Stop | None = None
    best: Best | None = None
    train_seconds: float = 0.0  # in the training loop, without measuring for the curves

    @classmethod
    def at_start(cls, network: Network, optimizer: Optimizer, batches: Batches) -> Self:
        planned, first_point = range(batches.recipe.epochs * batches.per_epoch), measure(network, batches, 0)
        return cls(
            batches.recipe,
            network,
            optimizer,
            batches.per_epoch,
            planned,
            first_spacing(batches),
            (first_point,),
            guessing(batches.examples, batches.examples),
        )

    @property
    def kept(self) -> Best | None:
        """The epoch that a finished run goes back to."""
        return self.best if self.stop in ("tolerance", "epochs") else None

    @property
    def network(self) -> Network:
        return self.kept.network if self.kept else self.newest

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
        return replace(self, newest=deepcopy(self.newest), optimizer=deepcopy(self.optimizer))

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
