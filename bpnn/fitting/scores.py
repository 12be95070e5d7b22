"""Measuring a network. Nothing here changes it."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array
from bpnn.backprop import Trace, backward, forward, mean_loss
from bpnn.fitting.dataset import Quantity, Split
from bpnn.losses import Loss
from bpnn.network import Network

ROWS_AT_ONCE = 512
SATURATED_BELOW = 0.1  # a neuron counts as saturated where its slope is under this share of the steepest


class Score(NamedTuple):
    loss: float
    accuracy: float | None  # for classes
    rows: int
    r2s: tuple[float, ...] = ()  # for each number to predict: 1 is perfect, and 0 is as good as always saying the mean
    rmses: tuple[float, ...] = ()  # and its root mean squared error, in its own units

    @property
    def r2(self) -> float | None:
        return sum(self.r2s) / len(self.r2s) if self.r2s else None

    @property
    def rmse(self) -> float | None:
        return sum(self.rmses) / len(self.rmses) if self.rmses else None

    @property
    def merit(self) -> float:
        """The accuracy or R², whichever there is."""
        return self.accuracy or self.r2 or 0.0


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


def class_levels(y: Array, activation: str) -> Array:
    """A column for each class, from off = 0 to on = 1. A lone output speaks for class 1, and against class 0."""
    off = ACTIVATIONS[activation].off
    levels = (y - off) / (1 - off) if off else y
    return levels if y.shape[1] > 1 else np.hstack([1 - levels, levels])


@np.errstate(all="ignore")
def score(network: Network, split: Split, loss: Loss, quantities: tuple[Quantity, ...] = ()) -> Score:
    activation, total_loss, ys = network.activations[-1], 0.0, []
    for part, trace in _in_parts(network, split):
        total_loss += mean_loss(network, trace, part.targets(network.sizes[-1], activation), loss) * len(part)
        ys.append(trace.y[-1])
    y, rows, mean = np.concatenate(ys), len(split), _or_infinity(total_loss / len(split))
    if split.has_classes:
        return Score(
            mean, int(np.count_nonzero(class_levels(y, activation).argmax(axis=1) == split.labels)) / rows, rows
        )
    t = split.labels.astype(float)
    errors, variances = np.mean((t - y) ** 2, axis=0), t.var(axis=0)
    r2s = np.where(variances > 0, 1 - errors / variances, 0)
    rmses = np.sqrt(errors) * ([quantity.spread for quantity in quantities] or 1)
    return Score(mean, None, rows, tuple(r2s.tolist()), tuple(rmses.tolist()))


def guessing(examples: Split, split: Split) -> float:
    """The accuracy of always naming the commonest class of the examples. R² compares with such a guess by itself."""
    return float(np.mean(split.labels == np.bincount(examples.labels).argmax())) if split.has_classes else 0.0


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
    def of(cls, network: Network, split: Split) -> Self:
        y = outputs(network, split)
        return cls(class_levels(y, network.activations[-1]).argmax(axis=1).astype(np.int16), y.max(axis=1))

    def confusion(self, labels: Array, classes: int) -> Array:
        """counts[right class, the network's answer]"""
        return np.bincount(labels.astype(int) * classes + self.winners, minlength=classes**2).reshape(classes, classes)

    def confident_mistakes(self, labels: Array) -> Array:
        """The rows answered wrongly, the one with the highest winning output first."""
        wrong = np.flatnonzero(self.winners != labels)
        return wrong[np.argsort(-self.levels[wrong], kind="stable")]
