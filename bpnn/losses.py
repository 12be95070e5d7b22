"""Losses E, summed over the outputs and averaged over the batch, and the output deltas that they give."""

from typing import Literal

import numpy as np

from bpnn.activations import ACTIVATIONS, softmax_chain
from bpnn.arrays import Array, row_sums
from bpnn.errors import InputError

Loss = Literal["half-squared", "squared", "mean-squared", "cross-entropy"]
PerceptronRule = Literal["perceptron", "perceptron-target"]  # these give a δ without any loss


def share_of_square(loss: str, outputs: int) -> float:
    """A squared loss is Σ(t − y)² times this."""
    return 0.5 if loss == "half-squared" else 1 / outputs if loss == "mean-squared" else 1


def check_pair(loss: Loss, output: str) -> None:
    if loss == "cross-entropy" and not (output in ACTIVATIONS and ACTIVATIONS[output].is_probability):
        raise InputError(f"Cross-entropy needs probabilities, so the output must be sigmoid or softmax, not {output}.")


def loss_terms(loss: Loss, output: str, u: Array, y: Array, t: Array) -> Array:
    """What each output of each example adds to the loss."""
    check_pair(loss, output)
    if loss != "cross-entropy":
        return share_of_square(loss, y.shape[-1]) * (t - y) ** 2
    # Cross-entropy is worked out from u: y may have rounded to exactly 0 or 1, whose logarithms are lost.
    if output == "sigmoid":  # −t·ln y − (1 − t)·ln(1 − y)
        return t * np.logaddexp(0, -u) + (1 - t) * np.logaddexp(0, u)
    shifted = u - u.max(axis=-1, keepdims=True)  # −t·ln y
    return t * (np.log(row_sums(np.exp(shifted))) - shifted)


def output_delta(loss: Loss | PerceptronRule, output: str, y: Array, t: Array) -> Array:
    """δ = ∂E/∂u at the output layer, for each example's own loss."""
    if loss == "cross-entropy":
        check_pair(loss, output)
        # The logarithm's derivative cancels the activation's. With softmax, Σt is usually 1.
        return y - t if output == "sigmoid" else y * row_sums(t) - t
    if loss == "perceptron":  # so that Δw = rate·(t − y)·x
        return y - t
    if loss == "perceptron-target":  # so that Δw = rate·t·x where the answer is wrong
        return -t * (y != t)
    dE_dy = 2 * share_of_square(loss, y.shape[-1]) * (y - t)
    return softmax_chain(y, dE_dy) if output == "softmax" else dE_dy * ACTIVATIONS[output].slope(y)
