"""One student's hold on one run."""

import time
from collections.abc import Callable, Hashable

from bpnn.fitting.recipe import Recipe
from bpnn.fitting.run import Run
from bpnn.pool.budget import check_budget, seconds_per_update
from bpnn.pool.shared import SharedData
from bpnn.training import start

TO_THE_END = 10**12
QUICKEST_TICK = 0.35  # seconds; how often a run moves on screen when the server is quiet


class Job:
    """Pages read a job and the pool changes it. Runs are never changed in place, so students can share them."""

    def __init__(self, data: SharedData, recipe: Recipe, is_present: Callable[[], bool] = lambda: True) -> None:
        check_budget(data.dataset, recipe)
        self.data, self.is_present = data, is_present
        self.run = start(data.dataset, recipe)
        self.until = 0  # the update to pause at
        self.pace: float | None = None  # updates a second; None is full speed
        self.tick = QUICKEST_TICK  # seconds between two slices of a paced run
        self.failure = ""
        # The pool's book-keeping
        self.seconds_per_update = seconds_per_update(data.dataset, recipe)
        self.seconds_served = 0.0
        self.failed_tries = 0
        self.not_before = 0.0
        self.last_present = time.monotonic()

    @property
    def key(self) -> Hashable:
        return self.data.key, self.run.recipe

    @property
    def running(self) -> bool:
        return self.run.updates < self.until and not self.run.stop and not self.failure

    @property
    def goal(self) -> int:
        """The furthest that the next slice may go."""
        if self.pace is None:  # a short first slice gives everyone a point on the curve before the long ones begin
            return self.until if self.run.updates else min(self.until, -(-self.run.spacing // 8))
        return min(self.until, self.run.updates + max(1, round(self.pace * self.tick)))

    @property
    def work_left(self) -> float:
        """Estimated seconds of computing up to the pause or the epoch limit. The tolerance may end it sooner."""
        return (min(self.until, self.run.planned.stop) - self.run.updates) * self.seconds_per_update

    def move_to(self, run: Run, since: float, rest: float = 0.0) -> None:
        """Move on to a later state, and then wait for as long as the pace asks."""
        self.not_before = since + ((run.updates - self.run.updates) / self.pace if self.pace else rest)
        self.run = run
