import os
import signal
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

from bpnn.data.defaults import default_recipe
from bpnn.data.idx import load_mnist
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset, Split
from bpnn.pool.scheduler import Pool
from bpnn.pool.shared import SharedData
from bpnn.training import train
from tests.support.browser import ROOT
from tests.support.pool import playing, until, workers
from tests.test_training import assert_same_run

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
SERVER = """
import os, signal, sys
from bpnn.data.defaults import default_recipe
from bpnn.data.idx import read_mnist
from bpnn.pool.scheduler import Pool
from bpnn.pool.shared import SharedData
from tests.support.pool import playing, until

signal.signal(signal.SIGHUP, signal.SIG_DFL)  # tests that run under nohup would pass on its deafness
if sys.argv[1] == "as on macOS":
    vars(os).pop("memfd_create", None)
job = playing(Pool(1), SharedData("mnist", read_mnist()), default_recipe("mnist", epochs=200))
until(lambda: job.run.updates)
print("training", flush=True)
input()
"""


@pytest.fixture(params=["as it is", "as on macOS"])
def system(request, monkeypatch):
    if request.param == "as on macOS":
        monkeypatch.delattr(os, "memfd_create", raising=False)
    return request.param


def table():
    """Of sizes that leave each next array at an odd address, unless it is aligned."""
    rng = np.random.default_rng(0)
    train, test = (Split(rng.random((rows, 31), np.float32), rng.integers(2, size=rows)) for rows in (1001, 33))
    return Dataset("table", ("a", "b"), train, test)


def files_held(process):
    held = {mapping.path for mapping in process.memory_maps()}
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):  # closed since the listing
            held.add(os.readlink(descriptor))
    return held


def test_the_examples_are_the_same_read_only_and_aligned(system):
    original, shared = table(), SharedData("table", table()).dataset
    for split, expected in ((shared.train, original.train), (shared.test, original.test)):
        for array, wanted in ((split.x, expected.x), (split.labels, expected.labels)):
            np.testing.assert_array_equal(array, wanted, strict=True)
            assert array.flags.aligned
            assert not array.flags.writeable


def test_training_goes_on_when_the_temporary_folder_is_taken_away(system, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    shared, recipe = SharedData("table", table()), default_recipe("table", epochs=2)
    tmp_path.rmdir()  # which only an empty folder allows
    with closing(Pool(1)) as pool:
        job = playing(pool, shared, recipe)
        until(lambda: not job.running)
    assert_same_run(job.run, train(table(), recipe))


@on_linux
@pytest.mark.parametrize("ending", ["SIGHUP", "SIGKILL"])
def test_nothing_outlives_a_server_that_cannot_tidy_up(system, ending, tmp_path):
    command, pipe = [sys.executable, "-c", SERVER, system], subprocess.PIPE
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdin=pipe, stdout=pipe, stderr=pipe) as server:
        assert server.stdout.readline() == b"training\n"
        held = files_held(psutil.Process(server.pid))
        server.send_signal(signal.Signals[ending])
        server.wait()
        assert server.stderr.read() == b""  # the workers hold this pipe too, so it ends when they have
    assert not [path for path in held if path.startswith("/dev/shm")]
    assert not list(tmp_path.iterdir())


@on_linux
def test_a_worker_reads_the_servers_copy_and_lets_go_of_it(system, tmp_path, monkeypatch):
    def is_shared_set(path):
        return path.startswith(("/memfd:bpnn", str(tmp_path)))

    def bytes_read_in_place():
        mappings = [mapping for worker in workers() for mapping in worker.memory_maps()]
        return sum(one.shared_clean + one.shared_dirty for one in mappings if is_shared_set(one.path))

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    shared = SharedData("mnist", load_mnist())
    shared.dataset.train.x.max()  # a page counts as shared once both processes have read it
    with closing(Pool(1)) as pool:
        job = playing(pool, shared, default_recipe("mnist", epochs=200))
        until(lambda: bytes_read_in_place() > 20e6)
        pool.pause(job)
        until(lambda: not any(map(is_shared_set, files_held(workers()[0]))))


@on_linux
def test_the_server_lets_go_of_a_table_with_its_last_run(tmp_path, monkeypatch):
    def held():
        return [path for path in files_held(psutil.Process()) if path.startswith(str(tmp_path))]

    monkeypatch.delattr(os, "memfd_create", raising=False)  # so that this table can be told from other tests' data
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with closing(Pool(1)) as pool:
        jobs = [playing(pool, SharedData("table", table()), default_recipe("table", epochs=2))]
        until(lambda: jobs[0].run.stop)
        assert held()
        jobs.clear()
        until(lambda: not held())


def test_no_room_is_refused_with_the_cause(system):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(InputError, match=r"no room for this data \(0.1 MB\): File too large"):
            SharedData("table", table())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
