"""The demo's three shapes as a hand might draw them on the canvas."""

from functools import cache

import numpy as np

from bpnn.backprop import forward
from bpnn.data.defaults import default_recipe
from bpnn.data.demo import as_row, standard_demo
from bpnn.data.pictures import draw_strokes
from bpnn.data.sketch import sketch_to_grid
from bpnn.training import train

SHAPES = ("Cross", "Plus", "Ring")
MANNERS = ("neat", "narrow", "wide", "slanted", "shaky", "small", "lopsided")
CANVAS, PEN = 280, 26


def sketch(shape, manner, rng):
    """At a random place. A lopsided shape's strokes do not cross in their middles, or do not close."""
    along, slip = np.linspace(-1, 1, 30), 0.25 if manner == "lopsided" else 0.06
    if shape == "Ring":
        angles = rng.uniform(0, 7) + along * (np.pi + rng.normal(0, slip))
        strokes = [np.column_stack([np.cos(angles), np.sin(angles)]) * (1 + along[:, None] * rng.normal(0, slip / 3))]
    else:
        directions = [(1, 1), (1, -1)] if shape == "Cross" else [(1, 0), (0, 1)]
        strokes = [np.outer(along + rng.uniform(-slip, slip), way + rng.normal(0, 0.06, 2)) for way in directions]
    shake = 0.08 if manner == "shaky" else 0.02
    strokes = [line + shake * np.sin(np.outer(along, rng.uniform(2, 9, 2)) + rng.uniform(0, 7, 2)) for line in strokes]
    squeeze = rng.uniform(0.3, 0.65)
    width, height = {"narrow": (squeeze, 1), "wide": (1, squeeze)}.get(manner, rng.uniform(0.8, 1, 2))
    slant = rng.choice([-1, 1]) * rng.uniform(0.15, 0.4) if manner == "slanted" else 0
    strokes = [line @ [[width, 0], [slant, height]] for line in strokes]
    corner, extent = np.vstack(strokes).min(axis=0), np.ptp(np.vstack(strokes), axis=0)
    scale = (rng.uniform(55, 100) if manner == "small" else rng.uniform(140, 250)) / extent.max()
    place = PEN / 2 + rng.random(2) * (CANVAS - PEN - scale * extent)
    return draw_strokes([((line - corner) * scale + place).tolist() for line in strokes], PEN, CANVAS)


@cache
def _demo_network(size):
    return train(standard_demo(size).dataset(), default_recipe("demo")).network


def share_read(size, manner, count, rng):
    """How often the demo's network is right about so many drawings of each shape."""
    grids = [as_row(sketch_to_grid(sketch(shape, manner, rng), size)) for shape in SHAPES for _ in range(count)]
    answers = forward(_demo_network(size), np.array(grids)).y[-1].argmax(axis=1)
    return np.mean(answers == np.repeat(range(3), count))
