"""The forward pass and the backward pass. Every page and every command uses these two functions.

    x input    w weight    b bias    u = Σ w·x + b    y = f(u)    t target    E loss    δ = ∂E/∂u

Each row of x, u, y, t and δ is one example, so a single example is a batch of one.
`a.dot(b)` multiplies matrices: it does the sum Σ for every neuron and every example at once.
"""

from dataclasses import dataclass

import numpy as np

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array, column_sums
from bpnn.losses import Loss, PerceptronRule, loss_terms, output_delta
from bpnn.network import Network


@dataclass(slots=True)
class Trace:
    """What the forward pass saw, a layer at a time. Layer 0 is the first one after the inputs."""

    x: list[Array]  # what each layer received: the input, or the y of the layer before
    u: list[Array]
    y: list[Array]


@dataclass(slots=True)
class Gradients:
    deltas: list[Array]  # ∂E/∂u
    weights: list[Array]  # ∂E/∂w
    biases: list[Array]  # ∂E/∂b; empty for a network without biases

    @property
    def parameters(self) -> list[Array]:
        """In the order of `Network.parameters`."""
        return self.weights + self.biases


def forward(network: Network, x: Array) -> Trace:
    """Send the input through the layers, from left to right."""
    trace = Trace([], [], [])
    for layer, w in enumerate(network.weights):
        u = x.dot(w)
        if network.biases:
            u += network.biases[layer]
        y = ACTIVATIONS[network.activations[layer]].f(u)
        trace.x.append(x)
        trace.u.append(u)
        trace.y.append(y)
        x = y  # this layer's output is the next one's input
    return trace


def mean_loss(network: Network, trace: Trace, t: Array, loss: Loss) -> float:
    """E: how far the outputs are from the targets, averaged over the examples."""
    terms = loss_terms(loss, network.activations[-1], trace.u[-1], trace.y[-1], t)
    return float(terms.sum(dtype=np.float64)) / len(t)


def backward(network: Network, trace: Trace, t: Array, loss: Loss | PerceptronRule) -> Gradients:
    """Send the blame for the error back through the layers, from right to left."""
    gradients = Gradients([], [], [])
    delta = output_delta(loss, network.activations[-1], trace.y[-1], t) / len(t)  # E is the mean over the batch
    for layer in reversed(range(len(network.weights))):
        x, w = trace.x[layer], network.weights[layer]
        gradients.deltas.insert(0, delta)
        # A weight's gradient: the signal at its start times the δ at its end. A bias's signal is always 1.
        gradients.weights.insert(0, x.T.dot(delta))
        if network.biases:
            gradients.biases.insert(0, column_sums(delta))
        # A hidden neuron's δ: the δs that it feeds, each times the weight on the way, times its own slope.
        if layer > 0:
            delta = delta.dot(w.T) * ACTIVATIONS[network.activations[layer - 1]].slope(x)
    return gradients


def input_gradient(network: Network, gradients: Gradients) -> Array:
    """∂E/∂x: one step further back than training needs. It tells which inputs mattered."""
    return gradients.deltas[0].dot(network.weights[0].T)
