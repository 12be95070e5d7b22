"""The Practice page's state. It lives here because a worksheet's QR code is a link to it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bpnn.errors import InputError
from bpnn.fitting.recipe import Seed
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.practice.asking import MAX_BOXES
from bpnn.teaching.practice.assignment import Assignment, Variant
from bpnn.teaching.practice.levels import check_belongs, generate
from bpnn.teaching.practice.names import MAX_STUDENTS

MAX_ANSWER = 30
Answers = Annotated[
    dict[Annotated[str, Field(max_length=60)], Annotated[str, Field(max_length=MAX_ANSWER)]],
    Field(max_length=MAX_BOXES),
]


class PracticeState(Assignment):
    seed: Seed = Field(1, title="Seed", description="The same level and seed give everyone the same numbers.")
    problem: Problem = generate("sigmoid", 1)  # in full, so that a link outlives any change to the generator
    answers: Answers = Field(default_factory=dict)
    marked: Answers = Field(default_factory=dict)  # the answers as they stood at the last Check
    hint: bool = False
    view: Literal["solve", "worksheets"] = "solve"
    count: int = Field(30, ge=1, le=MAX_STUDENTS, title="Sheets", description="How many, if you give no names.")

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.level != "own":
            check_belongs(self.level, self.problem)
        elif self.own and _apart_from_its_weights(self.problem) != _apart_from_its_weights(self.own.as_typed()):
            raise InputError("The problem does not belong to this exercise.")
        return self

    @classmethod
    def of(cls, assignment: Assignment, seed: int) -> Self:
        problem = assignment.deal(seed).exercise.problem
        return cls.checked({"level": assignment.level, "own": assignment.own, "seed": seed, "problem": problem})

    @property
    def assignment(self) -> Assignment:
        return Assignment(level=self.level, own=self.own)

    @property
    def variant(self) -> Variant:
        return self.with_numbers(self.problem)


def _apart_from_its_weights(problem: Problem) -> dict[str, object]:
    return dict(problem) | {"weights": problem.sizes, "biases": problem.biases is None}
