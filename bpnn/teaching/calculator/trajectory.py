"""All of a problem's updates. Positions along the way are kept, so that any update can be opened at once."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from typing import Any

import numpy as np

from bpnn.errors import InputError
from bpnn.teaching.calculator.learner import Learner, Position, Stop
from bpnn.teaching.calculator.problem import Problem

MAX_UPDATES = 50_000
TOO_LARGE = 1e100  # its square still fits in a float
NEAR = 100  # updates that are quick enough to make on the spot
PIECE = 1000  # updates that are sent away to be made at a time
# Close together at first, where the loss falls fastest and the curve needs its points.
_KEPT = sorted({*np.geomspace(1, 10 * NEAR, 100).round().astype(int).tolist(), *range(NEAR, MAX_UPDATES + 1, NEAR)})

Elsewhere = Callable[..., Any]  # calls a function with its arguments, perhaps in another process
Tell = Callable[[str, float], None]
Waiting = Callable[[], AbstractContextManager[Tell]]


def _here(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments)


class Trajectory:
    def __init__(
        self, problem: Problem, elsewhere: Elsewhere = _here, waiting: Waiting = lambda: nullcontext(lambda *_: None)
    ) -> None:
        """`waiting` goes around a long wait, and gives a function that hears how far it has got."""
        self._waiting = waiting
        self.problem, self.elsewhere, learner = problem, elsewhere, Learner(problem)
        self._kept = {0: (learner.position(), learner.loss())}
        self._extending = threading.Lock()  # students who ask at once wait for one result
        self.after = lru_cache(maxsize=8)(self._after)  # each step of an open update asks again

    def _after(self, updates: int) -> Position:
        if updates > max(self._kept):
            with self._waiting() as tell:
                self._extend_to(updates, tell)
        if updates not in self._kept:
            nearest = self._kept[max(known for known in self._kept if known < updates)][0]
            return _positions(self.problem, nearest, updates)[updates][0]
        return self._kept[updates][0]

    def _extend_to(self, updates: int, tell: Tell) -> None:
        while (furthest := max(self._kept)) < updates:
            tell(f"Update {furthest:,} of {updates:,}.", furthest / updates)
            if self._extending.acquire(timeout=1):
                try:
                    while (furthest := max(self._kept)) < updates:
                        tell(f"Update {furthest:,} of {updates:,}.", furthest / updates)
                        call = _here if updates - furthest <= NEAR else self.elsewhere
                        last = min(updates, furthest + PIECE)
                        self._kept = self._kept | call(_positions, self.problem, self._kept[furthest][0], last)
                finally:
                    self._extending.release()

    def losses(self, last: int) -> dict[int, float]:
        """The loss on all the patterns after some of the updates, by their number."""
        at_the_end = Learner(self.problem, self.after(last)).loss()
        return {updates: loss for updates, (_, loss) in self._kept.items() if updates < last} | {last: at_the_end}

    def run_on(self, first: int, tolerance: float) -> tuple[int, Stop | None]:
        """How many updates it takes, going on from so many, to come to a stop, and why."""
        position, stop, per_epoch = self.after(first), None, self.problem.updates_per_epoch
        while not stop and position.updates + per_epoch <= MAX_UPDATES:
            last = min(position.updates + max(PIECE, 50 * per_epoch), MAX_UPDATES)
            position, stop = self.elsewhere(_run_on, self.problem, position, last, tolerance)
        return position.updates, stop


def _checked(learner: Learner) -> Position:
    if not np.abs(learner.values).max() < TOO_LARGE:
        raise InputError(
            f"By update {learner.updates:,} the weights are too large to hold: each step overshoots further than the "
            "last. Nothing was applied. Try fewer updates, or a lower learning rate."
        )
    return learner.position()


def _positions(problem: Problem, start: Position, last: int) -> dict[int, tuple[Position, float]]:
    learner, found = Learner(problem, start), {}
    for updates in [*(mark for mark in _KEPT if start.updates < mark < last), last]:
        learner.advance(updates)
        found[updates] = _checked(learner), learner.loss()
    return found


def _run_on(problem: Problem, start: Position, last: int, tolerance: float) -> tuple[Position, Stop | None]:
    learner = Learner(problem, start)
    stop = learner.run_on(last, tolerance)
    return _checked(learner), stop
