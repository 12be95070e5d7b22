"""What a written number means, in a box, a pasted block or a table's column: 1234.5, 1,234.5, 1.234,5 or 1 234,5.

The patterns work on many cells at once, a cell a line, which is many times quicker than a cell at a time.
"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Literal, Self

import numpy as np
from pydantic import Field

from bpnn.arrays import Array
from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.formats.text import quoted

Thousands = Literal["", ",", ".", ".,"] | None

SYMBOLS = "$€£¥₹%"
FEET, BRACKETS = "'", "()"  # as units: 5'9 is 5.75, and an accountant's (3) is −3

_PLAIN_SIGNS = {ord("−"): "-", ord("–"): "-", ord("’"): "'", ord("′"): "'", 0xA0: " ", 0x202F: " "}
_PLAIN_SIGNS |= {full_width: chr(full_width - 0xFEE0) for full_width in range(0xFF01, 0xFF5F)}
_GAP = re.compile(r"(?<=\d)[' ](?=\d{3}(?!\d))|(?<=^[+-]) ", re.M)  # between thousands, or after the sign
_IN_FEET = re.compile(r"""^(\d)' ?(\d\d?(?:\.\d+)?)?(?:["”″]|'')?$""", re.M)
_IN_BRACKETS = re.compile(r"^\(([\d.,]+)\)$", re.M)
_EITHER_WAY = re.compile(r"^[+-]?[1-9]\d{0,2},\d{3}$", re.M)
_DECIMAL_SIGN: dict[Literal[",", "."], str] = {",": ".", ".": ","}  # that goes with each thousands sign
_GROUPED: dict[str, re.Pattern[str]] = {
    group: re.compile(rf"^[+-]?[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}(?:[{point}]\d*)?$", re.M)
    for group, point in _DECIMAL_SIGN.items()
}
_PROOF = {  # a number that can be read with this thousands sign only: 1.5, 1,234.5 or 1,234,567, but not 1.234
    group: re.compile(
        rf"^[+-]?(?:(?![1-9]\d{{0,2}}[{point}]\d{{3}}$)\d*[{point}]\d+(?:[eE][+-]?\d+)?"
        rf"|\d{{1,3}}(?:[{group}]\d{{3}})+(?:[{point}]\d+|[{group}]\d{{3}}))$",
        re.M,
    )
    for group, point in _DECIMAL_SIGN.items()
}


class AmbiguousNumberError(InputError):
    """1,234 with nothing to tell what its comma means."""


class NumberStyle(Checked):
    """How someone writes numbers. A number that can be read in only one way is read so in every style."""

    thousands: Thousands = None  # the signs that group thousands in 1,234 and 1.234; None refuses 1,234 as unclear
    units: tuple[str, ...] = Field((), max_length=10)  # what may stand beside a number, such as $ or mm

    def seen_in(self, cells: Sequence[str]) -> Self:
        """This style, with the thousands sign that these cells prove, if they do."""
        return self.but(thousands=_proven_thousands(self._bare(cells)) or self.thousands)

    def read_all(self, cells: Sequence[str]) -> Array:
        """NaN for a cell that is no finite number."""
        numbers = np.fromiter(map(_float, self._as_python(cells)), float, len(cells))
        return np.where(np.isfinite(numbers), numbers, np.nan)

    def read_exactly(self, text: str, what: str) -> Decimal:
        """With its digits as they were typed. `what` names the place, for the message."""
        if not (typed := " ".join(text.split())):
            raise InputError(f"{what} is empty. It needs a number.")
        try:
            with suppress(InvalidOperation):
                if len(typed) <= 60 and (number := Decimal(self._as_python([typed])[0])).is_finite():
                    return number
        except AmbiguousNumberError as error:
            raise AmbiguousNumberError(f"{what}: {error}") from None
        raise InputError(f"{what} needs a number, not {quoted(typed)}.")

    def read(self, text: str, what: str) -> float:
        return float(self.read_exactly(text, what))

    def write(self, number: float) -> str:
        """So that it reads back as the same number."""
        if FEET in self.units and 0 <= number < 10:
            return f"{int(number)}'{round(12 * (number % 1), 6):g}"
        return f"{number:.12g}".replace(".", "," if self.thousands == "." else ".")

    def _bare(self, cells: Sequence[str]) -> str:
        text = "\n".join(cells)
        if not text.isascii():
            text = text.translate(_PLAIN_SIGNS)
        for unit in self.units:
            if unit not in (FEET, BRACKETS):
                name = re.escape(unit.translate(_PLAIN_SIGNS))
                text = re.sub(rf" ?{name}(?=\)?$)|(?<![\d.,]){name} ?(?=[\d.,(-])", "", text, flags=re.M | re.I)
        if " " in text or "'" in text:
            text = _GAP.sub("", text)
        if FEET in self.units:
            text = _IN_FEET.sub(lambda height: f"{int(height[1]) + float(height[2] or 0) / 12:.12f}", text)
        if BRACKETS in self.units:
            text = _IN_BRACKETS.sub(r"-\1", text)
        return text.replace("_", "/")  # Python would read 1_2 as 12

    def _as_python(self, cells: Sequence[str]) -> list[str]:
        text = self._bare(cells)
        thousands = _proven_thousands(text) or self.thousands
        if thousands is None and (unclear := _EITHER_WAY.search(text)):
            raise AmbiguousNumberError(
                f"{quoted(unclear[0])} could have a decimal comma or a thousands comma. "
                f"Write such numbers as {unclear[0].replace(',', '.')} or {unclear[0].replace(',', '')}."
            )
        for sign in thousands or "":
            if sign in text:
                text = _GROUPED[sign].sub(lambda number, sign=sign: number[0].replace(sign, ""), text)  # type: ignore[misc]
        return text.replace(",", ".").split("\n")


ANY_NUMBER = NumberStyle()
SMALL_NUMBER = NumberStyle(thousands="")  # where a thousand is out of the question, 1,234 has a decimal comma
WHOLE_NUMBER = NumberStyle(thousands=".,")


def symbols_in(cells: Sequence[str]) -> tuple[str, ...]:
    """The units that are signs rather than words."""
    text = "\n".join(cells).translate(_PLAIN_SIGNS)
    found = [symbol for symbol in SYMBOLS if symbol in text]
    if FEET in text and _IN_FEET.search(text):
        found.append(FEET)
    return (*found, BRACKETS) if "(" in text else tuple(found)


def parse_layers(text: str) -> tuple[int, ...]:
    """Sizes such as 128,64 or 4-6-8. An empty text or 0 means no layer."""
    parts = re.split(r"\s*[-–,;x×\s]\s*", text.strip(" ,")) if text.strip(" ,") else ["0"]
    if not all(part.isdecimal() and len(part) < 10 for part in parts):
        raise InputError(f"Layer sizes must be whole numbers, such as 8,4 or 8-4, not {quoted(text)}.")
    if padded := next((part for part in parts if part != "0" and part.startswith("0")), None):
        raise InputError(f"Layer sizes cannot include {padded}. Write a thousand as 1000: a comma begins a new layer.")
    return () if parts == ["0"] else tuple(map(int, parts))


def _proven_thousands(text: str) -> Thousands:
    by_decimal_sign = [group for group, point in _DECIMAL_SIGN.items() if point in text]
    by_own_sign = [group for group in _DECIMAL_SIGN if group in text]
    return next((group for group in by_decimal_sign + by_own_sign if _PROOF[group].search(text)), None)


def _float(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
