"""The drawing canvas, with Clear and Undo, and a drawing that outlasts a visit to another page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from PIL.Image import Image

from bpnn.data.pictures import open_picture
from bpnn.ui.framework.screen import row
from bpnn.ui.test.state import TestScreen, desk

SIDE = 280


@dataclass
class Drawing:
    strokes: list[Any] = field(default_factory=list)
    opening: dict[str, Any] = field(default_factory=dict)  # the canvas reloads whenever this changes
    png: bytes | None = None
    wiped: list[Any] = field(default_factory=list)  # what Clear took away

    def show(self, strokes: list[Any]) -> None:
        self.strokes, self.opening = strokes, {"objects": strokes, "edition": self.opening.get("edition", 0) + 1}

    def undo(self) -> None:
        if self.strokes:
            self.show(self.strokes[:-1])
        else:
            self.show(self.wiped)
            self.wiped = []


def canvas(screen: TestScreen, name: str, pen: int, on_clear: Callable[[], None]) -> Image | None:
    """The drawing, if it has changed since the last run."""
    from streamlit_drawable_canvas import st_canvas  # importing it needs a running server

    drawing: Drawing = desk().drawings.setdefault(name, Drawing())
    key = f"canvas-{name}"
    if key not in st.session_state:
        drawing.show(drawing.strokes)
    result = st_canvas(
        stroke_width=pen,
        stroke_color="#16171c",
        background_color="#ffffff",
        width=SIDE,
        height=SIDE,
        initial_drawing=drawing.opening,
        return_image_data=True,
        key=key,
    )
    changed = result.image_bytes is not None and result.image_bytes != drawing.png
    if changed:
        drawing.png, drawing.strokes = result.image_bytes, result.json_data["objects"]

    def clear() -> None:
        drawing.wiped = drawing.strokes or drawing.wiped
        drawing.show([])
        on_clear()

    with row(wrap=False, width=SIDE):
        screen.button("Clear", clear, "Wipe the canvas.", icon=":material/ink_eraser:", width="stretch")
        screen.button(
            "Undo",
            drawing.undo,
            "Take back the last stroke, or Clear.",
            icon=":material/undo:",
            width="stretch",
            disabled=not (drawing.strokes or drawing.wiped),
        )
    return open_picture(result.image_bytes) if changed else None
