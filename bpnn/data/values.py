"""What one column of a table holds: numbers or categories."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bpnn.activations import Array
from bpnn.data.columns import MISSING, plain, quoted
from bpnn.data.numerals import holds_numbers, stray_texts, to_numbers, without_unit
from bpnn.errors import InputError


@dataclass(frozen=True, eq=False)
class Values:
    name: str
    numbers: Array  # for each row its number, or its category's position; NaN where it is missing
    categories: tuple[str, ...] = ()  # empty for a number column
    strays: Sequence[str] = ()  # the texts in a number column, which count as missing

    @property
    def known(self) -> Array:
        return self.numbers[~np.isnan(self.numbers)]


def read_values(name: str, cells: Sequence[str], decimal_mark: str) -> Values:
    bare = cells
    try:
        numbers = to_numbers(bare, decimal_mark)
        if np.isnan(numbers).all() and (bare := without_unit(cells)) is not cells:
            numbers = to_numbers(bare, decimal_mark)
    except InputError as error:
        raise InputError(f"In column {quoted(name)}, {error}") from None
    strays = stray_texts(bare, numbers)
    return Values(name, numbers, strays=strays) if holds_numbers(numbers, strays) else read_categories(name, cells)


def read_categories(name: str, cells: Sequence[str]) -> Values:
    """Texts that differ only in letter case or spaces are one category, under its commonest spelling."""
    forms = {text: plain(text) for text, _ in Counter(cells).most_common()}
    spellings = {form: text for text, form in reversed(forms.items()) if form not in MISSING}
    positions = {form: position for position, form in enumerate(sorted(spellings))}
    numbers = np.array([positions.get(forms[text], np.nan) for text in cells], float)
    return Values(name, numbers, tuple(" ".join(spellings[form].split()) for form in positions))
