"""The connected marks of a pen, without the specks, shadows and edges that a photo also has."""

import numpy as np
from scipy import ndimage

from bpnn.activations import Array
from bpnn.data.ink import ink_level
from bpnn.data.mark import Mark
from bpnn.data.morphology import highest, lowest

MAX_MARKS = 600  # only the largest are looked at, which bounds the time
FEWEST_PIXELS = 12  # any less is dust
SHADOW_CONTRAST = 150  # of 255; shadows are seldom darker
DRAWN_CONTRAST = 235  # only a drawing on a screen is so stark


def pen_marks(contrast: Array, faintest: float, gentlest: float) -> tuple[Array, list[Mark]]:
    """The ink from 0 to 1, and its marks. Ink has at least the `faintest` contrast and the `gentlest` slope."""
    contrast = contrast.copy()
    for _ in range(4):  # a table's edge may outshine a pencil, so after taking it away we look again
        level = ink_level(contrast)
        if level < faintest:
            break
        # Each stroke is judged against its own darkest line, because a pen's pressure varies.
        nearby = highest(contrast, max(3, max(contrast.shape) // 100))
        ink = np.minimum(contrast / np.clip(nearby, np.float32(max(0.45 * level, faintest)), np.float32(level)), 1)
        marks = [mark for mark in _connected(ink >= 0.5) if contrast[mark.rows, mark.columns].max() >= faintest]
        slopes = _edge_slopes(contrast, ink >= 0.5)
        scenery = [
            mark
            for mark in marks
            if _is_table(mark, contrast) or _is_shadow(mark, contrast, slopes, gentlest) or _is_grain(mark)
        ]
        for mark in scenery:
            contrast[mark.rows, mark.columns] = 0
        if not scenery or ink_level(contrast) > 0.8 * level:
            return ink, _by_one_pen([mark for mark in marks if mark not in scenery], contrast, faintest)
        contrast[highest((ink >= 0.5) & (contrast == 0), max(2, max(contrast.shape) // 50))] = 0
    return np.zeros(contrast.shape, np.float32), []


def _connected(inked: Array) -> list[Mark]:
    labels, count = ndimage.label(highest(inked, 1))  # a hairline may miss a pixel or two
    rows, columns = np.nonzero(inked)
    owners = labels[rows, columns]
    areas = np.bincount(owners, minlength=count + 1)
    order, ends = np.argsort(owners, kind="stable"), np.cumsum(areas)
    largest = np.argsort(-areas, kind="stable")[: min(count, MAX_MARKS)]
    members = (order[ends[label] - areas[label] : ends[label]] for label in largest)
    return [Mark(rows[pixels], columns[pixels]) for pixels in members]


def _on_border(mark: Mark, shape: tuple[int, ...]) -> int:
    """How many of its pixels lie on the picture's border."""
    height, width = shape
    return int(np.count_nonzero((mark.rows % max(height - 1, 1) == 0) | (mark.columns % max(width - 1, 1) == 0)))


def _is_table(mark: Mark, contrast: Array) -> bool:
    """Whether it clings to the picture's border, as whatever lies beside the paper does."""
    height, width = contrast.shape
    border = _on_border(mark, contrast.shape)
    is_drawn = mark.mean(contrast) > DRAWN_CONTRAST and mark.size < max(height, width)
    if border < 0.6 * mark.length or is_drawn:
        return False
    off_middle = np.maximum(abs(mark.rows / height - 0.5), abs(mark.columns / width - 0.5)).min()
    is_cropped_tight = mark.height > 0.9 * height and off_middle < 0.25
    return not (is_cropped_tight and (border < height + width or height > 2 * width))


def _is_shadow(mark: Mark, contrast: Array, slopes: Array, gentlest: float) -> bool:
    """Whether it fades out gently, or is a broad, dim patch."""
    side, strength, edge = max(contrast.shape), mark.mean(contrast), slopes[mark.rows, mark.columns]
    slope = float(edge.sum() / max(1, np.count_nonzero(edge)))
    if slope < gentlest:
        return True
    if mark.pen < side / 30 or strength > SHADOW_CONTRAST or mark.length > 9 * mark.pen:
        return False
    comes_from_outside = _on_border(mark, contrast.shape) > mark.pen / 2 and len(mark.rows) < 0.4 * contrast.size
    return comes_from_outside or (mark.length < 6 * mark.pen and strength / slope > side / 70)


def _is_grain(mark: Mark) -> bool:
    """Whether it winds about far more than any digit."""
    return mark.length > 9 * mark.size


def _edge_slopes(contrast: Array, inked: Array) -> Array:
    """On the outlines of the ink, the change of contrast from one pixel to the next; 0 elsewhere."""
    return np.where(highest(~inked, 1), highest(contrast, 2) - lowest(contrast, 2), 0) / np.float32(4)


def _by_one_pen(marks: list[Mark], contrast: Array, faintest: float) -> list[Mark]:
    """The most digit-like mark, and those that the same pen could have made."""
    marks = [mark for mark in marks if not any(_is_frame(mark, inner) for inner in marks[:5])]
    if not marks:
        return []
    strength = {mark: mark.mean(contrast) for mark in marks}
    at_border = {mark: _on_border(mark, contrast.shape) > 0 for mark in marks}

    def likelihood(mark: Mark) -> float:
        slenderness = min(mark.length / mark.pen, 15)
        return (
            min(mark.length, 4 * mark.height) ** 0.5 * slenderness * strength[mark] * (0.25 if at_border[mark] else 1)
        )

    best = max(marks, key=likelihood)
    is_smudge = best.length < 5 * best.pen and best.size < max(contrast.shape) / 5 and strength[best] < SHADOW_CONTRAST
    if strength[best] < faintest or is_smudge or len(best.rows) < FEWEST_PIXELS:
        return []
    return [
        mark
        for mark in marks
        if strength[mark] > (0.75 if at_border[mark] else 0.5) * strength[best]
        and best.pen / 4 < mark.pen < 2.5 * best.pen + 1
        and not (at_border[mark] and (mark.size > 3 * best.size or mark.pen > 1.8 * best.pen + 1))
    ]


def _is_frame(outer: Mark, inner: Mark) -> bool:
    """Whether one mark is a box or a ring around the other, which is large enough to be a digit."""
    top, left, bottom, right = inner.box
    if not outer.size / 6 < inner.height < 0.9 * outer.height or inner.length < 4 * inner.pen:
        return False
    above_or_below = outer.rows[outer.columns == (left + right) // 2]
    beside = outer.columns[outer.rows == (top + bottom) // 2]
    return all(side.any() for side in (above_or_below < top, above_or_below >= bottom, beside < left, beside >= right))
