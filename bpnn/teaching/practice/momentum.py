"""A sigmoid neuron's second update, under Δw = −η·∂E/∂w + m·(previous Δw)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bpnn.arrays import Array
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.calculator.updating import Updating, into_neuron
from bpnn.teaching.calculator.working import Line, Working
from bpnn.teaching.notation import number
from bpnn.teaching.practice.questions import Question, Questions, Rule, Values


def _cells(working: Working) -> list[str]:
    return [*(f"{source}→o1" for source in working.inputs), "b o1"]


def _by_cell(working: Working, parameters: Sequence[Array]) -> dict[str, float]:
    return dict(zip(_cells(working), (value for array in parameters for value in array.ravel().tolist()), strict=True))


@dataclass(frozen=True)
class FirstUpdate:
    symbols: list[str]  # of the weights and the bias
    rows: dict[str, dict[str, float]]  # under each heading, the figures by the names that the rules know them by

    @property
    def values(self) -> dict[str, float]:
        return {name: value for row in self.rows.values() for name, value in row.items()}

    @property
    def texts(self) -> dict[str, list[str]]:
        return {heading: [number(value, 4) for value in row.values()] for heading, row in self.rows.items()}


def first_update(second: Working) -> FirstUpdate:
    def row(sign: str, parameters: Sequence[Array]) -> dict[str, float]:
        return {f"previous {sign}{cell}": value for cell, value in _by_cell(second, parameters).items()}

    return FirstUpdate(
        [what.old.formula for what in into_neuron(second, 0, 0)],
        {
            "Gradient ∂E/∂w": row("∂E/∂", solve(second.problem).gradients.parameters),
            "Change Δw": row("Δ", second.solution.previous_changes),
        },
    )


def questions(second: Questions) -> list[Question]:
    delta = second.delta(0, 0)
    delta = replace(delta, slips=delta.slips | {"first-gradient": lambda v: v["previous ∂E/∂b o1"]})
    places = range(len(_cells(second.working)))
    return [*second.forward(), delta, *(q for place in places for q in _change_and_result(second.working, place))]


def _change_and_result(working: Working, place: int) -> list[Question]:
    """`place` counts the weights and then the bias."""
    cell, what, is_bias = _cells(working)[place], into_neuron(working, 0, 0)[place], place == len(working.inputs)
    rate, m = working.problem.rate, working.problem.momentum
    change, previous, previous_gradient = f"Δ {cell}", f"previous Δ{cell}", f"previous ∂E/∂{cell}"

    def gradient(v: Values) -> float:
        return v["δ o1"] * (1 if is_bias else v[working.inputs[place]])

    def descent_plus(factor: float, carried: str) -> Rule:
        return lambda v: -rate * gradient(v) + factor * v[carried]

    def change_lines() -> list[Line]:
        slope = working.offset_gradient_line(0, 0) if is_bias else working.gradient_line(0, place, 0)
        return [slope, Updating(working).lines(what)[0]]

    slips: dict[str, Rule] = {
        "no-momentum": descent_plus(0, previous),
        "no-m": descent_plus(1, previous),
        "momentum-sign": descent_plus(-m, previous),
        "momentum-of-weight": descent_plus(m, cell),
        "momentum-of-gradient": descent_plus(m, previous_gradient),
        "rate-on-momentum": descent_plus(rate * m, previous),
        "momentum-in-bracket": descent_plus(-rate * m, previous),
        "first-gradient": lambda v: -rate * v[previous_gradient] + m * v[previous],
        "sign": lambda v: rate * gradient(v) + m * v[previous],
        "no-rate": lambda v: -gradient(v) + m * v[previous],
    }
    solution, symbol = working.solution, what.old.formula
    old, new = (_by_cell(working, network.parameters)[cell] for network in (solution.network, solution.network_after))
    return [
        Question(change, new - old, change_lines, descent_plus(m, previous), slips, f"Δ{symbol}"),
        Question(
            f"new {cell}",
            new,
            lambda: Updating(working).lines(what)[1:],
            lambda v: v[cell] + v[change],
            {"unchanged": lambda v: v[cell], "change-subtracted": lambda v: v[cell] - v[change]},
            f"new {symbol}",
        ),
    ]
