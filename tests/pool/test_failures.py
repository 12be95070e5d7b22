import errno
import multiprocessing
import os
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace
from itertools import count

import psutil
import pytest

from bpnn.data.defaults import default_recipe
from bpnn.data.plane import xor
from bpnn.pool import scheduler
from bpnn.pool.job import Job
from bpnn.pool.scheduler import MAX_TRIES, Pool
from bpnn.pool.shared import SharedData
from bpnn.training import train
from tests.support.pool import playing, until, workers
from tests.test_training import assert_same_run

XOR, RECIPE = SharedData("xor", xor()), default_recipe("xor")
PROCESS = multiprocessing.get_context("spawn").Process


def refuse(*_):
    raise OSError(errno.EAGAIN, "Resource temporarily unavailable")


def assert_resumes(pool, job):
    pool.play(job)
    until(lambda: not job.running)
    assert not job.failure
    assert_same_run(job.run, train(xor(), job.run.recipe))


@pytest.fixture
def as_a_worker_starts(tmp_path, monkeypatch):
    def run(code):
        (tmp_path / "sitecustomize.py").write_text(f"import sys\nif '--multiprocessing-fork' in sys.orig_argv: {code}")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    return run


def test_with_no_process_to_be_had_every_run_is_told_after_a_few_tries(monkeypatch):
    tries = count()
    monkeypatch.setattr(PROCESS, "start", lambda _: refuse(next(tries)))
    with closing(Pool(1)) as pool:
        jobs = [Job(XOR, RECIPE.but(seed=seed)) for seed in range(20)]
        for job in jobs:
            pool.play(job)
        until(lambda: all("could not start" in job.failure for job in jobs))
        assert next(tries) <= 2 + MAX_TRIES  # one before any run, and one that may come between two runs
        monkeypatch.undo()
        assert_resumes(pool, jobs[0])


def test_a_worker_that_dies_as_it_starts(as_a_worker_starts):
    as_a_worker_starts("import os; os._exit(1)")
    with closing(Pool(1)) as pool:
        job = playing(pool, XOR, RECIPE)
        until(lambda: "could not start" in job.failure)
        as_a_worker_starts("pass")
        assert_resumes(pool, job)


def test_workers_work_where_nice_is_denied(as_a_worker_starts):
    as_a_worker_starts("import psutil; psutil.Process.nice = lambda *_: exec('raise psutil.AccessDenied')")
    with closing(Pool(1)) as pool:
        assert_resumes(pool, Job(XOR, RECIPE))
        assert [worker.nice() for worker in workers()] == [workers()[0].parent().nice()]


def test_an_error_in_handing_over_a_slice(monkeypatch):
    monkeypatch.setattr(SharedData, "send", refuse)
    with closing(Pool(1)) as pool:
        job = playing(pool, XOR, RECIPE)
        until(lambda: "could not compute" in job.failure)
        monkeypatch.undo()
        assert_resumes(pool, job)


def test_a_run_that_cannot_be_computed_fails_alone():
    data = xor()
    broken = Job(XOR, RECIPE)
    broken.data = SharedData("broken", replace(data, train=replace(data.train, labels=data.train.labels + 5)))
    with closing(Pool(1)) as pool:
        pool.play(broken)
        assert_resumes(pool, Job(XOR, RECIPE))
        until(lambda: "could not compute" in broken.failure)


def test_a_lane_that_cannot_start_its_worker_fails_no_run_while_another_can(monkeypatch):
    lucky_lane, start, tries = {}, PROCESS.start, []

    def start_in_one_lane(process):
        if lucky_lane.setdefault("lane", threading.get_ident()) != threading.get_ident():
            refuse(tries.append(process))
        start(process)

    monkeypatch.setattr(PROCESS, "start", start_in_one_lane)
    monkeypatch.setattr(scheduler, "MAX_TRIES", 1)
    with closing(Pool(2)) as pool:
        until(lambda: any(worker.is_ready for worker in pool._processes))
        jobs = [playing(pool, XOR, RECIPE.but(seed=seed, tolerance=0)) for seed in range(4)]
        until(lambda: not any(job.running for job in jobs))
    assert len(tries) > 1
    assert [job.run.stop for job in jobs] == ["epochs"] * 4


def test_a_worker_that_died_while_idle_costs_no_try(monkeypatch):
    monkeypatch.setattr(scheduler, "MAX_TRIES", 1)
    with closing(Pool(1)) as pool:
        assert_resumes(pool, Job(XOR, RECIPE))
        workers()[0].kill()
        until(lambda: not pool._processes[0].is_ready)
        assert_resumes(pool, Job(XOR, RECIPE.but(seed=1)))


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot stop a process by a signal")
def test_a_frozen_worker_is_replaced_and_its_work_done_again(monkeypatch):
    monkeypatch.setattr(scheduler, "LOOK_SECONDS", 0.3)
    with closing(Pool(1)) as pool:
        pool.call(abs, -1)
        workers()[0].suspend()
        assert_resumes(pool, Job(XOR, RECIPE))
        workers()[0].suspend()
        assert pool.call(len, bytes(3_000_000)) == 3_000_000  # more than the pipe holds, so even sending it waits


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot stop a process by a signal")
def test_a_frozen_worker_does_not_keep_the_server_from_ending():
    script = "import psutil; from bpnn.pool.scheduler import Pool; import os; pid = Pool(1).call(os.getpid); "
    ended = subprocess.run(
        [sys.executable, "-c", f"{script} psutil.Process(pid).suspend(); print(pid)"], capture_output=True, timeout=90
    )
    assert not psutil.pid_exists(int(ended.stdout))
