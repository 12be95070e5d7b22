"""What the server holds for a browser tab: runs, tables and networks, which are too large for the tab's own storage."""

import secrets
import threading
from typing import Any

from cachetools import TTLCache

from bpnn.ui.framework.internals import is_connected

KEPT_SECONDS = 330  # five minutes from the first sweep that misses the tab
MAX_TABS = 2000


class Holdings:
    def __init__(self, session: str) -> None:
        self.token, self.session = secrets.token_urlsafe(16), session  # only the tab's own storage has the token
        self._values: dict[tuple[type, bool], Any] = {}
        with _lock:
            _by_token[self.token] = self

    def get[Held](self, kind: type[Held], in_lessons: bool = False) -> Held:
        """The tab's one value of this class. Lessons have their own, so that they leave the student's work alone."""
        if (kind, in_lessons) not in self._values:
            self._values[kind, in_lessons] = kind()
        return self._values[kind, in_lessons]

    def is_present(self) -> bool:
        return is_connected(self.session)


_lock = threading.Lock()
_by_token: TTLCache[str, Holdings] = TTLCache(MAX_TABS, KEPT_SECONDS)


def exchange(new: Holdings, token: str) -> Holdings:
    """A returning tab's own holdings in place of its new ones, if the server still has them."""
    with _lock:
        if (own := _by_token.get(token)) is None:
            return new
        own.session, new.session = new.session, ""
        _by_token.pop(new.token, None)
        _by_token[token] = own
        return own


def free_the_abandoned() -> None:
    with _lock:
        _by_token.expire()
        _by_token.update({token: holdings for token, holdings in _by_token.items() if holdings.is_present()})
