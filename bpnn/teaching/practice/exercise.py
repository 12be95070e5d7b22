"""An exercise with its numbers: what a student is shown, what is asked, and the marking of all the answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from typing import Any

import numpy as np
from markupsafe import Markup

from bpnn.errors import InputError
from bpnn.formats.numbers import ANY_NUMBER, SMALL_NUMBER
from bpnn.teaching.calculator.cells import CellBlock
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.practice.marking import Mark, mark_answer
from bpnn.teaching.practice.momentum import FirstUpdate
from bpnn.teaching.practice.perceptron import AnswerGrid
from bpnn.teaching.practice.questions import Question, Rule


@dataclass(frozen=True)
class Exercise:
    title: str
    task: str
    problem: Problem
    diagram: Callable[[], Markup]
    facts: list[str]  # what is given, apart from the diagram and the tables
    conventions: list[str]
    questions: list[Question]
    rules: dict[str, Rule]  # of every step, asked or not, in the order of the working
    values: dict[str, float]  # the givens, and each step's right result
    calculator_view: Callable[[Question], dict[str, Any]]  # the fields of the Calculator's state that show its working
    blocks: list[tuple[CellBlock, dict[str, str]]] = field(default_factory=list)  # givens, as tables
    first_update: FirstUpdate | None = None
    table: AnswerGrid | None = None  # if the boxes stand in one

    @property
    def parts(self) -> list[tuple[str, list[Question]]]:
        return [(part, list(questions)) for part, questions in groupby(self.questions, lambda one: one.part)]

    @np.errstate(all="ignore")  # a student's numbers may have no logarithm
    def mark(self, answers: Mapping[str, str]) -> dict[str, Mark]:
        """A mark for each answer that is not blank. Later steps are judged on the student's own earlier numbers too."""
        theirs, asked = dict(self.values), {question.name: question for question in self.questions}
        marks: dict[str, Mark] = {}
        for name, rule in self.rules.items():
            if name not in asked or not answers.get(name, "").strip():
                theirs[name] = rule(theirs)
                continue
            try:
                typed = self._read(asked[name], answers[name])
            except InputError as error:
                marks[name] = Mark("unreadable", str(error))
                continue
            marks[name] = mark_answer(asked[name], typed, self.values, theirs, marks.values())
            theirs[name] = float(typed)
        return marks

    def _read(self, question: Question, text: str) -> Decimal:
        size = max(map(abs, [question.value, *(slip(self.values) for slip in question.slips.values())]))
        typed = (SMALL_NUMBER if abs(question.value) < 1000 else ANY_NUMBER).read_exactly(text, "This box")
        if typed.copy_abs() > max(1000, 100 * float(size)):
            raise InputError("That is far too large for this problem.")
        return typed
