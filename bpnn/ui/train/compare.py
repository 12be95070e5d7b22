"""Several runs on one chart, with the settings that differ."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from bpnn.fitting.recipe import Recipe
from bpnn.fitting.run import Run
from bpnn.pool.budget import MAX_KEPT_RUNS
from bpnn.pool.job import Job
from bpnn.ui.charts.curves import comparison_chart
from bpnn.ui.framework.components import chart, views
from bpnn.ui.framework.screen import row
from bpnn.ui.runs.experiments import DATA_NAMES, Experiment
from bpnn.ui.runs.live import current_history, is_running, live
from bpnn.ui.train.state import TrainScreen, bench, forget, keep, rebuild


def differences(experiments: Sequence[Experiment]) -> dict[str, list[str]]:
    """Each setting that is not the same in all, with its value in each."""
    columns: dict[str, list[object]] = {}
    data_choices = list(dict.fromkeys(experiment.data for experiment in experiments))
    for experiment in experiments:
        choice = experiment.data
        alike = [other for other in data_choices if other.kind == choice.kind]
        version = f" (version {alike.index(choice) + 1})" if len(alike) > 1 else ""
        columns.setdefault("Data", []).append(
            (choice.table.name if choice.table else DATA_NAMES[choice.kind]) + version
        )
        for name, field in Recipe.model_fields.items():
            columns.setdefault(field.title or name.replace("_", " ").capitalize(), []).append(
                getattr(experiment.recipe, name)
            )
        columns.setdefault("Paused at update", []).append(experiment.until)
    return {title: [_text(value) for value in values] for title, values in columns.items() if len(set(values)) > 1}


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(f"{v[1]:g} from update {v[0]:,}" if isinstance(v, tuple) else str(v) for v in value) or "none"
    if isinstance(value, bool) or value is None:
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _as_it_stands(job: Job) -> Run:
    run = job.run
    return replace(run, history=current_history(run, job))


def compare(screen: TrainScreen, job: Job | None) -> None:
    kept = screen.state.kept
    with row():
        can_keep = bool(job and job.run.updates and not job.running and Experiment.of(job) not in kept)
        action = partial(keep, screen, job) if job else lambda: None
        screen.button(
            "Keep this run",
            action,
            f"Keep up to {MAX_KEPT_RUNS} stopped or paused runs.",
            icon=":material/bookmark_add:",
            disabled=not can_keep,
        )
        for number, experiment in enumerate(kept, 1):
            screen.button(
                f"Remove run {number}", partial(forget, screen, experiment), "Take it off the chart.", type="tertiary"
            )
    if any(experiment not in bench().kept for experiment in kept):
        screen.button(
            "Rebuild the kept runs",
            partial(rebuild, screen),
            "Train them again from the link's recipes.",
            type="primary",
        )
        return
    if not kept:
        st.caption("Keep a run, change a setting and start again: both then appear here.")
        return
    named = {f"Run {number}": (experiment, bench().kept[experiment]) for number, experiment in enumerate(kept, 1)}
    if job and Experiment.of(job) not in kept:
        named["Current"] = Experiment.of(job), job
    differing, jobs = (
        differences([experiment for experiment, _ in named.values()]),
        [held for _, held in named.values()],
    )

    def draw() -> None:
        runs = {name: _as_it_stands(held) for name, (_, held) in named.items()}
        losses, accuracies = st.columns(2, gap="medium")
        with losses:
            chart("compare-loss", comparison_chart(runs, "loss"))
        with accuracies:
            chart("compare-accuracy", comparison_chart(runs, "accuracy"))
        rows = [
            (
                name,
                *(values[n] for values in differing.values()),
                "diverged" if run.stop == "diverged" else f"{run.history[-1].train.loss:.4g}",
                f"{run.history[-1].test.accuracy:.1%}",
            )
            for n, (name, run) in enumerate(runs.items())
        ]
        st.html(views("shell").table(("", *differing, "Training loss", "Test accuracy"), rows))

    live(jobs, draw, is_running(jobs))
