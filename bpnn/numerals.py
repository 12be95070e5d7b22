"""Numbers as people type them."""

import re
from decimal import Decimal

from bpnn.errors import InputError

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)


def parse_number(text: str, what: str) -> float:
    return float(parse_decimal(text, what))


def parse_decimal(text: str, what: str) -> Decimal:
    """0.75, 0,75 and 7.5e-1 alike. A comma is always the decimal sign. `what` names the place, for the message."""
    typed = text.strip().replace("−", "-").replace("–", "-")
    if not typed:
        raise InputError(f"{what} is empty. It needs a number.")
    if len(typed) > 40 or not _NUMBER.fullmatch(typed):
        raise InputError(f"{what} needs a number, not “{text.strip()[:20]}”.")
    return Decimal(typed.replace(",", "."))
