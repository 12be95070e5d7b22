"""The label column: which one it is likely to be, and the classes in it."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from bpnn.arrays import Array
from bpnn.data.tables.values import Values
from bpnn.errors import InputError
from bpnn.formats.text import plain, quoted

MAX_CLASSES = 100
MAX_WHOLE_NUMBERS = 30  # more than these, such as ages, are a measurement, unless they count up from 0 or 1
MAX_FRACTIONS = 5  # a few, such as 0, 0.5 and 1, can still be classes
FEW_CLASSES = 10
SEARCHED_COLUMNS = 30
SURE_NAMES = "label|target|outcome|survived|class|classification|species|variety|diagnosis|churn|quality"
POSSIBLE_NAMES = "y|category|type|result|output|status|digit|grade|group|cultivar|default|exited|attrition"


def read_classes(label: Values) -> tuple[tuple[str, ...], Array]:
    """The names of the classes, and the class of each row that has one."""
    different, labels = np.unique(label.known, return_inverse=True)
    count, subject = len(different), f"The label column {quoted(label.name)}"
    classes = label.categories or tuple(f"{number:.15g}" for number in different[: MAX_CLASSES + 1] + 0.0)
    if count == 0:
        raise InputError(f"{subject} is empty. Choose another column.")
    if count == 1:
        raise InputError(f"{subject} has only one class, {quoted(classes[0])}, so there is nothing to tell apart.")
    too_many = count > min(MAX_CLASSES, max(2, len(labels) / 2))
    if not label.categories and (too_many or _is_measurement(different)):
        raise InputError(
            f"{subject} holds continuous values ({count:,} different numbers from {different[0]:g} to "
            f"{different[-1]:g}), not classes. Choose another column, or group the values into classes."
        )
    if too_many or count == len(labels):
        raise InputError(
            f"{subject} has {count:,} different values in {len(labels):,} rows. "
            f"There can be at most {MAX_CLASSES} classes, and they need several rows each."
        )
    return classes, labels


def _is_measurement(different: Array) -> bool:
    if (different % 1).any():
        return len(different) > MAX_FRACTIONS
    counts_up = different[0] in (0, 1) and (np.diff(different) == 1).all()
    return len(different) > MAX_WHOLE_NUMBERS and not counts_up


def guess_label(names: Sequence[str], values_of: Callable[[str], Values]) -> str:
    """Of the columns that could be a label: one that is named like one, or the last, or the first."""

    def named(words: str) -> list[str]:
        return [
            name
            for pattern in ("{}s?", r"(.*[\W_])?{}s?([\W_](name|id|code))?")
            for word in words.split("|")
            for name in names
            if word in plain(name) and re.fullmatch(pattern.format(word), plain(name))
        ][:SEARCHED_COLUMNS]

    guesses = (
        (named(SURE_NAMES), MAX_CLASSES),
        (names[-1:], FEW_CLASSES),
        (named(POSSIBLE_NAMES), MAX_CLASSES),
        (names[:1], FEW_CLASSES),
        ([names[-1], names[0], *names[-2:-SEARCHED_COLUMNS:-1]], MAX_CLASSES),
    )
    for candidates, most_numbers in guesses:
        for name in candidates:
            try:
                values = values_of(name)
                if len(read_classes(values)[0]) <= most_numbers or values.categories:
                    return name
            except InputError:
                continue
    return names[-1]
