"""How the calculations are written down: names, numbers and formulas.

A formula is plain text with real signs, plus _{sub}, ^{super} and ⟦a,b;c,d⟧ for a matrix.
`as_html` and `as_latex` turn it into what a screen or a paper needs.
"""

import math
import re
from dataclasses import dataclass
from html import escape

import numpy as np
from markupsafe import Markup

MAX_LAYERS, MAX_NEURONS = 5, 12  # what the calculator can show; the inputs count as a layer
LARGE = 1e7  # from here on, a number is written with a power of ten
TYPED_DIGITS = 10  # a number with more significant digits was computed, as the weights are after an update


def layer_letters(layers: int) -> str:
    """x for the inputs, then h, k and m for hidden layers, and o for the outputs."""
    return "x" + "hkm"[: layers - 2] + "o"


def neuron_names(sizes: tuple[int, ...]) -> list[list[str]]:
    letters = layer_letters(len(sizes))
    return [[f"{letter}{n + 1}" for n in range(size)] for letter, size in zip(letters, sizes, strict=True)]


def weight_places(sizes: tuple[int, ...]) -> dict[str, tuple[int, int, int]]:
    """Each weight's name, such as x1→h2, with its layer, row and column."""
    names = neuron_names(sizes)
    return {
        f"{source}→{to}": (layer, row, column)
        for layer in range(len(sizes) - 1)
        for row, source in enumerate(names[layer])
        for column, to in enumerate(names[layer + 1])
    }


def smallest_plain(decimals: int) -> float:
    """Below this, so many decimals would leave a single significant digit, or none."""
    return 10.0 ** (1 - decimals)


def _counts_decimals(value: float, decimals: int) -> bool:
    return smallest_plain(decimals) <= abs(value) < LARGE or not value or not math.isfinite(value)


def rounded(value: float, decimals: int, extra: int = 0) -> float:
    """To so many decimals or, if very small or large, so many significant digits; and `extra` digits more."""
    if _counts_decimals(value, decimals):
        return float(f"{value:.{decimals + extra}f}")
    return float(f"{value:.{decimals + extra - 1}e}")


def last_digit(value: float, decimals: int) -> float:
    """What a 1 in the last place of the rounded value is worth."""
    if _counts_decimals(value, decimals):
        return 10.0**-decimals
    return 10.0 ** (math.floor(math.log10(abs(value))) + 1 - decimals)


def written(value: float, decimals: int, trim: bool = False) -> str:
    """Every digit of a value that is already rounded. Unless trimmed, zeros fill it up to so many decimals."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if _counts_decimals(value, decimals) or 1e-4 <= abs(value) < LARGE:
        return _with_zeros(np.format_float_positional(value + 0.0), 0 if trim else decimals)
    mantissa, power = np.format_float_scientific(value).split("e")
    return f"{_with_zeros(mantissa, 0 if trim else decimals - 1)}×10^{{{int(power)}}}".replace("-", "−")


def _with_zeros(digits: str, decimals: int) -> str:
    return digits.ljust(digits.index(".") + 1 + decimals, "0").rstrip(".").replace("-", "−")


def number(value: float, decimals: int, trim: bool = False) -> str:
    """A result: 0.2445, but 0.0003127 and 6.250×10^{−5} where the decimals would lose its digits."""
    if not trim and smallest_plain(decimals) <= abs(value) < LARGE:  # the usual case, the quick way
        return f"{value:.{decimals}f}".replace("-", "−")
    return written(rounded(value, decimals), decimals, trim)


def factor(text: str) -> str:
    """A written number, ready to follow a sign."""
    return f"({text})" if text.startswith("−") else text


def is_short(value: float) -> bool:
    """Whether someone may have typed it."""
    return float(f"{value:.{TYPED_DIGITS}g}") == value


def as_typed(value: float) -> str:
    return written(value, TYPED_DIGITS, trim=True)


def given(value: float, decimals: int) -> str:
    """One of a problem's own numbers."""
    return as_typed(value) if is_short(value) else number(value, decimals, trim=True)


def matrix(entries: list[str], columns: int) -> str:
    return "⟦" + ";".join(",".join(entries[n : n + columns]) for n in range(0, len(entries), columns)) + "⟧"


@dataclass(frozen=True)
class Expression:
    """The same expression twice: in symbols, and with the numbers put in."""

    formula: str
    numbers: str


_RAISED = str.maketrans("−0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PYTHON_SIGNS = str.maketrans({"−": "-", "·": " * ", "⊙": "*", "/": " / ", "½": "0.5", "²": "**2"})


def as_python(formula: str) -> str:
    return formula.translate(_PYTHON_SIGNS)


def as_text(formula: str) -> str:
    return re.sub(r"([_^])\{(.*?)\}", r"\1\2", formula)


def with_raised_powers(text: str) -> str:
    """10^{−5} as 10⁻⁵, where there can be no markup."""
    return re.sub(r"\^\{(.*?)\}", lambda power: power[1].translate(_RAISED), text) if "^" in text else text


def as_html(formula: str) -> Markup:
    def grid(found: re.Match[str]) -> str:
        rows = [row.split(",") for row in found[1].split(";")]
        cells = "".join(f"<span>{cell}</span>" for row in rows for cell in row)
        return f'<span class="matrix" style="--columns:{len(rows[0])}">{cells}</span>'

    html = re.sub("⟦(.*?)⟧", grid, escape(formula))
    html = re.sub(r"_\{(.*?)\}", r"<sub>\1</sub>", html)
    return Markup(re.sub(r"\^\{(.*?)\}", r"<sup>\1</sup>", html))


_LATEX_SIGNS = str.maketrans(
    {
        "−": "-",
        "·": r"\cdot ",
        "×": r"\times ",
        "→": r"\to ",
        "δ": r"\delta ",
        "Δ": r"\Delta ",
        "≠": r"\ne ",
        "₀": "_0",
        "…": r"\dots ",
        "θ": r"\theta ",
        "η": r"\eta ",
        "∂": r"\partial ",
        "Σ": r"\sum ",
        "½": r"\tfrac12 ",
        "²": "^2",
        "′": "'",
        "⊙": r"\odot ",
        "∞": r"\infty ",
    }
)


def as_latex(formula: str) -> str:
    def grid(found: re.Match[str]) -> str:
        return r"\begin{bmatrix}" + found[1].replace(",", " & ").replace(";", r" \\ ") + r"\end{bmatrix}"

    latex = re.sub("⟦(.*?)⟧", grid, formula).translate(_LATEX_SIGNS)
    return re.sub(
        r"(?<![\\a-zA-Z])(?!bmatrix)([a-z]{2,}(?: [a-z]{2,})* ?)", r"\\text{\1}", latex
    )  # words stand upright
