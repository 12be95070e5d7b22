"""What the Test page shows."""

import base64
from typing import TYPE_CHECKING, Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from bpnn.arrays import Array
from bpnn.data.demo import Pixels
from bpnn.data.doubts import Doubt
from bpnn.data.drawings import Bitmap
from bpnn.data.kinds import KindName
from bpnn.data.tables.layout import MAX_COLUMNS
from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.inference import as_bytes, as_input
from bpnn.ui.framework.canvas import CanvasName, Strokes
from bpnn.ui.framework.screen import Screen
from bpnn.ui.framework.tab import Work, private
from bpnn.ui.runs.experiments import Experiment

if TYPE_CHECKING:
    from bpnn.data.digits import Stages

MAX_CELL, MAX_CORRECTIONS = 200, 10

Greys = Annotated[str, Field(pattern="^[A-Za-z0-9+/]{1046}==$")]  # 784 bytes in base 64
TypedRow = Annotated[tuple[tuple[int, Annotated[str, Field(max_length=MAX_CELL)]], ...], Field(max_length=MAX_COLUMNS)]


def as_greys(pixels: Array) -> str:
    return base64.b64encode(as_bytes(pixels).tobytes()).decode()


def from_greys(greys: str) -> Array:
    return as_input(np.frombuffer(base64.b64decode(greys), np.uint8).reshape(28, 28))


class Picture(Checked):
    """A digit as the network received it, with and without centring."""

    centred: Greys
    uncentred: Greys
    doubt: Doubt = ""

    @classmethod
    def of(cls, stages: Stages) -> Self:
        return cls(centred=as_greys(stages.pixels), uncentred=as_greys(stages.uncentred), doubt=stages.doubt)

    def pixels(self, centring: bool) -> Array:
        return from_greys(self.centred if centring else self.uncentred)


class Disturbance(Checked):
    shift_x: int = Field(
        0, ge=-8, le=8, title="Shift right", description="In pixels. A network learns each pixel by its place."
    )
    shift_y: int = Field(0, ge=-8, le=8, title="Shift down", description="In pixels.")
    degrees: int = Field(0, ge=-180, le=180, title="Rotate", description="In degrees. When does a 6 become a 9?")
    noise: float = Field(0.0, ge=0, le=1, title="Noise", description="Random specks over the picture.")


class TestState(Checked):
    __test__ = False  # not a test, whatever pytest makes of the name

    task: KindName = "mnist"
    network: Experiment | None = None  # the student's own, for the link to rebuild
    digit_from: Literal["draw", "photo", "example"] = "draw"
    picture: Picture | None = None
    shape_from: Literal["grid", "draw", "example"] = "grid"
    grid: Pixels = ""
    drawing: Bitmap | None = None  # for a network of the student's own classes
    example: int = Field(1, ge=1, le=10_000, title="Test picture", description="None of these was used for training.")
    typed: TypedRow = ()
    centring: bool = Field(
        True, title="Crop and centre", description="Switch it off, draw small in a corner, and see the network fail."
    )
    disturbance: Disturbance = Disturbance()
    view: Literal["stages", "layers", "why", "disturb", "teach"] = "stages"

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.network and self.network.data.kind != self.task:
            raise InputError("The network is for other data.")
        return self


TestScreen = Screen[TestState]


class Correction(Checked):
    picture: Greys
    label: int = Field(ge=0, le=1000)


class TestWork(Checked):
    """Every input that the student has made, of which a link carries the one on screen."""

    __test__ = False

    strokes: dict[CanvasName, Strokes] = Field(default_factory=dict)  # by canvas
    pictures: dict[Literal["draw", "photo"], Picture | None] = Field(default_factory=dict)
    grids: dict[Literal["grid", "draw"], Pixels] = Field(default_factory=dict)
    rows: dict[KindName, TypedRow] = Field(default_factory=dict)  # for the other kinds of data
    network_is_own: bool = False  # whether the state's network is the student's, rather than a link's
    corrections: tuple[Correction, ...] = Field((), max_length=MAX_CORRECTIONS, title="The list of corrections")
    corrected: str = ""  # the fingerprint of the network that they were made to


def work() -> Work[TestWork]:
    return private("test work", TestWork)


def take_in_link(screen: TestScreen) -> None:
    """A link's input replaces the student's own of that kind."""
    state, own = screen.state, work().state
    pictures = {} if state.digit_from == "example" else {state.digit_from: state.picture}
    grids = {} if state.shape_from == "example" else {state.shape_from: state.grid}
    replaced = {"digit": state.digit_from == "draw", "shape": state.shape_from == "draw", "drawing": state.drawing}
    strokes = {canvas: drawn for canvas, drawn in own.strokes.items() if not replaced[canvas]}
    work().change(
        pictures=own.pictures | pictures, grids=own.grids | grids, strokes=strokes, network_is_own=False, corrections=()
    )
