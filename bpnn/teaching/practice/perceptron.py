"""An epoch of a step neuron under Δw = η·(t − y)·x, as a table with a row for each pattern."""

from dataclasses import dataclass
from functools import partial

from bpnn.teaching.calculator.cells import cells, pattern_cells
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.updating import Updating, into_neuron
from bpnn.teaching.calculator.working import Working
from bpnn.teaching.notation import given
from bpnn.teaching.practice.questions import Question, Rule, Values, working_after

# In the order of a row's questions, with the symbols that the working has.
_ASKED = {"u": "u_{o1}", "y": "y_{o1}", "e": "e_{1}"}
_LEARNED = {"x1→o1": "w_{x1→o1}", "x2→o1": "w_{x2→o1}", "b o1": "b_{o1}"}


@dataclass(frozen=True)
class GridRow:
    given: list[str]
    questions: list[Question]


@dataclass(frozen=True)
class AnswerGrid:
    columns: dict[str, list[str]]  # the symbols under each heading
    start: list[str]  # the weights before the first row, in the last columns
    rows: list[GridRow]

    def heading(self, question: Question) -> str:
        return [*_ASKED.values(), *_LEARNED.values()][self.rows[question.row].questions.index(question)]


def table(problem: Problem, questions: list[Question]) -> AnswerGrid:
    columns = {
        "Given": ["x_{1}", "x_{2}", "t_{1}"],
        "Sum, output, error": list(_ASKED.values()),
        "New weights": list(_LEARNED.values()),
    }
    rows = [
        GridRow([given(value, 4) for value in pattern.input + pattern.target], [q for q in questions if q.row == n])
        for n, pattern in enumerate(problem.patterns)
    ]
    return AnswerGrid(columns, [given(cells(problem)[cell], 4) for cell in _LEARNED], rows)


def questions(problem: Problem) -> list[Question]:
    rows = [_Row(working_after(problem, n)) for n in range(len(problem.patterns))]
    return [q for row in rows for q in (row.sum(), row.output(), row.error(), *map(row.update, range(len(_LEARNED))))]


def _name(what: str, row: int) -> str:
    return f"{what} of row {row + 1}"


class _Row:
    """Where two slips give the same number, the one that comes first here is the likelier."""

    def __init__(self, working: Working) -> None:
        self.working, self.solution, self.problem = working, working.solution, working.problem
        self.n = working.solution.pattern
        *self.inputs, self.t = pattern_cells(self.problem.sizes, self.n)
        self.u, self.y, self.e = (_name(letter, self.n) for letter in _ASKED)
        self.first = list(_LEARNED)
        self.old = [_name(f"new {cell}", self.n - 1) for cell in _LEARNED] if self.n else self.first
        self.ask = partial(Question, is_exact=True, row=self.n)

    def _signals(self, v: Values) -> list[float]:
        return [*(v[x] for x in self.inputs), 1]

    def sum(self) -> Question:
        def total(v: Values, weights: list[str] = self.old) -> float:
            return round(sum(v[w] * x for w, x in zip(weights, self._signals(v), strict=True)), 10)  # a tie stays 0

        slips: dict[str, Rule] = {
            "first-weights": lambda v: total(v, self.first),
            "bias": lambda v: total(v) - v[self.old[-1]],
        }
        value = self.solution.trace.u[0][0, 0]
        return self.ask(self.u, value, lambda: [self.working.sum_line(0, 0)], total, slips, self.u)

    def output(self) -> Question:
        def step(v: Values, at_zero: int = self.problem.at_zero) -> float:
            return at_zero if v[self.u] == 0 else float(v[self.u] > 0)

        slips: dict[str, Rule] = {
            "tie": lambda v: step(v, 1 - self.problem.at_zero),
            "minus-one": lambda v: 2 * step(v) - 1,
        }
        value = self.solution.trace.y[0][0, 0]
        return self.ask(self.y, value, lambda: [self.working.output_line(0, 0)], step, slips, self.y)

    def error(self) -> Question:
        def rule(v: Values) -> float:
            return v[self.t] - v[self.y]

        slips: dict[str, Rule] = {"y-minus-t": lambda v: -rule(v), "error-of-u": lambda v: v[self.t] - v[self.u]}
        value = (self.solution.targets - self.solution.trace.y[0])[0, 0]
        return self.ask(self.e, value, lambda: [self.working.error_line(0)], rule, slips, self.e)

    def update(self, place: int) -> Question:
        """`place` counts the weights and then the bias."""
        cell, old, rate = self.first[place], self.old[place], self.problem.rate

        def moved(v: Values, factor: float, start: str = old) -> float:
            return v[start] + factor * self._signals(v)[place]

        def rule(v: Values) -> float:
            return moved(v, rate * v[self.e])

        slips: dict[str, Rule] = {
            "unchanged": lambda v: v[old],
            "sign": lambda v: moved(v, -rate * v[self.e]),
            "no-rate": lambda v: moved(v, v[self.e]),
            "no-input": lambda v: v[old] + rate * v[self.e],
            "needless-update": lambda v: moved(v, rate * (v[self.e] or 2 * v[self.t] - 1)),
            "first-weights": lambda v: moved(v, rate * v[self.e], cell),
        }
        value = [number for array in self.solution.network_after.parameters for number in array.ravel()][place]
        lines = partial(Updating(self.working).lines, into_neuron(self.working, 0, 0)[place])
        return self.ask(_name(f"new {cell}", self.n), value, lines, rule, slips, _name(f"new {_LEARNED[cell]}", self.n))
