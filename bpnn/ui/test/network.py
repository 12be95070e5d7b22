"""Which network the Test page asks, and training one in a click when there is none."""

import streamlit as st

from bpnn.storage import Model
from bpnn.ui.framework.components import panel, views
from bpnn.ui.runs.experiments import DATA_NAMES, Experiment, cannot_travel
from bpnn.ui.runs.live import live, share_done, waiting_note
from bpnn.ui.runs.student import pool, student
from bpnn.ui.test.state import TestScreen, desk
from bpnn.ui.train.state import planned


def _source_of(kind: str) -> object:
    job = student().runs.get(kind)
    return job.data.key if job and kind not in student().loaded else None


def choose_task(screen: TestScreen) -> None:
    def turn_to(task: str) -> None:
        if task != screen.state.task:
            screen.change(task=task, network=None, typed=())

    if newest := student().newest:
        student().newest = None
        turn_to(newest)
        if not screen.state.network or screen.state.network.data != _source_of(newest):
            screen.change(typed=())  # they were for another table's columns
    if screen.shows("task"):
        offered = {"mnist", "demo", screen.state.task, *student().runs, *student().loaded}
        names = {kind: name for kind, name in {"mnist": "", **DATA_NAMES}.items() if kind in offered}
        screen.control(st.segmented_control, "task", turn_to, names, label="Data", label_visibility="collapsed")


def own_model(screen: TestScreen) -> tuple[Model | None, str]:
    """The student's network for the task, and how it came to be. It also keeps the link in step with it."""
    task = screen.state.task
    model, job = student().model(task), student().runs.get(task)
    screen.not_in_link = ""
    if task in student().loaded:
        screen.change(network=None)
        screen.not_in_link = "A network loaded from a file cannot travel in a link. Send the .npz file along with it."
        return model, "loaded from your file"
    if job:
        screen.change(network=Experiment.of(job))
        desk().linked_to_own = True
    elif desk().linked_to_own:  # it has been reset since
        screen.change(network=None)
    if screen.state.network:
        screen.not_in_link = cannot_travel(screen.state.network.data)
    if model is None or job is None:
        return None, ""
    progress = "still training" if job.running else "trained by you"
    return model, f"{progress}, {job.run.history[-1].test.accuracy:.1%} on test data"


def offer_training(screen: TestScreen, has_model: bool, was_running: bool) -> None:
    task, linked = screen.state.task, screen.state.network
    job = student().runs.get(task)

    def train() -> None:
        if job:
            job.pace = None
            pool().play(job)
        else:
            student().adopt(task, student().rebuild(linked or planned(task)))
        pool().wait(student().runs[task], 0.3)

    if job and was_running:
        live(
            [job],
            lambda: panel(
                "waiting",
                views("train").waiting(share_done(job.run), f"Training your network. {waiting_note(job)}"),
            ),
            True,
        )
    elif not has_model:
        label = "Rebuild the link's network" if linked and not job else "Train my own network"
        screen.button(
            label,
            train,
            "It takes a few seconds. The Train page shows it in detail.",
            type="primary",
            icon=":material/play_arrow:",
        )
