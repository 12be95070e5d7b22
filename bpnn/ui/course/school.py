"""What all of a server's classes share: the store, the doorkeeper, and the watch for their teachers' changes."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

import streamlit as st

from bpnn.classroom.classes import delete_expired, editions
from bpnn.classroom.codes import Allowance, Doorkeeper
from bpnn.classroom.location import named_url
from bpnn.classroom.store import Store, StoreDownError
from bpnn.ui.framework.internals import is_connected, run_again

WATCH_SECONDS, SWEEP_SECONDS = 0.5, 600
ANY_NEWS = -1  # an edition that no class has


@dataclass
class School:
    """One look at the store serves every student, where each one's own polling would fill the server."""

    store: Store
    doorkeeper: Doorkeeper = field(default_factory=Doorkeeper)
    new_classes: Allowance = field(default_factory=lambda: Allowance(30, 60))
    _seen: dict[str, tuple[str, int]] = field(default_factory=dict)  # by session: its class's code and edition
    _closed: threading.Event = field(default_factory=threading.Event)

    def watch(self, session: str, code: str, edition: int) -> None:
        """The session's page is drawn again, once, when the store is in reach and has another edition."""
        self._seen[session] = code, edition

    def keep_watch(self) -> None:
        swept = -float(SWEEP_SECONDS)
        while not self._closed.wait(WATCH_SECONDS):
            with suppress(StoreDownError):
                if time.monotonic() - swept > SWEEP_SECONDS:
                    delete_expired(self.store)
                    swept = time.monotonic()
                self._tell_of_changes()

    def _tell_of_changes(self) -> None:
        seen = dict(self._seen)
        current = editions(self.store, {code for code, _ in seen.values()}) if seen else {}
        for session, (code, edition) in seen.items():
            if current.get(code) != edition or not is_connected(session):
                self._seen.pop(session, None)
                run_again(session)
                time.sleep(0.01)  # so that clicks get a turn in between

    def close(self) -> None:
        self._closed.set()
        self.store.close()


@st.cache_resource(show_spinner=False, on_release=School.close)
def school() -> School:
    made = School(Store(named_url()))
    threading.Thread(target=made.keep_watch, daemon=True).start()
    return made
