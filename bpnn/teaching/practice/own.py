"""A teacher's own exercise: a Calculator problem, and the values to ask for."""

from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.formats.text import counted, dashed, quoted
from bpnn.teaching.calculator.cells import cells, check_fits_the_page, with_cells
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.notation import given, is_short, rounded
from bpnn.teaching.practice import dealing, fairness, statement
from bpnn.teaching.practice.asking import (
    MAX_BOXES,
    MAX_PASSES,
    MAX_PRODUCTS,
    askable,
    count_boxes,
    kind_of,
    most_updates,
)
from bpnn.teaching.practice.exercise import Exercise
from bpnn.teaching.practice.questions import Question
from bpnn.teaching.practice.updates import givens, plain_name, steps_of

DRAWS = 20
AS_TYPED = 0  # the seed that gives the teacher's own numbers

Name = Annotated[str, Field(max_length=30)]


class OwnProblem(Checked):
    problem: Problem
    conventions: Conventions = Conventions()
    asked: tuple[Name, ...] = Field(max_length=5000)  # each in every update, and in every pattern of a batch
    updates: int = Field(
        1, ge=1, le=MAX_PASSES, title="Updates", description="How many the student makes, from the numbers as typed."
    )
    varied: bool = Field(
        False,
        title="Numbers",
        description="Different numbers are other weights and biases near yours. The patterns and the rate stay.",
    )

    @model_validator(mode="after")
    def _can_be_asked(self) -> Self:
        problem = self.problem
        check_fits_the_page(problem)
        if not (most := most_updates(problem)):
            raise InputError(
                f"A batch of {len(problem.patterns)} patterns through a {dashed(problem.sizes)} network is too much to "
                f"work by hand. An exercise takes {MAX_PASSES} patterns, and {MAX_PRODUCTS:,} patterns times weights."
            )
        if self.updates > most:
            raise InputError(f"An exercise on this problem can have at most {counted(most, 'update')}.")
        if unknown := sorted(set(self.asked) - set(askable(problem))):
            raise InputError(f"This problem has no value called {quoted(unknown[0])}.")
        if not self.asked:
            raise InputError("An exercise needs at least one value to ask for.")
        if (boxes := count_boxes(problem, self.asked, self.updates)) > MAX_BOXES:
            raise InputError(f"That makes {boxes:,} boxes, and an exercise can have {MAX_BOXES}. Ask for fewer values.")
        return self

    def as_typed(self) -> Problem:
        """Without the patterns that no update reaches, and with computed numbers rounded as the student sees them."""
        numbers = {name: rounded(value, 4) for name, value in cells(self.problem).items() if not is_short(value)}
        patterns = len(self.problem.patterns)
        used = patterns if self.problem.is_batch else min(patterns, self.updates)
        return with_cells(self.problem, numbers, used) if numbers or used < patterns else self.problem

    def deal(self, seed: object) -> Exercise:
        """A draw is dropped if it cannot be marked or teaches nothing. At worst, the numbers are the teacher's."""
        dice, typed = dealing.Dice(f"own {seed}"), self.as_typed()
        for _ in range(DRAWS if self.varied and seed != AS_TYPED else 0):
            with suppress(InputError):
                exercise = self.exercise(typed.but(**dealing.near(dice, typed)))
                if any(value for name, value in exercise.values.items() if name.startswith("gradient")):
                    return exercise
        return self.exercise(typed)

    @np.errstate(all="ignore")
    def exercise(self, problem: Problem) -> Exercise:
        """With these numbers."""
        conventions, wanted = self.conventions.but(written="sums", decimals=4), set(self.asked)
        steps, values = (
            list(steps_of(problem, conventions, self.updates, "E after" in wanted)),
            givens(problem, conventions),
        )
        asked = {step.name: n for n, step in enumerate(steps) if plain_name(step) in wanted}
        needed = fairness.with_drifts(steps[: max(asked.values()) + 1], values, asked)
        values |= {step.name: float(step.value) for step in steps}
        questions, rules = fairness.with_habits(
            fairness.as_exact(needed) if problem.is_perceptron else needed, values, asked
        )
        learns = self.updates > 1 or "E after" in wanted or any(kind_of(name) in ("Δ", "new") for name in wanted)
        facts = {"η": problem.rate} | ({"m": problem.momentum} if problem.momentum else {}) if learns else {}
        task = "Find the values that are asked for."
        return Exercise(
            f"{dashed(problem.sizes)} network",
            f"Make {counted(self.updates, 'update')}. {task}" if learns else task,
            problem,
            partial(statement.diagram, problem, conventions),
            [f"{symbol} = {given(value, 10)}" for symbol, value in facts.items()],
            statement.rules(problem, conventions, {*map(kind_of, wanted), *(["new"] if learns else [])}),
            questions,
            rules,
            values,
            self._calculator_view,
            statement.tables(problem, conventions),
        )

    def _calculator_view(self, question: Question) -> dict[str, Any]:
        in_table = self.updates if self.updates > 1 else 0
        return {"view": "solution", "applied": question.update, "in_table": in_table, "pattern": question.pattern}
