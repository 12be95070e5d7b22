import os
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest

from bpnn.data.defaults import default_recipe
from bpnn.data.idx import load_mnist
from bpnn.data.plane import xor
from bpnn.errors import InputError
from bpnn.formats.numbers import parse_layers
from bpnn.pool import checkpoints
from bpnn.pool.job import Job
from bpnn.pool.scheduler import Pool
from bpnn.pool.shared import SharedData
from bpnn.training import start, train
from tests.support.pool import playing, until, workers
from tests.test_training import assert_same_run

SHORT, LONG = default_recipe("mnist", epochs=2), default_recipe("mnist", epochs=200)


@pytest.fixture(scope="module")
def mnist():
    return SharedData("mnist", load_mnist())


@pytest.fixture
def pool(request):
    pool = Pool(getattr(request, "param", 2), abandoned_seconds=0.3)
    yield pool
    pool.close()


def test_pausing_and_changing_the_rate_give_the_weights_of_an_unbroken_run(pool, mnist):
    job = playing(pool, mnist, SHORT)
    until(lambda: job.run.updates)
    pool.pause(job)
    paused = job.run
    time.sleep(0.4)
    assert job.run is paused
    pool.amend(job, lambda run: run.recipe.but(rate_changes=[(run.updates, 0.1)]))
    pool.play(job)
    until(lambda: job.run.stop)
    assert_same_run(job.run, train(load_mnist(), SHORT.but(rate_changes=[(paused.updates, 0.1)])))


def test_identical_recipes_are_computed_once_and_students_stay_apart(pool, mnist):
    first, second, pausing = (playing(pool, mnist, SHORT) for _ in range(3))
    other = playing(pool, mnist, SHORT.but(seed=1))
    pool.play(pausing, until=100)
    until(lambda: first.run.stop and second.run.stop and other.run.stop and not pausing.running)
    latecomer = playing(pool, mnist, SHORT)
    until(lambda: latecomer.run.stop)
    assert first.run is second.run is latecomer.run
    assert latecomer.seconds_served <= 0
    assert pausing.run.updates == 100
    assert not np.array_equal(other.run.network.weights[0], first.run.network.weights[0])


@pytest.mark.parametrize("pool", [1], indirect=True)  # of two workers, a busy machine may starve only one
def test_large_runs_share_fairly_and_a_small_one_goes_first(pool, mnist):
    large = [playing(pool, mnist, LONG.but(seed=seed)) for seed in range(12)]
    until(lambda: all(job.run.updates for job in large))
    assert max(job.run.epoch for job in large) < 10
    before = [job.run for job in large]
    small = playing(pool, SharedData("xor", xor()), default_recipe("xor", epochs=500))
    until(lambda: small.run.stop)
    assert sum(job.run is not run for job, run in zip(large, before, strict=True)) < len(large)
    assert pool.seconds_left(large[0]) > 3 * large[0].work_left
    assert all(worker.nice() == getattr(psutil, "IDLE_PRIORITY_CLASS", 19) for worker in workers())


def test_a_killed_worker_loses_nothing(pool, mnist):
    job = playing(pool, mnist, SHORT.but(epochs=4))
    until(lambda: job.run.updates)
    until(lambda: len(workers()) == 2)
    for worker in workers():
        worker.kill()
    until(lambda: not job.running)
    assert_same_run(job.run, train(load_mnist(), SHORT.but(epochs=4)))


def test_an_abandoned_run_stops_and_goes_on_when_its_student_returns(pool, mnist):
    present = [False]
    job = playing(pool, mnist, LONG, lambda: present[0])
    until(lambda: pool.load == 0)
    left_at = job.run.updates
    assert not job.run.stop
    present[0] = True
    pool.attend(job)
    until(lambda: job.run.updates > left_at)


def test_a_pace_holds_a_run_back(pool):
    job = Job(SharedData("xor", xor()), default_recipe("xor"))
    job.pace, began = 2, time.monotonic()
    pool.play(job)
    until(lambda: job.run.updates >= 3)
    assert job.run.updates <= 2 * (time.monotonic() - began) + 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"hidden": (1000,)}, "794,000 weights"),
        ({"epochs": 5000}, "seconds of work"),
        ({"further": [5000]}, "seconds of work"),
    ],
)
def test_the_budget_is_refused_with_the_reason(mnist, change, cause):
    with pytest.raises(InputError, match=cause):
        Job(mnist, SHORT.but(**change))


def test_checkpoints_are_bounded():
    kept, run = checkpoints.Checkpoints(), start(load_mnist(), SHORT)
    finished = train(load_mnist(), SHORT.but(train_size=64))
    for key in range(100):
        kept.add(key, finished)
    assert kept.next_after(0, run, 99) is None
    assert kept.next_after(99, run, 99) is finished


def test_a_run_too_long_for_the_checkpoints_keeps_its_latest():
    kept, run = checkpoints.Checkpoints(), start(load_mnist(), SHORT)
    for updates in range(1, 101):
        kept.add("long", replace(run, updates=updates))
    assert 50 < kept.next_after("long", run, 100).updates < 100


def test_a_call_is_answered_by_a_worker_between_the_slices_of_long_runs(pool, mnist):
    long_runs = [playing(pool, mnist, LONG.but(seed=seed)) for seed in range(4)]
    assert pool.call(os.getpid) != os.getpid()
    with pytest.raises(InputError, match="whole numbers"):
        pool.call(parse_layers, "many")
    with pytest.raises(InputError, match="could not work that out"):
        pool.call(os._exit, 1)
    assert pool.call(parse_layers, "2-3") == (2, 3)
    assert all(job.running for job in long_runs)
