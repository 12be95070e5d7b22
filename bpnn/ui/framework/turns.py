"""Pages are drawn one after another. Python runs one thread at a time, so drawn side by side all would end last."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

LONGEST_TURN = 0.05  # seconds; after that the next one begins beside it
CROWDED_SECONDS, LONG_WAIT = 0.02, 0.3


@dataclass
class _Turn:
    begun: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    waited: float = 0.0


_lock, _returning, _this_thread = threading.Lock(), threading.Lock(), threading.local()
_last: list[_Turn] = []


def _queue_up() -> None:
    own, asked = _Turn(), time.monotonic()
    with _lock:
        ahead, _last[:] = list(_last), [own]
    for other in ahead:
        other.begun.wait()
        other.ended.wait(LONGEST_TURN)
    own.begun.set()
    own.waited, _this_thread.turn = time.monotonic() - asked, own


@contextmanager
def in_turn() -> Iterator[None]:
    _queue_up()
    try:
        yield
    finally:
        _this_thread.turn.ended.set()
        _this_thread.turn = None


@contextmanager
def giving_way(is_long: bool = False) -> Iterator[None]:
    """While waiting for something else. A long wait may end for many at once, so they return one by one."""
    own = getattr(_this_thread, "turn", None)
    if not own or own.ended.is_set():
        yield
        return
    own.ended.set()
    left = time.monotonic()
    try:
        yield
    finally:
        if is_long or time.monotonic() - left > LONG_WAIT:
            with _returning:
                _queue_up()


def is_crowded() -> bool:
    """Whether this run had to queue."""
    own = getattr(_this_thread, "turn", None)
    return bool(own and own.waited > CROWDED_SECONDS)
