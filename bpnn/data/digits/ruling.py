"""Taking the printed lines off ruled and squared paper, while keeping the strokes that cross them."""

import numpy as np

from bpnn.arrays import Array
from bpnn.data.digits.morphology import highest, lowest, without_ridges, without_valleys

STEP = 6  # a line is followed in steps of so many pixels, and may rise or fall by 2 pixels a step
LENGTH = 0.5  # the least share of the picture that a line must cross


def without_ruling(contrast: Array, faintest: float) -> Array:
    """`contrast` is each pixel's, and `faintest` the least that could be ink."""
    for _ in ("across", "down"):
        contrast = np.ascontiguousarray(_without_lines_across(contrast, faintest).T)
    return contrast


def _without_lines_across(contrast: Array, faintest: float) -> Array:
    height, width = contrast.shape
    if width < max(height / 3, 4 * STEP):
        return contrast
    thickest = max(2, max(contrast.shape) // 60)
    steps = lowest(highest(without_valleys(contrast, (0, 2)), (1, 0)), (0, STEP // 2))[:, ::STEP]
    length = int(LENGTH * steps.shape[1])
    lines = _long_paths(steps, length)
    lines -= without_ridges(lines, (thickest, 0))  # printed lines are thin
    on_line = lines > max(faintest / 2, lines.max() / 5)
    crossings = np.count_nonzero(on_line[1:] & ~on_line[:-1], axis=0) + on_line[0]
    if not on_line.any():
        return contrast
    thickness = int(np.count_nonzero(on_line) / crossings.sum())
    line_level = np.percentile(steps[on_line], 70)

    # A digit has long strokes too, but few of them, and they go from edge to edge only when it is cropped tight.
    many = np.percentile(crossings, 60) >= 4
    edge_to_edge = np.mean(crossings > 0) > 0.97
    bar_of_a_digit = line_level > 0.75 * contrast.max() and np.mean(crossings > 1) < 0.9
    inked_rows = np.mean((contrast * ~_widened(on_line, width)).max(axis=1) > contrast.max() / 2)
    is_printed = thickness < width / 40 and inked_rows < 0.8 and height > width / 2  # such as a margin's line
    if not many and (not edge_to_edge or (bar_of_a_digit and not is_printed)):
        return contrast

    # Lines that leave by the top or the bottom are shorter, so we let them go on outside the picture.
    framed = np.pad(steps, ((1, 1), (0, 0)), constant_values=int(line_level))
    shortest = length // 2 if many else int(0.8 * steps.shape[1])  # beside a lone line, a shorter one is a stroke
    lines, whole_lines = (_widened(_long_paths(framed, columns)[1:-1], width) for columns in (shortest, steps.shape[1]))
    is_ruling = (lines > faintest / 3) & (contrast < 1.3 * np.maximum(whole_lines, np.float32(line_level)))
    crossing_strokes = without_ridges(contrast, (thickness // 2 + 1, 0))
    return np.where(is_ruling, crossing_strokes, contrast)


def _widened(steps: Array, width: int) -> Array:
    """From a column a step back to the picture's width, with a little to spare around each line."""
    return np.repeat(highest(steps, (2, 1)), STEP, axis=1)[:, :width]


def _long_paths(values: Array, length: int) -> Array:
    """For each pixel, the highest level at which it lies on an unbroken, nearly level path of so many columns."""

    def extended(paths: Array, forwards: bool) -> Array:
        longer = np.zeros_like(paths)
        near = highest(paths, (2, 0))
        if forwards:
            longer[:, 1:] = near[:, :-1]
        else:
            longer[:, :-1] = near[:, 1:]
        return np.minimum(longer, values)

    ends = values
    for _ in range(length - 1):
        ends = extended(ends, forwards=True)
    for _ in range(length - 1):  # back from where long paths end, over the rest of them
        ends = np.maximum(ends, extended(ends, forwards=False))
    return ends
