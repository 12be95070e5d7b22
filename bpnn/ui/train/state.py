"""What the Train page shows, and every way in which it can change."""

from copy import copy
from dataclasses import dataclass, field
from typing import Any, Literal

import streamlit as st
from pydantic import Field

from bpnn.data.defaults import default_recipe
from bpnn.data.kinds import KINDS
from bpnn.data.tables import TEST_SHARE
from bpnn.errors import InputError
from bpnn.fitting.history import Point
from bpnn.fitting.recipe import Recipe
from bpnn.fitting.run import Run
from bpnn.formats.checked import Checked
from bpnn.pool.budget import MAX_KEPT_RUNS
from bpnn.pool.job import TO_THE_END, Job
from bpnn.ui.framework.screen import Screen, screens
from bpnn.ui.runs.experiments import DataChoice, Experiment
from bpnn.ui.runs.student import pool, student

Pace = Literal["slow", "steady", "quick", "full"]
PACES: dict[Pace, float | None] = {"slow": 2, "steady": 60, "quick": 200, "full": None}  # updates a second


class TrainState(Checked):
    data: DataChoice = DataChoice.standard("demo")
    recipe: Recipe = default_recipe("demo")  # for the next Start; a run under way keeps its own
    pace: Pace = Field("steady", title="Pace", description="How many updates a second. It never changes the result.")
    run: Experiment | None = None
    kept: tuple[Experiment, ...] = Field((), max_length=MAX_KEPT_RUNS)
    view: Literal["results", "settings", "layers", "compare", "demo", "files"] = "results"
    cell: tuple[int, int] | None = None  # of the confusion matrix

    @property
    def data_choices(self) -> list[DataChoice]:
        return [self.data, *(experiment.data for experiment in (self.run, *self.kept) if experiment)]


TrainScreen = Screen[TrainState]


@dataclass
class Bench:
    """What a student's Train page holds beyond the screen."""

    shelved: dict[str, dict[str, Any]] = field(default_factory=dict)  # the settings for the other kinds of data
    preview: Job | None = None  # the run that Start would begin
    before_rewind: tuple[Point, ...] = ()
    kept: dict[Experiment, Job] = field(default_factory=dict)


def bench() -> Bench:
    return st.session_state.setdefault("bench", Bench())


def current(screen: TrainScreen) -> Job | None:
    return student().runs.get(screen.state.data.kind)


def preview(screen: TrainScreen) -> Job:
    job, state = bench().preview, screen.state
    if job is None or job.key != (state.data, state.recipe):
        job = bench().preview = student().job(state.data, state.recipe)
    return job


def usual_recipe(choice: DataChoice) -> Recipe:
    table = student().tables.get(choice.table.digest) if choice.table else None
    return default_recipe(choice.kind, round((1 - TEST_SHARE) * table.row_count) if table else 0)


def planned(kind: str) -> Experiment:
    """What the Train page's main button would train on this kind of data."""
    screen, choice = screens().get("train"), DataChoice.standard(kind)
    chosen = dict(screen.state) if screen and screen.state.data.kind == kind else bench().shelved.get(kind, {})
    return chosen.get("run") or Experiment(
        data=chosen.get("data", choice), recipe=chosen.get("recipe", usual_recipe(choice))
    )


def as_begun(recipe: Recipe) -> Recipe:
    return recipe.but(rate_changes=(), further=())


def is_outdated(state: TrainState) -> bool:
    """Whether the data or the settings have changed since the run began."""
    return state.run is not None and (state.run.data, as_begun(state.run.recipe)) != (state.data, state.recipe)


def choose_data(screen: TrainScreen, kind: str) -> None:
    state, usual = screen.state, {"data": DataChoice.standard(kind), "recipe": default_recipe(kind), "run": None}
    bench().shelved[state.data.kind] = {name: getattr(state, name) for name in ("data", "recipe", "pace", "run")}
    bench().before_rewind = ()
    screen.change(**bench().shelved.get(kind, {**usual, "pace": KINDS[kind].pace}), cell=None)


def _install(screen: TrainScreen, job: Job) -> Job:
    student().adopt(screen.state.data.kind, job)
    job.pace, bench().preview, bench().before_rewind = PACES[screen.state.pace], None, ()
    screen.change(cell=None)
    return job


def start(screen: TrainScreen) -> None:
    pool().play(_install(screen, preview(screen)))


def rebuild(screen: TrainScreen) -> None:
    """Compute the runs that came with a link."""
    if screen.state.run and not current(screen):
        _install(screen, student().rebuild(screen.state.run)).pace = None
    for experiment in screen.state.kept:
        if experiment not in bench().kept:
            bench().kept[experiment] = student().rebuild(experiment)


def resume(screen: TrainScreen, job: Job) -> None:
    job.pace = PACES[screen.state.pace]
    pool().play(job, TO_THE_END)


def step(screen: TrainScreen, whole_epoch: bool) -> None:
    job = current(screen) or _install(screen, preview(screen))
    run, job.pace = job.run, None
    pool().play(job, run.updates + (run.updates_per_epoch if whole_epoch else 1))
    pool().wait(job, 0.5)


def set_pace(screen: TrainScreen, pace: Pace) -> None:
    screen.change(pace=pace)
    if job := current(screen):
        job.pace = PACES[pace]


def change_rate(job: Job, rate: float) -> None:
    def with_rate(run: Run) -> Recipe:
        return run.recipe.but(rate_changes=sorted({**dict(run.recipe.rate_changes), run.updates: rate}.items()))

    pool().amend(job, with_rate)


def further_epochs(run: Run) -> int:
    """As many epochs again as the last stretch took."""
    return max(1, (run.updates - run.planned.start) // run.updates_per_epoch)


def train_further(screen: TrainScreen, job: Job) -> None:
    pool().amend(job, lambda run: run.recipe.but(further=(*run.recipe.further, further_epochs(run))))
    resume(screen, job)


def rewind(screen: TrainScreen, job: Job) -> None:
    again = Job(job.data, as_begun(job.run.recipe), student().is_present)
    _install(screen, again)
    bench().before_rewind = job.run.history


def reset(screen: TrainScreen) -> None:
    student().drop(screen.state.data.kind)
    bench().before_rewind = ()
    screen.change(run=None, cell=None)


def keep(screen: TrainScreen, job: Job) -> None:
    if len(screen.state.kept) >= MAX_KEPT_RUNS:
        raise InputError(f"Each student can keep {MAX_KEPT_RUNS} runs. Remove one first.")
    experiment = Experiment.of(job)
    if experiment not in screen.state.kept:
        screen.change(kept=(*screen.state.kept, experiment))
        bench().kept[experiment] = copy(job)


def forget(screen: TrainScreen, experiment: Experiment) -> None:
    screen.change(kept=[other for other in screen.state.kept if other != experiment])
    if job := bench().kept.pop(experiment, None):
        pool().pause(job)
