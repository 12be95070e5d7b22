"""The scheduler. Each lane is a thread that hands one slice at a time to its own worker process."""

import logging
import multiprocessing
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from bpnn.runs.budget import check_budget
from bpnn.runs.checkpoints import Checkpoints, progress
from bpnn.runs.ticket import TO_THE_END, Ticket
from bpnn.runs.worker import SLICE_SECONDS, compute_slice, settle_in
from bpnn.settings import Recipe
from bpnn.training import Run, amend

SMALL_SECONDS = 0.4  # a run with less work than this left goes ahead of the others
ABANDONED_SECONDS = 30.0
MAX_CRASHES = 3


class Pool:
    def __init__(self, workers: int, abandoned_seconds: float = ABANDONED_SECONDS) -> None:
        self.workers, self._abandoned_seconds = workers, abandoned_seconds
        self._changed = threading.Condition()  # guards the tickets and all that follows
        self._active: dict[Ticket, None] = {}
        self._busy: set[Hashable] = set()
        self._checkpoints = Checkpoints()
        self._closed = False
        self._lanes = [threading.Thread(target=self._lane, daemon=True) for _ in range(workers)]
        for lane in self._lanes:
            lane.start()

    def play(self, ticket: Ticket, until: int = TO_THE_END) -> None:
        with self._changed:
            ticket.until, ticket.failure, ticket.crashes, ticket.not_before = until, "", 0, 0.0
            self.attend(ticket)

    def pause(self, ticket: Ticket) -> None:
        with self._changed:
            ticket.until = ticket.run.updates

    def amend(self, ticket: Ticket, change: Callable[[Run], Recipe]) -> None:
        """Change the recipe from this very update on. A slice under way follows the old one, and is not taken."""
        with self._changed:
            recipe = change(ticket.run)
            check_budget(ticket.data.dataset, recipe)
            ticket.run = amend(ticket.run, recipe)
            self.attend(ticket)

    def attend(self, ticket: Ticket) -> None:
        """The student is here: a run that was dropped as abandoned goes on from where it was."""
        with self._changed:
            ticket.last_present = time.monotonic()
            if ticket.running and ticket not in self._active:
                # Level with the others, or a newcomer would have the workers to itself until it caught up.
                ticket.served = min((other.served for other in self._active if not other.pace), default=0.0) - 1e-3
                self._active[ticket] = None
            self._changed.notify_all()

    def wait(self, ticket: Ticket, seconds: float) -> None:
        """Give a run a moment to finish, so that the page can show the result without another round."""
        with self._changed:
            self._changed.wait_for(lambda: not ticket.running, seconds)

    @property
    def load(self) -> int:
        """Runs under way."""
        return len(self._active)

    def seconds_left(self, ticket: Ticket) -> float:
        """With equal shares, each other run delays this one by its own work or by this one's, whichever is less."""
        with self._changed:
            mine = ticket.work_left
            others = {other.key: min(other.work_left, mine) for other in self._active if not other.pace}
            paced = mine / ticket.seconds_per_update / ticket.pace if ticket.pace else 0.0
            return max(mine, paced, sum(others.values()) / self.workers)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for lane in self._lanes:
            lane.join()

    def _lane(self) -> None:
        while not self._closed:
            # One executor a worker, because a worker that dies takes its whole executor's work with it.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), settle_in) as executor:
                try:
                    executor.submit(int).result()  # start the process before anyone waits for it
                    while self._serve_one(executor):
                        pass
                except BrokenProcessPool:
                    time.sleep(0.1)
                except RuntimeError:  # Python is shutting down
                    return

    def _serve_one(self, executor: ProcessPoolExecutor) -> bool:
        with self._changed:
            while not (ticket := self._choose()):
                if self._closed:
                    return False
                due = [t.not_before - time.monotonic() for t in self._active if t.key not in self._busy]
                self._changed.wait(min(due, default=SLICE_SECONDS if self._active else None))
            key, run, goal, began = ticket.key, ticket.run, ticket.goal, time.monotonic()
            self._busy.add(key)
        try:
            future = executor.submit(compute_slice, run, ticket.data.parcel, goal)
            if error := future.exception():
                self._note_failure(ticket, error)
            else:
                self._deliver(ticket, key, run, future.result(), began)
        finally:
            with self._changed:
                self._busy.discard(key)
                self._changed.notify_all()
        return True

    def _choose(self) -> Ticket | None:
        now, ready = time.monotonic(), []
        for ticket in list(self._active):
            if ticket.is_present():
                ticket.last_present = now
            if self._closed or not ticket.running or now - ticket.last_present > self._abandoned_seconds:
                del self._active[ticket]
            elif ticket.not_before > now:
                continue
            elif known := self._checkpoints.next_after(ticket.key, ticket.run, ticket.goal):
                # Replay at about the speed it was computed, so that a latecomer also sees the curve grow.
                ticket.take(known, now, rest=min(SLICE_SECONDS, known.train_seconds - ticket.run.train_seconds))
                self._changed.notify_all()
            elif ticket.key not in self._busy:
                ready.append(ticket)
        return min(ready, key=_turn, default=None)

    def _deliver(self, ticket: Ticket, key: Hashable, before: Run, after: Run, began: float) -> None:
        with self._changed:
            spent, updates = time.monotonic() - began, after.updates - before.updates
            ticket.served += spent
            ticket.crashes = 0
            self._checkpoints.add(key, after)
            for follower in self._active:
                if (
                    progress(follower.run) == progress(before)
                    and follower.key == key
                    and after.updates <= follower.goal
                ):
                    follower.take(after, began)
                    if updates and spent > SLICE_SECONDS / 2:  # shorter slices are mostly overhead
                        follower.seconds_per_update += (spent / updates - follower.seconds_per_update) / 2

    def _note_failure(self, ticket: Ticket, error: BaseException) -> None:
        ticket.crashes += 1
        if ticket.crashes >= MAX_CRASHES:
            logging.getLogger(__name__).error("A run keeps failing", exc_info=error)
            ticket.failure = (
                "The server could not compute the next step, perhaps for lack of memory. Resume tries again."
            )
        if isinstance(error, BrokenProcessPool):
            raise error


def _turn(ticket: Ticket) -> tuple[bool, float]:
    """Small jobs first, then whoever has had the least."""
    is_small = ticket.work_left < SMALL_SECONDS
    is_light = (ticket.goal - ticket.run.updates) * ticket.seconds_per_update < SLICE_SECONDS / 4
    return not (is_small or is_light), ticket.served
