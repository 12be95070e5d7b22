"""Activation functions y = f(u), each beside its derivative.

Every derivative is written in terms of the output y, which the forward pass has already worked out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from bpnn.arrays import Array, positive_part, row_maxima, row_sums


@np.errstate(over="ignore")  # far to the left e^(−u) overflows to infinity, and 1/∞ = 0 is the right answer
def sigmoid(u: Array) -> Array:
    return 1 / (1 + np.exp(-u))


def sigmoid_slope(y: Array) -> Array:
    return y * (1 - y)


def bipolar(u: Array) -> Array:
    """The sigmoid stretched to −1…1: 2·sigmoid(u) − 1, which equals tanh(u/2)."""
    return np.tanh(u / 2)


def bipolar_slope(y: Array) -> Array:
    return (1 - y * y) / 2


def tanh_slope(y: Array) -> Array:
    return 1 - y * y


def relu(u: Array) -> Array:
    return positive_part(u)


def relu_slope(y: Array) -> Array:
    """1 where the neuron is on, else 0. At the corner u = 0 we take 0, by convention."""
    return (y > 0).astype(y.dtype)


def linear(u: Array) -> Array:
    return u


def linear_slope(y: Array) -> Array:
    return np.ones_like(y)


def threshold(u: Array, low: float, at_zero: float) -> Array:
    """The perceptron's all or nothing. Books differ on what it gives at exactly 0."""
    return (u > 0) + low * (u < 0) + at_zero * (u == 0)


def softmax(u: Array) -> Array:
    """e^u, scaled so that each row adds up to 1. Taking off the largest u first changes nothing and cannot overflow."""
    powers = np.exp(u - row_maxima(u))
    return powers / row_sums(powers)


def softmax_chain(y: Array, dE_dy: Array) -> Array:
    """∂E/∂u from ∂E/∂y. Softmax has no single slope, because each u moves every y of the layer."""
    return y * (dE_dy - row_sums(dE_dy * y))


@dataclass(frozen=True)
class Activation:
    f: Callable[[Array], Array]
    slope: Callable[[Array], Array]  # f′(u), given y = f(u)
    formula: str  # f as it is written in the working and in the exports
    slope_formula: str
    off: float = 0  # the target for "not this class"; the right class always has target 1
    is_probability: bool = False
    is_one_sided: bool = False  # silent for every negative u


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, sigmoid_slope, "1/(1 + exp(−u))", "y·(1 − y)", is_probability=True),
    "bipolar": Activation(bipolar, bipolar_slope, "2/(1 + exp(−u)) − 1", "½·(1 − y²)", off=-1),
    "tanh": Activation(np.tanh, tanh_slope, "tanh(u)", "(1 − y²)", off=-1),
    "relu": Activation(relu, relu_slope, "max(0, u)", "step(y)", is_one_sided=True),
    "linear": Activation(linear, linear_slope, "u", "1"),
    # Its slope here is ∂yᵢ/∂uᵢ alone; the chain rule needs `softmax_chain`.
    "softmax": Activation(softmax, sigmoid_slope, "exp(u)/Σexp(u)", "y·(1 − y)", is_probability=True),
}
OUTPUT_ACTIVATIONS = tuple(ACTIVATIONS)
HIDDEN_ACTIVATIONS = tuple(name for name in ACTIVATIONS if name != "softmax")

# These are flat wherever they have a slope, so only the perceptron rules can train them.
THRESHOLDS = {"step": 0.0, "sign": -1.0}  # what each gives below 0


def threshold_name(kind: str, at_zero: int) -> str:
    return f"{kind}, {at_zero} at 0"


ACTIVATIONS |= {
    threshold_name(kind, at_zero): Activation(
        partial(threshold, low=low, at_zero=float(at_zero)), np.zeros_like, f"{kind}(u)", "0", off=low
    )
    for kind, low in THRESHOLDS.items()
    for at_zero in (1, 0, -1)
}
