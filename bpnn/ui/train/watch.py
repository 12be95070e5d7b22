"""The live part of the Train page: progress, figures, curves and the look inside."""

import streamlit as st

from bpnn.fitting.dataset import Dataset
from bpnn.fitting.diagnosis import is_guessing
from bpnn.fitting.history import SAMPLE_ROWS, Point
from bpnn.fitting.run import Run
from bpnn.pool.job import Job
from bpnn.training import why_it_stopped
from bpnn.ui.charts.curves import layer_chart, run_chart
from bpnn.ui.charts.inside import show_inside
from bpnn.ui.framework.components import chart, panel, views
from bpnn.ui.framework.tab import held
from bpnn.ui.runs.live import current_history, share_done, waiting_note
from bpnn.ui.train.state import SideRuns


def _status(run: Run, job: Job) -> str:
    if job.failure:
        return job.failure
    if run.stop:
        return why_it_stopped(run)
    if not run.updates and not job.running:
        return "These are random first weights: the network knows nothing yet."
    rate = f" The rate is {next(run.rates()):.3g}." if run.recipe.schedule == "decay" else ""
    where = f"Epoch {run.epoch:,.1f} of {run.planned.stop // run.updates_per_epoch:,}, update {run.updates:,}.{rate}"
    return f"{where} {waiting_note(job)}" if job.running else f"Paused. {where}"


def _tone(run: Run, job: Job) -> str:
    if job.failure or run.stop == "diverged" or (run.stop == "epochs" and is_guessing(run)):
        return "notice problem"
    return "stopped" if run.stop else ""


def _measured_on(point: Point, data: Dataset) -> str:
    is_sample = point.test.rows < len(data.test) or point.train.rows == SAMPLE_ROWS < len(data.train)
    counts = f"{point.train.rows:,} training and {point.test.rows:,} test examples"
    if point.sampled:
        return f"Measured on {counts}; the curves, on a sample."
    return f"Measured on a sample of {counts}; at the end, on all." if is_sample else f"Measured on {counts}."


def watch(job: Job) -> None:
    run, data = job.run, job.data.dataset
    history = current_history(run, job)
    html = views("train").status(
        share_done(run),
        _status(run, job),
        _tone(run, job),
        history[-1],
        run.network.sizes,
        _measured_on(history[-1], data),
    )
    panel("status", html)
    curves, inside = st.columns([9, 11], gap="medium")
    with curves:
        chart("loss", run_chart(run, history, "loss", held(SideRuns).before_rewind, height=200))
        chart("accuracy", run_chart(run, history, "accuracy", held(SideRuns).before_rewind, height=140))
    with inside:
        show_inside("inside", run, data, 350)


def layers(job: Job) -> None:
    run = job.run
    history = current_history(run, job)
    gradients, stuck = st.columns(2, gap="medium")
    with gradients:
        chart("gradients", layer_chart(run, history, "gradient"))
        st.caption(
            "The root mean square of each layer's ∂E/∂w, on training examples. With tiny gradients it hardly learns."
        )
    with stuck:
        chart("stuck", layer_chart(run, history, "stuck"))
        st.caption(
            "Saturated: the slope is under a tenth of its peak. Dead: a ReLU that is off for every example measured."
        )
