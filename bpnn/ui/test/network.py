"""Which network the Test page asks, and training one in a click when there is none."""

import streamlit as st

from bpnn.fitting.history import SPLIT_NAMES
from bpnn.storage import Model
from bpnn.ui.charts.curves import r2_text
from bpnn.ui.framework.components import notice, panel, views
from bpnn.ui.runs.experiments import DATA_NAMES, Experiment, cannot_travel
from bpnn.ui.runs.live import latest_point, live, share_done, waiting_note
from bpnn.ui.runs.plans import keep_plan, kinds_with_a_run, plan
from bpnn.ui.runs.student import pool, student, wait_for
from bpnn.ui.test.state import TestScreen, take_in_link, work


def choose_task(screen: TestScreen) -> None:
    def turn_to(task: str) -> None:
        if task != screen.state.task:
            rows = work().state.rows | {screen.state.task: screen.state.typed}
            screen.change(task=task, network=None, typed=rows.pop(task, ()))
            work().change(rows=rows)
            screen.refused.clear()

    newest, student().newest = student().newest, None
    if screen.is_fresh_link:
        take_in_link(screen)
    elif newest:
        job, before = student().runs.get(newest), screen.state.network
        turn_to(newest)
        work().change(network_is_own=True)
        if newest == "table" and not (job and before and before.data == job.data.key):
            screen.change(typed=())  # they were for another table's columns
    if screen.shows("task"):
        offered = {"mnist", "demo", screen.state.task, *student().runs, *student().loaded, *kinds_with_a_run()}
        names = {kind: name for kind, name in {"mnist": "", **DATA_NAMES}.items() if kind in offered}
        screen.control(st.segmented_control, "task", turn_to, names, label="Data", label_visibility="collapsed")


def own_model(screen: TestScreen) -> tuple[Model | None, str]:
    """The student's network for the task, and how it came to be. It also keeps the link in step with it."""
    task = screen.state.task
    screen.not_in_link = ""
    if screen.state.network and not work().state.network_is_own:  # a link's, until it is rebuilt
        screen.not_in_link = cannot_travel(screen.state.network.data)
        return None, ""
    if task in student().testing_loaded:
        screen.change(network=None)
        screen.not_in_link = "A network loaded from a file cannot travel in a link. Send the .npz file along with it."
        return student().loaded[task], "loaded from your file"
    if job := student().runs.get(task):
        keep_plan(plan(task).but(run=Experiment.of(job)))
    screen.change(network=plan(task).run)
    work().change(network_is_own=True)
    if screen.state.network:
        screen.not_in_link = cannot_travel(screen.state.network.data)
    if job is None or not ((run := job.run).updates or run.stop):
        return None, ""
    progress = "still training" if job.running else "trained by you"
    split, score = list(latest_point(run, job).scores.items())[-1]
    merit = f"R² {r2_text(score.merit)}" if score.r2s else f"{score.merit:.1%}"
    return Model.of(run, job.data.dataset), f"{progress}, {merit} on {SPLIT_NAMES[split]} data"


def offer_training(screen: TestScreen, has_model: bool, was_running: bool) -> None:
    task, linked = screen.state.task, screen.state.network
    is_own = work().state.network_is_own
    job = student().runs.get(task) if is_own else None

    def train() -> None:
        if job:
            job.pace = None
            pool().play(job)
        else:
            usual = Experiment(data=plan(task).data, recipe=plan(task).recipe)
            student().adopt(task, student().rebuild(linked or usual))
        wait_for(student().runs[task], 0.3)

    if job and was_running:
        live(
            [job],
            lambda: panel(
                "waiting",
                views("train").waiting(share_done(job.run), f"Training your network. {waiting_note(job)}"),
            ),
            True,
        )
    elif not has_model and (linked or screen.shows("training")):
        if job and job.failure:
            notice(job.failure, "problem")
        whose = "my" if is_own else "the link's"
        label = f"Rebuild {whose} network" if linked and not job else "Train my own network"
        screen.button(
            label,
            train,
            "It takes a few seconds. The Train page shows it in detail.",
            type="primary",
            icon=":material/play_arrow:",
        )
