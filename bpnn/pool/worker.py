"""What happens inside a worker process."""

import multiprocessing
import os
import signal
import threading
import time

import psutil
from threadpoolctl import threadpool_limits

from bpnn.fitting.run import Run
from bpnn.pool.shared import DataHandle
from bpnn.training import advance

SLICE_SECONDS = 0.15


def prepare_worker() -> None:
    threadpool_limits(1)
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))  # pages come first; Windows names its levels
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    threading.Thread(target=_leave_with_the_server, daemon=True).start()


def _leave_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def compute_slice(run: Run, handle: DataHandle, goal: int) -> Run:
    """Advance towards update number `goal` for about one slice of time."""
    data, began, first, step = handle.open(), time.perf_counter(), run.updates, 1
    while step > 0 and run.updates < goal and not run.stop:
        run = advance(run, data, min(step, goal - run.updates))
        done, spent = run.updates - first, time.perf_counter() - began
        step = min(16 * done, int(done * (SLICE_SECONDS / spent - 1)))
        if spent > 0.8 * SLICE_SECONDS:
            break
    return run
