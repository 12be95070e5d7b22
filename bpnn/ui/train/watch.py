"""The live part of the Train page: progress, figures, curves and the look inside."""

import streamlit as st

from bpnn.data.tables.encoding import TableDataset
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.diagnosis import is_guessing
from bpnn.fitting.history import SAMPLE_ROWS, SPLIT_NAMES, Point
from bpnn.fitting.run import Run
from bpnn.fitting.scores import guessing
from bpnn.pool.job import Job
from bpnn.training import why_it_stopped
from bpnn.ui.charts.curves import error_text, layer_chart, merit_name, merit_text, run_chart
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
    if job.failure or run.stop == "diverged" or is_guessing(run):
        return "notice problem"
    return "stopped" if run.stop else ""


def _figures(run: Run, point: Point, data: Dataset) -> list[tuple[str, str, str]]:
    figures: list[tuple[str, str, str]] = [("Training loss", f"{point.train.loss:.4g}".replace("inf", "∞"), "train")]
    for split, score in point.scores.items():
        figures.append((f"{SPLIT_NAMES[split].capitalize()} {merit_name(run)}", merit_text(score), split))
    if len(data.quantities) == 1:
        split, score = list(point.scores.items())[-1]
        figures.append((f"{SPLIT_NAMES[split].capitalize()} RMSE", error_text(score.rmses[0]), split))
    return figures


def _measured_on(run: Run, point: Point, data: Dataset) -> str:
    *others, last = (f"{score.rows:,} {SPLIT_NAMES[split]}" for split, score in point.scores.items())
    counts = f"{', '.join(others)} and {last} examples" if others else f"{last} examples"
    rows = [score.rows for score in point.on_curve.scores.values()]
    if SAMPLE_ROWS not in rows or max(len(data.train), len(data.test)) == SAMPLE_ROWS:
        sentences = [f"Measured on {counts}."]
    elif point.as_usual:
        sentences = [f"Measured on {counts}; the curves, on a sample."]
    else:
        sentences = [f"Measured on a sample of {counts}; at the end, on all."]
    if run.recipe.validation and not point.validation:
        sentences.append("They are too few to spare any for validation.")
    return " ".join(sentences if point.test else [*sentences, "None is set aside for a test."])


def watch(job: Job) -> None:
    run, data = job.run, job.data.dataset
    history, ghost = current_history(run, job), held(SideRuns).before_rewind
    about, baseline = _measured_on(run, history[-1], data), None
    if isinstance(data, TableDataset) and data.classes:  # the other data have classes of about one size
        baseline = guessing(data.train, data.test if len(data.test) else data.train)
        about += f" Always guessing the commonest class gets {baseline:.1%}."
    figures = _figures(run, history[-1], data)
    panel(
        "status",
        views("train").status(share_done(run), _status(run, job), _tone(run, job), figures, run.network.sizes, about),
    )
    curves, inside = st.columns([9, 11], gap="medium")
    with curves:
        chart("loss", run_chart(run, history, "loss", ghost, height=200))
        chart("accuracy", run_chart(run, history, "merit", ghost, height=140, baseline=baseline))
    with inside:
        show_inside("inside", run, job.data, 350)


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
