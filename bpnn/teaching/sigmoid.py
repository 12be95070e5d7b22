"""The sigmoid with a slope β, and one neuron that uses it."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array
from bpnn.backprop import forward
from bpnn.fitting.scores import SATURATED_BELOW
from bpnn.formats.checked import Checked
from bpnn.network import Network
from bpnn.teaching.paper import on_paper

DERIVATION = (
    (r"f(u) = \frac{1}{1 + e^{-\beta u}} = (1 + e^{-\beta u})^{-1}", "Write the fraction as a power."),
    (
        r"f'(u) = -(1 + e^{-\beta u})^{-2} \cdot (-\beta e^{-\beta u})",
        "Chain rule: the outer slope times the inner one.",
    ),
    (
        r"f'(u) = \beta \cdot \frac{1}{1 + e^{-\beta u}} \cdot \frac{e^{-\beta u}}{1 + e^{-\beta u}}",
        "The minus signs cancel. Split what is left in two.",
    ),
    (
        r"\frac{e^{-\beta u}}{1 + e^{-\beta u}} = 1 - \frac{1}{1 + e^{-\beta u}} = 1 - f",
        "The first fraction is f, and the second is what f leaves of 1.",
    ),
    (
        r"f'(u) = \beta \cdot f \cdot (1 - f)",
        "So the slope comes from the output alone, which the forward pass already has.",
    ),
)


def curve(u: Array, beta: float | Array = 1.0, name: str = "sigmoid") -> tuple[Array, Array]:
    """f(βu) and its slope with respect to u."""
    y = ACTIVATIONS[name].f(beta * u)
    return y, beta * ACTIVATIONS[name].slope(y)


def saturation_edge(beta: float) -> float:
    """The |u| beyond which the slope is under a tenth of its peak. It solves 4·f·(1 − f) = 1/10."""
    return 2 * math.atanh(math.sqrt(1 - SATURATED_BELOW)) / beta


def sums(x1: Array, x2: Array, w1: Array, w2: Array, b: Array) -> Array:
    """The u of each of many neurons. One neuron with weights of 1 adds up their terms."""
    terms = np.column_stack(np.broadcast_arrays(w1 * x1, w2 * x2, b))
    return np.asarray(forward(Network([np.ones((3, 1))], None, ("linear",)), on_paper(terms)).u[0][:, 0])


Input = Annotated[float, Field(ge=-1, le=1, description="A signal that reaches the neuron.")]
Weight = Annotated[float, Field(ge=-3, le=3, description="How much that input counts. Negative turns it around.")]


class Neuron(Checked):
    x1: Input = Field(1.0, title="Input x₁")
    x2: Input = Field(0.5, title="Input x₂")
    w1: Weight = Field(1.5, title="Weight w₁")
    w2: Weight = Field(-2.0, title="Weight w₂")
    b: float = Field(0.5, ge=-4, le=4, title="Bias b", description="Added to the sum, whatever the inputs are.")

    @property
    def u(self) -> float:
        return float(sums(**dict(self))[0])
