"""The Train page's buttons."""

from functools import partial
from typing import Any

import streamlit as st

from bpnn.data.defaults import TEXTBOOK_XOR
from bpnn.data.kinds import KINDS
from bpnn.fitting.recipe import Recipe
from bpnn.pool.job import Job
from bpnn.ui.framework.boxes import number_box
from bpnn.ui.framework.components import views
from bpnn.ui.framework.screen import declared_options, row
from bpnn.ui.runs.experiments import DATA_NAMES, DataChoice
from bpnn.ui.runs.plans import PACES, kinds_in_use
from bpnn.ui.runs.student import pool
from bpnn.ui.train import sketching
from bpnn.ui.train import state as actions
from bpnn.ui.train.state import TrainScreen

_PACE_NAMES = {
    pace: f"{pace.capitalize()}: {speed} a second" if speed else "Full speed" for pace, speed in PACES.items()
}


def _group(kind: str) -> str:
    return KINDS[kind].group or KINDS[kind].title


def _choose_group(screen: TrainScreen) -> None:
    def turn_to(group: str) -> None:
        latest_first = [*reversed(kinds_in_use()), *KINDS]
        actions.choose_data(screen, next(kind for kind in latest_first if _group(kind) == group))

    groups = list(dict.fromkeys(map(_group, KINDS)))
    options = {"label": "Data", "label_visibility": "collapsed", "options": groups, "wrap": True}
    screen.bound(st.segmented_control, "group", _group(screen.state.data.kind), turn_to, **options)


def data_controls(screen: TrainScreen) -> None:
    """What only some data need. The demo and MNIST need none."""
    choice = screen.state.data
    if not (KINDS[choice.kind].group or choice.curve):
        return
    with row(vertical_alignment="center", gap="medium"):
        if KINDS[choice.kind].group and screen.shows("data"):
            screen.bound(
                st.pills,
                "data",
                choice.kind,
                partial(actions.choose_data, screen),
                label="Which data",
                label_visibility="collapsed",
                options=[kind for kind in KINDS if _group(kind) == _group(choice.kind)],
                format_func=DATA_NAMES.get,
                wrap=True,
            )
        if choice.curve:
            sketching.curve_controls(screen)
        if choice.takes_points:
            sketching.pen_controls(screen)
        if choice.kind == "xor":
            help = "Two hidden sigmoid neurons and one output, as in the books. Some seeds get stuck."
            screen.button(
                "The textbook's 2-2-1", partial(actions.start_with, screen, TEXTBOOK_XOR), help, type="tertiary"
            )


def main_controls(screen: TrainScreen, job: Job | None, running: bool) -> None:
    with row(vertical_alignment="center", key="main-controls"):
        if screen.shows("data"):
            _choose_group(screen)
        _main_button(screen, job, running)
        if actions.is_outdated(screen.state):
            screen.button(
                "Start with the new settings",
                partial(actions.start, screen),
                "Replaces this run. To compare the two, keep this one first.",
            )
        screen.button(
            "Reset",
            partial(actions.reset, screen),
            "Forget this run. The settings stay.",
            disabled=not actions.can_reset(screen),
        )
        if job and job.run.stop and screen.shows("onward"):
            help = "Give this network something that it has never seen."
            screen.button("Test it", partial(actions.test, screen.state.data.kind, False), help, icon=":material/draw:")
        if screen.shows("settings"):  # for a phone, where they are far down
            button = views("train").to_the_settings()
            screen.panel("to-the-settings", button, lambda *_: screen.change(view="settings"), width="content")


def _main_button(screen: TrainScreen, job: Job | None, running: bool) -> None:
    button = partial(screen.button, type="primary", icon=":material/play_arrow:", key="once-main")
    if job is None and screen.state.run:
        button(
            "Rebuild this run",
            partial(actions.rebuild_all, screen),
            "Train again from its recipe, to the same numbers.",
        )
    elif job is None:
        no_table = screen.state.data == DataChoice.standard("table")
        button("Start", partial(actions.start, screen), "Begin training.", disabled=no_table)
    elif running:
        button("Pause", partial(pool().pause, job), "Stop for now. Nothing is lost.", icon=":material/pause:")
    elif not job.run.stop:
        button("Resume" if job.run.updates else "Start", partial(actions.resume, screen), "Go on from here.")
    else:
        more = f"Train for {actions.further_epochs(job.run):,} more epochs."
        button(
            "Train further",
            partial(actions.train_further, screen, job),
            more,
            disabled=job.run.stop == "diverged",
            key="once-further",  # or a late click on Pause would land here
        )


def fine_controls(screen: TrainScreen, job: Job | None) -> None:
    stopped = bool(job.run.stop if job else screen.state.run)  # a link's run must be rebuilt first
    with row(key="stepping"):
        if screen.shows("stepping"):
            screen.button(
                "One update",
                partial(actions.step, screen, False),
                "Learn from one batch, then pause.",
                disabled=stopped,
            )
            screen.button(
                "One epoch",
                partial(actions.step, screen, True),
                "Go through all the examples once, then pause.",
                disabled=stopped,
            )
        if job and screen.shows("stepping"):
            screen.button(
                "Rewind",
                partial(actions.rewind, screen, job),
                "Back to the same first weights. The old curve stays, faintly.",
                icon=":material/fast_rewind:",
            )
        if screen.shows("pace"):
            screen.control(st.selectbox, "pace", partial(actions.set_pace, screen), _PACE_NAMES, width=180)
        if job and job.run.stop != "diverged" and screen.shows("rate"):
            options: dict[str, Any] = declared_options(Recipe, "rate") | {
                "label": "Rate from now on",
                "help": "Takes over at once, and then holds. The change is marked on the curve.",
                "placeholder": "falling",
            }
            rate, decays = job.run.recipe.rate_after(job.run.updates)
            number_box(
                screen,
                "rate-now",
                None if decays else rate,
                partial(actions.change_rate, job),
                **options,
                width=132,
            )
