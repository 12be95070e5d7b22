"""What the Train page shows, and every way in which it can change."""

from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from bpnn.data.defaults import default_recipe
from bpnn.errors import InputError
from bpnn.fitting.history import Point
from bpnn.fitting.recipe import Recipe
from bpnn.fitting.run import Run
from bpnn.formats.checked import Checked
from bpnn.pool.budget import MAX_KEPT_RUNS
from bpnn.pool.job import TO_THE_END, Job
from bpnn.ui.framework.navigation import go_to
from bpnn.ui.framework.screen import Screen
from bpnn.ui.framework.tab import held
from bpnn.ui.runs.experiments import DataChoice, Experiment
from bpnn.ui.runs.plans import PACES, Pace, Plan, keep_plan, plan
from bpnn.ui.runs.student import pool, student, wait_for


class TrainState(Checked):
    data: DataChoice = DataChoice.standard("demo")
    recipe: Recipe = default_recipe("demo")  # for the next Start; a run under way keeps its own
    pace: Pace = Field("steady", title="Pace", description="How many updates a second. It never changes the result.")
    run: Experiment | None = None
    kept: tuple[Experiment, ...] = Field((), max_length=MAX_KEPT_RUNS)
    view: Literal["results", "settings", "layers", "compare", "demo", "files"] = "results"
    cell: tuple[int, int] | None = None  # of the confusion matrix
    pen: Literal[-1, 0, 1, 2] = Field(
        0, title="Pen", description="What a click on the picture does."
    )  # a class, or −1 to erase

    @property
    def data_choices(self) -> list[DataChoice]:
        return [self.data, *(experiment.data for experiment in (self.run, *self.kept) if experiment)]


TrainScreen = Screen[TrainState]


@dataclass
class SideRuns:
    """The runs that Train shows beside the student's own."""

    preview: Job | None = None  # the run that Start would begin
    before_rewind: tuple[Point, ...] = ()
    kept: dict[Experiment, Job] = field(default_factory=dict)


def current(screen: TrainScreen) -> Job | None:
    return student().runs.get(screen.state.data.kind)


def catch_up(screen: TrainScreen) -> Job | None:
    """Bring the state, the plan and the run into step, and give the run."""
    kind, job = screen.state.data.kind, current(screen)
    if job and screen.is_fresh_link and Experiment.of(job) != screen.state.run:
        student().drop(kind)
    elif job:
        screen.change(run=Experiment.of(job))
        if not (job.run.updates or job.running) and is_outdated(screen.state):  # rewound, so Start takes the settings
            student().drop(kind)
            screen.change(run=None)
    elif not screen.is_fresh_link:
        screen.change(run=plan(kind).run)  # the Test page may have trained one
    _keep_plan(screen)
    return current(screen)


def _keep_plan(screen: TrainScreen) -> None:
    keep_plan(Plan(**{name: getattr(screen.state, name) for name in Plan.model_fields}))


def preview(screen: TrainScreen) -> Job:
    job, state = held(SideRuns).preview, screen.state
    if job is None or job.key != (state.data, state.recipe):
        job = held(SideRuns).preview = student().job(state.data, state.recipe)
    return job


def is_outdated(state: TrainState) -> bool:
    """Whether the data or the settings have changed since the run began."""
    run = state.run
    return run is not None and (run.data.from_the_start(), run.recipe.as_begun()) != (state.data, state.recipe)


def choose_data(screen: TrainScreen, kind: str) -> None:
    _keep_plan(screen)
    held(SideRuns).before_rewind = ()
    screen.refused.clear()
    screen.change(**dict(plan(kind)), cell=None, pen=0)


def _install(screen: TrainScreen, job: Job) -> Job:
    if current(screen):  # the curve of a run that was rewound stays until the run after it is replaced too
        held(SideRuns).before_rewind = ()
    student().adopt(screen.state.data.kind, job)
    job.pace, held(SideRuns).preview = PACES[screen.state.pace], None
    screen.change(cell=None)
    return job


def _begun(screen: TrainScreen) -> Job:
    screen.require_mended("box-recipe", "demo")
    return _install(screen, preview(screen))


def start(screen: TrainScreen) -> None:
    pool().play(job := _begun(screen))
    wait_for(job, 2, updates=1)  # in a full class the first poll is seconds away


def start_with(screen: TrainScreen, recipe: Recipe) -> None:
    screen.refused.clear()
    screen.change(recipe=recipe, pace="rapid")
    start(screen)


def rebuild_kept(screen: TrainScreen) -> None:
    """Compute the runs that are only recipes. One whose table is missing does not hold up the others."""
    for experiment in screen.state.kept:
        if experiment not in held(SideRuns).kept:
            with suppress(InputError):  # Compare says why
                held(SideRuns).kept[experiment] = student().rebuild(experiment)


def rebuild_all(screen: TrainScreen) -> None:
    rebuild_kept(screen)
    if screen.state.run and not current(screen):
        _install(screen, student().rebuild(screen.state.run)).pace = None


def _going_on(screen: TrainScreen) -> Job:
    """The run to continue: the current one or, if that is not under way yet, one with the settings as they are now."""
    job = catch_up(screen)
    screen.require_mended("box-rate-now" if job and job.run.updates else "box-")
    return job or _begun(screen)


def resume(screen: TrainScreen) -> None:
    job = _going_on(screen)
    job.pace = PACES[screen.state.pace]
    pool().play(job, TO_THE_END)


def step(screen: TrainScreen, whole_epoch: bool) -> None:
    job = _going_on(screen)
    run, job.pace = job.run, None
    pool().play(job, run.updates + (run.updates_per_epoch if whole_epoch else 1))
    wait_for(job, 0.5)


def set_pace(screen: TrainScreen, pace: Pace) -> None:
    screen.change(pace=pace)
    if job := current(screen):
        job.pace = PACES[pace]


def change_rate(job: Job, rate: float) -> None:
    pool().amend(job, lambda run: run.recipe.with_rate_from(run.updates, rate))


def further_epochs(run: Run) -> int:
    """As many epochs again as the last stretch took."""
    return max(1, (run.updates - run.planned.start) // run.updates_per_epoch)


def train_further(screen: TrainScreen, job: Job) -> None:
    screen.require_mended("box-rate-now")
    pool().amend(job, lambda run: run.recipe.but(further=(*run.recipe.further, further_epochs(run))))
    resume(screen)


def rewind(screen: TrainScreen, job: Job) -> None:
    data = student().data(Experiment.of(job).data.from_the_start()) if job.data.dataset.stays is not None else job.data
    again = Job(data, job.run.recipe.as_begun(), student().is_present)
    _install(screen, again)
    held(SideRuns).before_rewind = job.run.history


def can_reset(screen: TrainScreen) -> bool:
    return bool(current(screen) or screen.state.run or held(SideRuns).before_rewind)


def reset(screen: TrainScreen) -> None:
    student().drop(screen.state.data.kind)
    held(SideRuns).before_rewind = ()
    screen.refused.pop(("box-rate-now", "value"), None)
    screen.change(run=None, cell=None)
    _keep_plan(screen)


def keep(screen: TrainScreen, job: Job) -> None:
    if len(screen.state.kept) >= MAX_KEPT_RUNS:
        raise InputError(f"Each student can keep {MAX_KEPT_RUNS} runs. Remove one first.")
    experiment = Experiment.of(job)
    if experiment not in screen.state.kept:
        screen.change(kept=(*screen.state.kept, experiment))
        held(SideRuns).kept[experiment] = copy(job)


def forget(screen: TrainScreen, experiment: Experiment) -> None:
    screen.change(kept=[other for other in screen.state.kept if other != experiment])
    if job := held(SideRuns).kept.pop(experiment, None):
        pool().pause(job)


def test(kind: str, loaded: bool) -> None:
    student().test_next(kind, loaded)
    go_to("test")
