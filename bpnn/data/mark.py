"""A patch of ink and its measurements."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bpnn.activations import Array
from bpnn.data.framing import stroke_width


@dataclass(frozen=True, eq=False)
class Mark:
    """Some inked pixels."""

    rows: Array
    columns: Array

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        """Top, left, bottom and right; the last two lie just outside."""
        return int(self.rows.min()), int(self.columns.min()), int(self.rows.max()) + 1, int(self.columns.max()) + 1

    @property
    def height(self) -> int:
        return self.box[2] - self.box[0]

    @property
    def width(self) -> int:
        return self.box[3] - self.box[1]

    @property
    def size(self) -> int:
        return max(self.height, self.width)

    @cached_property
    def pen(self) -> float:
        """The width of its strokes."""
        return stroke_width(self.cut_out(True))

    @property
    def length(self) -> float:
        """How far the pen travelled."""
        return len(self.rows) / self.pen

    def mean(self, values: Array) -> float:
        """Of a picture's values under this mark."""
        return float(values[self.rows, self.columns].mean())

    def cut_out(self, values: Array | bool) -> Array:
        """Its box, with a value on each of its pixels and 0 elsewhere."""
        crop = np.zeros((self.height, self.width), np.asarray(values).dtype)
        crop[self.rows - self.box[0], self.columns - self.box[1]] = values
        return crop

    @classmethod
    def union(cls, marks: list["Mark"]) -> "Mark":
        return cls(np.concatenate([mark.rows for mark in marks]), np.concatenate([mark.columns for mark in marks]))
