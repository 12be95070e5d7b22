"""A class's code, the secrets behind it, and what keeps both from being guessed."""

import hashlib
import math
import re
import secrets
import threading
import time

from cachetools import TTLCache

from bpnn.errors import InputError
from bpnn.formats.text import plain

ALPHABET = "BCDFGHJKMNPQRSTVWXZ23456789"  # no vowels, so no words; no 0, O, 1, I or L, which look alike
LENGTH = 6


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def read_code(typed: str) -> str:
    code = re.sub(r"[\s-]", "", plain(typed)).upper()
    if len(code) != LENGTH:
        raise InputError(f"A class code has {LENGTH} letters and digits.")
    if strangers := [sign for sign in code if sign not in ALPHABET]:
        raise InputError(f"A class code never has “{strangers[0]}” in it. Look at it again.")
    return code


def new_secret() -> str:
    return secrets.token_hex(16)


def hashed(secret: str) -> str:
    """128 random bits cannot be searched, so they need no slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Allowance:
    """So many tries at once for each asker, and then one every so many seconds. It is kept in memory alone."""

    def __init__(self, at_once: int, seconds_each: float) -> None:
        self._seconds_each, self._window = seconds_each, at_once * seconds_each
        self._paid_until: TTLCache[str, float] = TTLCache(100_000, self._window)
        self._lock = threading.Lock()

    def spend(self, asker: str, refusal: str) -> None:
        with self._lock:
            now = time.monotonic()
            until = max(now, self._paid_until.get(asker, now)) + self._seconds_each
            if (wait := until - now - self._window) > 1e-6:
                raise InputError(f"{refusal} Try again in {math.ceil(wait)} s.")
            self._paid_until[asker] = until


class Doorkeeper:
    """Slows the guessing of codes. A school shares one address, so a code that has worked from there stays free."""

    def __init__(self) -> None:
        self._by_tab, self._by_address = Allowance(5, 3), Allowance(60, 2)
        self._known: TTLCache[tuple[str, str], None] = TTLCache(100_000, 7 * 86_400)
        self._lock = threading.Lock()

    def let_try(self, code: str, address: str, tab: str) -> None:
        self._by_tab.spend(tab, "That was many codes in a row.")
        with self._lock:
            is_known = (address, code) in self._known
        if not is_known:
            self._by_address.spend(address, "Many wrong codes have come from this network.")

    def note_right(self, code: str, address: str) -> None:
        with self._lock:
            self._known[address, code] = None
