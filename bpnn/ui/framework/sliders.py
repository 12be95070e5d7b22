"""A slider whose picture moves while it is dragged, with a box for any number between its stops."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bpnn.arrays import Array
from bpnn.formats.checked import Checked
from bpnn.ui.framework.drag import Axis, Handle, Replay, Tracks, stops
from bpnn.ui.framework.screen import declared_options


def box_tracks(name: str, values: Any) -> Tracks:
    texts = [f"{value + 0.0:.10g}" for value in np.ravel(values).tolist()]
    return {(f"{name} box", "value"): np.reshape(texts, np.shape(values))}


@dataclass(frozen=True)
class Slider:
    name: str  # of its handle and its box
    label: str
    help: str
    stops: Array

    @classmethod
    def of_field(cls, model: type[Checked], name: str, step: float) -> Slider:
        """With the field's name, label, help and bounds."""
        declared = declared_options(model, name)
        return cls(name, declared["label"], declared["help"], stops(declared["min_value"], declared["max_value"], step))

    def place(self, values: Any) -> Array:
        return np.interp(values, self.stops, np.linspace(0, 1000, len(self.stops))).round().astype(int)

    def tracks(self, values: Any) -> Tracks:
        """What shows these values on it, whichever handle is being moved."""
        thumb = f"{self.name} thumb"
        return box_tracks(self.name, values) | {(thumb, "--x"): self.place(values), (thumb, "aria-valuenow"): values}

    def handle(self, value: float, tracks: Tracks, replay: Replay | None = None) -> Handle:
        axis = Axis(self.stops, value, (1000 / (len(self.stops) - 1), 0))
        return Handle((0, 0), (axis,), tracks | self.tracks(self.stops), replay)
