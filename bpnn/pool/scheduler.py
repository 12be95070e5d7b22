"""The scheduler. Each lane is a thread that hands one slice at a time to its own worker process."""

import atexit
import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from concurrent import futures
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

from bpnn.errors import InputError
from bpnn.fitting.recipe import Recipe
from bpnn.fitting.run import Run
from bpnn.pool.budget import check_budget
from bpnn.pool.calls import Calls
from bpnn.pool.checkpoints import Checkpoints, position
from bpnn.pool.job import TO_THE_END, Job
from bpnn.pool.shared import SharedData
from bpnn.pool.worker import SLICE_SECONDS, compute_slice
from bpnn.pool.worker_process import WorkerProcess

SMALL_SECONDS = 0.4  # a run with less work than this left goes ahead of the others
ABANDONED_SECONDS = 30.0
MAX_TRIES, MAX_CALL_TRIES = 3, 2
LOOK_SECONDS, SPEED_SECONDS = 1.0, 15.0
RETRY_SECONDS = 0.5


class Pool:
    def __init__(self, workers: int, abandoned_seconds: float = ABANDONED_SECONDS) -> None:
        self.workers, self._abandoned_seconds = workers, abandoned_seconds
        self._changed = threading.Condition()  # guards the jobs and all that follows
        self._active: dict[Job, None] = {}
        self._keys_being_computed: set[Hashable] = set()
        self._checkpoints = Checkpoints()
        self._calls = Calls(workers)
        self._delivered: deque[tuple[float, float]] = deque(maxlen=500)  # when each slice began, and its work
        self._closed = threading.Event()
        self._processes = [WorkerProcess() for _ in range(workers)]
        self._lanes = [
            threading.Thread(target=self._run_lane, args=(worker,), daemon=True) for worker in self._processes
        ]
        for lane in self._lanes:
            lane.start()
        threading.Thread(target=self._watch_workers, daemon=True).start()
        atexit.register(self.close)  # Python's own way asks the workers to end, and would wait for a frozen one

    def play(self, job: Job, until: int = TO_THE_END) -> None:
        with self._changed:
            job.until, job.failure, job.failed_tries, job.not_before = until, "", 0, 0.0
            self.attend(job)

    def call[Result](
        self,
        function: Callable[..., Result],
        *arguments: Any,
        is_long: bool = False,
        waiting: Callable[[int], None] = lambda _: None,
    ) -> Result:
        """Wait while a worker does something that would hold up the pages. Nothing interrupts it.

        The function must be pure, and nobody may change its result, which others get too. Now and then, `waiting` is
        told how many calls are ahead.
        """
        call = self._calls.ask(function, arguments, is_long)
        with self._changed:
            self._changed.notify_all()
        while not futures.wait([call.answer], 0.5).done:
            if self._closed.is_set():
                raise InputError("The server is stopping.")
            waiting(self._calls.ahead_of(call))
        if isinstance(result := call.answer.result(), InputError):
            raise copy(result)  # a traceback would pile up on the one that is kept
        return result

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

    def change_data(self, job: Job, change: Callable[[Run], SharedData]) -> None:
        """Likewise for examples that come or go at this very update."""
        with self._changed:
            job.data = change(job.run)
            job.run = replace(job.run)  # what was worked out for the old examples must not be found again

    def attend(self, job: Job) -> None:
        """The student is here: a run that was dropped as abandoned goes on from where it was."""
        with self._changed:
            job.last_present = time.monotonic()
            if job.running and job not in self._active:
                # Level with the others, or a newcomer would have the workers to itself until it caught up.
                least = min((other.seconds_served for other in self._active if not other.pace), default=0.0)
                job.seconds_served = least - 1e-3
                self._active[job] = None
            self._changed.notify_all()

    def wait(self, job: Job, seconds: float, updates: int = TO_THE_END) -> None:
        """Give a run a moment to finish or get so far, so that the page can show it without another round."""
        with self._changed:
            self._changed.wait_for(lambda: not job.running or job.run.updates >= updates, seconds)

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
            return max(paced, max(mine * self.workers, sum(others.values())) / self._speed())

    def _speed(self) -> float:
        """The estimated seconds of work that get done in a real one, beside the pages and all else on the computer."""
        now = time.monotonic()
        recent = [(began, work) for began, work in self._delivered if began > now - SPEED_SECONDS]
        if len(recent) < 5 * self.workers:
            return self.workers
        return max(sum(work for _, work in recent) / (now - recent[0][0]), 1e-3)

    def close(self) -> None:
        atexit.unregister(self.close)
        with self._changed:
            self._closed.set()
            self._changed.notify_all()
        for worker in self._processes:
            worker.kill()
        for lane in self._lanes:
            lane.join()

    def _watch_workers(self) -> None:
        while any(lane.is_alive() for lane in self._lanes):
            time.sleep(LOOK_SECONDS)
            for worker in self._processes:
                worker.end_if_frozen()

    def _run_lane(self, worker: WorkerProcess) -> None:
        with suppress(OSError, EOFError):  # the first slice tries again, and has someone to tell
            worker.ensure_ready()
        while self._serve_slice(worker):
            self._serve_call(worker)  # calls and slices take turns
            if not worker.is_ready:
                self._closed.wait(RETRY_SECONDS)  # meanwhile a sound lane may take the slice
        worker.stop()

    def _serve_call(self, worker: WorkerProcess) -> None:
        with self._changed:
            if self._closed.is_set() or not (call := self._calls.due()):
                return
            call.has_begun, call.tries = True, call.tries + 1
        try:
            worker.ensure_ready()
            self._calls.finish(call, *worker.call(call.function, call.arguments))
        except Exception:
            if call.tries < MAX_CALL_TRIES:
                call.has_begun = False
            else:
                logging.getLogger(__name__).exception("Could not call %s", call.function.__name__)
                failure = InputError("The server could not work that out, perhaps for lack of memory. Try again.")
                self._calls.finish(call, failure, None)
        with self._changed:
            self._changed.notify_all()

    def _serve_slice(self, worker: WorkerProcess) -> bool:
        with self._changed:
            while not (job := self._choose_job()):
                if self._calls.due() or self._closed.is_set():
                    return not self._closed.is_set()
                self._changed.wait(self._seconds_until_due())
            key, run, goal, data = job.key, job.run, job.goal, job.data
            self._keys_being_computed.add(key)
        began = None
        try:
            worker.ensure_ready()
            began = time.monotonic()
            self._deliver(job, key, run, worker.call(compute_slice, (run, goal), data)[0], began)
        except Exception as error:
            with self._changed:
                if began is not None:
                    _note_failure([job], "compute the next step", error)
                elif not any(other.is_ready for other in self._processes):
                    _note_failure(list(self._active), "start a process to train in", error)
        with self._changed:
            self._keys_being_computed.discard(key)
            self._changed.notify_all()
        return True

    def _seconds_until_due(self) -> float | None:
        due = [job.not_before - time.monotonic() for job in self._active if job.key not in self._keys_being_computed]
        return min(due, default=SLICE_SECONDS if self._active else None)

    def _choose_job(self) -> Job | None:
        now, ready = time.monotonic(), []
        for job in list(self._active):
            if job.is_present():
                job.last_present = now
            if self._closed.is_set() or not job.running or now - job.last_present > self._abandoned_seconds:
                del self._active[job]
            elif job.not_before > now:
                continue
            elif known := self._checkpoints.next_after(job.key, job.run, job.goal):
                # Replay at about the speed it was computed, so that a latecomer also sees the curve grow.
                job.move_to(known, now, rest=min(SLICE_SECONDS, known.train_seconds - job.run.train_seconds))
                self._changed.notify_all()
            elif job.key not in self._keys_being_computed:
                ready.append(job)
        return min(ready, key=_place_in_queue, default=None)

    def _deliver(self, job: Job, key: Hashable, before: Run, after: Run, began: float) -> None:
        with self._changed:
            spent, updates = time.monotonic() - began, after.updates - before.updates
            job.seconds_served += spent
            job.failed_tries = 0
            self._delivered.append((began, updates * job.seconds_per_update))
            self._checkpoints.add(key, after)
            for follower in self._active:
                if (
                    position(follower.run) == position(before)
                    and follower.key == key
                    and after.updates <= follower.goal
                ):
                    follower.move_to(after, began)


def _note_failure(jobs: list[Job], attempt: str, error: Exception) -> None:
    for job in jobs:
        job.failed_tries += 1
        if job.failed_tries >= MAX_TRIES:
            job.failure = f"The server could not {attempt}, perhaps for lack of memory. Resume tries again."
    if any(job.failure for job in jobs):
        logging.getLogger(__name__).error("Could not %s", attempt, exc_info=error)


def _place_in_queue(job: Job) -> tuple[bool, float]:
    """Small jobs first, then whoever has had the least."""
    is_small = job.work_left < SMALL_SECONDS
    is_light = (job.goal - job.run.updates) * job.seconds_per_update < SLICE_SECONDS / 4
    return not (is_small or is_light), job.seconds_served
