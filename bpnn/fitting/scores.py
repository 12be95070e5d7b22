"""Measuring a network. Nothing here changes it."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array
from bpnn.backprop import Trace, backward, forward, mean_loss
from bpnn.fitting.dataset import Split
from bpnn.losses import Loss
from bpnn.network import Network

ROWS_AT_ONCE = 512
SATURATED_BELOW = 0.1  # a neuron counts as saturated where its slope is under this share of the steepest


class Score(NamedTuple):
    loss: float
    accuracy: float
    rows: int


class LayerHealth(NamedTuple):
    gradient: float  # root mean square of ∂E/∂w
    stuck: float  # share of neurons that are saturated, or for ReLU dead: off for every example


def _or_infinity(size: float) -> float:
    """After an overflow, ∞ − ∞ gives NaN. What it means is: too large."""
    return math.inf if math.isnan(size) else size


def _in_parts(network: Network, split: Split) -> Iterator[tuple[Split, Trace]]:
    for row in range(0, len(split), ROWS_AT_ONCE):
        part = split[row : row + ROWS_AT_ONCE]
        yield part, forward(network, part.inputs())


@np.errstate(all="ignore")  # a diverged network may be measured too
def outputs(network: Network, split: Split) -> Array:
    return np.concatenate([trace.y[-1] for _, trace in _in_parts(network, split)])


@np.errstate(all="ignore")
def score(network: Network, split: Split, loss: Loss) -> Score:
    total_loss, right = 0.0, 0
    for part, trace in _in_parts(network, split):
        t = part.targets(network.sizes[-1], network.activations[-1])
        total_loss += mean_loss(network, trace, t, loss) * len(part)
        right += int(np.count_nonzero(trace.y[-1].argmax(axis=1) == part.labels))
    return Score(_or_infinity(total_loss / len(split)), right / len(split), len(split))


@np.errstate(all="ignore")
def layer_health(network: Network, split: Split, loss: Loss) -> tuple[LayerHealth, ...]:
    trace = forward(network, split.inputs())
    gradients = backward(network, trace, split.targets(network.sizes[-1], network.activations[-1]), loss)
    return tuple(
        LayerHealth(_or_infinity(float(np.linalg.norm(gradient)) / gradient.size**0.5), _stuck_share(name, y))
        for gradient, name, y in zip(gradients.weights, network.activations, trace.y, strict=True)
    )


def _stuck_share(name: str, y: Array) -> float:
    if ACTIVATIONS[name].is_one_sided:
        return float(np.mean(y.max(axis=0) == 0))
    slope = ACTIVATIONS[name].slope
    steepest = slope(np.array((1 + ACTIVATIONS[name].off) / 2))  # halfway between off and on
    return float(np.mean(slope(y) < SATURATED_BELOW * steepest))


class Answers(NamedTuple):
    """For each example: the winning class, and its output."""

    winners: Array
    levels: Array

    @classmethod
    def of(cls, y: Array) -> Self:
        return cls(y.argmax(axis=1).astype(np.int16), y.max(axis=1))

    def confusion(self, labels: Array, classes: int) -> Array:
        """counts[right class, the network's answer]"""
        return np.bincount(labels.astype(int) * classes + self.winners, minlength=classes**2).reshape(classes, classes)

    def confident_mistakes(self, labels: Array) -> Array:
        """The rows answered wrongly, the one with the highest winning output first."""
        wrong = np.flatnonzero(self.winners != labels)
        return wrong[np.argsort(-self.levels[wrong], kind="stable")]
