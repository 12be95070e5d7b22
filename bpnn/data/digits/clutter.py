"""The connected patches of a pen, without the specks, shadows and edges that a photo also has."""

import numpy as np
from scipy import ndimage

from bpnn.arrays import Array
from bpnn.data.digits.ink import ink_level
from bpnn.data.digits.morphology import highest, lowest
from bpnn.data.digits.patch import Patch

MAX_PATCHES = 600  # only the largest are looked at, which bounds the time
FEWEST_PIXELS = 12  # any less is dust
SHADOW_CONTRAST = 150  # of 255; shadows are seldom darker
DRAWN_CONTRAST = 235  # only a drawing on a screen is so stark


def pen_patches(contrast: Array, faintest: float, gentlest: float) -> tuple[Array, list[Patch]]:
    """The ink from 0 to 1, and its patches. Ink has at least the `faintest` contrast and the `gentlest` slope."""
    contrast = contrast.copy()
    for _ in range(4):  # a table's edge may outshine a pencil, so after taking it away we look again
        level = ink_level(contrast)
        if level < faintest:
            break
        # Each stroke is judged against its own darkest line, because a pen's pressure varies.
        nearby = highest(contrast, max(3, max(contrast.shape) // 100))
        ink = np.minimum(contrast / np.clip(nearby, np.float32(max(0.45 * level, faintest)), np.float32(level)), 1)
        patches = [patch for patch in _connected(ink >= 0.5) if contrast[patch.rows, patch.columns].max() >= faintest]
        slopes = _edge_slopes(contrast, ink >= 0.5)
        scenery = [
            patch
            for patch in patches
            if _is_table(patch, contrast) or _is_shadow(patch, contrast, slopes, gentlest) or _is_grain(patch)
        ]
        for patch in scenery:
            contrast[patch.rows, patch.columns] = 0
        if not scenery or ink_level(contrast) > 0.8 * level:
            return ink, _by_one_pen([patch for patch in patches if patch not in scenery], contrast, faintest)
        contrast[highest((ink >= 0.5) & (contrast == 0), max(2, max(contrast.shape) // 50))] = 0
    return np.zeros(contrast.shape, np.float32), []


def may_be_a_blot(patch: Patch, contrast: Array) -> bool:
    """Whether it is stubbier than handwriting, and also dim or shaped unlike a thick 1."""
    if patch.mean(contrast) < SHADOW_CONTRAST:
        return patch.length < 8 * patch.pen
    return patch.length < 5 * patch.pen and patch.height < 2 * patch.width


def _connected(inked: Array) -> list[Patch]:
    labels, count = ndimage.label(highest(inked, 1))  # a hairline may miss a pixel or two
    rows, columns = np.nonzero(inked)
    owners = labels[rows, columns]
    areas = np.bincount(owners, minlength=count + 1)
    order, ends = np.argsort(owners, kind="stable"), np.cumsum(areas)
    largest = np.argsort(-areas, kind="stable")[: min(count, MAX_PATCHES)]
    members = (order[ends[label] - areas[label] : ends[label]] for label in largest)
    return [Patch(rows[pixels], columns[pixels]) for pixels in members]


def _on_border(patch: Patch, shape: tuple[int, ...]) -> int:
    """How many of its pixels lie on the picture's border."""
    height, width = shape
    return int(np.count_nonzero((patch.rows % max(height - 1, 1) == 0) | (patch.columns % max(width - 1, 1) == 0)))


def _is_table(patch: Patch, contrast: Array) -> bool:
    """Whether it clings to the picture's border, as whatever lies beside the paper does."""
    height, width = contrast.shape
    border = _on_border(patch, contrast.shape)
    is_band = patch.size == max(height, width) or (patch.size in contrast.shape and patch.pen < patch.size / 25)
    is_drawn = patch.mean(contrast) > DRAWN_CONTRAST and not is_band
    if border < 0.6 * patch.length or is_drawn:
        return False
    off_middle = np.maximum(abs(patch.rows / height - 0.5), abs(patch.columns / width - 0.5)).min()
    is_cropped_tight = patch.height > 0.9 * height and off_middle < 0.25
    return not (is_cropped_tight and (border < height + width or height > 2 * width))


def _is_shadow(patch: Patch, contrast: Array, slopes: Array, gentlest: float) -> bool:
    """Whether it fades out gently, or is a broad, dim patch."""
    side, strength, edge = max(contrast.shape), patch.mean(contrast), slopes[patch.rows, patch.columns]
    slope = float(edge.sum() / max(1, np.count_nonzero(edge)))
    if slope < gentlest:
        return True
    if patch.pen < side / 30 or strength > SHADOW_CONTRAST or patch.length > 9 * patch.pen:
        return False
    comes_from_outside = _on_border(patch, contrast.shape) > patch.pen / 2 and len(patch.rows) < 0.4 * contrast.size
    return comes_from_outside or (patch.length < 6 * patch.pen and strength / slope > side / 70)


def _is_grain(patch: Patch) -> bool:
    """Whether it winds about far more than any digit."""
    return patch.length > 9 * patch.size


def _edge_slopes(contrast: Array, inked: Array) -> Array:
    """On the outlines of the ink, the change of contrast from one pixel to the next; 0 elsewhere."""
    return np.where(highest(~inked, 1), highest(contrast, 2) - lowest(contrast, 2), 0) / np.float32(4)


def _by_one_pen(patches: list[Patch], contrast: Array, faintest: float) -> list[Patch]:
    """The most digit-like patch, and those that the same pen could have made."""
    patches = [patch for patch in patches if not any(_is_frame(patch, inner) for inner in patches[:5])]
    if not patches:
        return []
    strength = {patch: patch.mean(contrast) for patch in patches}
    at_border = {patch: _on_border(patch, contrast.shape) > 0 for patch in patches}

    def likelihood(patch: Patch) -> float:
        slenderness = min(patch.length / patch.pen, 15)
        return (
            min(patch.length, 4 * patch.height) ** 0.5
            * slenderness
            * strength[patch]
            * (0.25 if at_border[patch] else 1)
        )

    best = max(patches, key=likelihood)
    is_smudge = best.length < 5 * best.pen and best.size < max(contrast.shape) / 5 and strength[best] < SHADOW_CONTRAST
    if strength[best] < faintest or is_smudge or len(best.rows) < FEWEST_PIXELS:
        return []
    return [
        patch
        for patch in patches
        if strength[patch] > (0.75 if at_border[patch] else 0.5) * strength[best]
        and best.pen / 4 < patch.pen < 2.5 * best.pen + 1
        and not (at_border[patch] and (patch.size > 3 * best.size or patch.pen > 1.8 * best.pen + 1))
    ]


def _is_frame(outer: Patch, inner: Patch) -> bool:
    """Whether one patch is a box or a ring around the other, which is large enough to be a digit."""
    top, left, bottom, right = inner.box
    if not outer.size / 6 < inner.height < 0.9 * outer.height or inner.length < 4 * inner.pen:
        return False
    above_or_below = outer.rows[outer.columns == (left + right) // 2]
    beside = outer.columns[outer.rows == (top + bottom) // 2]
    return all(side.any() for side in (above_or_below < top, above_or_below >= bottom, beside < left, beside >= right))
