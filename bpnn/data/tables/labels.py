"""What is learned: which columns are likely to be the label, and the classes or numbers in them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from bpnn.arrays import Array
from bpnn.data.tables.features import COUNTERS, MAX_MAGNITUDE, why_useless
from bpnn.data.tables.values import Values
from bpnn.errors import InputError
from bpnn.fitting.dataset import Quantity, Task
from bpnn.formats.numbers import SMALL_NUMBER
from bpnn.formats.text import listed, plain, quoted

MAX_CLASSES = 100
TINY = 24  # so few rows cannot spare any for a test
MAX_FRACTIONS = 5  # a few, such as 0, 0.5 and 1, can still be classes
FEW_CLASSES = 10
WIDE = 16  # with more columns and no header, a label often comes first
CLASS_NAMES = "label|class|classification|species|variety|diagnosis|digit|type|cultivar"
SURE_NAMES = "label|target|outcome|survived|class|classification|species|variety|diagnosis|churn|quality"
NUMBER_NAMES = "price|saleprice|mpg|medv|median_house_value"
POSSIBLE_NAMES = "y|category|type|result|output|status|digit|grade|group|cultivar|default|exited|attrition"
NUMBERED_TARGET = re.compile(r"(y|t|out|output|target)[ _]?\d+", re.I)

ValuesOf = Callable[[str], Values]


def read_classes(labels: Sequence[Values]) -> tuple[tuple[str, ...], Array]:
    """The names of the classes, and each row's class; NaN where it has none."""
    if len(labels) > 1:
        names, bits = tuple(label.name for label in labels), np.column_stack([label.bits for label in labels])
        if not (bits.sum(axis=1) == 1).all():
            raise InputError(f"{listed(names)} can be classes only if each row has a 1 in just one of them.")
        return names, bits.argmax(axis=1).astype(float)
    label, different = labels[0], np.unique(labels[0].known)
    count, rows, subject = len(different), len(label.known), f"The label column {quoted(label.name)}"
    classes = label.categories or tuple(f"{number:.15g}" for number in different[: MAX_CLASSES + 1] + 0.0)
    if count == 0:
        raise InputError(f"{subject} is empty. Choose another column.")
    if count == 1:
        raise InputError(f"{subject} has only one class, {quoted(classes[0])}, so there is nothing to tell apart.")
    if count > MAX_CLASSES or (rows > TINY and count > rows / 2):
        raise InputError(
            f"{subject} has {count:,} different values in {rows:,} rows. "
            f"There can be at most {MAX_CLASSES} classes, and they need several rows each."
        )
    return classes, np.where(np.isnan(label.numbers), np.nan, np.searchsorted(different, label.numbers))


def read_numbers(labels: Sequence[Values]) -> Array:
    """A row of targets for each row."""
    for label in labels:
        if label.categories:
            raise InputError(f"{quoted(label.name)} holds {listed(label.categories, 3)}, which are not numbers.")
        if len(np.unique(label.known)) < 2:
            raise InputError(f"{quoted(label.name)} is empty or always the same, so there is nothing to predict.")
    return np.column_stack([label.numbers for label in labels]).clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)


def scaled(names: Sequence[str], numbers: Array, train: Array) -> tuple[tuple[Quantity, ...], Array]:
    """Each target in standard deviations from its mean in the training rows."""
    centres, spreads = numbers[train].mean(axis=0), numbers[train].std(axis=0)
    spreads[spreads == 0] = 1
    quantities = tuple(Quantity(name=n, centre=c, spread=s) for n, c, s in zip(names, centres, spreads, strict=True))
    return quantities, ((numbers - centres) / spreads).clip(-1e9, 1e9).astype(np.float32)


def guess_task(labels: Sequence[Values]) -> Task:
    if len(labels) > 1:
        return "classes" if (sum(label.bits for label in labels) == 1).all() else "numbers"  # type: ignore[union-attr]
    label, (different, counts) = labels[0], np.unique(labels[0].known, return_counts=True)
    if label.categories or len(different) <= 2:
        return "classes"
    seldom_repeats = len(different) > len(label.known) / 2
    if label.declared or len(different) > MAX_CLASSES:
        return "numbers"
    if (different % 1).any():
        are_classes = len(different) <= MAX_FRACTIONS and not seldom_repeats
    elif _is_named(label.name, CLASS_NAMES) and different[-1] - different[0] < 2 * len(different):
        are_classes = True
    else:
        are_even = _count_up(different) and bool(counts.min() >= counts.max() / 4)
        are_classes = (len(different) <= FEW_CLASSES or are_even) and not seldom_repeats
    return "classes" if are_classes else "numbers"


def _count_up(different: Array) -> bool:
    return bool(different[0] in (0, 1) and (np.diff(different) == 1).all())


def _is_named(name: str, words: str) -> bool:
    return bool(re.fullmatch(rf"(.*[\W_])?({words})s?([\W_](name|id|code))?", plain(name)))


def guess_labels(names: Sequence[str], values_of: ValuesOf, has_header: bool) -> tuple[str, ...]:
    """The outputs of a truth table, last columns such as y1 and y2, or the likeliest column and its one-hot fellows."""
    numbered = next((n for n, name in enumerate(reversed(names)) if not NUMBERED_TARGET.fullmatch(name)), 0)
    if 1 < numbered < len(names) / 2 + 1:
        return tuple(names[-numbered:])
    inputs = (len(values_of(names[-1]).numbers) - 1).bit_length()
    if 1 < inputs < len(names) and len(values_of(names[-1]).numbers) == 2**inputs:
        codes = sum(values_of(name).bits * 2**n for n, name in enumerate(names[:inputs]))
        if np.array_equal(np.sort(codes), np.arange(2**inputs)) and not np.isnan(values_of(names[-1]).bits).any():
            return tuple(names[inputs:])
    return one_hot_group(names, _likeliest(names, values_of, has_header), values_of)


def _can_be_label(values: Values) -> bool:
    if guess_task([values]) == "numbers":
        return why_useless(values, False) in (("", COUNTERS) if len(values.known) <= TINY else ("",))
    with suppress(InputError):
        return bool(read_classes([values]))
    return False


def _likeliest(names: Sequence[str], values_of: ValuesOf, has_header: bool) -> str:
    def first_of(*candidates: str) -> str:
        return next((name for name in candidates if _can_be_label(values_of(name))), "")

    def named(words: str) -> list[str]:
        return [name for word in words.split("|") for name in names if plain(name) in (word, f"{word}s")]

    last = next((name for name in reversed(names) if len(values_of(name).known)), names[-1])
    final, is_bare = values_of(last), not has_header and len(names) > WIDE
    is_sure = last in named(f"{SURE_NAMES}|{NUMBER_NAMES}|y|output")
    is_known = bool(final.declared) or _is_named(last, f"{SURE_NAMES}|{POSSIBLE_NAMES}|{NUMBER_NAMES}")
    if sure := first_of(*[last] * is_sure, *named(SURE_NAMES), *[last] * is_known):
        return sure
    if not first_of(last) and np.isfinite(SMALL_NUMBER.read_all(final.categories or [""])).mean() > 0.25:
        return last  # numbers that were partly unreadable: a refusal that names them beats another column
    first = next((name for name in names[:2] if not why_useless(values_of(name), False)), last)
    if first_of(last) and guess_task([final]) == "numbers":
        leader = values_of(first)
        has_codes = guess_task([leader]) == "classes" and _count_up(np.unique(leader.known))
        is_sorted = not leader.categories and leader.known.max() <= FEW_CLASSES and (np.diff(leader.known) >= 0).all()
        if has_codes and (is_bare or (is_sorted and (not has_header or _is_named(first, f"{CLASS_NAMES}|wine")))):
            return first
        return first_of(*named(NUMBER_NAMES), *named("y") * (plain(last) != "z"), last)
    is_two_way = len(np.unique(final.known)) == 2 and not is_bare
    leads = not is_two_way and _is_named(first, f"{SURE_NAMES}|{CLASS_NAMES}|{NUMBER_NAMES}|y")
    return first_of(*[first] * leads, last, *named(POSSIBLE_NAMES), first, *names[-2:-WIDE:-1]) or last


def one_hot_group(names: Sequence[str], name: str, values_of: ValuesOf) -> tuple[str, ...]:
    """This column, with any neighbours among which each row has a single 1."""
    start = end = names.index(name)
    ones = values_of(name).bits
    while start > 0 and not (ones == 1).all() and ((more := ones + values_of(names[start - 1]).bits) <= 1).all():
        start, ones = start - 1, more
    while (
        end + 1 < len(names) and not (ones == 1).all() and ((more := ones + values_of(names[end + 1]).bits) <= 1).all()
    ):
        end, ones = end + 1, more
    return tuple(names[start : end + 1]) if (ones == 1).all() and end + 1 - start < len(names) else (name,)
