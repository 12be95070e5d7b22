from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from bpnn.backprop import forward
from bpnn.network import Network
from bpnn.teaching.perceptron.neurons import (
    GATES,
    MAX_POINTS,
    XOR_SOLVED,
    XOR_UNSOLVED,
    Neuron,
    Point,
    free_place,
    hidden_obstacle,
    inputs,
    misread,
    outputs_at,
)
from bpnn.teaching.perceptron.rule import MAX_UPDATES, as_problem, history, next_update

tenths = st.integers(-20, 20).map(lambda n: n / 10)
neurons = st.builds(Neuron, w1=tenths, w2=tenths, b=tenths)
point_sets = st.lists(st.builds(Point, x1=tenths, x2=tenths, target=st.integers(0, 1)), min_size=1, max_size=6)


def exactly(*numbers):
    return [Fraction(str(number)) for number in numbers]


def fires(weights, x1, x2):
    w1, w2, b, x1, x2 = exactly(*weights, x1, x2)
    return int(w1 * x1 + w2 * x2 + b >= 0)


def is_separable(places, targets):
    rows = [(1 - 2 * t) * np.array([*x, 1.0]) for x, t in zip(places, targets, strict=True)]
    return linprog(np.zeros(3), rows, -np.ones(len(rows)), bounds=(None, None)).success


@given(point_sets, neurons)
def test_the_rule_is_that_of_exact_fractions(points, neuron):
    w, rows = exactly(*neuron.weights), []
    for update in range(31):
        rows.append(list(map(float, w)))
        point = points[update % len(points)]
        error = point.target - fires(w, point.x1, point.x2)
        w = [part + error * x / 10 for part, x in zip(w, exactly(point.x1, point.x2, 1), strict=True)]
    problem = as_problem(points, neuron, 0.1)
    assert history(problem, 30).weights.tolist() == rows
    coming = next_update(problem, history(problem, 30))
    assert (coming.point, coming.is_misread, coming.after.tolist()) == (30 % len(points), error != 0, [*map(float, w)])


@given(neurons)
@pytest.mark.parametrize(("gate", "stop"), [("AND", "settled"), ("OR", "settled"), ("XOR", "cycle")])
def test_and_and_or_settle_and_xor_never_does(gate, stop, neuron):
    assert history(as_problem(GATES[gate], neuron, 0.4), MAX_UPDATES, True).stop == stop


@given(point_sets, neurons)
def test_a_verdict_agrees_with_linear_programming(points, neuron):
    past = history(as_problem(points, neuron, 0.5), MAX_UPDATES, True)
    if past.stop:
        assert (past.stop == "settled") == is_separable(inputs(points), [point.target for point in points])
    else:
        assert "neither settled nor repeated" in past.verdict()


def test_xors_cycle_and_its_working():
    problem = as_problem(GATES["XOR"], Neuron(w1=0, w2=0, b=0), 1)
    # By hand, the epochs end on (−1, 0, −1), (−1, 0, 0) and (−1, 0, 0).
    assert history(problem, 11).verdict() == ""
    verdict = history(problem, 50).verdict()
    assert "Epoch 3 made corrections, yet ended on the weights that it began with: w₁ = −1, w₂ = 0, b = 0." in verdict
    assert [line[2:] for line in next_update(problem, history(problem, 1)).lines] == [
        ("0·0 + 0·1 + (−1)", "−1"),
        ("", "0"),
        ("1 − 0", "1"),
        ("0 + 1·1·0", "0"),
        ("0 + 1·1·1", "1"),
        ("(−1) + 1·1", "0"),
    ]


@given(point_sets, st.tuples(neurons, neurons, neurons))
def test_the_hidden_plane(points, layer):
    hidden = [[fires(neuron.weights, point.x1, point.x2) for neuron in layer[:2]] for point in points]
    targets = [point.target for point in points]
    assert misread(points, layer) == [fires(layer[2].weights, *h) != t for h, t in zip(hidden, targets, strict=True)]
    assert (hidden_obstacle(points, layer) is None) == is_separable(hidden, targets)


def test_xor_with_a_layer():
    assert not any(misread(GATES["XOR"], XOR_SOLVED))
    assert hidden_obstacle(GATES["XOR"], XOR_UNSOLVED) == "same corner"
    copying = Neuron(w1=1, w2=0, b=-0.5), Neuron(w1=0, w2=1, b=-0.5), XOR_SOLVED[2]
    assert hidden_obstacle(GATES["XOR"], copying) == "crosswise"


@pytest.mark.parametrize("varied", range(3))
def test_many_variants_at_once_are_the_two_layer_network(varied):
    x, values, layer = inputs(GATES["XOR"]), np.linspace(-2, 2, 5), [list(neuron.weights) for neuron in XOR_SOLVED]
    layer[varied][:2] = values[:, None], values[None]
    together = outputs_at(x, layer).y
    for (i, w1), (j, w2) in product(enumerate(values), repeat=2):
        layer[varied][:2] = w1, w2
        table = np.array(layer, float).T
        network = Network([table[:2, :2], table[:2, 2:]], [table[2, :2], table[2, 2:]], ("step, 1 at 0",) * 2)
        assert together[:, i, j].tolist() == forward(network, x).y[-1][:, 0].tolist()


def test_new_points_do_not_cover_old_ones():
    points = list(GATES["AND"])
    while len(points) < MAX_POINTS:
        x1, x2 = free_place(points)
        assert np.hypot(*(inputs(points) - (x1, x2)).T).min() >= 0.5
        points.append(Point(x1=x1, x2=x2, target=1))
