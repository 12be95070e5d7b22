"""Cats, houses, fish, trees and suns, as a hurried hand might draw them on the canvas."""

import numpy as np

from bpnn.data.drawings import Drawings, as_bitmap
from bpnn.data.pictures import draw_strokes


def _ring(x, y, wide, tall):
    return [(x + wide * np.cos(a), y + tall * np.sin(a)) for a in np.linspace(0, 2 * np.pi, 14)]


DOODLES = {
    "cat": [_ring(0, 0.2, 0.8, 0.7), [(-0.7, -0.2), (-0.7, -1), (-0.2, -0.5)], [(0.7, -0.2), (0.7, -1), (0.2, -0.5)]],
    "house": [[(-0.8, -0.2), (-0.8, 1), (0.8, 1), (0.8, -0.2), (-0.8, -0.2), (0, -1), (0.8, -0.2)]],
    "fish": [_ring(-0.25, 0, 0.75, 0.45), [(0.5, 0), (1, -0.4), (1, 0.4), (0.5, 0)]],
    "tree": [_ring(0, -0.4, 0.6, 0.6), [(0, 0.2), (0, 1)]],
    "sun": [_ring(0, 0, 0.45, 0.45), *(np.outer([0.6, 1], [np.cos(a), np.sin(a)]) for a in np.arange(8) * np.pi / 4)],
}


def doodle(name, rng):
    """Strokes of any size and proportion, slanted and shaky."""
    warp = rng.uniform(55, 95) * (np.eye(2) + rng.normal(0, 0.1, (2, 2)))
    strokes = [np.array(stroke) + rng.normal(0, 0.05, 2) for stroke in DOODLES[name]]
    return [((one + rng.normal(0, 0.04, one.shape)) @ warp + 140).clip(5, 275).tolist() for one in strokes]


def bitmap(name, rng):
    return as_bitmap(draw_strokes(doodle(name, rng), 9))


def drawn(names, each, rng):
    return Drawings(classes=[{"name": name, "pictures": [bitmap(name, rng) for _ in range(each)]} for name in names])
