"""The only code that changes weights.

Each rule works in place, and uses the gradient's array as scratch paper: on MNIST, making new arrays would
cost as much as the arithmetic.
"""

from typing import Literal, Protocol

import numpy as np

from bpnn.activations import Array

OptimizerName = Literal["sgd", "momentum", "adam"]


class Optimizer(Protocol):
    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None: ...


class GradientDescent:
    """w ← w − rate·∂E/∂w"""

    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None:
        for w, gradient in zip(parameters, gradients, strict=True):
            if rate != 1:
                gradient *= rate
            w -= gradient


class Momentum:
    """v ← 0.9·v + ∂E/∂w, then w ← w − rate·v: a ball that gathers speed on a steady slope."""

    KEEP = 0.9

    def __init__(self, parameters: list[Array]) -> None:
        self.velocities = [np.zeros_like(w) for w in parameters]
        self.steps = 0

    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None:
        self.steps += 1
        for w, gradient, velocity in zip(parameters, gradients, self.velocities, strict=True):
            velocity *= self.KEEP
            velocity += gradient
            w -= np.multiply(velocity, rate, out=gradient)
        _drop_specks(self.velocities, self.steps)


class Adam:
    """w ← w − rate·mean/(√(mean square) + ε), with running means of each weight's own gradient (Kingma and Ba)."""

    KEEP, KEEP_SQUARES, EPSILON = 0.9, 0.999, 1e-8

    def __init__(self, parameters: list[Array]) -> None:
        self.sums = [np.zeros_like(w) for w in parameters]
        self.sums_of_squares = [np.zeros_like(w) for w in parameters]
        self.steps = 0

    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None:
        self.steps += 1
        # We keep fading sums. Dividing each by its fading count of steps gives the mean.
        count = (1 - self.KEEP**self.steps) / (1 - self.KEEP)
        root_count = ((1 - self.KEEP_SQUARES**self.steps) / (1 - self.KEEP_SQUARES)) ** 0.5
        for w, gradient, total, squares in zip(parameters, gradients, self.sums, self.sums_of_squares, strict=True):
            total *= self.KEEP
            total += gradient
            squares *= self.KEEP_SQUARES
            squares += np.square(gradient, out=gradient)
            change = np.sqrt(squares, out=gradient)
            change += self.EPSILON * root_count
            np.divide(total, change, out=change)
            change *= rate * root_count / count
            w -= change
        _drop_specks(self.sums + self.sums_of_squares, self.steps)


def _drop_specks(memories: list[Array], steps: int) -> None:
    """Now and then, zero what has faded to nothing: many processors are very slow on numbers under 1e-38."""
    if steps % 100 == 0:
        for memory in memories:
            memory *= np.abs(memory) > 1e-30


def add_weight_decay(weights: list[Array], gradients: list[Array], l2: float) -> None:
    """The penalty ½·l2·Σw² adds l2·w to each weight's gradient, which pulls the weight towards zero."""
    for w, gradient in zip(weights, gradients, strict=False):  # the biases' gradients follow, and are left alone
        gradient += l2 * w


def make_optimizer(name: OptimizerName, parameters: list[Array]) -> Optimizer:
    if name == "sgd":
        return GradientDescent()
    return Momentum(parameters) if name == "momentum" else Adam(parameters)
