"""The sigmoid with a slope β, and one neuron that uses it."""

import math

import numpy as np

from bpnn.activations import ACTIVATIONS, SATURATED_BELOW, Array
from bpnn.backprop import forward
from bpnn.network import Network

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


def curve(u: Array, beta: float = 1.0, name: str = "sigmoid") -> tuple[Array, Array]:
    """f(βu) and its slope with respect to u."""
    y = ACTIVATIONS[name].f(beta * u)
    return y, beta * ACTIVATIONS[name].slope(y)


def saturation_edge(beta: float) -> float:
    """The |u| beyond which the slope is under a tenth of its peak. It solves 4·f·(1 − f) = 1/10."""
    return 2 * math.atanh(math.sqrt(1 - SATURATED_BELOW)) / beta


def neuron_sum(inputs: tuple[float, ...], weights: tuple[float, ...], bias: float) -> float:
    neuron = Network([np.array([weights]).T], [np.array([bias])], ("sigmoid",))
    return float(forward(neuron, np.array([inputs])).u[0][0, 0])
