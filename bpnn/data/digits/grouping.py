"""Which patches make up a digit: the bar of a 5 belongs to its body, but the 0 of "10" is a digit of its own."""

from itertools import pairwise

import numpy as np

from bpnn.arrays import Array
from bpnn.data.digits.patch import Patch

LONGEST_DIGIT = 3.75  # the pen's path in heights; a wide patch with a longer one is taken for digits that touch


def group_into_digits(patches: list[Patch], smallest: float) -> list[Patch]:
    """A patch for each digit that is at least `smallest` pixels high, in reading order."""
    groups = _gathered(patches)
    while len(groups) < len(patches):  # a group that has grown may now reach further pieces
        patches, groups = groups, _gathered(groups)
    groups = [group for group in groups if group.height >= smallest and not _is_dot_or_dash(group)]
    tallest = max((group.height for group in groups), default=0)
    return _in_reading_order([part for group in groups if group.height > 0.35 * tallest for part in _split(group)])


def _gathered(patches: list[Patch]) -> list[Patch]:
    """Each patch, from large to small, joins the nearest larger one that it can belong to, or starts a group."""
    groups: dict[Patch, list[Patch]] = {}
    for patch in sorted(patches, key=lambda patch: -patch.size):
        near = [large for large in groups if -min(_overlaps(large, patch)) < large.size / 2]
        gaps = {large: gap for large in near if (gap := _gap(large, patch)) <= _widest_gap(large, patch)}
        groups.setdefault(min(gaps, key=lambda large: gaps[large], default=patch), []).append(patch)
    return [Patch.union(group) for group in groups.values()]


def _widest_gap(large: Patch, small: Patch) -> float:
    """How far apart two patches of one digit may be, given their shapes and places."""
    shared_height, shared_width = _overlaps(large, small)
    height, width = large.height + small.height - shared_height, large.width + small.width - shared_width
    crack = 0.04 * large.size
    if small.size < max(0.15 * large.size, 2 * large.pen):  # a speck, or a crumb of a broken stroke
        return 1.5 * crack
    shorter, taller = sorted((large, small), key=lambda patch: patch.height)
    is_bar = _is_line(shorter) and shorter.width > 1.3 * shorter.height
    if is_bar or small.size < 0.5 * large.size or shorter.height < 0.5 * taller.height:  # too little to be a digit
        return (0.4 if shared_width > 0 else 0.25) * large.size
    in_one_column = shared_width > 0.5 * min(large.width, small.width)
    if shared_height < 0.3 * min(large.height, small.height):  # one above the other
        squat = all(patch.height < 1.2 * patch.width for patch in (large, small))
        return (0.2 if squat and in_one_column else 0.12) * large.size
    if width > 1.25 * height:
        return -np.inf
    upper, lower = sorted((large, small), key=lambda patch: patch.box[2])
    is_open_four = _is_line(lower) and upper.length < 2.5 * upper.size and lower.box[2] - upper.box[2] > 0.2 * height
    if in_one_column or is_open_four:
        return 0.18 * height
    return crack if width < 0.9 * height else -np.inf


def _is_line(patch: Patch) -> bool:
    """Whether it is one nearly straight stroke."""
    return bool(patch.length < 1.25 * np.hypot(patch.height, patch.width) + 2 * patch.pen)


def _overlaps(one: Patch, other: Patch) -> tuple[int, int]:
    """The rows and the columns that their boxes share; a gap counts as negative."""
    top, left = max(one.box[0], other.box[0]), max(one.box[1], other.box[1])
    return min(one.box[2], other.box[2]) - top, min(one.box[3], other.box[3]) - left


def _gap(one: Patch, other: Patch) -> float:
    """The shortest way between two patches, measured on a sample of their pixels."""
    here, there = (
        (patch.columns + 1j * patch.rows)[:: 1 + len(patch.rows) // 300].astype(np.complex64) for patch in (one, other)
    )
    return float(np.abs(here[:, None] - there).min())


def _is_dot_or_dash(patch: Patch) -> bool:
    is_dot = patch.length < 3.9 * patch.pen and patch.height < 1.3 * patch.width and patch.cut_out(True).mean() > 0.7
    return is_dot or (patch.width > 2.5 * patch.height and _is_line(patch)) or patch.width > 12 * patch.height


def _split(patch: Patch) -> list[Patch]:
    """Digits that touch, cut apart where the ink's top and bottom are closest."""
    is_wide = patch.width > 1.1 * patch.height
    if not is_wide or patch.length < max(LONGEST_DIGIT * patch.height, 1.6 * patch.width):
        return [patch]
    count = max(2, round(patch.width / (0.8 * patch.height)))
    columns, pitch = patch.columns - patch.box[1], patch.width / count
    inked = patch.cut_out(True)
    spans = (patch.height - inked.argmax(axis=0) - inked[::-1].argmax(axis=0)) * inked.any(axis=0)
    ranges = [(int((digit - 0.3) * pitch), int((digit + 0.3) * pitch) + 1) for digit in range(1, count)]
    cuts = [start + int(spans[start:end].argmin()) for start, end in ranges]
    if count == 2 and _is_hollow(patch.rows[columns == cuts[0]], patch.height):
        return [patch]
    sides = [(left <= columns) & (columns < right) for left, right in pairwise([0, *cuts, patch.width])]
    return [Patch(patch.rows[side], patch.columns[side], was_cut_off=True) for side in sides if side.any()]


def _is_hollow(rows: Array, height: int) -> bool:
    """Whether a column has ink only at its top and its bottom, as in the middle of a wide 0."""
    return bool(rows.size and np.ptp(rows) > 0.7 * height and np.diff(np.sort(rows)).max(initial=0) > 0.45 * height)


def _in_reading_order(digits: list[Patch]) -> list[Patch]:
    """From left to right, each digit continues the line whose last digit is level with it, so lines may slope."""
    lines: list[list[Patch]] = []
    for digit in sorted(digits, key=lambda digit: digit.box[1]):
        line = max(lines, key=lambda line: _overlaps(line[-1], digit)[0], default=None)
        if line and _overlaps(line[-1], digit)[0] > 0.3 * min(digit.height, line[-1].height):
            line.append(digit)
        else:
            lines.append([digit])
    return [digit for line in sorted(lines, key=lambda line: line[0].box[0]) for digit in line]
