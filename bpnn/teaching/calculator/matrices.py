"""The same working, a layer at a time. Signals are rows, so u = x·W + b with W indexed [from, to]."""

import numpy as np

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array
from bpnn.teaching.calculator.terms import Term, combine, known
from bpnn.teaching.calculator.working import Line, Working
from bpnn.teaching.notation import layer_letters


class MatrixWorking:
    def __init__(self, working: Working) -> None:
        self.working, self.solution, self.problem = working, working.solution, working.problem
        self.conventions = working.conventions
        self.letters = layer_letters(len(self.problem.sizes))[1:]

    def symbol(self, letter: str, layer: int) -> str:
        return f"{letter}_{{{self.letters[layer]}}}"

    def x_symbol(self, layer: int) -> str:
        return self.symbol("y", layer - 1) if layer else "x"

    def w(self, layer: int) -> Term:
        return known(self.symbol("W", layer), self.solution.network.weights[layer], is_given=True)

    def offset(self, layer: int) -> Term:
        assert self.solution.network.biases
        values = self.conventions.offset_sign * self.solution.network.biases[layer]
        return known(self.conventions.offset_symbol(self.letters[layer]), values, is_given=True)

    def y(self, layer: int) -> Term:
        return known(self.symbol("y", layer), self.solution.trace.y[layer])

    def t(self) -> Term:
        return known("t", self.solution.targets, is_given=True)

    def deltas(self, layer: int) -> Array:
        return self.conventions.delta_sign * self.solution.gradients.deltas[layer]

    def delta(self, layer: int) -> Term:
        return known(self.symbol("δ", layer), self.deltas(layer))

    def slope(self, layer: int) -> Term:
        slopes = ACTIVATIONS[self.problem.activations[layer]].slope(self.solution.trace.y[layer])
        return known(f"f′({self.symbol('u', layer)})", slopes)

    def forward_lines(self, layer: int) -> list[Line]:
        trace = self.solution.trace
        total = combine("#1@#2", known(self.x_symbol(layer), trace.x[layer], is_given=layer == 0), self.w(layer))
        if self.problem.biases:
            total = self.working.with_offset(total, self.offset(layer))
        u = known(self.symbol("u", layer), trace.u[layer])
        output = combine(f"{self.problem.activations[layer]}(#1)", u)
        return [
            self.working.line(u.formula, total, trace.u[layer]),
            self.working.line(self.y(layer).formula, output, trace.y[layer]),
        ]

    def error_line(self) -> Line:
        t = self.solution.targets
        return self.working.line("e", combine("#1 − #2", self.t(), self.y(-1)), t - self.solution.trace.y[-1])

    def delta_lines(self, layer: int) -> list[Line]:
        sign, y, t = self.conventions.delta_sign, self.y(layer), self.t()
        if layer < self.working.last:
            onward = known(
                f"{self.w(layer + 1).formula}^{{T}}", self.solution.network.weights[layer + 1].T, is_given=True
            )
            expression = combine("(#1@#2) ⊙ #3", self.delta(layer + 1), onward, self.slope(layer))
        elif self.problem.loss == "cross-entropy":
            if self.working.targets_need_scaling:
                y = combine("#1·#2", known("(Σt)", sum(self.working.t_values)), y)
            expression = combine("#1 − #2" if sign > 0 else "#2 − #1", y, t)
        elif self.problem.activations[-1] == "softmax":
            row = self.solution.trace.y[-1][0]
            jacobian = known("(∂y/∂u)", np.diag(row) - np.outer(row, row))
            expression = combine(f"{self.working.loss_slope(sign)}@#3", y, t, jacobian)
        else:
            expression = combine(f"{self.working.loss_slope(sign)} ⊙ #3", y, t, self.slope(layer))
        return [self.working.line(self.delta(layer).formula, expression, self.deltas(layer))]

    def column(self, layer: int) -> Term:
        return known(f"{self.x_symbol(layer)}^{{T}}", self.solution.trace.x[layer].T, is_given=layer == 0)

    def gradient_lines(self, layer: int) -> list[Line]:
        gradients, sign, delta = self.solution.gradients, self.conventions.delta_sign, self.delta(layer)
        product = combine("#1@#2" if sign > 0 else "−#1@#2", self.column(layer), delta)
        lines = [self.working.line(f"∂E/∂{self.w(layer).formula}", product, gradients.weights[layer])]
        if self.problem.biases_learn:
            expression, value = (
                self.working.times_offset_signal(delta, sign),
                self.conventions.offset_sign * gradients.biases[layer],
            )
            lines.append(self.working.line(f"∂E/∂{self.offset(layer).formula}", expression, value))
        return lines
