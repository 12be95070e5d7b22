"""Step neurons that read points of the plane: one alone, or two hidden ones and an output."""

from collections.abc import Sequence
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from bpnn.activations import threshold_name
from bpnn.arrays import Array
from bpnn.backprop import forward
from bpnn.formats.checked import Checked
from bpnn.network import Network
from bpnn.teaching.paper import on_paper

REACH = 2.0  # of the inputs, either side of 0
MAX_POINTS = 12
MAX_WEIGHT = 10_000
CORNERS = np.array(list(product((0.0, 1.0), repeat=2)))

Weights = tuple[Any, Any, Any]  # w₁, w₂ and b: numbers, or arrays of them that broadcast


class Point(Checked):
    x1: float = Field(ge=-REACH, le=REACH, title="Input x₁")
    x2: float = Field(ge=-REACH, le=REACH, title="Input x₂")
    target: Literal[0, 1]


class Neuron(Checked):
    w1: float = Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT, title="Weight w₁", description="How much input x₁ counts.")
    w2: float = Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT, title="Weight w₂", description="How much input x₂ counts.")
    b: float = Field(
        ge=-MAX_WEIGHT, le=MAX_WEIGHT, title="Bias b", description="Added to the sum. It shifts the line sideways."
    )

    @property
    def weights(self) -> Weights:
        return self.w1, self.w2, self.b


def _gate(*targets: Literal[0, 1]) -> tuple[Point, ...]:
    return tuple(Point(x1=x1, x2=x2, target=t) for (x1, x2), t in zip(CORNERS.tolist(), targets, strict=True))


GATES = {"AND": _gate(0, 0, 0, 1), "OR": _gate(0, 1, 1, 1), "XOR": _gate(0, 1, 1, 0)}
# "At least one" and "not both", then the output for which both must hold
XOR_SOLVED = (Neuron(w1=1.6, w2=1.6, b=-0.8), Neuron(w1=-1, w2=-1, b=1.5), Neuron(w1=0.6, w2=0.6, b=-0.9))
XOR_UNSOLVED = (Neuron(w1=1.6, w2=0.6, b=1), Neuron(w1=-0.6, w2=-1.4, b=-1), Neuron(w1=0.6, w2=0.6, b=-0.3))


class Outputs(NamedTuple):
    """Each array has the points along its first axis, and then the shape of the weights."""

    hidden: tuple[Array, ...]  # empty for one neuron
    y: Array


def inputs(points: Sequence[Point]) -> Array:
    return np.array([(point.x1, point.x2) for point in points])


def _fires(x: Array, weights: Weights) -> Array:
    """All the variants of a neuron go through the engine at once, as one wide layer."""
    w1, w2, b = np.broadcast_arrays(*(np.asarray(part, np.float64) for part in weights))
    layer = Network([np.stack([w1.ravel(), w2.ravel()])], [b.ravel()], (threshold_name("step", 1),))
    return np.asarray(forward(layer, on_paper(x)).y[0]).reshape(len(x), *b.shape) == 1


def outputs_at(x: Array, neurons: Sequence[Weights]) -> Outputs:
    """`neurons` is one neuron, or two hidden ones and then the output."""
    axes = max(np.ndim(part) for weights in neurons for part in weights)
    *first, last = ((np.array(w1, ndmin=axes), w2, b) for w1, w2, b in neurons)
    if not first:
        return Outputs((), _fires(x, last))
    h1, h2 = (_fires(x, weights) for weights in first)
    at_corners = _fires(CORNERS, last)  # a step neuron's outputs can land nowhere else
    return Outputs((h1, h2), np.choose(2 * h1 + h2, list(at_corners)))


def misread(points: Sequence[Point], neurons: Sequence[Neuron]) -> list[bool]:
    y = outputs_at(inputs(points), [neuron.weights for neuron in neurons]).y
    return (y != [point.target for point in points]).tolist()


def hidden_obstacle(points: Sequence[Point], layer: Sequence[Neuron]) -> Literal["same corner", "crosswise"] | None:
    """Why no line can part the targets in the hidden plane, if none can."""
    h1, h2 = outputs_at(inputs(points), [neuron.weights for neuron in layer]).hidden
    landed = set(zip((2 * h1 + h2).tolist(), (point.target for point in points), strict=True))
    if len(landed) > len(dict(landed)):
        return "same corner"
    return "crosswise" if [t for _, t in sorted(landed)] in ([0, 1, 1, 0], [1, 0, 0, 1]) else None


def free_place(points: Sequence[Point]) -> tuple[float, float]:
    """A round place for a new point: clear of the others, and near the middle."""
    places = np.array(list(product(np.arange(-1.5, 2, 0.5), repeat=2)))
    room = np.linalg.norm(places[:, None] - inputs(points), axis=2).min(axis=1)
    x1, x2 = places[np.argmax(room.clip(0, 0.7) - 0.01 * np.linalg.norm(places - 0.5, axis=1))].tolist()
    return x1, x2
