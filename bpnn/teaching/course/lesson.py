"""A lesson is a row of screens. Each is a page in a given state, a few sentences, and at most one thing to do.

A lesson may be unfinished, as it is while a teacher writes it. `checks.py` says what still needs mending.
"""

import hashlib
import json
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from bpnn.errors import InputError
from bpnn.fitting.recipe import Seed
from bpnn.formats.checked import Checked
from bpnn.formats.json_files import read_json_file
from bpnn.formats.migrations import LESSON_FILE, LINK
from bpnn.teaching.practice.assignment import Assignment

MAX_SCREENS, MAX_OPTIONS = 60, 6
MAX_FILE_BYTES = 500_000

Title = Annotated[str, Field(max_length=80, title="A title")]
Line = Annotated[str, Field(max_length=500, title="An option or a reply")]
Text = Annotated[str, Field(max_length=2000, title="A text")]
Value = Annotated[str, Field(max_length=40, title="A value")]  # a number as typed, or the name of one on the page


class Option(Checked):
    text: Line = ""
    reply: Line = ""
    right: bool = False


class Choice(Checked):
    kind: Literal["choice"] = "choice"
    options: tuple[Option, ...] = Field((Option(right=True), Option()), max_length=MAX_OPTIONS, title="A choice")

    @property
    def is_opinion(self) -> bool:
        return not any(option.right for option in self.options)


class Slip(Checked):
    value: Value = ""
    reply: Line = ""


class Number(Checked):
    kind: Literal["number"] = "number"
    label: Value = "Answer"
    answer: Value = ""
    tolerance: Value = "0.001"
    slips: tuple[Slip, ...] = Field((), max_length=MAX_OPTIONS, title="The list of slips")


class Condition(Checked):
    of: Value = ""
    at_least: Value = ""
    at_most: Value = ""


class Goal(Checked):
    kind: Literal["goal"] = "goal"
    conditions: tuple[Condition, ...] = Field((Condition(),), max_length=MAX_OPTIONS, title="A goal")
    hint: Line = ""


class Worked(Checked):
    """One of Practice's exercises. It takes the place of a page."""

    kind: Literal["exercise"] = "exercise"
    assignment: Assignment = Assignment()
    seed: Seed = 1
    each_their_own: bool = True  # numbers, in a class


Task = Choice | Number | Goal | Worked


class Shown(Checked):
    """A page, as a link would open it."""

    page: str = Field(max_length=30)
    state: dict[str, Any]
    hidden: tuple[Annotated[str, Field(max_length=30)], ...] = Field((), max_length=16)


class LessonScreen(Checked):
    title: Title = ""
    text: Text = ""
    task: Annotated[Task, Field(discriminator="kind")] | None = None
    explanation: Text = ""  # it comes once the task is done
    shown: Shown | None = None

    @cached_property
    def digest(self) -> str:
        """Answers are kept under it. So they outlast a new order or new wording, but not a new question."""
        asked = self.model_dump_json(include={"title", "task"})
        return hashlib.sha256(asked.encode()).hexdigest()[:12]


class Lesson(Checked):
    title: Title = ""
    summary: Line = ""
    screens: tuple[LessonScreen, ...] = Field((), max_length=MAX_SCREENS, title="A lesson")

    @property
    def name(self) -> str:
        return self.title.strip() or "Untitled lesson"


def write_lesson(lesson: Lesson) -> str:
    """A line for each part of a screen, so that the words can be read and compared without the states in the way."""

    def lines(fields: dict[str, Any], indent: str) -> str:
        return ",\n".join(
            f'{indent}"{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in fields.items()
        )

    versions = {"format": "bpnn lesson", "version": LESSON_FILE.version, "link_version": LINK.version}
    fields: dict[str, Any] = versions | lesson.model_dump(mode="json")
    screens = ",\n".join(f"  {{\n{lines(screen, '   ')}\n  }}" for screen in fields.pop("screens"))
    text = f'{{\n{lines(fields, " ")},\n "screens": [\n{screens}\n ]\n}}\n'
    if len(text.encode()) > MAX_FILE_BYTES:
        raise InputError(f"The lesson would take more than {MAX_FILE_BYTES // 1000} KB. Split it in two.")
    return text


def read_lesson(content: bytes) -> Lesson:
    fields = read_json_file(content, "bpnn lesson", LESSON_FILE, MAX_FILE_BYTES)
    link_version = fields.pop("link_version", None)
    lesson = Lesson.checked({"screens": None, **fields})

    def current(screen: LessonScreen) -> LessonScreen:
        if screen.shown is None:
            return screen
        link = LINK.upgraded({"page": screen.shown.page, "state": screen.shown.state}, link_version)
        return screen.but(shown=screen.shown.but(state=link["state"]))

    return lesson.but(screens=list(map(current, lesson.screens)))
