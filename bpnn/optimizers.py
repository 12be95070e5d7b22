"""The only code that changes weights. Each rule changes them in place; `add_scaled(a, c, b)` is a += c·b."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from bpnn.arrays import Array, add_scaled, blend, flush_tiny, over_root


class Optimizer(Protocol):
    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None: ...


class GradientDescent:
    """w ← w − rate·∂E/∂w"""

    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None:
        for w, gradient in zip(parameters, gradients, strict=True):
            add_scaled(w, -rate, gradient)


class Momentum:
    """v ← keep·v + ∂E/∂w, then w ← w − rate·v: a ball that gathers speed on a steady slope."""

    def __init__(self, parameters: list[Array], keep: float) -> None:
        self.keep, self.steps = keep, 0
        self.velocities = [np.zeros_like(w) for w in parameters]

    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None:
        self.steps += 1
        for w, gradient, v in zip(parameters, gradients, self.velocities, strict=True):
            v *= self.keep
            v += gradient
            add_scaled(w, -rate, v)
        flush_tiny(self.velocities, self.steps)


class Adam:
    """Each weight's step is its mean gradient m over the root of its mean square v (Kingma and Ba, section 2)."""

    beta1, beta2, epsilon = 0.9, 0.999, 1e-8

    def __init__(self, parameters: list[Array]) -> None:
        self.steps = 0
        self.means = [np.zeros_like(w) for w in parameters]
        self.mean_squares = [np.zeros_like(w) for w in parameters]

    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None:
        self.steps += 1
        # m and v start at 0, so at first they are too small. These undo that.
        m_scale, root_v_scale = 1 - self.beta1**self.steps, (1 - self.beta2**self.steps) ** 0.5
        rate, epsilon = rate * root_v_scale / m_scale, self.epsilon * root_v_scale
        for w, gradient, m, v in zip(parameters, gradients, self.means, self.mean_squares, strict=True):
            blend(m, self.beta1, gradient)  # m ← β₁·m + (1 − β₁)·g
            blend(v, self.beta2, gradient**2)  # v ← β₂·v + (1 − β₂)·g²
            add_scaled(w, -rate, over_root(m, v, epsilon))  # w ← w − rate·m/(√v + ε)
        flush_tiny(self.means + self.mean_squares, self.steps)


class WeightDecay:
    """The penalty ½·l2·Σw² adds l2·w to each weight's gradient, which pulls the weight towards zero."""

    def __init__(self, optimizer: Optimizer, l2: float) -> None:
        self.optimizer, self.l2 = optimizer, l2

    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None:
        for w, gradient in zip(parameters, gradients, strict=True):
            if w.ndim == 2:  # the biases are left alone
                add_scaled(gradient, self.l2, w)
        self.optimizer.step(parameters, gradients, rate)


OPTIMIZERS: dict[str, Callable[[list[Array], float], Optimizer]] = {  # from the parameters and the momentum
    "sgd": lambda _, __: GradientDescent(),
    "momentum": Momentum,
    "adam": lambda parameters, _: Adam(parameters),
}
