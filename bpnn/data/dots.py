"""Points that a student has placed by hand, before a run or during it."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field

from bpnn.arrays import Array
from bpnn.errors import InputError
from bpnn.fitting.recipe import Update
from bpnn.formats.checked import Checked

MAX_DOTS = 300
FOR_GOOD = 10**12

Place = Annotated[float, Field(ge=-5, le=5)]
Dot = tuple[Place, Place, Annotated[int, Field(ge=0, le=2)], Update, Update]  # across, up, class, from, until


class Dots(Checked):
    """Each remembers the updates for which it was there, so that a link can rebuild a run that was drawn into."""

    all: tuple[Dot, ...] = Field(max_length=MAX_DOTS, title="The list of points")

    @property
    def present(self) -> list[Dot]:
        return [dot for dot in self.all if dot[4] == FOR_GOOD]

    def from_the_start(self) -> Self:
        return self.but(all=[(*dot[:3], 0, FOR_GOOD) for dot in self.present])

    def adding(self, places: list[tuple[float, float]], label: int, update: int = 0) -> Self:
        if len(self.all) + len(places) > MAX_DOTS:
            raise InputError(f"There can be {MAX_DOTS} points, with those that were erased during this run.")
        return self.but(all=[*self.all, *((round(x, 2), round(y, 2), label, update, FOR_GOOD) for x, y in places)])

    def erasing(self, places: list[tuple[float, float]], reach: tuple[float, float], update: int = 0) -> Self:
        def is_hit(dot: Dot) -> bool:
            return any(np.hypot((x - dot[0]) / reach[0], (y - dot[1]) / reach[1]) <= 1 for x, y in places)

        ended = [(*dot[:4], min(dot[4], update)) if is_hit(dot) else dot for dot in self.all]
        return self.but(all=[dot for dot in ended if dot[3] < dot[4]])

    def columns(self) -> tuple[Array, Array, Array]:
        """The places, the classes, and the updates for which each stays."""
        table = np.array(self.all, float).reshape(-1, 5)
        return table[:, :2].astype(np.float32), table[:, 2].astype(int), table[:, 3:].astype(np.int64)
