"""The numbers of a page, by name. Texts quote them, number questions ask for them, and goals set bounds to them."""

import math
import re
from collections.abc import Mapping

from bpnn.errors import InputError
from bpnn.formats.numbers import ANY_NUMBER
from bpnn.formats.text import quoted
from bpnn.teaching.notation import number, with_raised_powers

Facts = Mapping[str, float]  # NaN for one that has no value yet, such as a loss before any run

_QUOTE = re.compile(r"\[\[([^\[\]|]{1,40})(?:\|([0-9%]))?\]\]")  # [[y o1]], [[y o1|2]] or [[test accuracy|%]]


def own_name(name: str) -> str:
    """As it may be typed on a plain keyboard."""
    return " ".join(name.split()).replace("->", "→").replace("delta ", "δ ")


def value_of(text: str, facts: Facts) -> float:
    if own_name(text) in facts:
        return facts[own_name(text)]
    if re.match(r"\s*[^\W\d]", text):
        raise InputError(f"The page has no number called {quoted(text)}.")
    return ANY_NUMBER.read(text, "A value")


def names_in(text: str) -> list[str]:
    return [own_name(found[1]) for found in _QUOTE.finditer(text)]


def filled(text: str, facts: Facts) -> str:
    """With each quoted number put in. An unknown name stays as it was typed."""

    def written(found: re.Match[str]) -> str:
        value, style = facts.get(own_name(found[1])), found[2]
        if value is None or math.isnan(value):
            return found[0] if value is None else "…"
        if style == "%":
            return f"{value:.1%}".replace(".0%", "%")
        if value.is_integer() and 1000 <= value < 1e15:
            return f"{value:,.0f}"
        return (
            f"{value:.0f}".replace("-", "−")
            if style == "0"
            else with_raised_powers(number(value, int(style or 4), not style))
        )

    return _QUOTE.sub(written, text)
