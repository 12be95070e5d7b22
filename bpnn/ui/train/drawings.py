"""Classes of the student's own, made on the canvas."""

import zlib
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import count

import streamlit as st

from bpnn.data.drawings import (
    MAX_CLASSES,
    MAX_FILE_BYTES,
    Drawings,
    as_bitmap,
    as_ink,
    read_drawings,
    write_drawings,
)
from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.ui.charts.rasters import ink_picture
from bpnn.ui.framework.canvas import Strokes, as_picture, drawing_canvas
from bpnn.ui.framework.components import views
from bpnn.ui.framework.screen import row
from bpnn.ui.framework.tab import held, private
from bpnn.ui.train.state import TrainScreen

MAX_UNDO = 20


class Sketchpad(Checked):
    strokes: Strokes = ()  # of the drawing that is in no class yet


@dataclass
class _Editing:
    adding_to: int | None = None  # it waits until the canvas has been read, or it could miss the last stroke
    before_removals: list[Drawings] = field(default_factory=list)


@lru_cache(maxsize=2000)
def _thumbnail(bitmap: str) -> dict[str, object]:
    """Its id names it in a click, so that a double click cannot remove its neighbour too."""
    return {"id": zlib.crc32(bitmap.encode()), "address": ink_picture(as_ink(bitmap))}


def _now(screen: TrainScreen) -> Drawings:
    return screen.state.data.drawings or Drawings()


def _put(screen: TrainScreen, drawings: Drawings, loses_work: bool = False) -> None:
    if screen.state.data.drawings and drawings != _now(screen):
        earlier = held(_Editing).before_removals
        earlier[:] = [*earlier[-MAX_UNDO:], _now(screen)] if loses_work else []  # or Undo would take back an addition
        screen.put("data.drawings", drawings)


def _edited(screen: TrainScreen, name: str, text: str) -> None:
    drawings, (action, place, *which) = _now(screen), name.split()
    classes, number = drawings.classes, min(int(place), len(drawings.classes) - 1)
    if action == "add":
        held(_Editing).adding_to = number
    elif action == "name":
        _put(screen, drawings.changing(number, name=text))
    elif action == "new":
        free = next(f"Class {n}" for n in count(len(classes) + 1) if all(f"Class {n}" != one.name for one in classes))
        _put(screen, drawings.but(classes=[*classes, {"name": free}]))
    elif action == "remove":
        _put(screen, drawings.but(classes=classes[:number] + classes[number + 1 :]), loses_work=True)
    else:
        others = [one for one in classes[number].pictures if [str(_thumbnail(one)["id"])] != which]
        _put(screen, drawings.changing(number, pictures=others), loses_work=True)


def _canvas(screen: TrainScreen) -> None:
    pad, editing = private("sketchpad", Sketchpad), held(_Editing)
    wipe = drawing_canvas(screen, "drawing", lambda: pad.state.strokes, lambda new: pad.change(strokes=new))

    def add(number: int) -> None:
        if not (bitmap := as_bitmap(as_picture(pad.state.strokes, "drawing"))):
            raise InputError("Draw something in the box first.")
        _put(screen, _now(screen).changing(number, pictures=[*_now(screen).classes[number].pictures, bitmap]))
        wipe()

    if (number := editing.adding_to) is not None:
        editing.adding_to = None
        screen.attempt(add, number)
        st.rerun()


def own_drawings(screen: TrainScreen, started: bool) -> None:
    drawings, earlier = _now(screen), held(_Editing).before_removals
    with (
        st.expander("Your classes", expanded=not started),
        st.container(horizontal=True, gap="medium", key="input-and-answers"),
    ):
        with st.container(width=280):
            _canvas(screen)
        with st.container():
            classes = [(one.name, map(_thumbnail, one.pictures)) for one in drawings.classes]
            html = views("train").drawings(classes, len(classes) < MAX_CLASSES, len(classes) > 2)
            names = {f"name {n}": one.name for n, one in enumerate(drawings.classes)}
            screen.panel("drawings", html, partial(_edited, screen), names)
            with row():
                if earlier:
                    help = "Undo the last removal."
                    screen.button(
                        "Put it back", lambda: screen.put("data.drawings", earlier.pop()) if earlier else None, help
                    )
                help = "All the classes as a file, for when they do not fit into a link."
                screen.download("Save the drawings", lambda: write_drawings(_now(screen)), "drawings.json", help)
                with st.popover("Load drawings", icon=":material/upload:"):
                    screen.uploader(
                        "A file of saved drawings",
                        lambda _, content: _put(screen, read_drawings(content), loses_work=True),
                        MAX_FILE_BYTES,
                    )
