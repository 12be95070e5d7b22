"""A network is its weights, its biases and the name of each layer's activation."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import DTypeLike

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array


@dataclass(frozen=True, eq=False)
class Network:
    weights: list[Array]  # weights[layer][from, to]
    biases: list[Array] | None  # biases[layer][to]; None for a network without biases
    activations: tuple[str, ...]

    @property
    def sizes(self) -> tuple[int, ...]:
        """Neurons in each layer, the inputs first."""
        return (self.weights[0].shape[0], *(w.shape[1] for w in self.weights))

    @property
    def parameters(self) -> list[Array]:
        """All that training changes: the weights, then the biases."""
        return self.weights + (self.biases or [])

    def is_finite(self) -> bool:
        return all(np.isfinite(parameter).all() for parameter in self.parameters)


def random_network(
    sizes: Sequence[int],
    activations: Sequence[str],
    rng: np.random.Generator,
    *,
    biases: bool = True,
    scale: float = 1.0,
    dtype: DTypeLike = np.float32,
) -> Network:
    """Random weights and zero biases.

    A spread of 1/√inputs keeps u near the steep part of the activation however wide the layer is.
    ReLU silences half of its neurons, so it gets twice the variance.
    """
    weights = []
    for (inputs, neurons), activation in zip(pairwise(sizes), activations, strict=True):
        spread = scale * np.sqrt((2 if ACTIVATIONS[activation].is_one_sided else 1) / inputs)
        weights.append(rng.normal(0, spread, (inputs, neurons)).astype(dtype))
    zeros = [np.zeros(neurons, dtype) for neurons in sizes[1:]]
    return Network(weights, zeros if biases else None, tuple(activations))
