"""Each number of a solution as a line of working: its formula, the numbers put in, and the engine's result.

Layers are counted as in the engine: layer 0 is the first one after the inputs.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array
from bpnn.losses import loss_terms, share_of_square
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.solution import Solution
from bpnn.teaching.calculator.terms import Term, added, combine, known, written_sum
from bpnn.teaching.notation import Expression, matrix, neuron_names, number
from bpnn.teaching.paper import paper_sum

EXTRA_INPUT = known("x_{0}", -1, is_given=True)


def applied(activation: str, u: Term) -> Term:
    return combine(re.sub("(?<![a-z])u(?![a-z])", "#1", ACTIVATIONS[activation].formula), u)


def slope_at(activation: str, y: Term) -> Term:
    return combine(re.sub("(?<![a-z])y(?![a-z])", "#1", ACTIVATIONS[activation].slope_formula), y)


@dataclass(frozen=True)
class Line:
    name: str
    expression: Expression
    result: str
    terms: str = ""  # a sum's terms, each multiplied out
    weight: str = ""  # the weight that this line is about, if any


class Working:
    def __init__(self, solution: Solution, conventions: Conventions) -> None:
        self.solution, self.conventions, self.problem = solution, conventions, solution.problem
        self.inputs, *self.names = neuron_names(self.problem.sizes)
        self.last = len(self.names) - 1
        self.t_values, self.x_values = solution.targets[0].tolist(), solution.trace.x[0][0].tolist()
        # Softmax with cross-entropy has δ = y·Σt − t, which books write as y − t because Σt is usually 1.
        self.targets_need_scaling = self.problem.activations[-1] == "softmax" and abs(sum(self.t_values) - 1) > 1e-12

    def sources(self, layer: int) -> list[str]:
        return self.names[layer - 1] if layer else self.inputs

    def weight_name(self, layer: int, source: int, to: int) -> str:
        return f"{self.sources(layer)[source]}→{self.names[layer][to]}"

    def line(self, name: str, term: Term, value: Array | float, terms: Sequence[float] = (), weight: str = "") -> Line:
        """`value` is a number or a matrix."""
        decimals, results = (
            self.conventions.decimals,
            [number(one, self.conventions.decimals) for one in np.ravel(value).tolist()],
        )
        if np.ndim(value):
            return Line(name, term.giving(value, decimals), matrix(results, np.shape(value)[-1]))
        multiplied_out = written_sum(terms, float(value), decimals) if len(terms) > 1 else ""
        return Line(name, term.giving(value, decimals), results[0], multiplied_out, weight)

    # The quantities, each with its symbol

    def x(self, layer: int, source: int) -> Term:
        symbol = f"y_{{{self.names[layer - 1][source]}}}" if layer else f"x_{{{source + 1}}}"
        return known(symbol, self.solution.trace.x[layer][0, source], is_given=layer == 0)

    def w(self, layer: int, source: int, to: int) -> Term:
        return known(
            f"w_{{{self.weight_name(layer, source, to)}}}",
            self.solution.network.weights[layer][source, to],
            is_given=True,
        )

    def offset(self, layer: int, to: int) -> Term:
        assert self.solution.network.biases
        value = self.conventions.offset_sign * self.solution.network.biases[layer][to]
        return known(self.conventions.offset_symbol(self.names[layer][to]), value, is_given=True)

    def u(self, layer: int, to: int) -> Term:
        return known(f"u_{{{self.names[layer][to]}}}", self.solution.trace.u[layer][0, to])

    def y(self, layer: int, to: int) -> Term:
        return known(f"y_{{{self.names[layer][to]}}}", self.solution.trace.y[layer][0, to])

    def t(self, to: int) -> Term:
        return known(f"t_{{{to + 1}}}", self.t_values[to], is_given=True)

    def delta_value(self, layer: int, to: int) -> float:
        return self.conventions.delta_sign * self.solution.gradients.deltas[layer][0, to]

    def delta(self, layer: int, to: int) -> Term:
        return known(f"δ_{{{self.names[layer][to]}}}", self.delta_value(layer, to))

    def rate(self) -> Term:
        return known("η", self.problem.rate, is_given=True)

    def with_offset(self, total: Term, offset: Term) -> Term:
        template = {"bias": "#1 + #2", "threshold": "#1 − #2", "input": "#1 + #2·#3"}[self.conventions.offset]
        return combine(template, total, offset, *([EXTRA_INPUT] if "#3" in template else []))

    def times_offset_signal(self, term: Term, sign: int = 1) -> Term:
        """A bias is a weight on a signal of 1, and a threshold one on a signal of −1. `sign` turns it once more."""
        if self.conventions.offset == "input":
            return combine("#1·#2" if sign > 0 else "−#1·#2", EXTRA_INPUT, term)
        return combine("#1" if self.conventions.offset_sign == sign else "−#1", term)

    def loss_slope(self, sign: int) -> str:
        """A squared loss's ∂E/∂y, or its negative, with #1 for y and #2 for t."""
        factor = {"half-squared": "", "squared": "2·", "mean-squared": f"(2/{len(self.t_values)})·"}[self.problem.loss]
        return factor + ("(#1 − #2)" if sign > 0 else "(#2 − #1)")

    # Forward

    def sum_line(self, layer: int, to: int) -> Line:
        sources = range(len(self.sources(layer)))
        total = added([combine("#1·#2", self.w(layer, source, to), self.x(layer, source)) for source in sources])
        terms = list(self.solution.trace.x[layer][0] * self.solution.network.weights[layer][:, to])
        if biases := self.solution.network.biases:
            total = self.with_offset(total, self.offset(layer, to))
            terms.append(biases[layer][to])
        return self.line(self.u(layer, to).formula, total, self.solution.trace.u[layer][0, to], terms)

    def output_line(self, layer: int, to: int) -> Line:
        activation, u = self.problem.activations[layer], self.u(layer, to)
        if activation == "softmax":
            powers = added([combine("exp(#1)", self.u(layer, other)) for other in range(len(self.names[layer]))])
            expression = combine("exp(#1)/(#2)", u, powers)
        else:
            expression = applied(self.solution.network.activations[layer], u)
        return self.line(self.y(layer, to).formula, expression, self.solution.trace.y[layer][0, to])

    def error_line(self, to: int) -> Line:
        error = (self.solution.targets - self.solution.trace.y[-1])[0, to]
        return self.line(f"e_{{{to + 1}}}", combine("#1 − #2", self.t(to), self.y(self.last, to)), error)

    def loss_line(self, after: bool = False) -> Line:
        trace, output = self.solution.trace_after if after else self.solution.trace, self.problem.activations[-1]
        template = {
            "half-squared": "½·(#1 − #2)²",
            "squared": "(#1 − #2)²",
            "mean-squared": f"(#1 − #2)²/{len(self.t_values)}",
            "cross-entropy": "#1·ln(1/#2)" if output == "softmax" else "#1·ln(1/#2) + (1 − #1)·ln(1/#3)",
        }[self.problem.loss]
        rest = ACTIVATIONS["sigmoid"].f(-trace.u[-1][0])  # 1 − y, which stays exact where y rounds to 1
        parts = []
        for to, name in enumerate(self.names[-1]):
            y = known(f"y_{{{name}}}", trace.y[-1][0, to])
            parts.append(combine(template, self.t(to), y, known(f"(1 − {y.formula})", rest[to])))
        terms = loss_terms(self.problem.loss, output, trace.u[-1], trace.y[-1], self.solution.targets)
        loss = self.solution.loss_after if after else self.solution.loss
        return self.line("E_{new}" if after else "E", added(parts), loss, list(terms[0]))

    # Backward

    def _output_delta(self, to: int, sign: int) -> Term:
        loss, activation = self.problem.loss, self.problem.activations[-1]
        y, t, outputs = self.y(self.last, to), self.t(to), range(len(self.t_values))
        if loss == "cross-entropy":
            if self.targets_need_scaling:
                y = combine("#1·(#2)", y, added([self.t(other) for other in outputs]))
            return combine("#1 − #2" if sign > 0 else "#2 − #1", y, t)
        slope = self.loss_slope(sign)
        if activation == "softmax":
            mean = added([combine(f"{slope}·#1", self.y(self.last, other), self.t(other)) for other in outputs])
            return combine(f"#1·({slope} − (#3))", y, t, mean)
        return combine(f"{slope}·#3", y, t, slope_at(activation, y))

    def output_delta_line(self, to: int) -> Line:
        expression = self._output_delta(to, self.conventions.delta_sign)
        return self.line(self.delta(self.last, to).formula, expression, self.delta_value(self.last, to))

    def paths_line(self, layer: int, to: int, name: str, sign: int) -> tuple[Line, float]:
        """The blame that reaches a hidden neuron's output, summed over every path onwards from it."""
        terms = sign * self.solution.network.weights[layer + 1][to] * self.solution.gradients.deltas[layer + 1][0]
        paths = added([combine("#1·#2", self.w(layer + 1, to, n), self.delta(layer + 1, n)) for n in range(len(terms))])
        if sign != self.conventions.delta_sign:
            paths = combine("−(#1)", paths)
        return self.line(name, paths, paper_sum(terms), list(terms)), paper_sum(terms)

    def delta_lines(self, layer: int, to: int) -> list[Line]:
        if layer == self.last:
            return [self.output_delta_line(to)]
        paths, total = self.paths_line(layer, to, f"s_{{{self.names[layer][to]}}}", self.conventions.delta_sign)
        slope = slope_at(self.problem.activations[layer], self.y(layer, to))
        expression = combine("#1·#2", known(paths.name, total), slope)
        return [paths, self.line(self.delta(layer, to).formula, expression, self.delta_value(layer, to))]

    def gradient_line(self, layer: int, source: int, to: int) -> Line:
        template = "#1·#2" if self.conventions.delta_sign > 0 else "−#1·#2"
        expression = combine(template, self.x(layer, source), self.delta(layer, to))
        name, gradient = f"∂E/∂{self.w(layer, source, to).formula}", self.solution.gradients.weights[layer][source, to]
        return self.line(name, expression, gradient, weight=self.weight_name(layer, source, to))

    def offset_gradient_line(self, layer: int, to: int) -> Line:
        gradient = self.conventions.offset_sign * self.solution.gradients.biases[layer][to]
        expression = self.times_offset_signal(self.delta(layer, to), self.conventions.delta_sign)
        return self.line(f"∂E/∂{self.offset(layer, to).formula}", expression, gradient)

    def chain_rule(self, layer: int, source: int, to: int) -> list[Line]:
        """One weight's gradient, factor by factor."""
        y, u, w = self.y(layer, to), self.u(layer, to), self.w(layer, source, to)
        activation, y_value = self.problem.activations[layer], self.solution.trace.y[layer][0, to]
        factors: list[tuple[Line, float]] = []
        if layer == self.last and (activation == "softmax" or self.problem.loss == "cross-entropy"):
            # ∂E/∂y and ∂y/∂u cancel, or mix all the outputs, so they come as one factor.
            value = self.solution.gradients.deltas[layer][0, to]
            factors.append((self.line(f"∂E/∂{u.formula}", self._output_delta(to, 1), value), value))
        else:
            if layer == self.last:
                value = (
                    2
                    * share_of_square(self.problem.loss, len(self.t_values))
                    * paper_sum(np.array([y_value, -self.t_values[to]]))
                )
                expression = combine(self.loss_slope(1), y, self.t(to))
                factors.append((self.line(f"∂E/∂{y.formula}", expression, value), value))
            else:
                factors.append(self.paths_line(layer, to, f"∂E/∂{y.formula}", 1))
            slope = ACTIVATIONS[activation].slope(self.solution.trace.y[layer])[0, to]
            factors.append((self.line(f"∂{y.formula}/∂{u.formula}", slope_at(activation, y), slope), slope))
        signal = self.solution.trace.x[layer][0, source]
        factors.append((self.line(f"∂{u.formula}/∂{w.formula}", self.x(layer, source), signal), signal))
        links = [known(f"({line.name})", value) for line, value in factors[:-1]]
        links.append(known(f"({factors[-1][0].name})", signal, is_given=layer == 0))
        product = combine("·".join(f"#{n + 1}" for n in range(len(links))), *links)
        gradient = self.line(f"∂E/∂{w.formula}", product, self.solution.gradients.weights[layer][source, to])
        return [*(line for line, _ in factors), gradient]
