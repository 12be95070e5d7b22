"""Each kind of data, declared once: the pages, links and the command line all read this."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from bpnn.data import drawings, plane
from bpnn.data.curves import Curve
from bpnn.data.demo import standard_demo
from bpnn.data.encoder import encoder
from bpnn.data.idx import read_mnist
from bpnn.fitting.dataset import Dataset
from bpnn.formats.checked import OneOf


@dataclass(frozen=True)
class DataKind:
    title: str
    load: Callable[[], Dataset] | None  # None where the user brings the data
    recipe: dict[str, Any]  # where its usual settings differ from those of `Recipe`
    rates: dict[str, float]  # for plain gradient descent with each hidden activation, and for Adam with any
    momentum_share: float = 1  # of that rate; less where momentum, which adds up ten gradients, would wreck the run
    pace: str = "quick"  # of a run on the Train page
    image_shapes: tuple[tuple[int, int], ...] = ()  # by which a saved network is recognised as one of this kind
    group: str = ""  # the kinds of a group share a button on the Train page


_CLASSIC = {"activation": "sigmoid", "output": "sigmoid", "loss": "half-squared", "schedule": "constant", "batch": 1}
_PLANE = {"activation": "tanh", "schedule": "constant", "hidden": (8,)}
_LIVE = {**_PLANE, "optimizer": "adam", "batch": 0}  # for points that may be placed during a run
FOR_NUMBERS = {"output": "linear", "loss": "half-squared"}

KINDS = {
    "demo": DataKind(
        "Demo",
        lambda: standard_demo().dataset(),
        {**_CLASSIC, "hidden": (5,), "epochs": 2000, "tolerance": 0.005},
        {"sigmoid": 1.0, "bipolar": 0.5, "tanh": 0.3, "relu": 0.2, "linear": 0.2, "adam": 0.01},
        pace="steady",
        image_shapes=((3, 3), (5, 5), (8, 8)),
    ),
    "mnist": DataKind(
        "MNIST",
        read_mnist,
        {"hidden": (128,), "activation": "relu", "batch": 64, "epochs": 8},
        {"sigmoid": 2.0, "bipolar": 1.5, "tanh": 0.7, "relu": 0.6, "linear": 0.1, "adam": 0.003},
        momentum_share=1 / 8,
        pace="full",
        image_shapes=((28, 28),),
    ),
    "xor": DataKind(
        "XOR",
        plane.xor,
        {**_PLANE, "batch": 4, "epochs": 5000, "tolerance": 0.005},
        {"sigmoid": 2.0, "bipolar": 1.0, "tanh": 0.3, "relu": 0.2, "linear": 0.2, "adam": 0.02},
        group="Puzzles",
    ),
    "circles": DataKind(
        "Circles",
        plane.circles,
        {**_PLANE, "batch": 20, "epochs": 300, "tolerance": 0.01},
        {"sigmoid": 1.0, "bipolar": 0.5, "tanh": 0.3, "relu": 0.1, "linear": 0.1, "adam": 0.02},
        group="Puzzles",
    ),
    "spiral": DataKind(
        "Spiral",
        plane.spiral,
        {
            "activation": "tanh",
            "hidden": (16, 16),
            "optimizer": "adam",
            "batch": 20,
            "epochs": 1000,
            "tolerance": 0.005,
        },
        {"sigmoid": 2.0, "bipolar": 1.0, "tanh": 0.4, "relu": 0.2, "linear": 0.1, "adam": 0.03},
        momentum_share=1 / 8,
        group="Puzzles",
    ),
    "encoder": DataKind(
        "Encoder",
        encoder,
        {**_CLASSIC, "hidden": (3,), "epochs": 5000, "tolerance": 0.01},
        {"sigmoid": 2.0, "bipolar": 1.0, "tanh": 0.5, "relu": 0.2, "linear": 0.2, "adam": 0.02},
        momentum_share=1 / 8,
        pace="rapid",
        group="Puzzles",
    ),
    "curve": DataKind(
        "Curve",
        lambda: Curve().dataset(),
        {**_LIVE, **FOR_NUMBERS, "hidden": (6,), "epochs": 1500},
        {"sigmoid": 6.0, "bipolar": 1.5, "tanh": 1.0, "relu": 0.3, "linear": 0.3, "adam": 0.03},
    ),
    "table": DataKind(
        "Your table",
        None,
        {"hidden": (32,), "activation": "relu", "optimizer": "adam", "batch": 32, "epochs": 60, "validation": True},
        {"sigmoid": 0.5, "bipolar": 0.3, "tanh": 0.2, "relu": 0.1, "linear": 0.05, "adam": 0.01},
        pace="full",
        group="Your own data",
    ),
    "points": DataKind(
        "Your points",
        None,
        {**_LIVE, "epochs": 3600},
        {"sigmoid": 1.0, "bipolar": 0.5, "tanh": 0.3, "relu": 0.1, "linear": 0.1, "adam": 0.03},
        pace="steady",
        group="Your own data",
    ),
    "drawings": DataKind(
        drawings.TITLE,
        None,
        {"hidden": (32,), "optimizer": "adam", "batch": 0, "epochs": 400, "augment": True},
        {"sigmoid": 0.5, "bipolar": 0.2, "tanh": 0.1, "relu": 0.1, "linear": 0.02, "adam": 0.003},
        group="Your own data",
    ),
}
KindName = Annotated[str, OneOf(KINDS)]
BUILT_IN = {name: kind.load for name, kind in KINDS.items() if kind.load}
