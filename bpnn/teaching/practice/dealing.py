"""Random problems with short numbers. Teachers reprint worksheets from a seed, so the draws never change."""

import math
import random
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from bpnn.teaching.calculator.problem import Problem

Fields = dict[str, Any]  # of a problem
EPOCH_ROWS = 4
LEAST_VARIANTS = 1000
_WHOLE_TENTHS = [n for n in range(-9, 10) if n]
_TENTHS = [n / 10 for n in _WHOLE_TENTHS]


class Dice:
    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed)  # Python promises that random() repeats in every version

    def pick(self, options: Sequence[float]) -> float:
        return options[int(self._random.random() * len(options))]


def network(
    dice: Dice, sizes: tuple[int, ...], inputs: Sequence[float] = (0.4, 0.5, 0.6, 0.8, 1, 1.5, 2, -0.5, -1)
) -> Fields:
    pattern = {
        "input": [dice.pick(inputs) for _ in range(sizes[0])],
        "target": [dice.pick([0, 1]) for _ in range(sizes[-1])],
    }
    return {
        "patterns": [pattern],
        "weights": [
            [[dice.pick(_TENTHS) for _ in range(to)] for _ in range(sources)] for sources, to in pairwise(sizes)
        ],
        "biases": [[dice.pick(_TENTHS) for _ in range(to)] for to in sizes[1:]],
        "rate": dice.pick([0.4, 0.6, 0.7]),
        "activations": ["sigmoid"] * (len(sizes) - 1),
        "loss": "half-squared",
    }


def bare_sigmoid(dice: Dice, sizes: tuple[int, ...]) -> Fields:
    fields = network(dice, sizes)
    fields["patterns"][0]["input"] = [dice.pick([n / 100 for n in range(-300, 301)])]
    return fields | {"weights": [[[1]]], "biases": [[0]]}


def with_momentum(dice: Dice, sizes: tuple[int, ...]) -> Fields:
    """The weights are shown rounded, and larger inputs than these would carry that rounding beyond the tolerance."""
    return network(dice, sizes, (0.4, 0.5, 0.6, 1, -0.5, -1)) | {"momentum": dice.pick([0.3, 0.5, 0.8, 0.9])}


def epoch(dice: Dice, sizes: tuple[int, ...]) -> Fields:
    inputs = (0, 1, 2, 3, -2)  # at −1, leaving the input out is the same as flipping the sign
    while True:
        tenths = [dice.pick(_WHOLE_TENTHS) for _ in range(sizes[0] + 1)]
        rate_in_tenths, at_zero = dice.pick([1, 2, 3, 4]), dice.pick([0, 1])
        rows = {tuple(dice.pick(inputs) for _ in range(sizes[0])): dice.pick([0, 1]) for _ in range(EPOCH_ROWS)}
        if len(rows) == EPOCH_ROWS and all(map(any, rows)) and _is_worth_doing(rows, tenths, rate_in_tenths, at_zero):
            return {
                "patterns": [{"input": x, "target": [t]} for x, t in rows.items()],
                "weights": [[[w / 10] for w in tenths[:-1]]],
                "biases": [[tenths[-1] / 10]],
                "rate": rate_in_tenths / 10,
                "activations": ["step"],
                "at_zero": at_zero,
                "rule": "perceptron",
            }


def _is_worth_doing(rows: dict[tuple[float, ...], float], weights: list[float], rate: float, at_zero: float) -> bool:
    """One row is right, the others push both ways, and some u is 0.

    Few draws pass, so they are sifted in whole tenths, far faster than the engine could. No answer comes from here.
    """
    sums, errors = [], []
    for x, t in rows.items():
        sums.append(u := sum(w * signal for w, signal in zip(weights, (*x, 1), strict=True)))
        errors.append(error := t - (at_zero if u == 0 else u > 0))
        weights = [w + rate * error * signal for w, signal in zip(weights, (*x, 1), strict=True)]
    return 0 in sums and errors.count(0) == 1 and {1, -1} <= set(errors)


def near(dice: Dice, problem: Problem) -> Fields:
    """Other weights and biases of the same size. Each moves by up to five steps, which are tenths if it is about 1."""
    count, finer = sum(len(row) for rows in (*problem.weights, problem.biases or ()) for row in rows), 0
    while (10 ** (finer + 1)) ** count < LEAST_VARIANTS:  # one or two weights need smaller steps
        finer += 1
    moves = range(-5 * 10**finer, 5 * 10**finer + 1)

    def moved(rows: Sequence[Sequence[float]]) -> list[list[float]]:
        size = max(abs(number) for row in rows for number in row) or 1
        step = 10.0 ** (math.floor(math.log10(max(size / 2, 1e-4))) - finer)
        # A weight of 0 would hide slips, so it takes one step more.
        return [[round(number + step * dice.pick(moves), 10) or round(step, 10) for number in row] for row in rows]

    return {"weights": list(map(moved, problem.weights)), "biases": problem.biases and moved(problem.biases)}
