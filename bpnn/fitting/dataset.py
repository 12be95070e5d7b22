"""Examples with their right answers, split into those to learn from and those to be tested on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array


@dataclass(frozen=True, eq=False)
class Split:
    x: Array  # a row an example: floats, or bytes for pixels, which take a quarter of the memory
    labels: Array  # each example's class, counted from 0

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | Array) -> "Split":
        return Split(self.x[rows] if isinstance(rows, slice) else self.x.take(rows, axis=0), self.labels[rows])

    def inputs(self) -> Array:
        """What the network receives: float32, with pixels scaled to 0…1."""
        x = self.x.astype(np.float32)
        if self.x.dtype == np.uint8:
            x *= 1 / 255
        return x

    def targets(self, classes: int, output: str) -> Array:
        """1 for the right class, and the output activation's "off" value for the others."""
        t = np.full((len(self), classes), ACTIVATIONS[output].off, np.float32)
        t[np.arange(len(self)), self.labels] = 1
        return t

    def spread(self, most: int) -> "Split":
        """At most so many examples, the same every time, taken from all over the split."""
        if len(self) <= most:
            return self
        return self[np.random.default_rng(0).choice(len(self), most, replace=False)]


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    classes: tuple[str, ...]
    train: Split
    test: Split
    image_shape: tuple[int, int] | None = None  # (rows, columns), if the examples are pictures
    distort: Callable[[Array, np.random.Generator], Array] | None = None  # augmentation, from rows to rows

    @property
    def input_count(self) -> int:
        return self.train.x.shape[1]
