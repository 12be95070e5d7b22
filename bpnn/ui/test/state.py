"""What the Test page shows."""

import base64
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
import streamlit as st
from pydantic import Field, model_validator

from bpnn.arrays import Array
from bpnn.data.demo import Demo, Pixels, as_row, standard_demo
from bpnn.data.kinds import KindName
from bpnn.errors import InputError
from bpnn.fitting.dataset import Split
from bpnn.formats.checked import Checked
from bpnn.inference import as_bytes, as_input, ask
from bpnn.storage import Model
from bpnn.teaching.calculator.problem import Problem, network_fields
from bpnn.ui.framework.screen import Screen
from bpnn.ui.runs.experiments import DataChoice, Experiment
from bpnn.ui.runs.student import student
from bpnn.ui.train.state import planned

if TYPE_CHECKING:
    from bpnn.data.digits import Stages

Greys = Annotated[str, Field(pattern="^[A-Za-z0-9+/]{1046}==$")]  # 784 bytes in base 64


class Picture(Checked):
    """A digit as the network received it, with and without centring."""

    centred: Greys
    uncentred: Greys

    @classmethod
    def of(cls, stages: "Stages") -> Self:
        centred, uncentred = (
            base64.b64encode(as_bytes(pixels).tobytes()).decode() for pixels in (stages.pixels, stages.uncentred)
        )
        return cls(centred=centred, uncentred=uncentred)

    def pixels(self, centring: bool) -> Array:
        return as_input(
            np.frombuffer(base64.b64decode(self.centred if centring else self.uncentred), np.uint8).reshape(28, 28)
        )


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
    example: int = Field(1, ge=1, le=10_000, title="Test picture", description="None of these was used for training.")
    typed: tuple[tuple[int, Annotated[str, Field(max_length=100)]], ...] = Field((), max_length=60)  # by column number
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


@dataclass
class Desk:
    """What a student's Test page holds beyond the screen."""

    drawings: dict[str, Any] = field(default_factory=dict)  # by canvas
    digits: dict[str, tuple[Picture | None, dict[str, str], str]] = field(
        default_factory=dict
    )  # picture, stages, refusal
    taught: tuple[object, Model] | None = None  # the network that was copied, and the corrected copy
    lesson: tuple[str, list[float]] | None = None
    linked_to_own: bool = False  # whether the state has described a run of this student, rather than of a link
    demo_example: tuple[Array, int] | None = None  # the last input to the demo, and its class


def desk() -> Desk:
    return st.session_state.setdefault("desk", Desk())


def demo_in_use() -> Demo:
    job = student().runs.get("demo")
    source = job.data.key if job else planned("demo").data
    return source.demo if isinstance(source, DataChoice) and source.demo else standard_demo()


def tested_demo_problem() -> Problem:
    """The student's demo network, on the picture that they last tested, as a problem for the Calculator."""
    model = student().model("demo")
    if model is None:
        raise InputError("You have no demo network yet. Train the demo on the Train page, then come back.")
    x, label = desk().demo_example or (np.empty(0), 0)
    if len(x) != model.network.sizes[0]:
        x = as_row(demo_in_use().images[0]) if "demo" not in student().loaded else np.zeros(model.network.sizes[0])
        label = ask(model, x).ranking[0]
    target = Split(x[None], np.array([label])).targets(len(model.classes), model.recipe.output)[0]
    example = {
        "patterns": [{"input": x.tolist(), "target": target.tolist()}],
        "rate": model.recipe.rate,
        "loss": model.recipe.loss,
    }
    return Problem.checked(network_fields(model.network) | example)
