import csv
import math
from itertools import product

import numpy as np
import pytest

from bpnn.activations import ACTIVATIONS, sigmoid, softmax
from bpnn.backprop import backward, forward, input_gradient, mean_loss
from bpnn.errors import InputError
from bpnn.losses import loss_terms, output_delta
from bpnn.network import random_network

HIDDEN = ["sigmoid", "bipolar", "tanh", "relu", "linear"]
PAIRS = [
    *product([*HIDDEN, "softmax"], ["half-squared", "squared"]),
    ("sigmoid", "cross-entropy"),
    ("softmax", "cross-entropy"),
]


def numerical_gradient(loss, array):
    gradient = np.zeros_like(array)
    for index in np.ndindex(array.shape):
        kept = array[index]
        array[index] = kept + 1e-6
        above = loss()
        array[index] = kept - 1e-6
        gradient[index] = (above - loss()) / 2e-6
        array[index] = kept
    return gradient


@pytest.mark.parametrize("biases", [True, False])
@pytest.mark.parametrize("hidden", HIDDEN)
@pytest.mark.parametrize(("output", "loss"), PAIRS)
def test_gradients_match_finite_differences(hidden, output, loss, biases):
    rng = np.random.default_rng(3)
    network = random_network([3, 8, 7, 2], [hidden, hidden, output], rng, biases=biases, dtype=np.float64)
    for b in network.biases or []:
        b += rng.normal(size=b.shape)
    x, t = rng.normal(size=(4, 3)), rng.random((4, 2))
    gradients = backward(network, forward(network, x), t, loss)
    found = [*gradients.parameters, input_gradient(network, gradients)]
    for array, gradient in zip([*network.parameters, x], found, strict=True):
        expected = numerical_gradient(lambda: mean_loss(network, forward(network, x), t, loss), array)
        np.testing.assert_allclose(gradient, expected, atol=1e-7)


@pytest.mark.parametrize("hidden", HIDDEN)
@pytest.mark.parametrize(("output", "loss"), PAIRS)
def test_float32_stays_float32(hidden, output, loss):
    network = random_network([3, 4, 2], [hidden, output], np.random.default_rng(0))
    trace = forward(network, np.ones((5, 3), np.float32))
    gradients = backward(network, trace, np.ones((5, 2), np.float32), loss)
    assert {array.dtype.name for array in [*trace.u, *trace.y, *gradients.deltas, *gradients.parameters]} == {"float32"}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_extreme_sums_are_stable(dtype):
    assert sigmoid(np.array([-1275, 1275], dtype)).tolist() == [0, 1]
    assert softmax(np.array([1000, 1000, 0], dtype)).tolist() == [0.5, 0.5, 0]
    u = np.array([[40]], dtype)
    assert loss_terms("cross-entropy", "sigmoid", u, sigmoid(u), np.zeros_like(u)).item() == pytest.approx(40)
    u = np.array([[1000, 0]], dtype)
    assert loss_terms("cross-entropy", "softmax", u, softmax(u), np.array([[0, 1]], dtype)).sum() == 1000


def test_activations_are_the_textbook_ones():
    e = math.exp(-0.7)
    expected = {
        "sigmoid": 1 / (1 + e),
        "bipolar": (1 - e) / (1 + e),
        "tanh": math.tanh(0.7),
        "relu": 0.7,
        "linear": 0.7,
    }
    assert {name: float(ACTIVATIONS[name].f(np.array(0.7))) for name in HIDDEN} == pytest.approx(expected)


def test_the_course_sigmoid_table(cases):
    rows = list(csv.DictReader((cases / "sigmoid_table.csv").read_text().splitlines()))
    assert len(rows) == 21
    for row in rows:
        assert sigmoid(np.array(float(row["u"]))) == pytest.approx(float(row["f"]), abs=5.1e-10)


@pytest.mark.parametrize("output", ["bipolar", "tanh", "relu", "linear"])
def test_cross_entropy_needs_probabilities(output):
    with pytest.raises(InputError, match=output):
        output_delta("cross-entropy", output, np.ones((1, 1)), np.ones((1, 1)))
