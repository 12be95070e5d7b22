"""Keeping a long-running server quick and small."""

import ctypes
import gc
import platform
import sys
import threading
import time
from collections.abc import Callable

SWEEP_SECONDS = 30
OPEN_FILES = 10_240  # the most that macOS grants
# Linux's usual allocator keeps many pools, and holds on to what is freed, unless it is told otherwise.
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def _sweep(free: Callable[[], None]) -> None:
    """A closed session is a tangle of cycles that holds its runs, and Python's own full collections are too rare."""
    while True:
        time.sleep(SWEEP_SECONDS)
        free()
        gc.collect()
        if _GLIBC:
            _GLIBC.malloc_trim(0)


def raise_open_files() -> int:
    """Gives the new limit. Each connection counts as an open file, and macOS begins with 256."""
    if sys.platform == "win32":
        return OPEN_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return max(soft, wanted)


def keep_quick_and_small(free: Callable[[], None]) -> None:
    """`free` is called before each sweep, to let go of what is no longer needed."""
    gc.freeze()  # what is loaded by now stays for good, so no collection need look at it
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
    gc.set_threshold(10_000, 10, 10**6)  # a full collection holds up every page, so only the sweep makes one
    sys.setswitchinterval(0.001)  # while a page is drawn, the event loop waits this long for each chunk of an upload
    threading.Thread(target=_sweep, args=[free], daemon=True).start()
