"""Examples with their right answers, split into those to learn from and those to be tested on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from pydantic import Field

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array
from bpnn.formats.checked import Checked

Task = Literal["classes", "numbers"]


class Quantity(Checked):
    """A number to predict. The network learns (value − centre) / spread, so that every target is near ±1."""

    name: str
    centre: float = 0.0
    spread: float = Field(1.0, gt=0)


def in_own_units(y: Array, quantities: tuple[Quantity, ...]) -> Array:
    return y * np.array([one.spread for one in quantities]) + np.array([one.centre for one in quantities])


@dataclass(frozen=True, eq=False)
class Split:
    x: Array  # a row an example: floats, or bytes for pixels, which take a quarter of the memory
    labels: Array  # each example's class, counted from 0, or its row of scaled numbers in float32

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | Array) -> Split:
        return Split(self.x[rows] if isinstance(rows, slice) else self.x.take(rows, axis=0), self.labels[rows])

    @property
    def has_classes(self) -> bool:
        return self.labels.ndim == 1

    def inputs(self) -> Array:
        """What the network receives: float32, with pixels scaled to 0…1."""
        x = self.x.astype(np.float32)
        if self.x.dtype == np.uint8:
            x *= 1 / 255
        return x

    def targets(self, outputs: int, activation: str) -> Array:
        """1 for the right class, and the activation's "off" value for the others. A lone output is that of class 1."""
        if not self.has_classes:
            return self.labels
        t = np.full((len(self), max(outputs, 2)), ACTIVATIONS[activation].off, np.float32)
        t[np.arange(len(self)), self.labels] = 1
        return t[:, -outputs:]

    def spread(self, most: int) -> Split:
        """At most so many examples, the same every time, taken from all over the split."""
        if len(self) <= most:
            return self[:]
        return self[np.random.default_rng(0).choice(len(self), most, replace=False)]

    def last_of_each_class(self, share: float) -> Array:
        """True for that share of the rows."""
        groups, chosen = self.labels if self.has_classes else np.zeros(len(self), int), np.zeros(len(self), bool)
        for group, size in enumerate(np.bincount(groups).tolist()):
            chosen[np.flatnonzero(groups == group)[size - round(share * size) :]] = True
        return chosen

    def selection(self, rows: Array) -> Split:
        return _Selection(self.x, self.labels[rows], rows)


@dataclass(frozen=True, eq=False)
class _Selection(Split):
    """Some rows of `x`, which is too large to copy."""

    rows: Array

    def __getitem__(self, rows: slice | Array) -> Split:
        return Split(self.x.take(self.rows[rows], axis=0), self.labels[rows])

    def inputs(self) -> Array:
        return self[:].inputs()


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    classes: tuple[str, ...]  # empty if there are numbers to predict
    train: Split
    test: Split  # it may be empty
    image_shape: tuple[int, int] | None = None  # (rows, columns), if the examples are pictures
    distort: Callable[[Array, np.random.Generator], Array] | None = None  # augmentation, from rows to rows
    quantities: tuple[Quantity, ...] = ()
    # For examples that come and go during a run: the updates [from, to) in which each training row takes part.
    stays: Array | None = None

    @property
    def task(self) -> Task:
        return "numbers" if self.quantities else "classes"

    @property
    def input_count(self) -> int:
        return self.train.x.shape[1]

    def at(self, update: int) -> Dataset:
        """With the examples that this update learns from."""
        if self.stays is None:
            return self
        rows = np.flatnonzero((self.stays[:, 0] <= update) & (update < self.stays[:, 1]))
        return replace(self, train=self.train[rows], stays=self.stays[rows])

    def changes(self, after: int, before: int) -> list[int]:
        """The updates between these two at which an example comes or goes."""
        updates = [] if self.stays is None else np.unique(self.stays).tolist()
        return [update for update in updates if after < update < before]
