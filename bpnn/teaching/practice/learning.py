"""The questions about one weight or bias: its gradient, a batch's total, its change and its new value."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from bpnn.arrays import Array
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.updating import Learnable, Updating, one_offset, one_weight
from bpnn.teaching.calculator.working import Line
from bpnn.teaching.practice.questions import Question, Questions, Rule, Values


def places(problem: Problem) -> Iterator[tuple[int, int | None, int]]:
    """The layer, source and neuron of all that learns, from the outputs backwards. A bias has no source."""
    sizes, biases = problem.sizes, [None] if problem.biases_learn else []
    for layer in reversed(range(len(sizes) - 1)):
        for to in range(sizes[layer + 1]):
            yield from ((layer, source, to) for source in [*range(sizes[layer]), *biases])


def gathered(name: str, value: float, line: Callable[[], Line], symbol: str, part: str, problem: Problem) -> Question:
    """The sum or the mean of what is called `part` in each pattern of a batch."""
    parts, is_mean = (
        [f"{part} of pattern {n + 1}" for n in range(len(problem.patterns))],
        problem.update == "batch-mean",
    )

    def total(v: Values) -> Any:
        return sum(v[one] for one in parts)

    def mean(v: Values) -> Any:
        return total(v) / len(parts)

    slips: dict[str, Rule] = {"not-averaged": total} if is_mean else {"averaged": mean}
    return Question(name, value, lambda: [line()], mean if is_mean else total, slips, f"{symbol}^{{all}}")


class Weight:
    """Or a bias, which is a weight on a signal that never changes."""

    def __init__(self, questions: Questions, layer: int, source: int | None, to: int) -> None:
        self.working, self.solution, self.problem = questions.working, questions.solution, questions.problem
        self.layer, self.source, self.to, self.neuron = layer, source, to, self.working.names[layer][to]
        if source is None:
            self.cell, self.input = f"b {self.neuron}", ""
            self.sign, self.symbol = (
                self.working.conventions.offset_sign,
                self.working.conventions.offset_symbol(self.neuron),
            )
        else:
            self.cell, self.input = self.working.weight_name(layer, source, to), questions.signal(layer, source)
            self.sign, self.symbol = 1, f"w_{{{self.cell}}}"
        self.slope = f"total {self.cell}" if self.problem.is_batch else f"gradient {self.cell}"

    @classmethod
    def all(cls, questions: Questions) -> list[Weight]:
        return [cls(questions, *place) for place in places(questions.problem)]

    def of(self, parameters: Sequence[Array]) -> float:
        """Its entry in arrays that are ordered like `Network.parameters`."""
        if self.source is None:
            return self.sign * float(parameters[len(self.working.names) + self.layer][self.to])
        return float(parameters[self.layer][self.source, self.to])

    def _learnable(self) -> Learnable:
        if self.source is None:
            return one_offset(self.working, self.layer, self.to)
        return one_weight(self.working, self.layer, self.source, self.to)

    def _lines(self) -> list[Line]:
        return Updating(self.working).lines(self._learnable())

    def _signal(self, v: Values) -> Any:
        return v[self.input] if self.input else self.sign

    def _push(self, v: Values) -> Any:
        error = v[f"e {self.neuron}"]
        return error if self.problem.rule == "perceptron" else v[f"t{self.to + 1}"] * (error != 0)

    def gradient(self) -> Question:
        """Under a perceptron rule, which has no loss, it is the negative of the pattern's push, and is never asked."""
        sign = self.working.conventions.delta_sign

        def delta(v: Values) -> Any:
            return -self._push(v) if self.problem.is_perceptron else sign * v[f"δ {self.neuron}"]

        def rule(v: Values) -> Any:
            return delta(v) * self._signal(v)

        def lines() -> list[Line]:
            if self.source is None:
                return [self.working.offset_gradient_line(self.layer, self.to)]
            return [self.working.gradient_line(self.layer, self.source, self.to)]

        slips: dict[str, Rule] = {"sign": lambda v: -rule(v)} | ({"no-signal": delta} if self.input else {})
        value = self.of(self.solution.gradients.parameters)
        return Question(f"gradient {self.cell}", value, lines, rule, slips, f"∂E/∂{self.symbol}")

    def total(self) -> Question:
        return gathered(
            self.slope,
            self.of(self.solution.whole.gradients.parameters),
            lambda: Updating(self.working).total_line(self._learnable()),
            f"(∂E/∂{self.symbol})",
            f"gradient {self.cell}",
            self.problem,
        )

    def change(self) -> Question:
        """Under momentum: Δw = −η·∂E/∂w + m·(previous Δw)."""
        rate, m, cell = self.problem.rate, self.problem.momentum, self.cell
        previous, previous_gradient = f"previous Δ {cell}", f"previous {self.slope}"

        def descent_plus(factor: float, carried: str) -> Rule:
            return lambda v: -rate * v[self.slope] + factor * v[carried]

        slips: dict[str, Rule] = {
            "no-momentum": descent_plus(0, previous),
            "no-m": descent_plus(1, previous),
            "momentum-sign": descent_plus(-m, previous),
            "momentum-of-weight": descent_plus(m, cell),
            "momentum-of-gradient": descent_plus(m, previous_gradient),
            "rate-on-momentum": descent_plus(rate * m, previous),
            "momentum-in-bracket": descent_plus(-rate * m, previous),
            "first-gradient": lambda v: -rate * v[previous_gradient] + m * v[previous],
            "sign": lambda v: rate * v[self.slope] + m * v[previous],
            "no-rate": lambda v: -v[self.slope] + m * v[previous],
        }
        if self.solution.update != 2:
            del slips["first-gradient"]
        value = self.of(self.solution.network_after.parameters) - self.of(self.solution.network.parameters)
        rule = descent_plus(m, previous)
        return Question(f"Δ {cell}", value, lambda: self._lines()[:1], rule, slips, f"Δ{self.symbol}")

    def new(self) -> Question:
        rate, cell, change = self.problem.rate, self.cell, f"Δ {self.cell}"

        def moved(factor: float) -> Rule:
            return lambda v: v[cell] - factor * v[self.slope]

        def changed(sign: int) -> Rule:
            return lambda v: v[cell] + sign * v[change]

        def pushed_anyway(v: Values) -> Any:
            return v[cell] + rate * (self._push(v) or 2 * (v[f"t{self.to + 1}"] > 0) - 1) * self._signal(v)

        # Where two slips give the same number, the one that comes first is the likelier.
        rule, slips = moved(rate), {"sign": moved(-rate), "no-rate": moved(1)}
        if self.problem.momentum:
            rule, slips = changed(1), {"unchanged": changed(0), "change-subtracted": changed(-1)}
        elif not self.problem.is_perceptron:
            slips["not-updated"] = moved(0)
        else:
            slips = {"unchanged": moved(0)} | slips
            if not self.problem.is_batch:
                slips["no-input"] = lambda v: v[cell] + rate * self._push(v) * self.sign
                slips["needless-update"] = pushed_anyway
        value, skipped = self.of(self.solution.network_after.parameters), 1 if self.problem.momentum else 0
        return Question(f"new {cell}", value, lambda: self._lines()[skipped:], rule, slips, f"new {self.symbol}")

    def after_its_gradient(self, step: Question) -> tuple[Question, Question]:
        """For a level, where the gradient has no box, and so joins the working of the step that uses it."""
        gradient = self.gradient()
        return gradient, replace(step, lines=lambda: gradient.lines() + step.lines())
