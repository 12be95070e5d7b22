"""Which columns of a table become inputs, and on what scale."""

import re

import numpy as np

from bpnn.arrays import Array
from bpnn.data.tables.encoding import MAX_SPREADS, Column
from bpnn.data.tables.values import Values

MAX_CATEGORIES = 100
MAX_CATEGORY_LETTERS = 200
MAX_MAGNITUDE = 1e100  # far from where a sum of squares overflows
CONSTANT = "empty, or the same in all training rows"
COUNTERS = "row counters"
IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|index|idx)|id[\W_].*|(row|serial|sample|case|record)[\W_]*(no|nr|num|number|code)?\.?"
    r"|no\.?|nr\.?|#|unnamed: 0)|.*[a-z]I[dD]"
)


def why_useless(values: Values, first_rules: bool) -> str:
    """Why a network can learn nothing from this column that holds for new rows, or "" if it can."""
    known, different = values.known, np.unique(values.known)
    if len(different) < 2:
        return CONSTANT
    if values.categories:
        seldom_repeats = len(different) == len(known) or len(different) > max(10, len(known) / 2)
        is_long = max(map(len, values.categories)) > MAX_CATEGORY_LETTERS
        return "identifiers or free text" if seldom_repeats or is_long or len(different) > MAX_CATEGORIES else ""
    counts_from_the_top = len(known) > 2 and known[0] in (0, 1) and (np.diff(known) == 1).all() and not first_rules
    fills_its_range = len(different) == len(known) >= 20 and different[-1] - different[0] < 1.1 * len(known)
    if _is_identifier(values):
        return "identifiers"
    return COUNTERS if counts_from_the_top or (fills_its_range and not (different % 1).any()) else ""


def _is_identifier(values: Values) -> bool:
    """Whole numbers that seldom repeat, and are named or look like a serial number."""
    different = np.unique(values.known)
    if (different % 1).any() or len(different) < 0.9 * len(values.known):
        return False
    # A "price index" is a measurement, but seldom a whole number that never repeats.
    return bool(IDENTIFIER_NAME.fullmatch(values.name) or (values.name == "column 1" and different[0] >= 5000))


def fit_column(values: Values, train_rows: Array, first_rules: bool) -> tuple[Column, Array]:
    """A column's encoding, from the training rows alone, and the value of every row as `Column.encode` takes it."""
    seen = values.numbers[train_rows]
    seen = seen[~np.isnan(seen)]
    if values.categories:
        positions, counts = np.unique(seen.astype(int), return_counts=True)
        categories = tuple(values.categories[position] for position in positions)
        renumbered = np.where(np.isin(values.numbers, positions), np.searchsorted(positions, values.numbers), -1)
        # A gap can say something, as an abstention does. The network can learn that only if it has seen some.
        fills = first_rules or len(seen) == len(train_rows)
        column = Column(name=values.name, typical=categories[counts.argmax()], categories=categories, fills=fills)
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
