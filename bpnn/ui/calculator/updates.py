"""Applying updates: the epoch table, and the loss along the way."""

import threading
from functools import partial

import streamlit as st
from cachetools import LRUCache, cached
from markupsafe import Markup

from bpnn.formats.text import counted
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.epoch_table import cell_text, columns, rows
from bpnn.teaching.calculator.learner import Position
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.trajectory import MAX_UPDATES
from bpnn.teaching.notation import as_html, number
from bpnn.ui.calculator.editor import undo_button
from bpnn.ui.calculator.state import (
    CalculatorScreen,
    CalculatorState,
    OpenTrajectory,
    apply_updates,
    open_update,
    rows_a_page,
    run_on,
    trajectory,
)
from bpnn.ui.charts.figure import axis, figure, line, log_axis
from bpnn.ui.framework.boxes import number_box, number_field
from bpnn.ui.framework.components import chart, notice, views
from bpnn.ui.framework.screen import row
from bpnn.ui.framework.tab import held


def updates(screen: CalculatorScreen) -> None:
    state = screen.state
    _buttons(screen)
    with st.container():
        reached, stop = held(OpenTrajectory).stop
        if reached and reached == state.in_table:
            notice(_why_it_stopped(state, stop), "good" if stop in ("tolerance", "settled") else "warning")
    if state.in_table:
        _table(screen)
    if state.start.is_perceptron:
        return
    losses = trajectory(state.start).losses(state.in_table)
    of_all = " on all patterns" if len(state.start.patterns) > 1 else ""
    figures = [
        ("Updates applied", f"{state.in_table:,}", ""),
        (f"Loss now{of_all}", as_html(number(losses[state.in_table], 9)), "train"),
    ]
    st.html(views("shell").figures(figures))
    if state.in_table:
        traces = [line("loss", list(losses), list(losses.values()), "train")]
        chart(
            "repeat",
            figure("The loss after each update", traces, axis("updates"), log_axis("loss E", traces), showlegend=False),
        )


def _buttons(screen: CalculatorScreen) -> None:
    problem = screen.state.start

    def add(label: str, times: int) -> None:
        help = f"Add {counted(times, 'update')} to the table."
        screen.button(label, lambda: apply_updates(screen, screen.state.in_table + times), help)

    with row():
        add("Apply once", 1)
        if problem.updates_per_epoch > 1:
            add("One epoch", problem.updates_per_epoch)
        for times in (10, 100, 10_000):
            add(f"{times:,} times", times)
        label = "Until nothing changes" if problem.is_perceptron else "To the tolerance"
        screen.button(label, partial(run_on, screen), f"Go on an epoch at a time, for up to {MAX_UPDATES:,} updates.")
        if not problem.is_perceptron:
            number_field(screen, "tolerance", width=130)
        if screen.state.in_table > rows_a_page(problem):
            options = {"label": "Open update", "help": "Its numbers are shown above."}
            number_box(
                screen, "update", screen.state.applied + 1, partial(open_update, screen), 1, MAX_UPDATES, 130, **options
            )
        undo_button(screen)


def _why_it_stopped(state: CalculatorState, stop: str | None) -> str:
    epoch = state.in_table // state.start.updates_per_epoch
    return {
        "tolerance": f"Epoch {epoch:,} brought the loss to the tolerance.",
        "settled": f"Epoch {epoch:,} changed nothing, so no later one will.",
        "cycle": f"Epoch {epoch:,} ended with weights that an earlier one began with, so they go round for ever.",
        None: f"The weights are still changing at the limit of {MAX_UPDATES:,} updates.",
    }[stop]


def _table(screen: CalculatorScreen) -> None:
    state, size = screen.state, rows_a_page(screen.state.start)
    pages = -(-state.in_table // size)
    page = min(state.table_page, pages - 1)
    start, count = trajectory(state.start).after(page * size), min(size, state.in_table - page * size)
    html = _epochs(state.start, state.conventions, start, count, state.applied + 1, page, pages)

    def clicked(action: str, _: str) -> None:
        if action.startswith("page "):
            screen.change(table_page=int(action.split()[1]))
        else:
            open_update(screen, int(action))

    screen.panel("epochs", html, clicked)


@cached(LRUCache(8), condition=threading.Condition())  # every step draws the page again, and a class opens it at once
def _epochs(
    problem: Problem, conventions: Conventions, start: Position, count: int, opened: int, page: int, pages: int
) -> Markup:
    table, text = rows(problem, conventions, start, count), partial(cell_text, conventions=conventions)
    return views("calculator").epochs(columns(problem, conventions), table, text, opened, page, pages)
