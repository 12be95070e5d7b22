"""Activation functions y = f(u), each beside its derivative.

Every derivative is written in terms of the output y, which the forward pass has already worked out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
HiddenActivation = Literal["sigmoid", "bipolar", "tanh", "relu", "linear"]
OutputActivation = Literal[HiddenActivation, "softmax"]

SATURATED_BELOW = 0.1  # a neuron counts as saturated where its slope is under this share of the steepest


@lru_cache(maxsize=64)
def ones(count: int, dtype: np.dtype[Any]) -> Array:
    """Multiplying by ones adds numbers up. On a small batch it is three times as quick as NumPy's sum."""
    return np.ones(count, dtype)


def row_sums(a: Array) -> Array:
    return a.dot(ones(a.shape[-1], a.dtype))[..., None]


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
    return np.maximum(u, np.zeros(u.shape, u.dtype))  # NumPy is quicker with an array of zeros than with one 0


def relu_slope(y: Array) -> Array:
    """1 where the neuron is on, else 0. At the corner u = 0 we take 0, by convention."""
    return (y > 0).astype(y.dtype)


def linear(u: Array) -> Array:
    return u


def linear_slope(y: Array) -> Array:
    return np.ones_like(y)


def softmax(u: Array) -> Array:
    """e^u, scaled so that each row adds up to 1. Taking off the largest u first changes nothing and cannot overflow."""
    largest = np.maximum.reduce(u.T.copy())  # NumPy is quicker down long columns than along short rows
    powers = np.exp(u - largest[..., None])
    return powers / row_sums(powers)


def softmax_chain(y: Array, dE_dy: Array) -> Array:
    """∂E/∂u from ∂E/∂y. Softmax has no single slope, because each u moves every y of the layer."""
    return y * (dE_dy - row_sums(dE_dy * y))


@dataclass(frozen=True)
class Activation:
    f: Callable[[Array], Array]
    slope: Callable[[Array], Array]  # f′(u), given y = f(u)
    off: float = 0  # the target for "not this class"; the right class always has target 1


ACTIVATIONS: dict[str, Activation] = {
    "sigmoid": Activation(sigmoid, sigmoid_slope),
    "bipolar": Activation(bipolar, bipolar_slope, off=-1),
    "tanh": Activation(np.tanh, tanh_slope, off=-1),
    "relu": Activation(relu, relu_slope),
    "linear": Activation(linear, linear_slope),
    "softmax": Activation(softmax, sigmoid_slope),  # ∂yᵢ/∂uᵢ alone; the chain rule needs `softmax_chain`
}
