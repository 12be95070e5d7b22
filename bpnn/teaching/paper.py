"""Arithmetic as on paper, where 0.1 + 0.2 − 0.3 is 0.

A computer gets 5.6e-17, and that speck would switch a ReLU or a perceptron on. The engine's own code is used all the
same: it is given arrays whose sums are 0 wherever they are no larger than their own rounding error.
"""

from typing import Any

import numpy as np

from bpnn.arrays import Array

_ROUNDING = 16 * np.finfo(float).eps  # of the terms' sizes, added up; enough for a dozen rounded products


class OnPaper(np.ndarray[Any, Any]):
    size_of_terms: Array | None = None  # if this is a sum, so that adding a bias goes on with the same sum

    def __array_wrap__(self, result: Array, context: Any = None, is_scalar: bool = False) -> Any:
        return result.view(OnPaper) if result.ndim else np.asarray(result)[()]

    def dot(self, other: Array) -> OnPaper:  # type: ignore[override]
        a, b = np.asarray(self), np.asarray(other)
        return _sum(a.dot(b), abs(a).dot(abs(b)))

    def __add__(self, other: Array) -> OnPaper:  # type: ignore[override]
        a, b = np.asarray(self), np.asarray(other)
        return _sum(a + b, (abs(a) if self.size_of_terms is None else self.size_of_terms) + abs(b))

    __iadd__ = __add__  # type: ignore[assignment]

    def __sub__(self, other: Array) -> OnPaper:  # type: ignore[override]
        return self + -other


def on_paper(values: Any) -> Array:
    return np.array(values, np.float64).view(OnPaper)


def paper_sum(terms: Array) -> float:
    return float(on_paper([terms]).dot(np.ones(len(terms)))[0])


def restore_decimals(total: Array, size_of_terms: Array) -> None:
    """Make 0.30000000000000004 the 0.3 that it is, so that errors cannot pile up over many updates."""
    decimals = total.round(10)
    np.copyto(total, decimals, where=abs(total - decimals) < _ROUNDING * size_of_terms)


def _sum(total: Array, size_of_terms: Array) -> OnPaper:
    total[abs(total) < _ROUNDING * size_of_terms] = 0
    result = total.view(OnPaper)
    result.size_of_terms = size_of_terms
    return result
