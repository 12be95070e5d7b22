"""Telling a student how the slow work that they are waiting for stands."""

import time
from dataclasses import dataclass, field

from streamlit.delta_generator import DeltaGenerator

from bpnn.ui.framework.components import views
from bpnn.ui.framework.internals import without_yielding

QUIET_SECONDS = 0.4


@dataclass
class Waiting:
    """For one run of a page."""

    place: DeltaGenerator
    began: float = field(default_factory=time.monotonic)
    told: float = 0.0

    def tell(self, text: str = "", share: float | None = None) -> None:
        now = time.monotonic()
        if now - max(self.began, self.told) >= QUIET_SECONDS:
            self.told, html = now, views("shell").working(text, share, now - self.began)
            without_yielding(lambda: self.place.html(html))

    def end(self) -> None:
        if self.told:
            self.place.empty()
