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

from bpnn.arrays import Array

MAX_LAYERS, MAX_NEURONS = 5, 12  # what the calculator can show; the inputs count as a layer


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


def number(value: float, decimals: int, trim: bool = False) -> str:
    """Rounded to so many decimals. What would look like 0, or run to many places, gets a power of ten."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if value and not 0.5 * 10**-decimals < abs(value) < 1e7:
        mantissa, power = f"{value:.{decimals - 1}e}".split("e")
        return f"{mantissa}×10^{{{int(power)}}}".replace("-", "−")
    text = f"{value + 0.0:.{decimals}f}".replace("-", "−")
    return text.rstrip("0").rstrip(".") if trim else text


def matrix(values: Array, decimals: int, trim: bool = False) -> str:
    return (
        "⟦" + ";".join(",".join(number(v, decimals, trim) for v in row) for row in np.atleast_2d(values).tolist()) + "⟧"
    )


@dataclass(frozen=True)
class Expression:
    """The same expression twice: in symbols, and with the numbers put in."""

    formula: str
    numbers: str


def combine(template: str, *parts: Expression) -> Expression:
    """Put the parts where the template has #1, #2 and so on."""
    return Expression(
        re.sub(r"#(\d)", lambda slot: parts[int(slot[1]) - 1].formula, template),
        re.sub(r"#(\d)", lambda slot: parts[int(slot[1]) - 1].numbers, template),
    )


def added(parts: list[Expression]) -> Expression:
    return Expression(" + ".join(part.formula for part in parts), " + ".join(part.numbers for part in parts))


def as_text(formula: str) -> str:
    return re.sub(r"([_^])\{(.*?)\}", r"\1\2", formula)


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
    return re.sub(r"(?<![\\{a-z])([a-z]{2,})(?=\()", r"\\mathrm{\1}", latex)
