"""A drawing as one of the demo's tiny pictures."""

import numpy as np
from PIL import Image, ImageOps

from bpnn.data.demo import as_pixels


def sketch_to_grid(drawing: Image.Image, size: int) -> str:
    """Crop to the ink, centre it in a square, and ink each cell that a fair part of a stroke crosses. "" if blank."""
    ink = drawing.convert("L").point(lambda grey: 255 * (grey < 128))
    if (box := ink.getbbox()) is None:
        return ""
    square = ImageOps.pad(ink.crop(box), (30 * size, 30 * size))
    cells = np.asarray(square.reduce(30), float)
    return as_pixels(cells > 0.4 * cells.max())
