"""Level 7: an epoch of a step neuron under Δw = η·(t − y)·x, as a table with a row for each pattern."""

from dataclasses import dataclass

from bpnn.teaching.calculator.cells import cells
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.notation import given
from bpnn.teaching.practice.questions import CONVENTIONS, Question
from bpnn.teaching.practice.updates import plain_name, steps_of

# In the order of a row's questions, with the symbols that the working has.
_ASKED = {"u o1": "u_{o1}", "y o1": "y_{o1}", "e o1": "e_{1}"}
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
        return question.symbol.removeprefix("new ")


def table(problem: Problem, questions: list[Question]) -> AnswerGrid:
    columns = {
        "Given": ["x_{1}", "x_{2}", "t_{1}"],
        "Sum, output, error": list(_ASKED.values()),
        "New weights": list(_LEARNED.values()),
    }
    rows = [
        GridRow([given(value, 4) for value in pattern.input + pattern.target], [q for q in questions if q.update == n])
        for n, pattern in enumerate(problem.patterns)
    ]
    return AnswerGrid(columns, [given(cells(problem)[cell], 4) for cell in _LEARNED], rows)


def steps(problem: Problem) -> list[Question]:
    found = list(steps_of(problem, CONVENTIONS, len(problem.patterns)))
    short = {name: name[0] for name in _ASKED}
    names = {q.name: f"{short.get(plain_name(q), plain_name(q))} of row {q.update + 1}" for q in found}
    return [q.renamed(names, is_exact=True, part=f"Row {q.update + 1}") for q in found]
