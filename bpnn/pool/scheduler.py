"""The scheduler. Each lane is a thread that hands one slice at a time to its own worker process."""

import logging
import multiprocessing
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from bpnn.fitting.recipe import Recipe
from bpnn.fitting.run import Run
from bpnn.pool.budget import check_budget
from bpnn.pool.checkpoints import Checkpoints, progress
from bpnn.pool.job import TO_THE_END, Job
from bpnn.pool.worker import SLICE_SECONDS, compute_slice, prepare_worker

SMALL_SECONDS = 0.4  # a run with less work than this left goes ahead of the others
ABANDONED_SECONDS = 30.0
MAX_CRASHES = 3


class Pool:
    def __init__(self, workers: int, abandoned_seconds: float = ABANDONED_SECONDS) -> None:
        self.workers, self._abandoned_seconds = workers, abandoned_seconds
        self._changed = threading.Condition()  # guards the jobs and all that follows
        self._active: dict[Job, None] = {}
        self._busy: set[Hashable] = set()
        self._checkpoints = Checkpoints()
        self._closed = False
        self._lanes = [threading.Thread(target=self._lane, daemon=True) for _ in range(workers)]
        for lane in self._lanes:
            lane.start()

    def play(self, job: Job, until: int = TO_THE_END) -> None:
        with self._changed:
            job.until, job.failure, job.crashes, job.not_before = until, "", 0, 0.0
            self.attend(job)

    def pause(self, job: Job) -> None:
        with self._changed:
            job.until = job.run.updates

    def amend(self, job: Job, change: Callable[[Run], Recipe]) -> None:
        """Change the recipe from this very update on. A slice under way follows the old one, and is not taken."""
        with self._changed:
            recipe = change(job.run)
            check_budget(job.data.dataset, recipe)
            job.run = job.run.amended(recipe)
            self.attend(job)

    def attend(self, job: Job) -> None:
        """The student is here: a run that was dropped as abandoned goes on from where it was."""
        with self._changed:
            job.last_present = time.monotonic()
            if job.running and job not in self._active:
                # Level with the others, or a newcomer would have the workers to itself until it caught up.
                job.served = min((other.served for other in self._active if not other.pace), default=0.0) - 1e-3
                self._active[job] = None
            self._changed.notify_all()

    def wait(self, job: Job, seconds: float) -> None:
        """Give a run a moment to finish, so that the page can show the result without another round."""
        with self._changed:
            self._changed.wait_for(lambda: not job.running, seconds)

    @property
    def load(self) -> int:
        """Runs under way."""
        return len(self._active)

    def seconds_left(self, job: Job) -> float:
        """With equal shares, each other run delays this one by its own work or by this one's, whichever is less."""
        with self._changed:
            mine = job.work_left
            others = {other.key: min(other.work_left, mine) for other in self._active if not other.pace}
            paced = mine / job.seconds_per_update / job.pace if job.pace else 0.0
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
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), prepare_worker) as executor:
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
            while not (job := self._choose()):
                if self._closed:
                    return False
                due = [t.not_before - time.monotonic() for t in self._active if t.key not in self._busy]
                self._changed.wait(min(due, default=SLICE_SECONDS if self._active else None))
            key, run, goal, began = job.key, job.run, job.goal, time.monotonic()
            self._busy.add(key)
        try:
            future = executor.submit(compute_slice, run, job.data.handle, goal)
            if error := future.exception():
                self._note_failure(job, error)
            else:
                self._deliver(job, key, run, future.result(), began)
        finally:
            with self._changed:
                self._busy.discard(key)
                self._changed.notify_all()
        return True

    def _choose(self) -> Job | None:
        now, ready = time.monotonic(), []
        for job in list(self._active):
            if job.is_present():
                job.last_present = now
            if self._closed or not job.running or now - job.last_present > self._abandoned_seconds:
                del self._active[job]
            elif job.not_before > now:
                continue
            elif known := self._checkpoints.next_after(job.key, job.run, job.goal):
                # Replay at about the speed it was computed, so that a latecomer also sees the curve grow.
                job.take(known, now, rest=min(SLICE_SECONDS, known.train_seconds - job.run.train_seconds))
                self._changed.notify_all()
            elif job.key not in self._busy:
                ready.append(job)
        return min(ready, key=_turn, default=None)

    def _deliver(self, job: Job, key: Hashable, before: Run, after: Run, began: float) -> None:
        with self._changed:
            spent, updates = time.monotonic() - began, after.updates - before.updates
            job.served += spent
            job.crashes = 0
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

    def _note_failure(self, job: Job, error: BaseException) -> None:
        job.crashes += 1
        if job.crashes >= MAX_CRASHES:
            logging.getLogger(__name__).error("A run keeps failing", exc_info=error)
            job.failure = "The server could not compute the next step, perhaps for lack of memory. Resume tries again."
        if isinstance(error, BrokenProcessPool):
            raise error


def _turn(job: Job) -> tuple[bool, float]:
    """Small jobs first, then whoever has had the least."""
    is_small = job.work_left < SMALL_SECONDS
    is_light = (job.goal - job.run.updates) * job.seconds_per_update < SLICE_SECONDS / 4
    return not (is_small or is_light), job.served
