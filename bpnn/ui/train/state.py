"""What the Train page shows, and every way in which it can change."""

from copy import copy
from dataclasses import dataclass, field
from typing import Any, Literal

import streamlit as st
from pydantic import Field

from bpnn.data.defaults import DataKind, default_recipe
from bpnn.data.tables import TEST_SHARE
from bpnn.errors import InputError
from bpnn.history import Point
from bpnn.runs.budget import MAX_KEPT_RUNS
from bpnn.runs.ticket import TO_THE_END, Ticket
from bpnn.settings import Recipe, Settings
from bpnn.training import Run
from bpnn.ui.experiments import Experiment, Source
from bpnn.ui.screen import Screen, screens
from bpnn.ui.student import pool, student

Pace = Literal["slow", "steady", "quick", "full"]
PACES: dict[Pace, float | None] = {"slow": 2, "steady": 60, "quick": 200, "full": None}  # updates a second
_USUAL_PACE: dict[DataKind, Pace] = {"demo": "steady", "xor": "quick", "circles": "quick", "spiral": "quick"}


class TrainState(Settings):
    source: Source = Source.standard("demo")
    recipe: Recipe = default_recipe("demo")  # for the next Start; a run under way keeps its own
    pace: Pace = Field("steady", title="Pace", description="How many updates a second. It never changes the result.")
    run: Experiment | None = None
    kept: tuple[Experiment, ...] = Field((), max_length=MAX_KEPT_RUNS)
    view: Literal["results", "settings", "layers", "compare", "demo", "files"] = "results"
    cell: tuple[int, int] | None = None  # of the confusion matrix

    @property
    def sources(self) -> list[Source]:
        return [self.source, *(experiment.source for experiment in (self.run, *self.kept) if experiment)]


Trainer = Screen[TrainState]


@dataclass
class Bench:
    """What a student's Train page holds beyond the screen."""

    shelved: dict[DataKind, dict[str, Any]] = field(default_factory=dict)  # the settings for the other kinds of data
    preview: Ticket | None = None  # the run that Start would begin
    before_rewind: tuple[Point, ...] = ()
    kept: dict[Experiment, Ticket] = field(default_factory=dict)


def bench() -> Bench:
    return st.session_state.setdefault("bench", Bench())


def current(screen: Trainer) -> Ticket | None:
    return student().runs.get(screen.state.source.kind)


def preview(screen: Trainer) -> Ticket:
    ticket, state = bench().preview, screen.state
    if ticket is None or ticket.key != (state.source, state.recipe):
        ticket = bench().preview = student().ticket(state.source, state.recipe)
    return ticket


def usual_recipe(source: Source) -> Recipe:
    table = student().tables.get(source.table.digest) if source.table else None
    return default_recipe(source.kind, round((1 - TEST_SHARE) * table.row_count) if table else 0)


def planned(kind: DataKind) -> Experiment:
    """What the Train page's main button would train on this kind of data."""
    screen, source = screens().get("train"), Source.standard(kind)
    chosen = dict(screen.state) if screen and screen.state.source.kind == kind else bench().shelved.get(kind, {})
    return chosen.get("run") or Experiment(
        source=chosen.get("source", source), recipe=chosen.get("recipe", usual_recipe(source))
    )


def as_begun(recipe: Recipe) -> Recipe:
    return recipe.but(rate_changes=(), further=())


def is_outdated(state: TrainState) -> bool:
    """Whether the data or the settings have changed since the run began."""
    return state.run is not None and (state.run.source, as_begun(state.run.recipe)) != (state.source, state.recipe)


def choose_data(screen: Trainer, kind: DataKind) -> None:
    state, usual = screen.state, {"source": Source.standard(kind), "recipe": default_recipe(kind), "run": None}
    bench().shelved[state.source.kind] = {name: getattr(state, name) for name in ("source", "recipe", "pace", "run")}
    bench().before_rewind = ()
    screen.change(**bench().shelved.get(kind, {**usual, "pace": _USUAL_PACE.get(kind, "full")}), cell=None)


def _install(screen: Trainer, ticket: Ticket) -> Ticket:
    student().adopt(screen.state.source.kind, ticket)
    ticket.pace, bench().preview, bench().before_rewind = PACES[screen.state.pace], None, ()
    screen.change(cell=None)
    return ticket


def start(screen: Trainer) -> None:
    pool().play(_install(screen, preview(screen)))


def rebuild(screen: Trainer) -> None:
    """Compute the runs that came with a link."""
    if screen.state.run and not current(screen):
        _install(screen, student().rebuild(screen.state.run)).pace = None
    for experiment in screen.state.kept:
        if experiment not in bench().kept:
            bench().kept[experiment] = student().rebuild(experiment)


def resume(screen: Trainer, ticket: Ticket) -> None:
    ticket.pace = PACES[screen.state.pace]
    pool().play(ticket, TO_THE_END)


def step(screen: Trainer, whole_epoch: bool) -> None:
    ticket = current(screen) or _install(screen, preview(screen))
    run, ticket.pace = ticket.run, None
    pool().play(ticket, run.updates + (run.updates_per_epoch if whole_epoch else 1))
    pool().wait(ticket, 0.5)


def set_pace(screen: Trainer, pace: Pace) -> None:
    screen.change(pace=pace)
    if ticket := current(screen):
        ticket.pace = PACES[pace]


def change_rate(ticket: Ticket, rate: float) -> None:
    def with_rate(run: Run) -> Recipe:
        return run.recipe.but(rate_changes=sorted({**dict(run.recipe.rate_changes), run.updates: rate}.items()))

    pool().amend(ticket, with_rate)


def further_epochs(run: Run) -> int:
    """As many epochs again as the last stretch took."""
    return max(1, (run.updates - run.leg.start) // run.updates_per_epoch)


def train_further(screen: Trainer, ticket: Ticket) -> None:
    pool().amend(ticket, lambda run: run.recipe.but(further=(*run.recipe.further, further_epochs(run))))
    resume(screen, ticket)


def rewind(screen: Trainer, ticket: Ticket) -> None:
    again = Ticket(ticket.data, as_begun(ticket.run.recipe), student().is_present)
    _install(screen, again)
    bench().before_rewind = ticket.run.history


def reset(screen: Trainer) -> None:
    student().drop(screen.state.source.kind)
    bench().before_rewind = ()
    screen.change(run=None, cell=None)


def keep(screen: Trainer, ticket: Ticket) -> None:
    if len(screen.state.kept) >= MAX_KEPT_RUNS:
        raise InputError(f"Each student can keep {MAX_KEPT_RUNS} runs. Remove one first.")
    experiment = Experiment.of(ticket)
    if experiment not in screen.state.kept:
        screen.change(kept=(*screen.state.kept, experiment))
        bench().kept[experiment] = copy(ticket)


def forget(screen: Trainer, experiment: Experiment) -> None:
    screen.change(kept=[other for other in screen.state.kept if other != experiment])
    if ticket := bench().kept.pop(experiment, None):
        pool().pause(ticket)
