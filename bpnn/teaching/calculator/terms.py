"""Expressions that can be worked out, so that each shows as many digits as a pocket calculator needs.

Four decimals of y are enough for most lines, and useless in 1 − y when y is 0.99999. Rather than foresee each such
case, a line is worked out from its numbers as they would be shown, and they get more digits if it misses its result.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array
from bpnn.teaching.notation import Expression, as_python, as_typed, is_short, last_digit, matrix, rounded, written

ALL_DIGITS = 17  # of a float
LEEWAY = 1.5  # in units of the result's last digit: rounded, it may differ by one there
_OPERAND = re.compile("⟨(.*?)⟩")
_DOUBLE_BRACKETS = re.compile(r"(?<=[a-z])\(\(([^()]*)\)\)")  # a function of a negative number
_KEYS = {name: activation.f for name, activation in ACTIVATIONS.items()}
_KEYS |= {
    "exp": np.exp,
    "ln": np.log,
    "max": np.maximum,
    "step": np.sign,
    "sign": np.sign,
}  # near enough to count digits


@dataclass(frozen=True, eq=False)
class Operand:
    values: Array  # a number, with no dimensions, or a matrix
    is_given: bool = False  # by the problem, rather than worked out

    def _is_typed(self, value: float) -> bool:
        return self.is_given and is_short(value)

    def shown(self, decimals: int, extra: int = 0) -> Array:
        shown = [v if self._is_typed(v) else rounded(v, decimals, extra) for v in self.values.ravel().tolist()]
        return np.array(shown).reshape(self.values.shape)

    def text(self, shown: Array, decimals: int) -> str:
        texts = [
            as_typed(value) if self._is_typed(value) else written(value, decimals, trim=True)
            for value in shown.ravel().tolist()
        ]
        if shown.ndim:
            return matrix(texts, shown.shape[-1])
        return f"({texts[0]})" if shown < 0 or "×" in texts[0] else texts[0]


@dataclass(frozen=True)
class Term:
    """A formula with ⟨symbol⟩ for each operand, and @ where its · multiplies matrices."""

    template: str
    operands: Mapping[str, Operand]

    def _filled(self, text_of: Callable[[str], str]) -> str:
        return _OPERAND.sub(lambda found: text_of(found[1]), self.template)

    @property
    def formula(self) -> str:
        return self._filled(str).replace("@", "·")

    def giving(self, result: Array | float, decimals: int) -> Expression:
        shown = self.shown_to_give(result, decimals)
        numbers = self._filled(lambda symbol: self.operands[symbol].text(shown[symbol], decimals))
        return Expression(self.formula, _DOUBLE_BRACKETS.sub(r"(\1)", numbers.replace("@", "·")))

    @np.errstate(all="ignore")
    def shown_to_give(self, result: Array | float, decimals: int) -> dict[str, Array]:
        """Each operand, rounded to no more digits beyond the usual than it takes to arrive at the result."""
        symbols, figures = list(self.operands), np.ravel(result).tolist()
        work_out = _compiled(self._filled(lambda symbol: f"v[{symbols.index(symbol)}]"))
        wanted = np.array([rounded(figure, decimals) for figure in figures])
        leeway = np.array([LEEWAY * last_digit(figure, decimals) for figure in figures])

        def works(shown: dict[str, Array]) -> bool:
            return bool((abs(np.ravel(work_out(list(shown.values()))) - wanted) < leeway).all())

        usual = {symbol: operand.shown(decimals) for symbol, operand in self.operands.items()}
        if works(usual):
            return usual
        shown = {symbol: operand.values for symbol, operand in self.operands.items()}
        if not works(shown):  # beyond a float's range or precision, where more digits would not help
            return usual
        for symbol, operand in self.operands.items():
            roundings = (shown | {symbol: operand.shown(decimals, extra)} for extra in range(ALL_DIGITS))
            shown = next(filter(works, roundings), shown)
        return shown


@lru_cache(maxsize=256)
def _compiled(formula: str) -> Callable[[list[Array]], Array]:
    """The formula is made of this package's templates alone: no number or text of a user's is in it."""
    return eval(f"lambda v: {as_python(formula)}", dict(_KEYS))


def known(symbol: str, values: Array | float, is_given: bool = False) -> Term:
    return Term(f"⟨{symbol}⟩", {symbol: Operand(np.asarray(values, np.float64), is_given)})


def _operands(parts: Sequence[Term]) -> dict[str, Operand]:
    return {symbol: operand for part in parts for symbol, operand in part.operands.items()}


def combine(template: str, *parts: Term) -> Term:
    """Put the parts where the template has #1, #2 and so on."""
    return Term(re.sub(r"#(\d)", lambda slot: parts[int(slot[1]) - 1].template, template), _operands(parts))


def added(parts: Sequence[Term]) -> Term:
    return Term(" + ".join(part.template for part in parts), _operands(parts))


def written_sum(values: Sequence[float], total: float, decimals: int) -> str:
    """As 0.2500 − 0.1000, with the digits that it takes to add up to the total."""
    shown = added([known(str(n), value) for n, value in enumerate(values)]).shown_to_give(total, decimals)
    return " + ".join(written(float(value), decimals) for value in shown.values()).replace("+ −", "− ")
