"""What one column of a table holds: numbers or categories."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bpnn.arrays import Array
from bpnn.data.tables.encoding import MISSING
from bpnn.errors import InputError
from bpnn.formats.numbers import ANY_NUMBER, NumberStyle, Thousands, symbols_in
from bpnn.formats.text import plain, quoted

NO_NUMBER = MISSING | {"-", "--", "–", "—", ".", "none"}  # among words, these could be categories
NUMBER_SHARE = 0.8  # of a column's different values; 0, 1, 2, 3+ falls short, and is read as categories
_WITH_UNIT = re.compile(r"[+-]?[\d.,]+\s?([^\d\s.,]\D{0,9})")


@dataclass(frozen=True, eq=False)
class Values:
    name: str
    numbers: Array  # for each row its number, or its category's position; NaN where it is missing
    categories: tuple[str, ...] = ()  # empty for a number column
    strays: Sequence[str] = ()  # the texts in a number column, which count as missing
    style: NumberStyle = ANY_NUMBER

    @property
    def known(self) -> Array:
        return self.numbers[~np.isnan(self.numbers)]


def read_values(name: str, cells: Sequence[str], thousands: Thousands) -> Values:
    """`thousands` is the table's sign, for a column that does not show its own."""
    style = NumberStyle(thousands=thousands, units=symbols_in(cells))
    try:
        numbers = style.read_all(cells)
        if np.isnan(numbers).all() and (unit := _shared_unit(cells)):
            style = style.but(units=(unit, *style.units))
            numbers = style.read_all(cells)
    except InputError as error:
        raise InputError(f"In column {quoted(name)}, {error}") from None
    strays, different = _stray_texts(cells, numbers), len(np.unique(numbers[~np.isnan(numbers)]))
    if not different or different < NUMBER_SHARE * (different + len(set(strays))):
        return read_categories(name, cells)
    return Values(name, numbers, strays=strays, style=_style_for_typing(style, cells))


def _shared_unit(cells: Sequence[str]) -> str:
    """The mm of 181 mm, if it is the same all the way down. With few different values, they stay categories."""
    measured = [text for text in dict.fromkeys(cells) if plain(text) not in NO_NUMBER]
    first = _WITH_UNIT.fullmatch(measured[0]) if len(measured) > 10 else None
    return first[1] if first and all(text.endswith(first[1]) for text in measured) else ""


def _stray_texts(cells: Sequence[str], numbers: Array) -> list[str]:
    """The cells that are neither a number nor a way of saying "missing"."""
    others = [cells[row] for row in np.flatnonzero(np.isnan(numbers)).tolist()]
    strays = {text for text in set(others) if plain(text) not in NO_NUMBER}
    return [text for text in others if text in strays]


def _style_for_typing(style: NumberStyle, cells: Sequence[str]) -> NumberStyle:
    """A typed 1,234 or 1.234 means what it does in the column. Where the column has no such signs, it is unclear."""
    text = "".join(cells)
    if "," not in text and "." not in text:
        return style.but(thousands=None)
    style = style.seen_in(cells)
    if style.thousands and style.thousands in text:
        return style
    return style.but(thousands="" if "," in text else None)


def read_categories(name: str, cells: Sequence[str]) -> Values:
    """Texts that differ only in letter case or spaces are one category, under its commonest spelling."""
    forms = {text: plain(text) for text, _ in Counter(cells).most_common()}
    spellings = {form: text for text, form in reversed(forms.items()) if form not in MISSING}
    positions = {form: position for position, form in enumerate(sorted(spellings))}
    numbers = np.array([positions.get(forms[text], np.nan) for text in cells], float)
    return Values(name, numbers, tuple(" ".join(spellings[form].split()) for form in positions))
