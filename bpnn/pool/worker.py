"""What happens inside a worker process."""

from bpnn.pool import one_blas_thread  # noqa: F401

# isort: split
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import psutil

from bpnn.data import digits  # noqa: F401  or a worker's first drawing would wait for it
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.run import Run
from bpnn.pool.shared import SharedData
from bpnn.training import advance

SLICE_SECONDS = 0.15


def work(server: Connection) -> None:
    """Answer until the server goes. An unforeseen error ends the process, and the server starts another."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    with suppress(psutil.AccessDenied, OSError):  # some sandboxes forbid it
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))  # pages come first; Windows names its levels
    with suppress(EOFError, ConnectionError):
        server.send("ready")
        while True:
            server.send(_answer(server, *server.recv()))


def _answer(server: Connection, function: Callable[..., Any], arguments: tuple[Any, ...], with_data: bool) -> Any:
    """Any data set follows the request, and is not held afterwards."""
    try:
        return function(*arguments, SharedData.receive(server)) if with_data else function(*arguments)
    except InputError as refusal:
        return refusal


def compute_slice(run: Run, goal: int, data: Dataset) -> Run:
    """Advance towards update number `goal` for about one slice of time."""
    began, first, step = time.perf_counter(), run.updates, 1
    while step > 0 and run.updates < goal and not run.stop:
        run = advance(run, data, min(step, goal - run.updates))
        done, spent = run.updates - first, time.perf_counter() - began
        step = min(16 * done, int(done * (SLICE_SECONDS / spent - 1)))
        if spent > 0.8 * SLICE_SECONDS:
            break
    return run
