"""One input and one number to predict, so that all that a network has learned is a curve."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from pydantic import Field

from bpnn.arrays import Array
from bpnn.data.dots import Dots
from bpnn.fitting.dataset import Dataset, Quantity, Split
from bpnn.formats.checked import Checked, OneOf

REACH = 3  # the examples lie between −3 and 3
SHAPES: dict[str, Callable[[Array], Array]] = {
    "sine": np.sin,
    "step": np.sign,
    "bump": lambda x: 1.5 * np.exp(-2 * x**2) - 0.5,
}
_Y = (Quantity(name="y"),)  # not scaled, so that the chart shows the network's own numbers


class Curve(Checked):
    shape: Annotated[str, OneOf([*SHAPES, "drawn"])] = Field("sine", title="Shape", description="What there is to fit.")
    noise: float = Field(0.1, ge=0, le=0.5, title="Noise", description="How far the points scatter about the shape.")

    def dataset(self) -> Dataset:
        """40 points to learn from, in mixed order, and 100 to be tested on."""
        rng = np.random.default_rng(0)
        x = np.concatenate([rng.permutation(np.linspace(-REACH, REACH, 40)), rng.uniform(-REACH, REACH, 100)])[:, None]
        y = SHAPES[self.shape](x) + self.noise * rng.standard_normal(x.shape)
        points = Split(x.astype(np.float32), y.astype(np.float32))
        return Dataset("Curve", (), points[:40], points[40:], quantities=_Y)


def drawn_curve(dots: Dots) -> Dataset:
    places, _, stays = dots.columns()
    points = Split(places[:, :1], places[:, 1:])
    return Dataset("Curve", (), points, points[:0], quantities=_Y, stays=stays)


def first_curve_dots() -> Dots:
    return Dots(all=()).adding([(-3, -1), (-2, 0.2), (-1, 0.8), (0, 0.3), (1, -0.4), (2, -0.2), (3, 1)], 0)
