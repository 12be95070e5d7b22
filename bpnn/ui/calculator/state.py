"""What the Calculator shows, and every way in which it can change."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, Self
from weakref import WeakValueDictionary

from pydantic import Field, model_validator

from bpnn.errors import InputError
from bpnn.fitting.recipe import Seed
from bpnn.formats.checked import Checked
from bpnn.formats.links import Note
from bpnn.teaching.calculator.cells import MAX_PATTERNS, cells, check_fits_the_page
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.epoch_table import lines_a_row
from bpnn.teaching.calculator.learner import Learner, Stop
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.problem import Problem, network_fields
from bpnn.teaching.calculator.problem_file import Shown
from bpnn.teaching.calculator.steps import Phase
from bpnn.teaching.calculator.trajectory import MAX_UPDATES, Trajectory
from bpnn.teaching.calculator.working import Working
from bpnn.teaching.notation import neuron_names, weight_places
from bpnn.ui.calculator.steps import Update, worked
from bpnn.ui.framework.screen import Screen
from bpnn.ui.framework.tab import held, while_waiting
from bpnn.ui.runs.handover import Handover
from bpnn.ui.runs.student import in_a_worker

MAX_UNDO = 30


class CalculatorState(Checked):
    start: Problem = PRESETS["course"].problem  # as it was typed
    applied: int = Field(0, ge=0)  # the updates before the one that is open
    in_table: int = Field(0, ge=0)  # the updates in the epoch table
    table_page: int = Field(0, ge=0, le=MAX_UPDATES)
    pattern: int = Field(0, ge=0, lt=MAX_PATTERNS)  # the one that is open, of a batch
    tolerance: float = Field(
        0.001,
        ge=0,
        le=1e6,
        title="Tolerance",
        description="Stop after an epoch whose loss is at or under this. 0 is off.",
    )
    preset: str = Field("course", max_length=30)  # empty once the problem has been edited
    conventions: Conventions = Conventions()
    phase: Phase = "forward"
    step: int = Field(0, ge=0, le=100)  # within the phase
    focus: str = Field("", max_length=10)  # a neuron or weight whose calculation is open
    weight: str = Field("", max_length=10)  # the one to nudge
    guessing: bool = Field(False, title="Guess first", description="Hide each result until the class has had a guess.")
    revealed: bool = False
    seed: Seed = Field(1, title="Seed", description="The same seed gives the same random numbers.")
    view: Literal["numbers", "conventions", "nudge", "repeat", "solution", "code", "files", "exercise"] = "numbers"

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        sizes = self.start.sizes
        check_fits_the_page(self.start)
        if max(self.applied, self.in_table) > MAX_UPDATES:
            raise InputError(f"The calculator applies at most {MAX_UPDATES:,} updates to one problem.")
        weights = ["", *weight_places(sizes)]
        if self.weight not in weights or not any(self.focus in names for names in [weights, *neuron_names(sizes)]):
            raise InputError("The network has no such neuron or weight.")
        return self


CalculatorScreen = Screen[CalculatorState]
_IN_USE: WeakValueDictionary[Problem, Trajectory] = WeakValueDictionary()  # students on one problem share the work


@dataclass
class EditHistory:
    """What the Calculator's changes have replaced."""

    undo: list[dict[str, Any]] = field(default_factory=list)  # the fields that each change replaced
    typed: dict[str, float] = field(default_factory=dict)  # cells that a resize took away, among others


@dataclass
class OpenTrajectory:
    trajectory: Trajectory | None = None
    stop: tuple[int, Stop | None] = 0, None  # where running on last stopped, and why


def trajectory(problem: Problem) -> Trajectory:
    own = held(OpenTrajectory)
    if own.trajectory is None or own.trajectory.problem != problem:
        own.trajectory, own.stop = (
            _IN_USE.setdefault(problem, Trajectory(problem, in_a_worker, while_waiting)),
            (0, None),
        )
    return own.trajectory


def shown_update(state: CalculatorState) -> Update:
    before = trajectory(state.start).after(state.applied) if state.applied else None
    return worked(state.start, state.applied, state.pattern, state.conventions, before=before)


def working(state: CalculatorState) -> Working:
    return shown_update(state).working


def removed_cells() -> dict[str, float]:
    return held(EditHistory).typed


def _commit(screen: CalculatorScreen, **fields: Any) -> None:
    before, after, history = screen.state, screen.state.but(**fields), held(EditHistory)
    trajectory(after.start).after(max(after.applied, after.in_table))  # refuses updates that diverge
    screen.state = after
    history.undo = [*history.undo, {name: getattr(before, name) for name in fields}][-MAX_UNDO:]
    history.typed |= cells(before.start)


def edit(screen: CalculatorScreen, problem: Problem) -> None:
    """An edited problem begins again at its first update."""
    unfocused = {} if problem.sizes == screen.state.start.sizes else {"focus": "", "weight": ""}
    _commit(screen, start=problem, applied=0, in_table=0, table_page=0, preset="", **unfocused)


def start_from_here(screen: CalculatorScreen) -> None:
    start = screen.state.start
    edit(screen, start.but(**network_fields(Learner(start, trajectory(start).after(screen.state.applied)).network)))


def load(screen: CalculatorScreen, problem: Problem, shown: Shown, **view: Any) -> None:
    """Undo brings back the problem that was open."""
    fresh = {"preset": "", "phase": "forward", "step": 0, "focus": "", "weight": "", "revealed": False}
    updates = {"applied": shown.updates_applied, "in_table": shown.updates_in_table, "table_page": 0, "pattern": 0}
    _commit(screen, start=problem, conventions=shown.conventions or screen.state.conventions, **fresh | updates | view)
    removed_cells().clear()
    screen.refused.clear()


def arrive(screen: CalculatorScreen) -> None:
    """Take a problem that another page has sent, and check the updates that a link asks for."""
    handover = held(Handover)
    if handover.waiting:
        (problem, conventions), handover.waiting = handover.waiting, None
        screen.attempt(partial(load, screen, problem, Shown(conventions=conventions), guessing=False, **handover.view))
        screen.note = Note()  # an earlier link's instructions and hidden controls were for another problem
    try:
        trajectory(screen.state.start).after(max(screen.state.applied, screen.state.in_table))
    except InputError as error:
        screen.link_refusal = str(error)
        screen.change(applied=0, in_table=0)


def rows_a_page(problem: Problem) -> int:
    """Whole epochs, where they fit."""
    rows = max(2, 24 // lines_a_row(problem))
    return rows - rows % problem.updates_per_epoch or rows


def _opening(state: CalculatorState, applied: int) -> dict[str, Any]:
    in_table = max(state.in_table, applied)
    page = max(0, min(applied, in_table - 1)) // rows_a_page(state.start)
    return {"applied": applied, "in_table": in_table, "table_page": page, "revealed": False}


def open_update(screen: CalculatorScreen, update: int) -> None:
    """At the same step, so that one number can be followed from update to update."""
    state = screen.state.but(**_opening(screen.state, max(0, update - 1)))
    trajectory(state.start).after(state.applied)
    screen.state = state


def apply_updates(screen: CalculatorScreen, applied: int) -> None:
    """Go on until so many have been applied."""
    _commit(screen, **_opening(screen.state, applied), phase="forward", step=0)


def run_on(screen: CalculatorScreen) -> None:
    screen.require_mended("box-tolerance")
    state = screen.state
    stop = trajectory(state.start).run_on(state.in_table, 0.0 if state.start.is_perceptron else state.tolerance)
    apply_updates(screen, stop[0])
    held(OpenTrajectory).stop = stop


def can_undo(screen: CalculatorScreen) -> bool:
    return bool(held(EditHistory).undo or screen.state.applied or screen.state.in_table)


def undo(screen: CalculatorScreen) -> None:
    screen.refused.clear()
    from_a_link = {"applied": 0, "in_table": 0}
    screen.change(**{"focus": "", "weight": ""} | (held(EditHistory).undo or [from_a_link]).pop())
