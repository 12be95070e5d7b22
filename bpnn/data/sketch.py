"""A drawing as one of the demo's tiny pictures."""

import numpy as np
from PIL import Image
from scipy import ndimage

from bpnn.arrays import Array
from bpnn.data.demo import as_pixels

NARROWEST = 0.2  # width over height, or the reverse; anything narrower is a line, and stays one
STEPS = 6  # in which a cell is measured


def sketch_to_grid(drawing: Image.Image, size: int) -> str:
    """Stretch the shape over the grid, as the demo's own are, and ink the cells that it runs through. "" if blank."""
    inked = np.asarray(drawing.convert("L")) < 128
    if not inked.any():
        return ""
    path = _pen_path(inked)
    extent = np.ptp(path, axis=0) + 1
    extent = np.where(extent > NARROWEST * extent.max(), extent, extent.max())
    places = (path - (path.min(axis=0) + path.max(axis=0)) / 2) / extent
    passed = np.histogramdd(places, size * STEPS, [(-0.5, 0.5)] * 2)[0].reshape(size, STEPS, size, STEPS) > 0
    down, across = passed.any(axis=3).sum(axis=1), passed.any(axis=1).sum(axis=2)
    way = np.hypot(down, across)  # how far the pen went in each cell
    return as_pixels(way > 0.55 * way.max())


def _pen_path(inked: Array) -> Array:
    """The row and column of each pixel on a stroke's middle line. The pen's width would fill a small shape."""
    depth = ndimage.distance_transform_edt(np.pad(inked, 1))
    return np.argwhere(depth > np.maximum(ndimage.maximum_filter(depth, 3) - 0.7, 0))
