"""Which columns of a table become inputs, and on what scale."""

import re

import numpy as np

from bpnn.arrays import Array
from bpnn.data.tables.encoding import MAX_SPREADS, Column
from bpnn.data.tables.values import Values

MAX_CATEGORIES = 100
MAX_CATEGORY_LETTERS = 200
MAX_MAGNITUDE = 1e100  # far from where a sum of squares overflows
IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|index|idx)|id[\W_].*|(row|serial|sample|case|record)[\W_]*(no|nr|num|number|code)?\.?"
    r"|no\.?|nr\.?|#|unnamed: 0)|.*[a-z]I[dD]"
)


def why_useless(values: Values, train_rows: Array) -> str:
    """Why a network can learn nothing from this column that holds for new rows, or "" if it can."""
    known, in_training = values.known, values.numbers[train_rows]
    different = np.unique(known)
    if len(np.unique(in_training[~np.isnan(in_training)])) < 2:
        return "empty, or the same in all training rows"
    if values.categories:
        seldom_repeats = len(different) == len(known) or len(different) > max(10, len(known) / 2)
        is_long = max(map(len, values.categories)) > MAX_CATEGORY_LETTERS
        if seldom_repeats or is_long or len(different) > MAX_CATEGORIES:
            return "identifiers or free text"
    elif not (different % 1).any() and _are_identifiers(values.name, known, different):
        return "identifiers"
    return ""


def _are_identifiers(name: str, known: Array, different: Array) -> bool:
    """Whole numbers that count the rows, or that seldom repeat and are named or look like a serial number."""
    if len(different) < 0.9 * len(known):
        return False
    counts_rows = len(different) == len(known) >= 20 and different[-1] - different[0] < 1.1 * len(known)
    # A "price index" is a measurement, but seldom a whole number that never repeats.
    return bool(counts_rows or IDENTIFIER_NAME.fullmatch(name) or (name == "column 1" and different[0] >= 5000))


def fit_column(values: Values, train_rows: Array) -> tuple[Column, Array]:
    """A column's encoding, from the training rows alone, and the value of every row as `Column.encode` takes it."""
    seen = values.numbers[train_rows]
    seen = seen[~np.isnan(seen)]
    if values.categories:
        positions, counts = np.unique(seen.astype(int), return_counts=True)
        categories = tuple(values.categories[position] for position in positions)
        renumbered = np.where(np.isin(values.numbers, positions), np.searchsorted(positions, values.numbers), -1)
        column = Column(name=values.name, typical=categories[counts.argmax()], categories=categories)
        return column, np.where(np.isnan(values.numbers), np.nan, renumbered)
    seen = seen.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    # One wild value, such as 99999 for "unknown", would squash all the others together.
    low, high = np.quantile(seen, [0.01, 0.99], method="nearest")
    tamed = seen.clip(low, high) if low < high else seen
    # A nearly constant column has a tiny standard deviation, and dividing by that would blow up its rare values.
    spread = max(tamed.std(), np.ptp(tamed) / MAX_SPREADS) or 1.0
    column = Column(
        name=values.name, typical=f"{np.median(seen):.12g}", centre=tamed.mean(), spread=spread, style=values.style
    )
    return column, values.numbers
