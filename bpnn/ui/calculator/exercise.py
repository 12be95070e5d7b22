"""Make it an exercise: the teacher's choice of values, on the way to Practice."""

from itertools import groupby

import streamlit as st
from pydantic import Field

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.practice.asking import (
    KINDS,
    MAX_PASSES,
    askable,
    count_boxes,
    kind_of,
    most_updates,
    symbol_of,
    usual_updates,
    usual_values,
)
from bpnn.teaching.practice.fairness import caution
from bpnn.teaching.practice.own import AS_TYPED, Name, OwnProblem
from bpnn.ui.calculator.state import CalculatorScreen
from bpnn.ui.framework.boxes import number_box
from bpnn.ui.framework.components import views
from bpnn.ui.framework.screen import declared_options, row
from bpnn.ui.framework.tab import private
from bpnn.ui.runs.setting import open_on_practice


class Asking(Checked):
    """The choices so far. They hold for as long as the problem keeps its form."""

    form: str = Field("", max_length=200)
    asked: tuple[Name, ...] = Field((), max_length=5000)
    updates: int = Field(1, ge=1, le=MAX_PASSES)
    varied: bool = False


def _asking(problem: Problem) -> Asking:
    known = private("asking", Asking).state
    learning = problem.is_perceptron, problem.is_batch, problem.biases_learn, bool(problem.momentum)
    if (form := repr((problem.sizes, len(problem.patterns), learning))) == known.form:
        return known
    updates = usual_updates(problem)
    return known.but(form=form, asked=usual_values(problem, updates), updates=updates)


def make_it_an_exercise(screen: CalculatorScreen) -> None:
    def change(**fields: object) -> None:
        private("asking", Asking).state = _asking(screen.state.start).but(**fields)

    def ticked(name: str, text: str) -> None:
        every, asked = askable(screen.state.start), set(_asking(screen.state.start).asked)
        meant = {one for one in every if name in (one, f"all {kind_of(one)}")}
        asked = asked | meant if text else asked - meant
        change(asked=[one for one in every if one in asked])

    def chosen() -> OwnProblem:
        state, asking = screen.state, _asking(screen.state.start)
        choices = {"asked": asking.asked, "updates": asking.updates, "varied": asking.varied}
        return OwnProblem.checked({"problem": state.start, "conventions": state.conventions, **choices})

    def open_it() -> None:
        screen.require_mended("box-exercise")
        own = chosen()
        open_on_practice(own.but(problem=own.as_typed()))

    problem, asking = screen.state.start, _asking(screen.state.start)
    try:
        trouble = caution(chosen().deal(AS_TYPED).questions)
    except InputError as error:
        trouble = str(error)
    with row():
        options = declared_options(OwnProblem, "updates") | {"max_value": max(1, most_updates(problem))}
        number_box(screen, "exercise-updates", asking.updates, lambda n: change(updates=n), width=130, **options)
        names = {False: "The same for everyone", True: "Different for each student"}
        options = declared_options(OwnProblem, "varied") | {"options": list(names), "format_func": names.get}
        screen.bound(st.pills, "varied", asking.varied, lambda varied: change(varied=varied), wrap=True, **options)
        help = "There you can try it, share it, print worksheets and export it to Moodle."
        screen.button("Open it on Practice", open_it, help, type="primary", icon=":material/edit_note:")
    groups = [
        (kind, KINDS[kind], {name: symbol_of(name, screen.state.conventions) for name in names})
        for kind, names in groupby(askable(problem), kind_of)
    ]
    boxes = count_boxes(problem, asking.asked, asking.updates)
    screen.panel("asked", views("asking").ticks(groups, set(asking.asked), boxes, trouble), ticked)
