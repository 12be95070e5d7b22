"""The Practice page's state and views."""

from typing import Annotated, Any, Literal, Self

import streamlit as st
from pydantic import Field, model_validator

from bpnn.errors import InputError
from bpnn.fitting.recipe import Seed
from bpnn.formats.checked import Checked
from bpnn.formats.text import counted
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.practice.exercises import CONVENTIONS, LEVELS, Exercise, LevelName, check_belongs, generate
from bpnn.teaching.practice.names import MAX_STUDENTS, read_names
from bpnn.teaching.practice.questions import SLIPS
from bpnn.teaching.practice.worksheets import Worksheets
from bpnn.ui.framework.boxes import number_field
from bpnn.ui.framework.components import panel, views
from bpnn.ui.framework.screen import Screen, row
from bpnn.ui.framework.tab import private
from bpnn.ui.runs.handover import open_in_calculator

MAX_REMEMBERED, MAX_ANSWER = 50, 30
Answers = Annotated[
    dict[Annotated[str, Field(max_length=20)], Annotated[str, Field(max_length=MAX_ANSWER)]], Field(max_length=20)
]


class PracticeState(Checked):
    level: LevelName = Field("sigmoid", title="Level", description="Each builds on the one before.")
    seed: Seed = Field(1, title="Seed", description="The same level and seed give everyone the same numbers.")
    problem: Problem = generate("sigmoid", 1)  # in full, so that a link outlives any change to the generator
    answers: Answers = Field(default_factory=dict)
    marked: Answers = Field(default_factory=dict)  # the answers as they stood at the last Check
    hint: bool = False
    view: Literal["solve", "worksheets"] = "solve"
    count: int = Field(30, ge=1, le=MAX_STUDENTS, title="Sheets", description="How many, if you give no names.")

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        check_belongs(self.level, self.problem)
        return self


PracticeScreen = Screen[PracticeState]


class PracticeWork(Checked):
    """The class list never enters a link."""

    begun: tuple[PracticeState, ...] = Field((), max_length=MAX_REMEMBERED)  # other problems that have answers
    names: str = Field("", max_length=100_000, title="The list")


def _deal(screen: PracticeScreen, **choice: Any) -> None:
    state, work = screen.state, private("practice work", PracticeWork)
    level, seed = choice.get("level", state.level), choice.get("seed", state.seed)
    begun = {(other.level, other.seed): other for other in (*work.state.begun, state) if other.answers}
    if earlier := begun.pop((level, seed), None):
        screen.state = earlier.but(view=state.view, count=state.count)
    else:
        screen.change(level=level, seed=seed, problem=generate(level, seed), answers={}, marked={}, hint=False)
    work.change(begun=list(begun.values())[-MAX_REMEMBERED:])


def choose(screen: PracticeScreen) -> None:
    with row():
        if screen.shows("levels"):
            names = {name: f"{n} · {level.title}" for n, (name, level) in enumerate(LEVELS.items(), 1)}
            screen.control(st.pills, "level", lambda level: _deal(screen, level=level), names, wrap=True)
        if screen.shows("seed"):
            number_field(screen, "seed", lambda seed: _deal(screen, seed=seed), width=130)
            screen.button(
                "New problem",
                lambda: _deal(screen, seed=(screen.state.seed + 1) % 2**32),
                "Other numbers at this level.",
                icon=":material/casino:",
            )


def solve_it(screen: PracticeScreen) -> None:
    state, exercise = screen.state, Exercise(screen.state.level, screen.state.problem)
    marks = {
        name: mark
        for name, mark in exercise.mark(state.marked).items()
        if state.answers.get(name) == state.marked[name]
    }
    unsolved = [
        question
        for question in exercise.questions
        if question.name not in marks or marks[question.name].verdict != "right"
    ]

    def acted(name: str, text: str) -> None:
        if name == "check":
            if not any(answer.strip() for answer in screen.state.answers.values()):
                raise InputError("Type at least one answer first.")
            screen.change(marked=screen.state.answers, hint=False)
        elif name == "hint":
            screen.change(hint=True)
        elif len(text) > MAX_ANSWER:
            raise InputError(f"An answer can have at most {MAX_ANSWER} characters.")
        else:
            screen.change(answers={**screen.state.answers, name: text})

    hinted = unsolved[0] if unsolved and state.hint else None
    html = views("practice").exercise(
        exercise, state.answers, marks, SLIPS, hinted, solved=not unsolved, hints=screen.shows("hints")
    )
    screen.panel(
        "exercise",
        html,
        acted,
        {question.name: state.answers.get(question.name, "") for question in exercise.questions},
    )
    has_earned_it = state.hint or not unsolved or (state.marked and not screen.shows("hints"))
    if has_earned_it and screen.shows("solution"):
        focus = "x1→o1" if state.level == "sigmoid" else ""  # the sigmoid's slope is a link of the chain rule
        screen.button(
            "See the solution in the Calculator",
            lambda: open_in_calculator(state.problem, CONVENTIONS, view="solution", focus=focus),
            "Every step of this problem.",
            icon=":material/calculate:",
        )


def worksheets(screen: PracticeScreen) -> None:
    work = private("practice work", PracticeWork)

    def pasted(_: str, text: str) -> None:
        work.change(names=text)

    def made() -> Worksheets:
        screen.require_mended("names", "box-")
        return Worksheets(
            screen.state.level, screen.state.seed, read_names(work.state.names) or [""] * screen.state.count
        )

    try:
        names, trouble = read_names(work.state.names), ""
    except InputError as error:
        names, trouble = [], str(error)
    st.write("One variant for each student. **This is practice, not an exam:** the Calculator solves any problem.")
    number_field(screen, "count")
    screen.panel("names", views("practice").class_list(work.state.names), pasted, {"value": work.state.names})
    with row():
        label = counted(len(names) or screen.state.count, "worksheet")
        screen.download(
            label,
            lambda: made().sheets(),
            "worksheets.html",
            "Open it and print: a page for each student. It works offline.",
        )
        screen.download("Answer key", lambda: made().key(), "answer-key.html", "Every answer with its working.")
        screen.download("Answer key as CSV", lambda: made().key_csv(), "answer-key.csv", "For a spreadsheet.")
    panel("names-read", views("practice").names_as_read(names, trouble))
