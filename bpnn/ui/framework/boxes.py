"""Boxes to type in. Streamlit's own drop a decimal comma, and turn an empty box into the lowest number allowed."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from bpnn.errors import InputError
from bpnn.formats.numbers import ANY_NUMBER, WHOLE_NUMBER
from bpnn.ui.framework.components import views
from bpnn.ui.framework.screen import Screen


def text_box(
    screen: Screen[Any], key: str, text: str, on_change: Callable[[str], Any], width: int = 150, **options: Any
) -> None:
    """`options` are the label, the help and any placeholder."""
    html = views("shell").box(key, text, **options)
    screen.panel(f"box-{key}", html, lambda _, typed: on_change(typed), {"value": text}, width=width)


def number_box(
    screen: Screen[Any],
    key: str,
    value: float | None,
    on_change: Callable[[Any], Any],
    min_value: float,
    max_value: float,
    width: int = 150,
    **options: Any,
) -> None:
    """For whole numbers if `min_value` is one."""
    is_whole, label = isinstance(min_value, int), options["label"]
    latest = value  # clicks on − and + can come faster than the page is drawn

    def changed(name: str, typed: str) -> None:
        nonlocal latest
        if name == "value":
            number = (WHOLE_NUMBER if is_whole else ANY_NUMBER).read(typed, label)
        else:
            number = min(max(_stepped(latest or 0, name == "more", is_whole), min_value), max_value)
        if not min_value <= number <= max_value:
            raise InputError(f"{label} must be from {_plainly(min_value)} to {_plainly(max_value)}.")
        if is_whole and number % 1:
            raise InputError(f"{label} must be a whole number.")
        on_change(latest := int(number) if is_whole else number)

    text = "" if value is None else f"{value:.12g}"
    html = views("shell").box(key, text, is_number=True, **options)
    screen.panel(f"box-{key}", html, changed, {"value": text}, width=width)


def number_field(screen: Screen[Any], path: str, on_change: Callable[[Any], Any] | None = None, **options: Any) -> None:
    """A number box for a field of the state, with the field's label, help and bounds."""
    value, declared = screen.field(path)
    number_box(screen, path, value, on_change or partial(screen.put, path), **declared | options)


def _stepped(value: float, up: bool, is_whole: bool) -> float:
    """The steps suit the number: 0.001 for a rate of 0.003."""
    size = (value or 0.01) * (1 if up else 0.99)
    step = 1 if is_whole else 10.0 ** math.floor(math.log10(size))
    return float(f"{value + step if up else value - step:.12g}")


def _plainly(limit: float) -> str:
    return f"{limit:,.9f}".rstrip("0").rstrip(".")
