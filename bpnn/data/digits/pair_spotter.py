"""A small network that tells one digit from two that touch. No rule about shapes does: a wide 4 is as wide as "11"."""

from functools import cache
from pathlib import Path

import numpy as np

from bpnn.arrays import Array
from bpnn.backprop import forward
from bpnn.network import Network

SPOTTER_FILE = Path(__file__).parent / "pair_spotter.npz"  # `make_pair_spotter.py` writes it
ACTIVATIONS = ("relu", "relu", "softmax")


@cache
def _spotter() -> Network:
    with np.load(SPOTTER_FILE) as file:
        parameters = [array.astype(np.float32) for array in file.values()]
    return Network(parameters[: len(ACTIVATIONS)], parameters[len(ACTIVATIONS) :], ACTIVATIONS)


def chance_of_a_pair(pixels: Array) -> float:
    """From 0 to 1, for 28×28 pixels."""
    return float(forward(_spotter(), pixels.reshape(1, -1)).y[-1][0, 1])
