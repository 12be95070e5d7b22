"""The Practice page's state and views."""

from typing import Annotated, Any, Literal, Self

import streamlit as st
from pydantic import Field, model_validator

from bpnn.errors import InputError
from bpnn.fitting.recipe import Seed
from bpnn.formats.checked import Checked
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.practice.exercises import CONVENTIONS, LEVELS, Exercise, LevelName, generate
from bpnn.teaching.practice.names import MAX_NAME, MAX_STUDENTS, read_names
from bpnn.teaching.practice.questions import SLIPS
from bpnn.teaching.practice.worksheets import Worksheets
from bpnn.ui.calculator.state import open_in_calculator
from bpnn.ui.framework.components import notice, panel, views
from bpnn.ui.framework.screen import Screen, number_box, row

MAX_REMEMBERED = 50
Answers = Annotated[
    dict[Annotated[str, Field(max_length=20)], Annotated[str, Field(max_length=30)]], Field(max_length=20)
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
        Exercise(self.level, self.problem)
        return self


PracticeScreen = Screen[PracticeState]


def _deal(screen: PracticeScreen, **choice: Any) -> None:
    state = screen.state
    level, seed = choice.get("level", state.level), choice.get("seed", state.seed)
    begun = st.session_state.setdefault("begun exercises", {})
    if state.answers:
        begun[state.level, state.seed] = state
    if len(begun) > MAX_REMEMBERED:
        del begun[next(iter(begun))]
    if earlier := begun.pop((level, seed), None):
        screen.state = earlier.but(view=state.view)
    else:
        screen.change(level=level, seed=seed, problem=generate(level, seed), answers={}, marked={}, hint=False)


def choose(screen: PracticeScreen) -> None:
    with row():
        if screen.shows("levels"):
            names = {name: f"{n} · {level.title}" for n, (name, level) in enumerate(LEVELS.items(), 1)}
            screen.control(st.pills, "level", lambda level: _deal(screen, level=level), names, wrap=True)
        if screen.shows("seed"):
            screen.control(number_box, "seed", lambda seed: _deal(screen, seed=seed), width=110)
            screen.button(
                "New problem",
                lambda: _deal(screen, seed=screen.state.seed + 1),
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
        else:
            screen.change(answers={**screen.state.answers, name: text})

    hinted = unsolved[0] if unsolved and state.hint else None
    html = views("practice").exercise(
        exercise, state.answers, marks, SLIPS, hinted, solved=not unsolved, hints=screen.shows("hints")
    )
    panel("exercise", html, screen.guarded(acted))
    has_earned_it = state.hint or not unsolved or (state.marked and not screen.shows("hints"))
    if (
        has_earned_it
        and screen.shows("solution")
        and st.button("See the solution in the Calculator", icon=":material/calculate:")
    ):
        # The sigmoid's slope is written out as a link of the chain rule.
        open_in_calculator(
            state.problem, CONVENTIONS, view="solution", focus="x1→o1" if state.level == "sigmoid" else ""
        )


def worksheets(screen: PracticeScreen) -> None:
    st.write("One variant for each student. **This is practice, not an exam:** the Calculator solves any problem.")
    screen.control(number_box, "count")
    typed = st.text_area(
        "Or paste names, one on each line",
        key="names",
        persist_state="session",
        max_chars=2 * MAX_STUDENTS * MAX_NAME,
        help="The names stay out of the link.",
    )
    try:
        names = read_names(typed) or [""] * screen.state.count
    except InputError as error:
        notice(str(error), "problem")
        return
    made = Worksheets(screen.state.level, screen.state.seed, names)
    downloads = (
        (
            f"{len(names)} worksheet{'s' * (len(names) > 1)}",
            made.sheets,
            "worksheets.html",
            "Open it and print: a page for each student. It works offline.",
        ),
        ("Answer key", made.key, "answer-key.html", "Every answer with its working."),
        ("Answer key as CSV", made.key_csv, "answer-key.csv", "For a spreadsheet."),
    )
    with row():
        for label, make, file_name, help in downloads:
            st.download_button(label, make, file_name, help=help, icon=":material/download:", on_click="ignore")
