"""Watching a real pool and its processes."""

import os
import time
from contextlib import suppress

import psutil

from bpnn.errors import InputError
from bpnn.pool.job import Job


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


def playing(pool, *arguments):
    job = Job(*arguments)
    pool.play(job)
    return job


def workers():
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            if "spawn_main" in " ".join(child.cmdline()):
                found.append(child)
    return found


def once_it_exists(gate, log, refuses):
    """For a worker. It keeps busy meanwhile, or it would be taken for frozen."""
    with open(log, "a") as file:
        file.write("x")
    until(lambda: sum(range(20_000)) and os.path.exists(gate))
    if refuses:
        raise InputError("refused")
    return "done"
