"""Bent, turned and shifted copies of 28×28 pictures: the same digit, as another hand might have written it."""

from functools import cache

import numpy as np

from bpnn.arrays import Array

SIDE = 28
ROWS_AT_ONCE = 32  # few enough that the arrays in between stay in the processor's cache

# The standard deviation of each random change.
TURN = 0.13  # radians
SLANT = 0.12  # pixels sideways for each pixel down
STRETCH = 0.09  # a share of the width, and separately of the height
SHIFT = 0.6  # pixels
BEND = 0.8  # pixels


def distort(x: Array, rng: np.random.Generator) -> Array:
    """Each row's picture under its own random turn, slant, stretch, shift and elastic bend."""
    turn, slant, wide, tall, right, down = rng.standard_normal((6, len(x)), np.float32)
    cos, sin = np.cos(TURN * turn), np.sin(TURN * turn)
    wide, tall = np.exp(STRETCH * wide), np.exp(STRETCH * tall)

    # Where a pixel takes its value from is a weighted sum of fixed patterns: its own x, its own y, 1, and the bumps.
    patterns = _patterns()
    across, along = BEND * rng.standard_normal((2, len(x), len(patterns)), np.float32)
    across[:, :3] = np.column_stack([wide * cos, wide * (SLANT * slant - sin), SHIFT * right])
    along[:, :3] = np.column_stack([tall * sin, tall * cos, SHIFT * down])

    across, along, distorted = across @ patterns, along @ patterns, np.empty_like(x)
    for first in range(0, len(x), ROWS_AT_ONCE):
        rows = slice(first, first + ROWS_AT_ONCE)
        distorted[rows] = _sample(x[rows], across[rows], along[rows])
    return distorted


def perturb(pixels: Array, shift_x: float, shift_y: float, degrees: float, noise: float) -> Array:
    """A 28×28 picture turned clockwise, moved right and down by so many pixels, and speckled.

    `noise` is the standard deviation of the speckles. Their pattern is always the same, so a slider only fades it in.
    """
    x, y = _patterns()[0] - shift_x, _patterns()[1] - shift_y
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    moved = _sample(pixels.reshape(1, -1), (cos * x + sin * y)[None], (cos * y - sin * x)[None])
    speckles = np.random.default_rng(0).standard_normal(moved.shape)
    return np.clip(moved + noise * speckles, 0, 1).astype(np.float32).reshape(SIDE, SIDE)


@cache
def _patterns() -> Array:
    """A row a pattern and a column a pixel: x and y from the picture's middle, 1, and a grid of 6×6 smooth bumps."""
    steps = np.arange(SIDE) - (SIDE - 1) / 2
    bumps = np.exp(-(((steps - np.linspace(steps[0], steps[-1], 6)[:, None]) / 4) ** 2) / 2)
    bumps /= np.linalg.norm(bumps, axis=0)  # so that every pixel is bent equally far
    return np.vstack([np.tile(steps, SIDE), np.repeat(steps, SIDE), np.ones(SIDE**2), np.kron(bumps, bumps)]).astype(
        np.float32
    )


def _sample(pictures: Array, x: Array, y: Array) -> Array:
    """Each picture's values at places (x, y) from its middle, blended from the four nearest pixels.

    scipy.ndimage.map_coordinates does the same several times more slowly.
    """
    width = SIDE + 3  # a blank frame stands for all that lies outside
    framed = np.zeros((len(pictures), width, width), np.float32)
    framed[:, 1:-2, 1:-2] = pictures.reshape(-1, SIDE, SIDE)
    x, y = (np.clip(place + (SIDE + 1) / 2, 0, SIDE + 1) for place in (x, y))
    column, row = np.floor(x), np.floor(y)
    x -= column
    y -= row
    corner = (row * width + column).astype(np.intp)
    corner += np.arange(len(pictures))[:, None] * width**2
    top, top_right, bottom, bottom_right = (
        framed.ravel()[step:].take(corner, mode="clip") for step in (0, 1, width, width + 1)
    )
    top += x * (top_right - top)
    bottom += x * (bottom_right - bottom)
    top += y * (bottom - top)
    return top
