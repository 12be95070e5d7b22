"""From one digit's ink to 28×28, the way MNIST was made: fit it into 20×20, then centre it by its mass."""

import numpy as np
from PIL import Image
from scipy import ndimage

from bpnn.arrays import Array

SIDE, BOX = 28, 20
PEN_SHARE = 0.125  # MNIST's usual stroke is this share of its digit's size
REDRAW_SIDE = 72  # the size at which strokes are made thicker or thinner


def resized(ink: Array, longest_side: int, how: Image.Resampling = Image.Resampling.BILINEAR) -> Array:
    """The same picture in the same proportions at another size."""
    height, width = (max(1, round(side * longest_side / max(ink.shape))) for side in ink.shape)
    return np.asarray(Image.fromarray(ink.astype(np.float32)).resize((width, height), how)).clip(0, 1)


def trimmed(ink: Array) -> Array:
    """Without its blank margins."""
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    return ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def stroke_width(inked: Array) -> float:
    """A long stroke's area is its length times its width, and its outline is twice its length."""
    framed = np.pad(inked, 1)
    steps = np.count_nonzero(framed[1:] != framed[:-1]) + np.count_nonzero(framed[:, 1:] != framed[:, :-1])
    outline = steps * np.pi / 4  # a staircase of pixels is longer than the curve that it follows
    return float(2 * np.count_nonzero(inked) / outline)


def scale_to_box(crop: Array) -> Array:
    """The digit within 20×20, as if written with MNIST's usual pen."""
    inked = crop >= 0.5
    width = stroke_width(inked) * REDRAW_SIDE / max(crop.shape)
    coverage = resized(inked, REDRAW_SIDE)
    inked = coverage >= min(0.5, width / 4, coverage.max())  # a hairline covers only a part of each pixel
    width = max(width, stroke_width(inked))
    wanted = PEN_SHARE * (REDRAW_SIDE - width) / (1 - PEN_SHARE)
    inked = np.pad(inked, int(wanted / 2) + 1)
    if width <= wanted:
        redrawn = (wanted - width) / 2 + 1 - ndimage.distance_transform_edt(~inked)
    else:
        depth = ndimage.distance_transform_edt(inked)
        to_spare = ndimage.maximum_filter(depth, int(width)) - wanted / 2  # thin parts must not wear through
        redrawn = depth - np.clip(to_spare, 0, (width - wanted) / 2)
    return resized(trimmed(np.clip(redrawn, 0, 1)), BOX, Image.Resampling.HAMMING)


def centre_by_mass(scaled: Array) -> Array:
    """28×28, with the ink's centre of mass on pixel (14, 14), or as near as it gets without losing any ink."""
    return _placed(scaled, *(round(SIDE / 2 - middle) for middle in ndimage.center_of_mass(scaled)))


def merely_shrunk(ink: Array) -> Array:
    """28×28 without cropping or centring: the digit stays as small and as far aside as it was written."""
    small = resized(ink, SIDE, Image.Resampling.BOX)
    return _placed(small, *((SIDE - side) // 2 for side in small.shape))


def _placed(ink: Array, top: int, left: int) -> Array:
    height, width = ink.shape
    top, left = min(max(top, 0), SIDE - height), min(max(left, 0), SIDE - width)
    pixels = np.zeros((SIDE, SIDE), np.float32)
    pixels[top : top + height, left : left + width] = ink
    return pixels
