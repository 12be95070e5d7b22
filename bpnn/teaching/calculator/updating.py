"""The working from a gradient to a new weight: a batch's total, momentum, and the perceptron rules.

It is the same for one number and for a whole matrix.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bpnn.arrays import Array
from bpnn.backprop import Trace
from bpnn.losses import loss_terms
from bpnn.teaching.calculator.matrices import MatrixWorking
from bpnn.teaching.calculator.terms import Term, added, combine, known
from bpnn.teaching.calculator.working import Line, Working
from bpnn.teaching.paper import on_paper

MAX_LISTED = 8  # of a larger batch, the other patterns are added up out of sight


@dataclass(frozen=True)
class Learnable:
    """A weight or a bias, or a layer's matrix of them, as the book writes it."""

    old: Term
    layer: int
    place: Any  # in its array; `...` for all of it
    is_offset: bool
    times_signal: Callable[[Term], Term]  # by the signal that it carries
    weight: str = ""  # its name in the diagram


def one_weight(working: Working, layer: int, source: int, to: int) -> Learnable:
    signal, name = working.x(layer, source), working.weight_name(layer, source, to)
    return Learnable(
        working.w(layer, source, to), layer, (source, to), False, lambda term: combine("#1·#2", term, signal), name
    )


def one_offset(working: Working, layer: int, to: int) -> Learnable:
    return Learnable(
        working.offset(layer, to), layer, (to,), True, lambda term: _bracketed(working.times_offset_signal(term))
    )


def into_neuron(working: Working, layer: int, to: int) -> list[Learnable]:
    weights = [one_weight(working, layer, source, to) for source in range(len(working.sources(layer)))]
    return [*weights, one_offset(working, layer, to)] if working.problem.biases_learn else weights


def into_layer(matrices: MatrixWorking, layer: int) -> list[Learnable]:
    weights = Learnable(
        matrices.w(layer), layer, ..., False, lambda term: combine("#1@#2", matrices.column(layer), term)
    )
    if not matrices.problem.biases_learn:
        return [weights]
    times_signal = matrices.working.times_offset_signal
    return [weights, Learnable(matrices.offset(layer), layer, ..., True, lambda term: _bracketed(times_signal(term)))]


def _bracketed(term: Term) -> Term:
    return combine("(#1)", term) if term.template.startswith("−") else term


class Updating:
    def __init__(self, working: Working) -> None:
        self.working, self.solution, self.problem = working, working.solution, working.problem
        self.whole = working.solution.whole

    def loss_total_line(self, after: bool) -> Line:
        trace: Trace = self.whole.trace_after if after else self.whole.trace
        t, name = on_paper([pattern.target for pattern in self.problem.patterns]), "E_{new}" if after else "E"
        each = loss_terms(self.problem.loss, self.problem.activations[-1], trace.u[-1], trace.y[-1], t).sum(axis=1)
        return self._total(name, each.tolist(), self.whole.loss_after if after else self.whole.loss)

    def total_line(self, what: Learnable) -> Line:
        """The batch's gradient or, for a perceptron rule, the way that its patterns push."""
        x, deltas = np.asarray(self.whole.trace.x[what.layer]), np.asarray(self.whole.deltas[what.layer])
        each = deltas if what.is_offset else x[:, :, None] * deltas[:, None, :]
        sign = -self._sign(what) if self.problem.is_perceptron else self._sign(what)
        return self._total(
            self._slope_name(what), [sign * one[what.place] for one in each], self._slope(what), what.weight
        )

    def lines(self, what: Learnable) -> list[Line]:
        """From the gradient, or from the error, to the new value."""
        working, rate, name = self.working, self.working.rate(), what.old.formula
        old, new = (
            self._of(network.parameters, what) for network in (self.solution.network, self.solution.network_after)
        )
        slope = known(
            f"{self._slope_name(what)}^{{all}}" if self.problem.is_batch else self._slope_name(what), self._slope(what)
        )
        if not (self.problem.is_perceptron or self.problem.momentum):
            return [
                working.line(f"{name}^{{new}}", combine("#1 − #2·#3", what.old, rate, slope), new, weight=what.weight)
            ]
        if not self.problem.is_perceptron:
            change = combine("−#1·#2", rate, slope)
        else:
            change = combine("#1·#2", rate, slope if self.problem.is_batch else what.times_signal(self._push(what)))
        changed_by = -self.problem.rate * self._of(self.whole.gradients.parameters, what)
        if self.problem.momentum:
            previous = self._of(self.solution.previous_changes, what)
            momentum = known("m", self.problem.momentum, is_given=True)
            change = combine("#1 + #2·#3", change, momentum, known(f"Δ{name}^{{previous}}", previous))
            changed_by = changed_by + self.problem.momentum * previous
        changed_by = np.where(new == old, 0.0, changed_by)  # two terms may cancel, but for their rounding
        return [
            working.line(f"Δ{name}", change, changed_by, weight=what.weight),
            working.line(
                f"{name}^{{new}}", combine("#1 + #2", what.old, known(f"Δ{name}", changed_by)), new, weight=what.weight
            ),
        ]

    def _sign(self, what: Learnable) -> int:
        return self.working.conventions.offset_sign if what.is_offset else 1

    def _of(self, parameters: Sequence[Array], what: Learnable) -> Array:
        array = parameters[what.layer + len(self.working.names) if what.is_offset else what.layer]
        return self._sign(what) * np.asarray(array)[what.place]

    def _slope_name(self, what: Learnable) -> str:
        if self.problem.is_perceptron:
            return f"(push on {what.old.formula})"
        return f"(∂E/∂{what.old.formula})" if self.problem.is_batch else f"∂E/∂{what.old.formula}"

    def _slope(self, what: Learnable) -> Array:
        gradient = self._of(self.whole.gradients.parameters, what)
        return -gradient if self.problem.is_perceptron else gradient

    def _push(self, what: Learnable) -> Term:
        """The error e = t − y or, in the rule's other form, the target where the answer is wrong and else 0."""
        pushes, letter = -self.solution.gradients.deltas[0], "e" if self.problem.rule == "perceptron" else "t"
        if what.place is ...:
            return known(letter if letter == "e" else "(t where wrong)", pushes)
        push = pushes[0, what.place[-1]]
        return known(f"{letter}_{{{what.place[-1] + 1}}}" if push or letter == "e" else "0", push, is_given=True)

    def _total(self, name: str, each: Sequence[Any], total: Array | float, weight: str = "") -> Line:
        parts, own = {f"{name}^{{({n + 1})}}": one for n, one in enumerate(each)}, self.solution.pattern
        if len(each) > MAX_LISTED:
            others = np.sum([*each[:own], *each[own + 1 :]], axis=0)
            parts = {f"{name}^{{({own + 1})}}": each[own], f"(sum of the other {len(each) - 1})": others}
        expression = added([known(symbol, value) for symbol, value in parts.items()])
        if self.problem.update == "batch-mean":
            expression = combine(f"(1/{len(each)})·(#1)", expression)
        return self.working.line(f"{name}^{{all}}", expression, total, weight=weight)
