"""The same working, a layer at a time. Signals are rows, so u = x·W + b with W indexed [from, to]."""

import numpy as np

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array
from bpnn.teaching.calculator.terms import Term, combine, known
from bpnn.teaching.calculator.working import LOSS_SLOPES, Line, Working
from bpnn.teaching.notation import layer_letters, matrix, number


class MatrixWorking:
    def __init__(self, working: Working) -> None:
        self.working, self.solution, self.problem = working, working.solution, working.problem
        self.conventions = working.conventions
        self.letters = layer_letters(len(self.problem.sizes))[1:]

    def line(self, name: str, term: Term, values: Array) -> Line:
        decimals = self.conventions.decimals
        result = matrix([number(value, decimals) for value in values.ravel().tolist()], values.shape[-1])
        return Line(name, term.giving(values, decimals), result)

    def symbol(self, letter: str, layer: int) -> str:
        return f"{letter}_{{{self.letters[layer]}}}"

    def x_symbol(self, layer: int) -> str:
        return self.symbol("y", layer - 1) if layer else "x"

    def w(self, layer: int) -> Term:
        return known(self.symbol("W", layer), self.solution.network.weights[layer], is_given=True)

    def offset(self, layer: int) -> Term:
        assert self.solution.network.biases
        values = self.conventions.offset_sign * self.solution.network.biases[layer]
        return known(self.symbol(self.conventions.offset_letter, layer), values, is_given=True)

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
            total = combine("#1 + #2" if self.conventions.offset == "bias" else "#1 − #2", total, self.offset(layer))
        u = known(self.symbol("u", layer), trace.u[layer])
        output = combine(f"{self.problem.activations[layer]}(#1)", u)
        return [self.line(u.formula, total, trace.u[layer]), self.line(self.y(layer).formula, output, trace.y[layer])]

    def error_line(self) -> Line:
        t = self.solution.targets
        return self.line("e", combine("#1 − #2", self.t(), self.y(-1)), t - self.solution.trace.y[-1])

    def delta_lines(self, layer: int) -> list[Line]:
        sign, y, t = self.conventions.delta_sign, self.y(layer), self.t()
        if layer < self.working.last:
            onward = known(
                f"{self.w(layer + 1).formula}^{{T}}", self.solution.network.weights[layer + 1].T, is_given=True
            )
            expression = combine("(#1@#2) ⊙ #3", self.delta(layer + 1), onward, self.slope(layer))
        elif self.problem.loss == "cross-entropy":
            if self.working.targets_need_scaling:
                y = combine("#1·#2", known("(Σt)", sum(self.problem.target)), y)
            expression = combine("#1 − #2" if sign > 0 else "#2 − #1", y, t)
        elif self.problem.activations[-1] == "softmax":
            row = self.solution.trace.y[-1][0]
            jacobian = known("(∂y/∂u)", np.diag(row) - np.outer(row, row))
            expression = combine(f"{LOSS_SLOPES[self.problem.loss][sign]}@#3", y, t, jacobian)
        else:
            expression = combine(f"{LOSS_SLOPES[self.problem.loss][sign]} ⊙ #3", y, t, self.slope(layer))
        return [self.line(self.delta(layer).formula, expression, self.deltas(layer))]

    def gradient_and_update_lines(self, layer: int) -> tuple[list[Line], list[Line]]:
        gradients, after, sign = self.solution.gradients, self.solution.network_after, self.conventions.delta_sign
        column = known(f"{self.x_symbol(layer)}^{{T}}", self.solution.trace.x[layer].T, is_given=layer == 0)
        product = combine("#1@#2" if sign > 0 else "−#1@#2", column, self.delta(layer))
        learners = [(self.w(layer), product, gradients.weights[layer], after.weights[layer])]
        if after.biases and self.problem.update_biases:
            flip = self.conventions.offset_sign
            delta = combine("#1" if flip == sign else "−#1", self.delta(layer))
            learners.append((self.offset(layer), delta, flip * gradients.biases[layer], flip * after.biases[layer]))
        gradient_lines, update_lines = [], []
        for old, expression, gradient, new in learners:
            slope = known(f"∂E/∂{old.formula}", gradient)
            gradient_lines.append(self.line(slope.formula, expression, gradient))
            update = combine("#1 − #2·#3", old, self.working.rate(), slope)
            update_lines.append(self.line(f"{old.formula}^{{new}}", update, new))
        return gradient_lines, update_lines
