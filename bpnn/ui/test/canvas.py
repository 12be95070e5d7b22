"""The Test page's canvases. Their strokes are kept in the tab."""

from collections.abc import Callable

from PIL.Image import Image

from bpnn.ui.framework.canvas import CanvasName, Strokes, as_picture, drawing_canvas
from bpnn.ui.test.state import TestScreen, work


def drawing(name: CanvasName) -> Image:
    return as_picture(work().state.strokes.get(name, ()), name)


def canvas(screen: TestScreen, name: CanvasName, on_change: Callable[[], None]) -> None:
    def put(new: Strokes) -> None:
        work().change(strokes=work().state.strokes | {name: new})
        on_change()

    drawing_canvas(screen, name, lambda: work().state.strokes.get(name, ()), put)
