"""Many copies of a chain of single neurons as one wide network, so that one pass of the engine serves them all.

A point is one copy's numbers: its weights, then its biases. `points` has a row for each copy.
"""

import numpy as np

from bpnn.arrays import Array
from bpnn.backprop import backward, forward
from bpnn.losses import loss_terms
from bpnn.network import Network
from bpnn.teaching.calculator.problem import Problem


def side_by_side(problem: Problem, points: Array) -> Network:
    """The copies share the input. After that, each neuron feeds only its own copy."""
    columns, layers = np.array(points.T, np.float64, order="C"), len(problem.weights)
    weights = [columns[:1], *map(np.diag, columns[1:layers])]
    return Network(weights, list(columns[layers:]) or None, problem.activations)


def own_entries(arrays: list[Array]) -> list[Array]:
    """Views of each copy's own numbers in the wide network's parameters, or in their gradients."""
    return [array.reshape(-1)[:: len(array) + 1 if array.ndim == 2 and len(array) > 1 else 1] for array in arrays]


def patterns(problem: Problem) -> tuple[Array, Array]:
    return np.array([p.input for p in problem.patterns]), np.array([p.target for p in problem.patterns])


def outputs(problem: Problem, points: Array, x: Array) -> Array:
    """A row for each copy, with its output at each x."""
    return forward(side_by_side(problem, points), x[:, None]).y[-1].T


def losses(problem: Problem, points: Array) -> Array:
    """Each copy's mean loss on all the patterns."""
    x, t = patterns(problem)
    trace = forward(side_by_side(problem, points), x)
    return loss_terms(problem.loss, problem.activations[-1], trace.u[-1], trace.y[-1], t).mean(axis=0)


def slopes(problem: Problem, points: Array) -> Array:
    """The gradient of that loss at each point."""
    network, (x, t) = side_by_side(problem, points), patterns(problem)
    return np.column_stack(own_entries(backward(network, forward(network, x), t, problem.loss).parameters))
