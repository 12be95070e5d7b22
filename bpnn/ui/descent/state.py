"""What the Descent page shows."""

from collections.abc import Collection
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from bpnn.arrays import Array
from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.descent.landscapes import LANDSCAPES, Landscape, Shape
from bpnn.teaching.descent.race import MAX_RATE, RACERS, STEPS, RacerName, descend, problem_at

_RACE: tuple[RacerName, ...] = ("plain", "momentum", "adam")


class DescentState(Checked):
    shape: Shape = "bowl"
    weights: Literal[1, 2] = 2
    start: tuple[float, ...] = Field(LANDSCAPES["bowl", 2].start, max_length=2)
    rate: float = Field(
        LANDSCAPES["bowl", 2].rate,
        ge=0,
        le=MAX_RATE,
        title="Rate η",
        description="The learning rate. A step is this many times the slope.",
    )
    momentum: float = Field(
        0.7, ge=0, le=1, title="Momentum", description="The share of its last step that the Momentum racer keeps."
    )
    racers: tuple[RacerName, ...] = Field(_RACE, min_length=1, max_length=len(RACERS))
    followed: RacerName = "plain"  # whose fit and numbers are shown
    step: int = Field(STEPS, ge=0, le=STEPS, title="Step", description="How many updates have been made.")
    surface: bool = False  # in place of the contours

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        ranges = self.landscape.ranges.values()
        if len(self.start) != self.weights or not all(
            a <= v <= b for v, (a, b) in zip(self.start, ranges, strict=True)
        ):
            raise InputError("The start must lie inside the picture.")
        if self.followed not in self.racers or len(set(self.racers)) < len(self.racers):
            raise InputError("Each racer runs once, and the one that is followed must be among them.")
        return self

    @property
    def landscape(self) -> Landscape:
        return LANDSCAPES[self.shape, self.weights]

    def path(self, racer: RacerName) -> Array:
        """A row of weights for the start and for each step."""
        starts, rates, momenta = (np.array([value]) for value in (self.start, self.rate, self.momentum))
        return descend(self.landscape.problem, racer, starts, rates, momenta, STEPS)[0]

    def for_the_calculator(self) -> tuple[Problem, int]:
        """A problem, and the updates after which it is at the point that is shown."""
        path = self.path(self.followed)
        return problem_at(self.landscape.problem, self.followed, path, self.step, self.rate, self.momentum)

    def started_at(self, start: tuple[float, ...]) -> Self:
        """Over one weight the lesson is the first step, and over two it is the whole path."""
        return self.but(start=start, step=0 if self.weights == 1 else STEPS)

    def moved_to(self, shape: Shape, weights: int) -> Self:
        """Another landscape, with the start and the rate that show it best."""
        landscape = LANDSCAPES[shape, weights]
        moved = self.but(shape=shape, weights=weights, start=landscape.start, rate=landscape.rate)
        if weights != self.weights:
            moved = moved.but(racers=_RACE if weights == 2 else ["plain"], followed="plain")
        return moved.started_at(landscape.start)

    def with_racers(self, racers: Collection[str], followed: str) -> Self:
        if not (racing := [racer for racer in RACERS if racer in racers]):
            raise InputError("Keep at least one racer.")
        return self.but(racers=racing, followed=followed if followed in racing else racing[0])
