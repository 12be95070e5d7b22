"""Views that redraw themselves while runs are under way."""

import math
import random
from collections.abc import Callable, Sequence

import streamlit as st

from bpnn.fitting.batches import Batches
from bpnn.fitting.history import Point, measure
from bpnn.fitting.run import Run
from bpnn.pool.job import QUICKEST_TICK, Job
from bpnn.ui.framework.internals import open_tabs
from bpnn.ui.runs.student import pool

MOST_POLLS, FEWEST_POLLS = 30, 12  # a second, for the whole server
TABS_A_POLL = 8  # so many students' clicks take the place of one poll a second


def poll_seconds() -> float:
    """How often a live view asks for news. In a full class each asks less often, which keeps every page quick."""
    return max(QUICKEST_TICK, pool().load / max(FEWEST_POLLS, MOST_POLLS - open_tabs() / TABS_A_POLL))


def is_running(jobs: Sequence[Job]) -> bool:
    return any(job.running for job in jobs)


def live(jobs: Sequence[Job], draw: Callable[[], None], was_running: bool) -> None:
    """`was_running` is what the rest of the page was drawn for. When that changes, all of it is drawn again."""
    every = poll_seconds() * random.uniform(0.8, 1.25)  # or a class that starts together would poll in bursts

    def view() -> None:
        if not (is_running(jobs) and 0.3 < poll_seconds() / every < 2):
            st.rerun()
        for job in jobs:
            job.tick = every
            pool().attend(job)
        draw()

    if was_running:
        st.fragment(view, run_every=every)()
    else:
        with st.container():  # as a fragment has, so that the charts stay in place
            draw()


def share_done(run: Run) -> float:
    """Towards the epoch limit or, on a log scale, towards the tolerance: whichever is nearer."""
    if run.stop in ("tolerance", "epochs"):
        return 1.0
    share, first, now = (
        (run.updates - run.planned.start) / len(run.planned),
        run.history[0].train.loss,
        run.history[-1].train.loss,
    )
    if 0 < run.tolerance < now < first < math.inf:
        share = max(share, math.log(first / now) / math.log(first / run.tolerance))
    return share


def waiting_note(job: Job) -> str:
    others = pool().load - 1
    if not job.running or others < pool().workers:
        return ""
    at_most = "at most about" if job.run.tolerance else "about"
    return f"The server is shared with {others} other runs: {at_most} {math.ceil(pool().seconds_left(job))} s left."


def latest_point(run: Run, job: Job) -> Point:
    """The figures of the network as it stands, which may be between two points of its history."""
    if run.history[-1].on_curve.updates == run.updates:
        return run.history[-1]
    return measure(run.network, Batches(job.data.dataset, run.recipe, run.updates), run.updates)


def current_history(run: Run, job: Job) -> tuple[Point, ...]:
    """With a point for where a paused, slow or new run stands, so that one update shows."""
    if run.history[-1].on_curve.updates == run.updates or (job.running and not job.pace and len(run.history) > 1):
        return run.history
    return (*run.history, latest_point(run, job))
