"""Each step as HTML, made once for all the students who are on the same problem."""

import inspect
import textwrap
import threading
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import LRUCache, cached
from markupsafe import Markup

from bpnn.teaching.calculator.conventions import Conventions, stated
from bpnn.teaching.calculator.learner import Position
from bpnn.teaching.calculator.loops import nested_loops
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.scene import scene
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.calculator.steps import Step, all_steps, inspection, phase_names
from bpnn.teaching.calculator.working import Working
from bpnn.ui.framework.components import views
from bpnn.ui.framework.turning import pack_neighbours

NEIGHBOURS = (-1, 0, 1, 2, 3)
NEAREST = (-1, 0, 1)  # for a network whose steps take long to write
MAX_SMALL_STEP = 30_000  # characters
_LOOPS = textwrap.dedent("".join(inspect.getsourcelines(nested_loops)[0][1:]))


@dataclass(eq=False)  # so that it is quick to look up
class Update:
    working: Working
    steps: list[Step] = field(init=False)

    def __post_init__(self) -> None:
        self.steps = all_steps(self.working)


@cached(LRUCache(64), key=lambda *which, before: which, condition=threading.Condition())
def worked(problem: Problem, applied: int, pattern: int, conventions: Conventions, before: Position | None) -> Update:
    """`before` is where the updates that were applied have led."""
    return Update(Working(solve(problem, before, pattern), conventions))


class Showing(NamedTuple):
    """All that a step's HTML depends on."""

    update: Update
    place: int
    focus: str
    guessing: bool
    revealed: bool
    playing: bool
    has_table: bool
    preset: str
    hidden: tuple[str, ...]  # controls

    def turned(self, by: int) -> Showing:
        return self._replace(place=self.place + by, focus="", revealed=False)


@cached(LRUCache(4_000_000, getsizeof=len), condition=threading.Condition())
def written(showing: Showing) -> Markup:
    working, steps, place, focus = showing.update.working, showing.update.steps, showing.place, showing.focus
    problem, preset = working.problem, PRESETS.get(showing.preset)
    step = inspection(working, focus) if focus else steps[place]
    done = steps[: place + (not showing.guessing or (showing.revealed and not focus))]
    is_course_network = problem.biases is None and problem.activations == ("sigmoid", "linear")
    phases = {one.phase for one in steps}
    return views("calculator").stage(
        showing,
        phases={phase: name for phase, name in phase_names(problem).items() if phase in phases},
        diagram=scene(working, step, done, showing.guessing),
        step=step,
        loops=_LOOPS if is_course_network and not focus and step.phase in ("forward", "loss") else "",
        conventions=stated(problem, working.conventions, working.solution.update - 1),
        credit=preset.note if preset else "",
    )


@cached(LRUCache(2_000_000, getsizeof=len), condition=threading.Condition())
def neighbours(showing: Showing) -> str:
    distances = NEIGHBOURS if len(written(showing)) <= MAX_SMALL_STEP else NEAREST
    within = [by for by in distances if 0 <= showing.place + by < len(showing.update.steps)]
    return pack_neighbours({by: written(showing.turned(by)) for by in within})
