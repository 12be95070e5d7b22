"""A patch of ink and its measurements."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bpnn.arrays import Array
from bpnn.data.digits.framing import stroke_width


@dataclass(frozen=True, eq=False)
class Patch:
    """Some inked pixels."""

    rows: Array
    columns: Array
    was_cut_off: bool = False  # from a neighbour that it touched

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
        """Of a picture's values under this patch."""
        return float(values[self.rows, self.columns].mean())

    def cut_out(self, values: Array | bool) -> Array:
        """Its box, with a value on each of its pixels and 0 elsewhere."""
        crop = np.zeros((self.height, self.width), np.asarray(values).dtype)
        crop[self.rows - self.box[0], self.columns - self.box[1]] = values
        return crop

    @classmethod
    def union(cls, patches: list[Patch]) -> Patch:
        return cls(
            np.concatenate([patch.rows for patch in patches]), np.concatenate([patch.columns for patch in patches])
        )
