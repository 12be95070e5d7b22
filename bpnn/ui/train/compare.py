"""Several runs on one chart, with the settings that differ."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from bpnn.errors import InputError
from bpnn.fitting.history import SPLIT_NAMES, SplitName
from bpnn.fitting.recipe import Recipe
from bpnn.fitting.run import Run
from bpnn.pool.budget import MAX_KEPT_RUNS, check_budget
from bpnn.pool.job import Job
from bpnn.ui.charts.curves import comparison_chart, merit_name, merit_text
from bpnn.ui.framework.components import chart, notice, views
from bpnn.ui.framework.screen import row
from bpnn.ui.framework.tab import held
from bpnn.ui.runs.experiments import DATA_NAMES, DataChoice, Experiment
from bpnn.ui.runs.live import current_history, is_running, live
from bpnn.ui.runs.student import student
from bpnn.ui.train.state import SideRuns, TrainScreen, forget, keep, rebuild_kept

_NO_RANKS = "These runs learn different things, so they are not ranked."
_ADVICE = {
    "train": "That favours learning by heart: switch on Validation in Settings to rank by examples that are held out. "
    "Do not choose by the test figure, or it no longer tells how new examples will go.",
    "validation": "Choose by that, and only report the test figure. A run without validation has no rank.",
}


def ranks(runs: Mapping[str, Run], split: SplitName) -> dict[str, int]:
    """By accuracy or R² on that split. Equal figures share a rank."""
    merits = {
        name: run.history[-1].scores[split].merit
        for name, run in runs.items()
        if split in run.history[-1].scores and run.stop != "diverged"
    }
    return {name: 1 + sum(other > own for other in merits.values()) for name, own in merits.items()}


def _task(choice: DataChoice) -> Hashable:
    """Runs on one table can be ranked though they leave out different columns."""
    return (choice.table.digest, student().uploads.settings(choice.table)["Label"]) if choice.table else choice


def differences(experiments: Sequence[Experiment]) -> dict[str, list[str]]:
    """Each setting that is not the same in all, with its value in each."""
    columns: dict[str, list[object]] = {}
    readings = [student().uploads.settings(one.data.table) if one.data.table else {} for one in experiments]
    names = _data_names([one.data for one in experiments])
    for experiment, data_name, reading in zip(experiments, names, readings, strict=True):
        columns.setdefault("Data", []).append(data_name)
        for title in dict.fromkeys(title for reading in readings for title in reading):
            columns.setdefault(title, []).append(reading.get(title, "–"))
        for name, field in Recipe.model_fields.items():
            if name == "decaying_changes":
                continue
            columns.setdefault(field.title or name.replace("_", " ").capitalize(), []).append(
                getattr(experiment.recipe, name)
            )
        columns.setdefault("Paused at update", []).append(experiment.until)
    return {title: [_text(value) for value in values] for title, values in columns.items() if len(set(values)) > 1}


def _data_names(choices: Sequence[DataChoice]) -> list[str]:
    """Different contents under one name are numbered."""
    names = [choice.table.name if choice.table else DATA_NAMES[choice.kind] for choice in choices]
    contents = [choice.table.digest if choice.table else choice for choice in choices]
    versions = {
        name: list(dict.fromkeys(c for n, c in zip(names, contents, strict=True) if n == name)) for name in names
    }
    return [
        f"{name} (version {versions[name].index(content) + 1})" if len(versions[name]) > 1 else name
        for name, content in zip(names, contents, strict=True)
    ]


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(f"{v[1]:g} from update {v[0]:,}" if isinstance(v, tuple) else str(v) for v in value) or "none"
    if isinstance(value, bool) or value is None:
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _as_it_stands(job: Job) -> Run:
    run = job.run
    return replace(run, history=current_history(run, job))


def _offer_rebuilding(screen: TrainScreen, unbuilt: Mapping[str, Experiment]) -> None:
    obstacles = {}
    for name, experiment in unbuilt.items():
        try:
            check_budget(student().data(experiment.data).dataset, experiment.recipe)
        except InputError as error:
            obstacles[name] = error
    for name, obstacle in obstacles.items():
        notice(f"{name} cannot be rebuilt. {obstacle}", "warning")
    if len(obstacles) < len(unbuilt):
        screen.button(
            "Rebuild the kept runs",
            partial(rebuild_kept, screen),
            "Train them again from their recipes.",
            type="primary",
        )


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
    if not kept:
        st.caption("Keep a run, change a setting and start again: both then appear here.")
        return
    built, numbered = held(SideRuns).kept, {f"Run {number}": experiment for number, experiment in enumerate(kept, 1)}
    with st.container():
        _offer_rebuilding(screen, {name: one for name, one in numbered.items() if one not in built})
    named = {name: (experiment, built[experiment]) for name, experiment in numbered.items() if experiment in built}
    if not named:
        return
    if job and Experiment.of(job) not in kept:
        named["Current"] = Experiment.of(job), job
    differing, jobs = (
        differences([experiment for experiment, _ in named.values()]),
        [one for _, one in named.values()],
    )

    has_one_task = len({_task(experiment.data) for experiment, _ in named.values()}) == 1

    def draw() -> None:
        runs = {name: _as_it_stands(one) for name, (_, one) in named.items()}
        split: SplitName = "validation" if any(run.history[-1].validation for run in runs.values()) else "train"
        losses, merits = st.columns(2, gap="medium")
        with losses:
            chart("compare-loss", comparison_chart(runs, "train", "loss"))
        with merits:
            chart("compare-accuracy", comparison_chart(runs, split, "merit"))
        merit = " or ".join(dict.fromkeys(map(merit_name, runs.values())))
        ranked_by, places = f"{SPLIT_NAMES[split]} {merit}", ranks(runs, split) if has_one_task else {}
        rows = [
            (
                name,
                places.get(name, "–"),
                *(values[n] for values in differing.values()),
                "diverged" if run.stop == "diverged" else f"{run.history[-1].train.loss:.4g}",
                *(merit_text(score) if (score := getattr(run.history[-1], one)) else "–" for one in (split, "test")),
            )
            for n, (name, run) in enumerate(runs.items())
        ]
        headings = "", "Rank", *differing, "Training loss", ranked_by[0].upper() + ranked_by[1:], f"Test {merit}"
        st.html(views("shell").table(headings, rows))
        st.caption(f"Ranked by {ranked_by}. {_ADVICE[split]}" if has_one_task else _NO_RANKS)

    live(jobs, draw, is_running(jobs))
