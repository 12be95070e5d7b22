"""Data with two inputs, so that everything a network has learned can be drawn as a map."""

from collections.abc import Callable
from functools import cache

import numpy as np

from bpnn.arrays import Array
from bpnn.data.dots import Dots
from bpnn.fitting.dataset import Dataset, Split

POINT_CLASSES = ("A", "B", "C")
POINTS_REACH = 2  # a student's points lie between −2 and 2


@cache
def xor() -> Dataset:
    """The truth table to learn from, and points near its four corners to be tested on."""
    corners, labels = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.float32), np.array([0, 1, 1, 0])
    near = np.tile(corners, (10, 1)) + np.random.default_rng(0).uniform(-0.1, 0.1, (40, 2))
    return Dataset("XOR", ("0", "1"), Split(corners, labels), Split(near.astype(np.float32), np.tile(labels, 10)))


@cache
def circles(noise: float = 0.1) -> Dataset:
    def place(labels: Array, along: Array) -> tuple[Array, Array]:
        return 0.5 + labels, 2 * np.pi * along

    return _scatter("Circles", ("Inner", "Outer"), place, noise)


@cache
def spiral() -> Dataset:
    def place(labels: Array, along: Array) -> tuple[Array, Array]:
        return 0.2 + 1.7 * along, 2.5 * np.pi * along + np.pi * labels

    return _scatter("Spiral", ("Arm A", "Arm B"), place, 0.05)


def own_points(dots: Dots) -> Dataset:
    places, labels, stays = dots.columns()
    points, classes = Split(places, labels), POINT_CLASSES[: max(2, labels.max(initial=0) + 1)]
    return Dataset("Your points", classes, points, points[:0], stays=stays)


def first_points() -> Dots:
    first = Dots(all=()).adding([(-1.3, 0.9), (-0.8, 1.3), (-0.7, 0.4), (0.9, -1.2)], 0)
    return first.adding([(1.2, 0.8), (0.6, 0.2), (-0.2, -0.7), (-1.1, -1)], 1)


def _scatter(
    name: str, classes: tuple[str, str], place: Callable[[Array, Array], tuple[Array, Array]], noise: float
) -> Dataset:
    """300 points to learn from and 200 to be tested on. `place` gives each point's radius and angle."""
    rng, labels = np.random.default_rng(0), np.arange(500) % 2
    radius, angle = place(labels, rng.random(500))
    x = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]) + rng.normal(0, noise, (500, 2))
    points = Split(x.astype(np.float32), labels)
    return Dataset(name, classes, points[:300], points[300:])
