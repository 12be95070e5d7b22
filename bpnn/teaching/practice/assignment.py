"""What a teacher sets, as one checked value: a Practice level, or an exercise of their own.

    assignment = Assignment(level="update")
    assignment = Assignment(level="own", own=OwnProblem(problem=…, asked=["y o1", "new x1→o1"], varied=True))

    variant = assignment.deal(seed)   # any number or text; the same seed always gives the same variant
    variant.html(typed, marked)       # the givens and an <input name=id> for each box, with no right answer in it
    variant.mark(typed)               # a Box for each box, in order; `typed` holds the texts by id

Every variant of an assignment has the same ids. Checking the value solves nothing, so `deal` can still refuse an own
problem whose numbers cannot be marked. If `deal(0)` does not raise InputError, no seed does.

`PracticeState.of(assignment, seed)` in `state.py` is the Practice page on that variant.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

from markupsafe import Markup
from pydantic import Field, model_validator

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.markup import environment
from bpnn.teaching.notation import as_text
from bpnn.teaching.practice.exercise import Exercise
from bpnn.teaching.practice.levels import LevelName, deal_level, level_exercise
from bpnn.teaching.practice.marking import Verdict
from bpnn.teaching.practice.own import OwnProblem
from bpnn.teaching.practice.slips import SLIPS

_TEMPLATES = environment()


@dataclass(frozen=True)
class Box:
    id: str  # such as "δ h1" or "u o1 of update 2"
    label: str  # plain text
    verdict: Verdict | Literal["blank"]  # "follows" is the right method on an earlier mistake
    slip: str  # a key of SLIPS if the verdict is "slip", else empty


@dataclass(frozen=True)
class Variant:
    exercise: Exercise

    def mark(self, typed: Mapping[str, str]) -> list[Box]:
        marks = self.exercise.mark(typed)

        def box(name: str, label: str) -> Box:
            mark = marks.get(name)
            slip = mark.detail if mark and mark.verdict == "slip" else ""
            return Box(name, label, mark.verdict if mark else "blank", slip)

        return [box(question.name, as_text(question.label)) for question in self.exercise.questions]

    def html(
        self,
        typed: Mapping[str, str] = {},
        marked: Mapping[str, str] = {},
        beneath: Markup = Markup(),  # noqa: B008
        hinted: str = "",
    ) -> Markup:
        """A box shows its mark while it holds the text that was `marked`. Buttons go `beneath`. `hinted` is an id."""
        marks = {name: mark for name, mark in self.exercise.mark(marked).items() if typed.get(name) == marked[name]}
        return Markup(
            _TEMPLATES.get_template("exercise.html").render(
                exercise=self.exercise, answers=typed, marks=marks, slips=SLIPS, hinted=hinted, beneath=beneath
            )
        )


class Assignment(Checked):
    level: Literal[LevelName, "own"] = Field(
        "sigmoid", title="Level", description="Levels 1 to 6 build up to one update; 7 and 8 make several."
    )
    own: OwnProblem | None = None

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if (self.level == "own") != (self.own is not None):
            raise InputError('An own problem goes with the level "own", and with no other.')
        return self

    @property
    def is_varied(self) -> bool:
        """Whether the seed matters."""
        return self.own is None or self.own.varied

    def deal(self, seed: object) -> Variant:
        if self.level != "own":
            return Variant(deal_level(self.level, seed))
        assert self.own
        return Variant(self.own.deal(seed))

    def with_numbers(self, problem: Problem) -> Variant:
        """The variant that was dealt with this problem."""
        if self.level != "own":
            return Variant(level_exercise(self.level, problem))
        assert self.own
        return Variant(self.own.exercise(problem))
