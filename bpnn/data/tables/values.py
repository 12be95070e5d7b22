"""What one column of a table holds: numbers or categories."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bpnn.arrays import Array
from bpnn.data.tables.encoding import MISSING
from bpnn.errors import InputError
from bpnn.formats.numbers import ANY_NUMBER, NumberStyle, Thousands, symbols_in
from bpnn.formats.text import plain, quoted

NO_NUMBER = MISSING | {"-", "--", "–", "—", ".", "none"}  # among words, these could be categories
NUMBER_SHARE = 0.8  # of a column's different values; 0, 1, 2, 3+ falls short, and is read as categories
RARE = 0.15  # of the commonest spelling's count
_MIXED_CODE = re.compile(r"(?=.{,4}$).*[a-z][A-Z].*")
_WITH_UNIT = re.compile(r"[+-]?[\d.,]+\s?([^\d\s.,]\D{0,9})")


@dataclass(frozen=True, eq=False)
class Values:
    name: str
    numbers: Array  # for each row its number, or its category's position; NaN where it is missing
    categories: tuple[str, ...] = ()  # empty for a number column
    strays: Sequence[str] = ()  # the texts in a number column, which count as missing
    style: NumberStyle = ANY_NUMBER
    declared: str = ""  # its type in an ARFF file
    notes: tuple[str, ...] = ()

    @property
    def known(self) -> Array:
        return self.numbers[~np.isnan(self.numbers)]

    @property
    def bits(self) -> Array:
        """1 or 0 for a cell that says so, or true or false; NaN for any other."""
        is_truth = [plain(category) for category in self.categories[:3]] in ([], ["false", "true"], ["0", "1"])
        return np.where(is_truth & ((self.numbers == 0) | (self.numbers == 1)), self.numbers, np.nan)


def read_values(name: str, cells: Sequence[str], thousands: Thousands, declared: str, first_rules: bool) -> Values:
    """`thousands` is the table's sign, for a column that does not show its own."""
    if declared == "nominal":
        return replace(_categories(name, cells, {text: text for text in cells if text != "?"}), declared=declared)
    style = NumberStyle(thousands=thousands, units=symbols_in(cells))
    try:
        numbers = style.read_all([cell.replace("'", "") for cell in cells] if first_rules else cells)
        if np.isnan(numbers).all() and (unit := _shared_unit(cells)):
            style = style.but(units=(unit, *style.units))
            numbers = style.read_all(cells)
    except InputError as error:
        raise InputError(f"In column {quoted(name)}, {error}") from None
    strays, different = _stray_texts(cells, numbers), len(np.unique(numbers[~np.isnan(numbers)]))
    if not different or different < NUMBER_SHARE * (different + len(set(strays))):
        return read_categories(name, cells, first_rules)
    notes = tuple(f"In {quoted(name)}, text such as {quoted(text)} counts as missing." for text in strays[:1])
    return Values(name, numbers, (), strays, _style_for_typing(style, cells), declared, notes)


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


def read_categories(name: str, cells: Sequence[str], first_rules: bool) -> Values:
    """Spellings that look like slips go under the commonest one."""
    tidy = {text: " ".join(unicodedata.normalize("NFC", text).split()) for text in dict.fromkeys(cells)}
    counts = Counter(map(tidy.__getitem__, cells))
    bare = {text: text if first_rules else unicodedata.normalize("NFKC", text).rstrip(".,;") or text for text in counts}
    alike = defaultdict(list)
    for text, _ in counts.most_common():
        if plain(text) not in MISSING:
            alike[plain(bare[text])].append(text)
    # In codes such as AA, Aa and aa, or hid and hId, the case is what tells them apart.
    rivals = [bare[text] for texts in alike.values() if len(texts) > 1 for text in texts]
    are_codes = not first_rules and (max(map(len, rivals), default=0) <= 2 or any(map(_MIXED_CODE.fullmatch, rivals)))
    spellings = {}
    for texts in alike.values():
        for text in texts:
            is_meant = are_codes and (len(alike) == 1 or counts[text] > RARE * counts[texts[0]])
            spellings[text] = next(other for other in texts if bare[other] == bare[text]) if is_meant else texts[0]
    if "NA" in counts and not first_rules and _na_is_a_name(counts, list(spellings)):
        spellings["NA"] = "NA"
    values = _categories(name, cells, {text: spellings[form] for text, form in tidy.items() if form in spellings})
    slips = [f"{quoted(text)} as {quoted(usual)}" for text, usual in spellings.items() if text != usual]
    merged = f"In {quoted(name)}, read {', '.join(slips[:3])}{' and more such slips' if slips[3:] else ''}."
    return replace(values, notes=(merged,)) if slips else values


def _na_is_a_name(counts: Counter[str], others: list[str]) -> bool:
    """As North America is among EU and APAC, or if it is about as common as the others."""
    if not others or "no" in map(plain, others):
        return False
    are_capitals = all(text.isupper() and 2 <= len(text) <= 5 for text in others)
    return are_capitals or (
        len(others) > 1 and counts["NA"] >= 0.75 * np.mean([counts[text] for text in others]).item()
    )


def _categories(name: str, cells: Sequence[str], category_of: dict[str, str]) -> Values:
    categories = sorted(set(category_of.values()), key=lambda category: (plain(category), category))
    positions = {category: position for position, category in enumerate(categories)}
    position_of = {text: positions[category] for text, category in category_of.items()}
    return Values(name, np.array([position_of.get(text, np.nan) for text in cells], float), tuple(categories))
