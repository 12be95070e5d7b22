"""Pictures that follow a finger. The server computes every frame beforehand, and `drag.js` picks among them.

A picture is HTML in which some elements are named slots. A track gives one attribute of a slot its value in each
frame. A handle has one or two axes of stops, and a frame for each combination. Nothing is sent until it is let go.
A page has one such picture, whose slots may also be in its other panels.

    data-area            places are thousandths of this element's width and height
    data-drag="name"     drags that handle, and takes arrow keys; with data-jumps, the handle comes to the finger
    data-follows="name"  gets the handle's place as --x, --y or both, also between stops
    data-plays="name"    a button that runs through the handle's frames
    class="exact"        fades while a handle that has no track for it is moved
"""

import base64
import gzip
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from bpnn.arrays import Array
from bpnn.errors import InputError
from bpnn.ui.framework.components import mount, views
from bpnn.ui.framework.screen import Screen
from bpnn.ui.framework.tab import tab

# By slot and attribute, which may also be "text", "html" or a --property. The values broadcast against the stops.
# A chart's key is a slot too. Its "figure" holds parts of the "layout", and of the "traces" by name.
Tracks = dict[tuple[str, str], Any]


class Axis(NamedTuple):
    stops: Array  # ascending
    value: float
    stride: tuple[float, float]  # from one stop's place to the next


class Replay(NamedTuple):
    """The browser runs up to the handle's value from its first stop, once for each new `occasion`."""

    occasion: str
    seconds: float


@dataclass(frozen=True)
class Handle:
    origin: tuple[float, float]  # the place of the first stop
    axes: tuple[Axis, ...]  # at right angles
    tracks: Tracks = field(default_factory=dict)
    replay: Replay | None = None


class Frame:
    """Tracks with one value each, for a template. So the picture at rest and its frames come from the same code."""

    def __init__(self, tracks: Tracks) -> None:
        self.values: dict[str, dict[str, Any]] = {}  # by slot and attribute
        for (slot, name), track in tracks.items():
            value = np.asarray(track).item()
            self.values.setdefault(slot, {})[name] = int(value) if isinstance(value, bool) else value

    def text(self, slot: str) -> Any:
        return self.values[slot]["text"]

    def slot(self, slot: str) -> Markup:
        """Its attributes, for inside a tag."""
        own = self.values[slot].items()
        attributes = {name: value for name, value in own if name != "text" and not name.startswith("--")}
        attributes |= {"data-slot": slot, "style": "".join(f"{n}:{v};" for n, v in own if n.startswith("--"))}
        return Markup(" ".join(f'{name}="{escape(str(value))}"' for name, value in attributes.items() if value != ""))


def stops(low: float, high: float, step: float) -> Array:
    """The multiples of a step within a range, as the decimals that they are."""
    return (np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1) * step).round(10) + 0.0


def _packed_track(values: Any, axes: int) -> tuple[list[int], Any]:
    """Its shape and its values in one row, less any axis along which nothing changes."""
    array = np.asarray(values)
    array = array.reshape((1,) * (axes - array.ndim) + array.shape)
    for axis in range(axes):
        if array.shape[axis] > 1 and (array == (first := array.take([0], axis))).all():
            array = first
    if array.dtype == bool:
        return list(array.shape), (array.astype(np.uint8) + ord("0")).tobytes().decode()
    return list(array.shape), array.ravel().tolist()


def pack(handles: Mapping[str, Handle]) -> str:
    described = {
        name: {
            "origin": handle.origin,
            "axes": [
                {
                    "stops": axis.stops.tolist(),
                    "at": np.interp(axis.value, axis.stops, np.arange(len(axis.stops))),
                    "stride": axis.stride,
                }
                for axis in handle.axes
            ],
            "tracks": [[*key, *_packed_track(values, len(handle.axes))] for key, values in handle.tracks.items()],
            "replay": handle.replay and handle.replay._asdict(),
        }
        for name, handle in handles.items()
    }
    return compressed(described)


def compressed(value: object) -> str:
    """As `unpack` in the browser reads it."""
    text = json.dumps(value, separators=(",", ":"), allow_nan=False, ensure_ascii=False)
    return base64.b64encode(gzip.compress(text.encode(), 3, mtime=0)).decode()


def draggable(
    screen: Screen[Any],
    key: str,
    html: Markup,
    packed_handles: str,
    on_release: Callable[[str, list[float]], Any],
    on_event: Callable[[str, str], Any],
    texts: Mapping[str, str] = {},
    **options: Any,
) -> None:
    """A panel whose handles can be dragged. `on_release` gets a handle's name, and its stop on each axis."""

    def heard(name: str, text: str) -> None:
        handle, was_released, values = name.partition("=")
        if not was_released:
            return on_event(name, text)
        try:
            numbers = [float(value) for value in values.split()]
        except ValueError:
            raise InputError("That move could not be read. Try it again.") from None
        on_release(handle, numbers)

    scene = views("scenes").scene(key, tab().runs, tab().handled, packed_handles, html)
    screen.panel(key, scene, heard, texts, **options)
    mount("drag", f"drag-{key}")
