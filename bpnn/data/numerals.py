"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, $12 or 40%."""

import math
import re
from collections.abc import Sequence

import numpy as np

from bpnn.activations import Array
from bpnn.data.columns import MISSING, plain, quoted
from bpnn.errors import InputError

NO_NUMBER = MISSING | {"-", "--", "–", "—", ".", "none"}  # among words, these could be categories
NUMBER_SHARE = 0.8  # of a column's different values; 0, 1, 2, 3+ falls short, and is read as categories

# The patterns work on a whole column at once, a cell a line, which is many times quicker than a cell at a time.
_TRIMMINGS = re.compile(r"[$€£¥₹%'’ \xa0\u202f]")
_TWO_NUMBERS = re.compile(r"(?<=\d) (?=\d)(?!\d{3}\b)")  # a space that does not group thousands
_IN_BRACKETS = re.compile(r"^\(([\d.,]+)\)$", re.M)  # an accountant's minus
_EITHER_WAY = re.compile(r"^[+-]?[1-9]\d{0,2},\d{3}$", re.M)
_WITH_UNIT = re.compile(r"[+-]?[\d.,]+\s?([^\d\s.,]\D{0,9})")
_GROUPING = {".": ",", ",": "."}
_GROUPED = {
    mark: re.compile(rf"^[+-]?[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}(?:[{mark}]\d*)?$", re.M)
    for mark, group in _GROUPING.items()
}
_PROOF = {  # a number that can be read with this decimal mark only: 1.5, 1,234.5 or 1,234,567, but not 1.234
    mark: re.compile(
        rf"^[+-]?(?:(?![1-9]\d{{0,2}}[{mark}]\d{{3}}$)\d*[{mark}]\d+(?:[eE][+-]?\d+)?"
        rf"|\d{{1,3}}(?:[{group}]\d{{3}})+(?:[{mark}]\d+|[{group}]\d{{3}}))$",
        re.M,
    )
    for mark, group in _GROUPING.items()
}


def decimal_mark(cells: Sequence[str]) -> str:
    """The point or the comma, or "" if these cells do not tell."""
    return _proven_mark(_bare(cells))


def to_numbers(cells: Sequence[str], usual_mark: str = ".") -> Array:
    """NaN for a cell that is no finite number. The usual decimal mark counts only where the cells do not tell."""
    text = _bare(cells)
    mark = _proven_mark(text) or usual_mark
    if not mark and (unclear := _EITHER_WAY.search(text)):
        raise InputError(
            f"{quoted(unclear[0])} could have a decimal comma or a thousands comma. "
            f"Write such numbers as {unclear[0].replace(',', '.')} or {unclear[0].replace(',', '')}."
        )
    if mark and _GROUPING[mark] in text:
        text = _GROUPED[mark].sub(lambda number: number[0].replace(_GROUPING[mark], ""), text)
    numbers = np.fromiter(map(_float, text.replace(",", ".").split("\n")), float, len(cells))
    return np.where(np.isfinite(numbers), numbers, np.nan)


def without_unit(cells: Sequence[str]) -> Sequence[str]:
    """181 mm as 181, if the unit is the same all the way down. With few different values, they stay categories."""
    measured = [text for text in dict.fromkeys(cells) if plain(text) not in NO_NUMBER]
    first = _WITH_UNIT.fullmatch(measured[0]) if len(measured) > 10 else None
    if first and all(text.endswith(first[1]) for text in measured):
        return [text.removesuffix(first[1]) if text[:1] in "+-.0123456789" else text for text in cells]
    return cells


def stray_texts(cells: Sequence[str], numbers: Array) -> list[str]:
    """The cells that are neither a number nor a way of saying "missing"."""
    others = [cells[row] for row in np.flatnonzero(np.isnan(numbers)).tolist()]
    strays = {text for text in set(others) if plain(text) not in NO_NUMBER}
    return [text for text in others if text in strays]


def holds_numbers(numbers: Array, strays: Sequence[str]) -> bool:
    """Is this a number column, perhaps with a few slips in it?"""
    different = len(np.unique(numbers[~np.isnan(numbers)]))
    return different > 0 and different >= NUMBER_SHARE * (different + len(set(strays)))


def _bare(cells: Sequence[str]) -> str:
    text = "\n".join(cells).replace("−", "-")
    if " " in text:
        text = _TWO_NUMBERS.sub("/", text)
    text = _TRIMMINGS.sub("", text).replace("_", "/")  # Python would read 1_2 as 12
    return _IN_BRACKETS.sub(r"-\1", text) if "(" in text else text


def _proven_mark(text: str) -> str:
    present = [mark for mark in _PROOF if mark in text]
    for mark in present + [_GROUPING[mark] for mark in present]:
        if _PROOF[mark].search(text):
            return mark
    return ""


def _float(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
