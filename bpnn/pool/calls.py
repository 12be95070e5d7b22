"""Work other than training that would hold up the pages. What many students ask for is done once."""

import hashlib
import io
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from cachetools import TTLCache

KEPT_BYTES, KEPT_SECONDS = 24_000_000, 300


@dataclass(eq=False)
class Call:
    key: bytes
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    is_long: bool
    answer: Future[Any] = field(default_factory=Future)  # the result, or an InputError as a value
    has_begun: bool = False
    tries: int = 0


class _Digest(io.RawIOBase):
    """A file that keeps only the hash of what is written to it."""

    def __init__(self) -> None:
        self.hash = hashlib.blake2b(digest_size=16)

    def write(self, content: Any) -> int:
        self.hash.update(content)
        return len(content)


def _key(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    pickle.dump((function, arguments), digest := _Digest(), protocol=4)
    return digest.hash.digest()


class Calls:
    def __init__(self, workers: int) -> None:
        self._most_long = max(1, workers - 1)  # so a photo or a slice never waits behind a row of tables
        self._open: dict[bytes, Call] = {}  # in the order of asking
        self._done: TTLCache[bytes, tuple[Call, int]] = TTLCache(
            KEPT_BYTES, KEPT_SECONDS, getsizeof=lambda kept: kept[1]
        )
        self._lock = threading.Lock()

    def ask(self, function: Callable[..., Any], arguments: tuple[Any, ...], is_long: bool) -> Call:
        key = _key(function, arguments)
        with self._lock:
            if done := self._done.get(key):
                return done[0]
            return self._open.setdefault(key, Call(key, function, arguments, is_long))

    def ahead_of(self, call: Call) -> int:
        with self._lock:
            alike = [other for other in self._open.values() if other.is_long == call.is_long]
            return alike.index(call) if call in alike and not call.has_begun else 0

    def due(self) -> Call | None:
        """A short one, or else the oldest long one if there is room for it."""
        with self._lock:
            has_room = sum(call.is_long and call.has_begun for call in self._open.values()) < self._most_long
            waiting = [call for call in self._open.values() if not call.has_begun and (has_room or not call.is_long)]
            return min(waiting, key=lambda call: call.is_long, default=None)

    def finish(self, call: Call, result: Any, size: int | None) -> None:
        """Without a size, it is not kept."""
        with self._lock:
            del self._open[call.key]
            call.arguments = ()
            call.answer.set_result(result)
            if size is not None:
                with suppress(ValueError):  # it is larger than the whole cache
                    self._done[call.key] = call, size + 1000
