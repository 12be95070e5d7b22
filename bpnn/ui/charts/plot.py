"""A light chart, drawn by the server. Its places are thousandths of its area, so it fits any screen."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bpnn.arrays import Array
from bpnn.teaching.notation import number, with_raised_powers
from bpnn.ui.framework.drag import Axis, Handle, Tracks, stops

FAR = 9000  # a place beyond this is drawn nearer, in the same direction

Range = tuple[float, float]


def round_step(at_most: float) -> float:
    """The largest of …0.1, 0.2, 0.5, 1… that fits."""
    power = 10.0 ** math.floor(math.log10(at_most))
    return max(size for size in (1, 2, 5) if size == 1 or size * power <= at_most) * power


def written(values: Any, decimals: int) -> Array:
    """Numbers as plain text, which is all that a frame can hold."""
    raised = [with_raised_powers(number(value, decimals)) for value in np.ravel(values).tolist()]
    return np.reshape(raised, np.shape(values))


@dataclass(frozen=True)
class Plot:
    x_title: str
    y_title: str
    across: Range
    up: Range

    def x(self, values: Any) -> Any:
        return 1000 * (values - self.across[0]) / (self.across[1] - self.across[0])

    def y(self, values: Any) -> Any:
        return 1000 * (self.up[1] - values) / (self.up[1] - self.up[0])

    def ticks(self, direction: str) -> list[tuple[int, str]]:
        (low, high), place = (self.across, self.x) if direction == "x" else (self.up, self.y)
        return [(round(place(v)), number(v, 3, trim=True)) for v in stops(low, high, round_step((high - low) / 2.9))]

    def places(self, x: Any, y: Any) -> tuple[Array, Array]:
        right, down = self.x(np.asarray(x)) - 500, self.y(np.asarray(y)) - 500
        shrink = FAR / np.maximum(np.maximum(abs(right), abs(down)), FAR)
        return (500 + right * shrink).round().astype(int), (500 + down * shrink).round().astype(int)

    def pin(self, slot: str, x: Any, y: Any) -> Tracks:
        return dict(zip([(slot, "--x"), (slot, "--y")], self.places(x, y), strict=True))

    def paths(self, x: Any, y: Any) -> Array:
        """SVG paths through the points along the last axis. Moves from point to point are shorter to send."""
        points = np.stack(self.places(x, y), -1)
        moves = np.diff(points, axis=-2, prepend=0).reshape(-1, 2 * points.shape[-2]).tolist()
        template = "m" + " ".join(["%d"] * 2 * points.shape[-2])
        texts = [(template % tuple(row)).replace(" -", "-") for row in moves]
        return np.array(texts, object).reshape(points.shape[:-2])

    def handle(self, value: tuple[float, ...], each_axis: list[Array], tracks: Tracks) -> Handle:
        """For something that moves across the plot and, if it has a second axis, up."""
        strides = [(self.x(each_axis[0][1]) - self.x(each_axis[0][0]), 0.0)]
        strides += [(0.0, self.y(up[1]) - self.y(up[0])) for up in each_axis[1:]]
        origin = self.x(each_axis[0][0]), self.y(each_axis[1][0]) if len(each_axis) > 1 else 0.0
        return Handle(origin, tuple(map(Axis, each_axis, value, strides, strict=True)), tracks)
