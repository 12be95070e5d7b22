"""The Labs page's state and views."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import streamlit as st
from pydantic import Field, field_validator

from bpnn.errors import InputError
from bpnn.fitting.recipe import Seed
from bpnn.fitting.run import Run
from bpnn.formats.checked import Checked
from bpnn.pool.job import Job
from bpnn.teaching.labs import LABS, Lab
from bpnn.ui.charts.curves import comparison_chart, layer_chart, run_chart
from bpnn.ui.charts.figure import Figure, axis, log_axis
from bpnn.ui.charts.inside import show_inside
from bpnn.ui.framework.boxes import number_field
from bpnn.ui.framework.components import chart, notice, panel, views
from bpnn.ui.framework.screen import Screen, row
from bpnn.ui.framework.tab import held
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.runs.live import is_running, live
from bpnn.ui.runs.student import pool, student

HEIGHT = 315
SHOW_SECONDS = 4  # the runs are paced to take about this long


class LabState(Checked):
    lab: str = Field("zeros", title="Lab", description="Each one breaks training in its own way.")
    guess: int | None = Field(None, ge=0, le=2)
    seed: Seed = Field(0, title="Seed", description="All the runs share it. Try another: the lesson stays the same.")
    started: bool = False

    @field_validator("lab")
    @classmethod
    def _exists(cls, lab: str) -> str:
        if lab not in LABS:
            raise InputError("There is no such lab.")
        return lab


@dataclass
class LabRuns:
    made_for: tuple[str, int, bool] | None = None
    jobs: dict[str, Job] = field(default_factory=dict)

    def drop(self) -> None:
        for job in self.jobs.values():
            pool().pause(job)
        self.made_for, self.jobs = None, {}


def _jobs(state: LabState) -> dict[str, Job]:
    """The lab's runs, standing at their first weights until it is started."""
    lab, runs = LABS[state.lab], held(LabRuns)
    if runs.made_for != (state.lab, state.seed, state.started):
        runs.drop()
        choice = DataChoice.standard(lab.data)
        runs.jobs = {name: student().job(choice, recipe) for name, recipe in lab.recipes(state.seed).items()}
        for job in runs.jobs.values() if state.started else ():
            job.pace = len(job.run.planned) / SHOW_SECONDS
            pool().play(job)
        runs.made_for = state.lab, state.seed, state.started
    return runs.jobs


def question(screen: Screen[LabState]) -> None:
    def run() -> None:
        screen.require_mended("box-")
        screen.change(started=True)
        held(LabRuns).drop()

    lab = LABS[screen.state.lab]
    if screen.shows("labs"):
        titles = {name: other.title for name, other in LABS.items()}
        screen.control(
            st.pills,
            "lab",
            lambda name: screen.change(lab=name, guess=None, started=False),
            titles,
            label_visibility="collapsed",
            wrap=True,
        )
    st.markdown(f"**{lab.question}**", help="Predict first, then run. The prediction then stands.")
    with row():
        screen.control(
            st.radio,
            "guess",
            names=dict(enumerate(lab.options)),
            label=lab.question,
            label_visibility="collapsed",
            horizontal=True,
            disabled=screen.state.started,
        )
        screen.button(
            "Run it again" if screen.state.started else "Run the lab",
            run,
            "Train all the networks below.",
            type="primary",
            icon=":material/play_arrow:",
        )
        if screen.shows("seed"):
            number_field(screen, "seed", width=130)


def experiment(state: LabState) -> None:
    lab, jobs = LABS[state.lab], _jobs(state)
    running = is_running(list(jobs.values()))
    with st.container():
        if failure := next((job.failure for job in jobs.values() if job.failure), ""):
            notice(failure, "problem")
        elif state.started and not running:
            verdict = "" if state.guess is None else "You were right. " if state.guess == lab.answer else "Not quite. "
            notice(
                f"{verdict}{lab.options[lab.answer]}. {lab.explanation}",
                "good" if state.guess == lab.answer else "info",
            )
    live(list(jobs.values()), lambda: _side_by_side(lab, jobs), running)


def _evidence(lab: Lab, runs: list[Run]) -> list[Figure]:
    """A chart for each run, all on one scale."""
    if lab.evidence == "inside":
        return []
    if lab.evidence == "loss":  # a log scale would flatten the rise that overfitting brings
        figures = [run_chart(run, run.history, "loss", height=HEIGHT) for run in runs]
    else:
        figures = [
            layer_chart(run, run.history, "gradient" if lab.evidence == "gradient" else "stuck", HEIGHT) for run in runs
        ]
    traces = [trace for figure in figures for trace in figure["traces"]]
    for figure in figures:
        if lab.evidence == "gradient":
            figure["layout"]["yaxis"] = log_axis("gradient size", traces)
        elif lab.evidence == "loss":
            figure["layout"]["yaxis"] = axis("loss E", range=[0, 1.05 * max(max(trace["y"]) for trace in traces)])
    return figures


def _side_by_side(lab: Lab, jobs: Mapping[str, Job]) -> None:
    runs = {name: job.run for name, job in jobs.items()}
    evidence, (together, *apart) = _evidence(lab, list(runs.values())), st.columns(1 + len(runs))
    with together:
        chart("lab", comparison_chart(runs, *lab.compared, HEIGHT + 64, by_update=True))
    for n, (column, (name, run)) in enumerate(zip(apart, runs.items(), strict=True)):
        with column:
            panel(f"lab-name-{n}", views("train").lab_run(name, run.history[-1]))
            if evidence:
                chart(f"lab-evidence-{n}", evidence[n])
            else:
                show_inside(f"lab-inside-{n}", run, jobs[name].data, HEIGHT - 55, stacked=True)
