"""The numbers that a student can be asked for, each with the right rule and the usual slips.

The right answers come from the engine. A rule here works from the student's own earlier answers instead, which is
what follow-through credit and a diagnosis need. Every number is as the problem's conventions write it, so "b o1" may
be a threshold. A right rule also takes arrays, to work the problem many times at once.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from bpnn.activations import ACTIVATIONS, THRESHOLDS, threshold_name
from bpnn.losses import share_of_square
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.calculator.trajectory import Trajectory
from bpnn.teaching.calculator.working import Line, Working, slope_at

CONVENTIONS = Conventions(delta="plus", offset="bias", written="sums", decimals=4)
ROUNDING = 0.51e-4  # of one number to four decimals, and a little to spare


class Values(Protocol):
    """The problem's cells and the answers so far, by name."""

    def __getitem__(self, name: str, /) -> Any: ...


Rule = Callable[[Values], Any]


@dataclass(frozen=True)
class Question:
    name: str
    value: float  # the engine's
    lines: Callable[[], list[Line]]
    rule: Rule
    slips: dict[str, Rule]
    symbol: str
    is_exact: bool = False  # worked in short numbers, with nothing to round
    drift: float = ROUNDING  # a miss this small is always put down to rounding
    is_faint: bool = False  # so near to 0, or to the old weight, that doing nothing passes
    update: int = 0  # counted from 0, like the pattern
    pattern: int = 0
    part: str = ""  # such as "Update 2", where the same thing is asked several times

    @property
    def label(self) -> str:
        return f"{self.part}: {self.symbol}" if self.part else self.symbol

    def renamed(self, names: Mapping[str, str], **changes: Any) -> Question:
        """The same question about other numbers, such as those of a later update."""
        slips = {name: with_names(slip, names) for name, slip in self.slips.items()}
        name = names.get(self.name, self.name)
        return replace(self, name=name, rule=with_names(self.rule, names), slips=slips, **changes)


@dataclass(slots=True)
class _Renamed:
    values: Values
    names: Mapping[str, str]

    def __getitem__(self, name: str) -> Any:
        return self.values[self.names.get(name, name)]


def with_names(rule: Rule, names: Mapping[str, str]) -> Rule:
    return lambda v: rule(_Renamed(v, names))


def working_after(problem: Problem, updates: int) -> Working:
    return Working(solve(problem, Trajectory(problem).after(updates) if updates else None), CONVENTIONS)


def _f(activation: str, u: Any) -> Any:
    return ACTIVATIONS[activation].f(np.atleast_1d(u)).reshape(np.shape(u))[()]


def _slope(activation: str, y: Any) -> Any:
    return ACTIVATIONS[activation].slope(np.float64(y))


def _surprise(t: float, y: Any) -> Any:
    return -t * np.log(y) if t else 0


class Questions:
    """One pattern's way forward and back."""

    def __init__(self, working: Working) -> None:
        self.working, self.solution, self.problem = working, working.solution, working.problem
        self.activations, self.outputs = working.solution.network.activations, working.names[-1]

    def signal(self, layer: int, source: int) -> str:
        return ("y " if layer else "") + self.working.sources(layer)[source]

    def sum(self, layer: int, to: int) -> Question:
        names, sources, sign = (
            self.working.names[layer],
            self.working.sources(layer),
            self.working.conventions.offset_sign,
        )
        name, signals = names[to], [self.signal(layer, source) for source in range(len(sources))]

        def bias(v: Values) -> Any:
            return sign * v[f"b {name}"] if self.problem.biases else 0

        def total(weights: list[str]) -> Rule:
            def rule(v: Values) -> Any:
                u = sum(v[w] * v[x] for w, x in zip(weights, signals, strict=True)) + bias(v)
                return u * (abs(u) > 1e-10)  # a tie stays 0

            return rule

        rule = total([f"{source}→{name}" for source in sources])
        slips: dict[str, Rule] = {"bias": lambda v: rule(v) - bias(v)}
        if sign < 0:
            slips["threshold-added"] = lambda v: rule(v) - 2 * bias(v)
        if len(names) == len(sources):
            slips["transposed"] = total([f"{sources[to]}→{other}" for other in names])
        value = self.solution.trace.u[layer][0, to]
        return Question(f"u {name}", value, lambda: [self.working.sum_line(layer, to)], rule, slips, f"u_{{{name}}}")

    def output(self, layer: int, to: int) -> Question:
        name, kind = self.working.names[layer][to], self.problem.activations[layer]
        u, value = f"u {name}", self.solution.trace.y[layer][0, to]

        def rule(v: Values, sign: int = 1) -> Any:
            if kind == "softmax":
                return 1 / sum(np.exp(sign * (v[f"u {other}"] - v[u])) for other in self.outputs)
            return _f(self.activations[layer], sign * v[u])

        slips: dict[str, Rule] = {"sign": lambda v: rule(v, -1)}
        if kind in THRESHOLDS:
            otherwise = threshold_name(kind, int(THRESHOLDS[kind]) if self.problem.at_zero == 1 else 1)
            slips = {"tie": lambda v: _f(otherwise, v[u])}
            if kind == "step":
                slips["minus-one"] = lambda v: rule(v) or -1
            else:
                slips["zero-for-minus"] = lambda v: max(rule(v), 0)
        elif kind == "softmax":
            slips["not-normalised"] = lambda v: np.exp(v[u])
        elif kind != "sigmoid":
            slips = {"no-activation": lambda v: v[u]} | slips
        return Question(f"y {name}", value, lambda: [self.working.output_line(layer, to)], rule, slips, f"y_{{{name}}}")

    def forward(self) -> list[Question]:
        found = []
        for layer, names in enumerate(self.working.names):
            pairs = [(self.sum(layer, to), self.output(layer, to)) for to in range(len(names))]
            needs_every_sum = self.activations[layer] == "softmax"
            found += [one for group in (zip(*pairs, strict=True) if needs_every_sum else pairs) for one in group]
        return found

    def slope(self) -> Question:
        """Of a single sigmoid."""
        value, symbol = _slope("sigmoid", self.solution.trace.y[0][0, 0]), "f′(u_{o1})"
        line = self.working.line(symbol, slope_at("sigmoid", self.working.y(0, 0)), value)
        slips: dict[str, Rule] = {"slope-of-y": lambda v: _slope("sigmoid", _f("sigmoid", v["y o1"]))}
        return Question("slope o1", value, lambda: [line], lambda v: _slope("sigmoid", v["y o1"]), slips, symbol)

    def error(self, to: int) -> Question:
        name, t = self.outputs[to], f"t{to + 1}"

        def rule(v: Values) -> Any:
            return v[t] - v[f"y {name}"]

        slips: dict[str, Rule] = {"y-minus-t": lambda v: -rule(v), "error-of-u": lambda v: v[t] - v[f"u {name}"]}
        value = (self.solution.targets - self.solution.trace.y[-1])[0, to]
        return Question(f"e {name}", value, lambda: [self.working.error_line(to)], rule, slips, f"e_{{{to + 1}}}")

    def errors(self) -> list[Question]:
        return [self.error(to) for to in range(len(self.outputs))]

    def _factor_slips(self, rule: Rule) -> dict[str, Rule]:
        slips: dict[str, dict[str, Rule]] = {
            "half-squared": {"factor-2": lambda v: 2 * rule(v)},
            "squared": {"half": lambda v: rule(v) / 2},
        }
        return slips.get(self.problem.loss, {})

    def loss(self) -> Question:
        loss, is_softmax = self.problem.loss, self.activations[-1] == "softmax"

        def term(t: float, y: Any) -> Any:
            if loss != "cross-entropy":
                return share_of_square(loss, len(self.outputs)) * (t - y) * (t - y)
            return _surprise(t, y) + (0 if is_softmax else _surprise(1 - t, 1 - y))

        def rule(v: Values) -> Any:
            return sum(term(v[f"t{n}"], v[f"y {name}"]) for n, name in enumerate(self.outputs, 1))

        slips = {"sign": lambda v: -rule(v)} if loss == "cross-entropy" else self._factor_slips(rule)
        return Question("E", self.solution.loss, lambda: [self.working.loss_line()], rule, slips, "E")

    def _blame(self, layer: int, to: int) -> Rule:
        """What the neuron's slope is multiplied by, to give its δ."""
        name, sign = self.working.names[layer][to], self.working.conventions.delta_sign
        if layer < self.working.last:
            return lambda v: sum(v[f"{name}→{fed}"] * v[f"δ {fed}"] for fed in self.working.names[layer + 1])
        if self.problem.loss == "cross-entropy":
            scale = sum(self.working.t_values) if self.working.targets_need_scaling else 1
            return lambda v: sign * (scale * v[f"y {name}"] - v[f"t{to + 1}"])
        factor = 2 * sign * share_of_square(self.problem.loss, len(self.outputs))
        return lambda v: factor * (v[f"y {name}"] - v[f"t{to + 1}"])

    def delta(self, layer: int, to: int) -> Question:
        names, activation, blame = self.working.names[layer], self.activations[layer], self._blame(layer, to)
        name, y = names[to], f"y {names[to]}"
        slope_cancels = layer == self.working.last and self.problem.loss == "cross-entropy"

        def slope(v: Values) -> Any:
            return _slope(activation, v[y])

        def rule(v: Values) -> Any:
            if slope_cancels:
                return blame(v)
            if activation == "softmax":
                return v[y] * (blame(v) - sum(self._blame(layer, n)(v) * v[f"y {o}"] for n, o in enumerate(names)))
            return blame(v) * slope(v)

        slips: dict[str, Rule] = {"no-slope": blame}
        if slope_cancels:
            slips = {"needless-slope": lambda v: blame(v) * slope(v)}
        elif activation == "sigmoid":
            slips["slope-of-y"] = lambda v: blame(v) * _slope(activation, _f(activation, v[y]))
        slips |= {"sign": lambda v: -rule(v)} | self._factor_slips(rule)
        if layer < self.working.last:
            onward, step = self.working.names[layer + 1], self.problem.rate * self.working.conventions.delta_sign
            slips["updated-weights"] = lambda v: (
                slope(v) * (blame(v) - step * v[y] * sum(v[f"δ {fed}"] * v[f"δ {fed}"] for fed in onward))
            )
            if len(onward) == len(names):
                pairs = list(zip(names, onward, strict=True))
                slips["transposed"] = lambda v: slope(v) * sum(v[f"{h}→{onward[to]}"] * v[f"δ {o}"] for h, o in pairs)
        value = self.working.delta_value(layer, to)
        return Question(f"δ {name}", value, lambda: self.working.delta_lines(layer, to), rule, slips, f"δ_{{{name}}}")

    def deltas(self) -> list[Question]:
        layers = list(enumerate(self.working.names))[::-1]
        return [self.delta(layer, to) for layer, names in layers for to in range(len(names))]
