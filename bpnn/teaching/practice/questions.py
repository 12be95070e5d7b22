"""The numbers that a student can be asked for, each with the right rule and the usual slips.

The right answers come from the engine. A rule here works from the student's own earlier answers instead, which is
what follow-through credit and a diagnosis need.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from bpnn.activations import sigmoid, sigmoid_slope
from bpnn.teaching.calculator.updating import Updating, one_offset, one_weight
from bpnn.teaching.calculator.working import Line, Working, slope_at

Values = Mapping[str, float]  # the problem's cells and the answers so far, by name
Rule = Callable[[Values], float]

SLIPS = {
    "bias": "The bias is missing from the sum.",
    "no-slope": "The slope f′ is missing.",
    "slope-of-y": "The slope was taken at y instead of at u. y is already f(u), so f′ is just y·(1 − y).",
    "sign": "A sign is the wrong way round.",
    "factor-2": "There is a factor of 2 too many. The loss here has a ½, which cancels the square's 2.",
    "transposed": "The weights are transposed: from and to have changed places.",
    "no-rate": "The learning rate is missing.",
    "updated-weights": "The new weights were used. All the δs come from the old weights, before any update.",
    "not-updated": "This is the old value: it was not updated. Take η times its gradient away from it.",
}


@dataclass(frozen=True)
class Question:
    name: str
    value: float  # the engine's
    lines: Callable[[], list[Line]]
    rule: Rule
    slips: dict[str, Rule]
    symbol: str


def _f(u: float) -> float:
    return float(sigmoid(np.array(u)))


def _slope(y: float) -> float:
    return float(sigmoid_slope(np.array(y)))


class Questions:
    """For a network of sigmoids with biases and the half-squared loss."""

    def __init__(self, working: Working) -> None:
        self.working, self.solution, self.rate = working, working.solution, working.problem.rate

    def sum(self, layer: int, to: int) -> Question:
        names, sources = self.working.names[layer], self.working.sources(layer)
        name, signals = names[to], [f"y {source}" if layer else source for source in sources]

        def total(v: Values, weights: list[str]) -> float:
            return sum(v[w] * v[x] for w, x in zip(weights, signals, strict=True)) + v[f"b {name}"]

        def rule(v: Values) -> float:
            return total(v, [f"{source}→{name}" for source in sources])

        slips: dict[str, Rule] = {"bias": lambda v: rule(v) - v[f"b {name}"]}
        if len(names) == len(sources):
            slips["transposed"] = lambda v: total(v, [f"{sources[to]}→{other}" for other in names])
        value = self.solution.trace.u[layer][0, to]
        return Question(f"u {name}", value, lambda: [self.working.sum_line(layer, to)], rule, slips, f"u_{{{name}}}")

    def output(self, layer: int, to: int) -> Question:
        name, value = self.working.names[layer][to], self.solution.trace.y[layer][0, to]
        slips: dict[str, Rule] = {"sign": lambda v: _f(-v[f"u {name}"])}
        return Question(
            f"y {name}",
            value,
            lambda: [self.working.output_line(layer, to)],
            lambda v: _f(v[f"u {name}"]),
            slips,
            f"y_{{{name}}}",
        )

    def forward(self) -> list[Question]:
        places = [(layer, to) for layer, names in enumerate(self.working.names) for to in range(len(names))]
        return [ask(layer, to) for layer, to in places for ask in (self.sum, self.output)]

    def slope(self) -> Question:
        value, symbol = _slope(self.solution.trace.y[0][0, 0]), "f′(u_{o1})"
        line = self.working.line(symbol, slope_at("sigmoid", self.working.y(0, 0)), value)
        slips: dict[str, Rule] = {"slope-of-y": lambda v: _slope(_f(v["y o1"]))}
        return Question("slope o1", value, lambda: [line], lambda v: _slope(v["y o1"]), slips, symbol)

    def loss(self) -> Question:
        def rule(v: Values) -> float:
            return (v["t1"] - v["y o1"]) ** 2 / 2

        return Question(
            "E", self.solution.loss, lambda: [self.working.loss_line()], rule, {"factor-2": lambda v: 2 * rule(v)}, "E"
        )

    def delta(self, layer: int, to: int) -> Question:
        name, is_output = self.working.names[layer][to], layer == self.working.last
        outputs, y = self.working.names[-1], f"y {name}"

        def blame(v: Values) -> float:
            return v[y] - v[f"t{to + 1}"] if is_output else sum(v[f"{name}→{o}"] * v[f"δ {o}"] for o in outputs)

        def rule(v: Values) -> float:
            return blame(v) * _slope(v[y])

        slips: dict[str, Rule] = {
            "no-slope": blame,
            "slope-of-y": lambda v: blame(v) * _slope(_f(v[y])),
            "sign": lambda v: -rule(v),
            "factor-2": lambda v: 2 * rule(v),
        }
        if not is_output:
            slips["updated-weights"] = lambda v: (
                _slope(v[y]) * (blame(v) - self.rate * v[y] * sum(v[f"δ {o}"] ** 2 for o in outputs))
            )
            if len(outputs) == len(hidden := self.working.names[layer]):
                pairs = list(zip(hidden, outputs, strict=True))
                slips["transposed"] = lambda v: (
                    _slope(v[y]) * sum(v[f"{h}→{outputs[to]}"] * v[f"δ {o}"] for h, o in pairs)
                )
        value = self.working.delta_value(layer, to)
        return Question(f"δ {name}", value, lambda: self.working.delta_lines(layer, to), rule, slips, f"δ_{{{name}}}")

    def deltas(self) -> list[Question]:
        layers = list(enumerate(self.working.names))[::-1]
        return [self.delta(layer, to) for layer, names in layers for to in range(len(names))]

    def update(self, layer: int, source: int | None, to: int) -> Question:
        """A weight's new value or, with no source, the bias's."""
        working, after, name = self.working, self.solution.network_after, self.working.names[layer][to]
        cell = f"b {name}" if source is None else working.weight_name(layer, source, to)

        def moved(v: Values, rate: float) -> float:
            signal = 1 if source is None else v[("y " if layer else "") + working.sources(layer)[source]]
            return v[cell] - rate * signal * v[f"δ {name}"]

        def lines() -> list[Line]:
            if source is None:
                return [
                    working.offset_gradient_line(layer, to),
                    *Updating(working).lines(one_offset(working, layer, to)),
                ]
            return [
                working.gradient_line(layer, source, to),
                *Updating(working).lines(one_weight(working, layer, source, to)),
            ]

        assert after.biases
        value = after.biases[layer][to] if source is None else after.weights[layer][source, to]
        slips: dict[str, Rule] = {
            "sign": lambda v: moved(v, -self.rate),
            "no-rate": lambda v: moved(v, 1),
            "not-updated": lambda v: v[cell],
        }
        symbol = f"new b_{{{name}}}" if source is None else f"new w_{{{cell}}}"
        return Question(f"new {cell}", value, lines, lambda v: moved(v, self.rate), slips, symbol)

    def updates(self) -> list[Question]:
        return [
            self.update(layer, source, to)
            for layer, names in list(enumerate(self.working.names))[::-1]
            for to in range(len(names))
            for source in [*range(len(self.working.sources(layer))), None]
        ]
