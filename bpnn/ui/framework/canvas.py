"""The drawing canvas, with Clear and Undo.

The drawing is made from the strokes, never from the canvas's pixels, which a browser may scramble for privacy.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Annotated, Any, Literal

import streamlit as st
from PIL.Image import Image
from pydantic import Field

from bpnn.data.pictures import draw_strokes
from bpnn.ui.framework.screen import Screen, row
from bpnn.ui.framework.tab import held

SIDE, INK = 280, "#16171c"
MAX_STROKES = 200
MAX_POINTS = 1000  # of a stroke; a longer one is thinned out
PENS = {"digit": 18, "shape": 26, "drawing": 9}
CanvasName = Literal["digit", "shape", "drawing"]
Strokes = Annotated[tuple[tuple[tuple[int, int], ...], ...], Field(max_length=MAX_STROKES)]


@dataclass
class _Canvas:
    loaded: dict[str, Any] = field(default_factory=dict)  # the canvas reloads whenever this changes
    reported: Strokes = ()  # what it last said that it shows
    wiped: Strokes = ()  # what Clear took away


class _Canvases(dict[str, _Canvas]):
    pass


def _as_path(stroke: tuple[tuple[int, int], ...], pen: int) -> dict[str, Any]:
    (x, y), *_ = stroke
    path = [["M", x + 0.01, y], *(["L", *point] for point in stroke)]  # a dot, too, needs some length
    style = {"stroke": INK, "strokeWidth": pen, "strokeLineCap": "round", "strokeLineJoin": "round", "fill": None}
    return {"type": "Path", "path": path, **style}


def _as_strokes(paths: list[dict[str, Any]]) -> Strokes:
    """Each command of a path begins with a point that the pen passed."""
    strokes = []
    for path in paths[-MAX_STROKES:]:
        points = [point for point, _ in groupby((round(x), round(y)) for _, x, y, *_ in path.get("path", ()))]
        strokes.append(tuple(points[:: 1 + len(points) // MAX_POINTS]))
    return tuple(filter(None, strokes))


def as_picture(strokes: Strokes, name: CanvasName) -> Image:
    return draw_strokes(strokes, PENS[name], SIDE)


def drawing_canvas(
    screen: Screen[Any], name: CanvasName, strokes: Callable[[], Strokes], put: Callable[[Strokes], None]
) -> Callable[[], None]:
    """Gives the function that wipes it."""
    from streamlit_drawable_canvas import st_canvas  # importing it needs a running server

    own, key = held(_Canvases).setdefault(name, _Canvas()), f"canvas-{name}-{screen.id}"

    def load() -> None:
        paths = [_as_path(stroke, PENS[name]) for stroke in strokes()]
        own.loaded = {"objects": paths, "edition": own.loaded.get("edition", 0) + 1}

    def clear() -> None:
        own.wiped = strokes() or own.wiped
        put(())
        load()

    def undo() -> None:
        earlier, own.wiped = (strokes()[:-1], own.wiped) if strokes() else (own.wiped, ())
        put(earlier)
        load()

    if key not in st.session_state:
        own.reported = strokes()
        load()
    result = st_canvas(
        stroke_width=PENS[name],
        stroke_color=INK,
        background_color="#ffffff",
        width=SIDE,
        height=SIDE,
        initial_drawing=own.loaded,
        key=key,
    )
    if (reported := _as_strokes(result.json_data["objects"])) != own.reported:
        own.reported = reported
        if reported != strokes():
            put(reported)
    with row(wrap=False, width=SIDE):
        screen.button("Clear", clear, "Wipe the canvas.", icon=":material/ink_eraser:", width="stretch")
        help, is_blank = "Take back the last stroke, or Clear.", not (strokes() or own.wiped)
        screen.button("Undo", undo, help, icon=":material/undo:", width="stretch", disabled=is_blank)
    return clear
