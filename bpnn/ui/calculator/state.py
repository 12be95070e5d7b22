"""What the Calculator shows, and every way in which it can change."""

from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from bpnn.errors import InputError
from bpnn.fitting.recipe import Seed
from bpnn.formats.checked import Checked
from bpnn.formats.links import Note
from bpnn.teaching.calculator.cells import cells, check_size
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.learner import Learner, Position
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.problem import Problem, network_fields
from bpnn.teaching.calculator.problem_file import Shown
from bpnn.teaching.calculator.steps import Phase
from bpnn.teaching.calculator.trajectory import Trajectory
from bpnn.teaching.notation import neuron_names, weight_places
from bpnn.ui.framework.screen import Screen
from bpnn.ui.framework.tab import held
from bpnn.ui.runs.handover import Handover

MAX_UPDATES = 50_000
MAX_UNDO = 30


class CalculatorState(Checked):
    start: Problem = PRESETS["course"].problem
    applied: tuple[Annotated[int, Field(ge=1)], ...] = Field(
        (), max_length=50
    )  # updates since, in the batches asked for
    preset: str = Field("course", max_length=30)  # empty once the problem has been edited
    conventions: Conventions = Conventions()
    phase: Phase = "forward"
    step: int = Field(0, ge=0, le=100)  # within the phase
    focus: str = Field("", max_length=10)  # a neuron or weight whose calculation is open
    weight: str = Field("", max_length=10)  # the one to nudge
    guessing: bool = Field(False, title="Guess first", description="Hide each result until the class has had a guess.")
    revealed: bool = False
    seed: Seed = Field(1, title="Seed", description="The same seed gives the same random numbers.")
    view: Literal["numbers", "conventions", "nudge", "repeat", "solution", "code", "files"] = "numbers"

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        sizes = self.start.sizes
        check_size(sizes)
        if sum(self.applied) > MAX_UPDATES:
            raise InputError(f"The calculator applies at most {MAX_UPDATES:,} updates to one problem.")
        weights = ["", *weight_places(sizes)]
        if self.weight not in weights or not any(self.focus in names for names in [weights, *neuron_names(sizes)]):
            raise InputError("The network has no such neuron or weight.")
        return self

    @property
    def problem(self) -> Problem:
        network = Learner(self.start, _after(self.start, self.applied)).network
        return self.start.but(**network_fields(network))

    @property
    def losses(self) -> dict[int, float]:
        return Trajectory(self.start).losses(sum(self.applied))


@lru_cache(maxsize=200)
def _after(start: Problem, applied: tuple[int, ...]) -> Position:
    return Trajectory(start).after(sum(applied))


CalculatorScreen = Screen[CalculatorState]


@dataclass
class EditHistory:
    """What the Calculator's changes have replaced."""

    undo: list[dict[str, Any]] = field(default_factory=list)  # what each change replaced
    typed: dict[str, float] = field(default_factory=dict)  # cells that a resize took away, among others


def removed_cells() -> dict[str, float]:
    return held(EditHistory).typed


def _commit(screen: CalculatorScreen, **fields: Any) -> None:
    before, after, history = screen.state, screen.state.but(**fields), held(EditHistory)
    _after(after.start, after.applied)  # refuses updates that diverge
    screen.state = after
    history.undo = [*history.undo, {name: getattr(before, name) for name in fields}][-MAX_UNDO:]
    history.typed |= cells(before.problem)


def edit(screen: CalculatorScreen, problem: Problem) -> None:
    """An edit takes the current weights as the new start."""
    same_shape = problem.sizes == screen.state.start.sizes
    _commit(screen, start=problem, applied=(), preset="", **({} if same_shape else {"focus": "", "weight": ""}))


def load(screen: CalculatorScreen, problem: Problem, shown: Shown, **view: Any) -> None:
    """Undo brings back the problem that was open."""
    fresh = {"preset": "", "phase": "forward", "step": 0, "focus": "", "weight": "", "revealed": False}
    applied = (shown.updates_applied,) if shown.updates_applied else ()
    _commit(
        screen,
        start=problem,
        applied=applied,
        conventions=shown.conventions or screen.state.conventions,
        **fresh | view,
    )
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
        _after(screen.state.start, screen.state.applied)
    except InputError as error:
        screen.link_refusal = str(error)
        screen.change(applied=())


def apply_updates(screen: CalculatorScreen, times: int) -> None:
    applied = screen.state.applied
    if len(applied) >= 50:  # join the last two batches, so that the link stays short
        applied, times = applied[:-1], times + applied[-1]
    _commit(screen, applied=(*applied, times), phase="forward", step=0, revealed=False)


def can_undo(screen: CalculatorScreen) -> bool:
    return bool(held(EditHistory).undo or screen.state.applied)


def undo(screen: CalculatorScreen) -> None:
    screen.refused.clear()
    if held(EditHistory).undo:
        screen.change(**{"focus": "", "weight": ""} | held(EditHistory).undo.pop())
    else:  # updates that came with a link
        screen.change(applied=screen.state.applied[:-1])
