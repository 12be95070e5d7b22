"""Rumelhart, Hinton and Williams's encoder: eight inputs must pass through three neurons, and come out again."""

import numpy as np

from bpnn.fitting.dataset import Dataset, Split


def encoder() -> Dataset:
    """The eight patterns are all that there are, so none is left for a test."""
    patterns = Split(np.eye(8, dtype=np.float32), np.arange(8))
    return Dataset("Encoder", tuple("12345678"), patterns, patterns[:0])
