"""Telling ink from paper, whatever their colours and the light: ink is what is narrow and stands out."""

import numpy as np
from PIL import Image, ImageFilter, ImageOps
from scipy import ndimage

from bpnn.arrays import Array
from bpnn.data.digits.morphology import without_valleys

FAINTEST_INK = 14  # of 255
GRAIN_MARGIN = 6  # ink must stand out by so many times the paper's grain


def with_paper_around(picture: Image.Image) -> Image.Image:
    """A thick 1 that is cropped tight leaves too little paper to tell it by, so it gets more. Others stay the same."""
    if picture.height < 2 * picture.width:
        return picture
    pixels = np.asarray(picture).astype(int)
    ink = np.median(pixels[picture.height // 3 : -picture.height // 3, picture.width // 2], axis=0)
    from_ink = np.abs(pixels - ink).max(axis=2)
    corners = np.ix_([0, -1], [0, -1])  # a round pen leaves them bare
    contrast = np.median(from_ink[corners])
    if contrast > 40 and np.mean(from_ink < contrast / 2) > 0.2:
        paper = tuple(pixels[corners].reshape(4, 3)[from_ink[corners].argmax()].tolist())
    elif from_ink.max() <= 40 and ink.min() < 90 and picture.height > 2.4 * picture.width:  # nothing but ink
        paper = (255, 255, 255)
    else:
        return picture
    return ImageOps.expand(picture, (picture.height // 2, picture.height // 4), paper)


def ink_contrast(picture: Image.Image) -> Array:
    """How far each pixel of an RGB picture stands out from the paper around it, from 0 to 255."""
    grey = _denoised(_clearest_grey(picture))
    dark, light = _dark_amounts(grey), _dark_amounts(255 - grey)
    is_dark = 1.5 * _stroke_likeness(dark) >= _stroke_likeness(light)  # dark ink is commoner, so it wins a near tie
    grey, amounts = (grey, dark) if is_dark else (255 - grey, light)

    # The paper is what remains when the strokes are filled in. The smaller the window, the better it follows shadows.
    paper = without_valleys(grey, max(2 * _stroke_reach(amounts), max(grey.shape) // 30))
    contrast = paper - grey
    if not is_dark:
        return contrast
    lit = float(paper.max())  # a shadow dims ink and paper alike, so we turn the light up there
    return (contrast * (lit / np.maximum(paper, np.float32(lit / 2 + 1)))).round().astype(np.uint8)


def above_grain(contrast: Array) -> tuple[Array, float]:
    """The contrast with bare paper at 0, and the least that can be told from that paper's grain."""
    low, usual = np.percentile(contrast[::3, ::3], [5, 25]).astype(int).tolist()
    return np.maximum(contrast, usual) - usual, max(FAINTEST_INK, GRAIN_MARGIN * (usual - low))


def ink_level(contrast: Array) -> int:
    """The contrast of the strongest ink, overlooking a few stray pixels."""
    at_least = np.cumsum(Image.fromarray(contrast).histogram()[::-1])[::-1]
    return int(np.count_nonzero(at_least > max(contrast.shape) / 12)) - 1


def _clearest_grey(picture: Image.Image) -> Image.Image:
    """The mix of red, green and blue that changes most between nearby pixels, so that any two colours differ."""
    sample = np.asarray(picture)[::3, ::3].astype(np.float32)
    changes = np.vstack([np.diff(sample, axis=axis).reshape(-1, 3) for axis in (0, 1)])
    changes *= np.abs(changes) @ np.ones((3, 1), np.float32) / 255  # so that edges count for more than grain
    mix = np.linalg.eigh(changes.T @ changes + 1e-6).eigenvectors[:, -1]
    mix /= np.copysign(np.abs(mix).sum(), mix.sum())
    return picture.convert("L", (*mix.tolist(), -255 * float(mix[mix < 0].sum())))


def _denoised(grey: Image.Image) -> Array:
    grain = float(np.median(np.abs(np.diff(np.asarray(grey)[::8].astype(np.int16)))))
    return np.asarray(grey.filter(ImageFilter.GaussianBlur(min(0.4 + grain / 8, 2))) if grain >= 1 else grey)


def _dark_amounts(grey: Array) -> dict[int, float]:
    """For windows from small to large: how much darkness is narrow enough to fit in them.

    Only what is darker than most of its surroundings counts, or the holes of a light 8 would pass for dark strokes.
    """
    picture = Image.fromarray(grey)
    coarse = ndimage.median_filter(np.asarray(picture.resize((20, 20), Image.Resampling.NEAREST)), 19)
    usual = np.asarray(Image.fromarray(coarse).resize(picture.size, Image.Resampling.BILINEAR))
    amounts, reach = {}, 2
    while reach <= max(grey.shape) / 4:
        paper = np.minimum(without_valleys(grey, reach), usual)
        counts = Image.fromarray(np.maximum(paper, grey) - grey).histogram()
        amounts[reach] = float(np.dot(counts, np.arange(256.0) ** 3))  # cubes let ink outweigh the paper's grain
        reach *= 2
    return amounts


def _stroke_likeness(amounts: dict[int, float]) -> float:
    """The narrower the darkness, the more it counts."""
    return sum(amount / reach**2 for reach, amount in amounts.items())


def _stroke_reach(amounts: dict[int, float]) -> int:
    """The smallest window that takes in the strokes: one twice as large finds little more."""
    reach = max(amounts, key=lambda reach: amounts[reach] / reach**2)
    for _ in range(2):  # any further, and it is shadows that the window finds
        if amounts.get(2 * reach, 0) > 1.2 * amounts[reach]:
            reach *= 2
    return reach
