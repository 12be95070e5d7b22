"""Autograd must find the Calculator's numbers, and the notebook's own check must be able to fail."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.exports import Export
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.calculator.trajectory import Trajectory
from bpnn.teaching.calculator.working import Working
from bpnn.teaching.notebooks.calculator import calculator_notebook
from tests.support.notebooks import run_notebook, sources
from tests.support.problems import conventions, exercises
from tests.support.scaled_problems import SCALINGS, scaled_problem

USUAL = Conventions()


def check(problem, chosen=USUAL, applied=0):
    solution = solve(problem, Trajectory(problem).after(applied), pattern=1)
    theirs = run_notebook(calculator_notebook(Export(Working(solution, chosen))))
    sign = 1 if problem.is_perceptron else chosen.delta_sign
    for found, delta in zip(theirs["deltas"], solution.whole.deltas, strict=True):
        np.testing.assert_allclose(found.numpy(), sign * np.asarray(delta), rtol=1e-7, atol=1e-12)
    for found, w in zip(theirs["new_weights"], solution.network_after.parameters, strict=False):
        np.testing.assert_allclose(found.numpy(), np.asarray(w), rtol=1e-7, atol=1e-12)
    assert theirs["printed"].count("agrees") == 3
    return theirs


@given(exercises(), conventions, st.integers(0, 5))
def test_any_exercise(problem, chosen, applied):
    check(problem, chosen, applied)


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset(name):
    for applied in (0, 3, 10):
        check(PRESETS[name].problem, PRESETS[name].conventions, applied)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_very_large_and_very_small_numbers(scaling):
    for seed in range(15):
        check(scaled_problem(scaling, seed))


def test_autograd_gives_mazurs_printed_delta():
    assert check(PRESETS["mazur"].problem)["deltas"][-1][0, 0].item() == pytest.approx(0.138498562, abs=1e-9)


@pytest.mark.parametrize(
    ("fields", "delta"),
    [
        ({"activations": ["relu"]}, 0),
        ({"activations": ["step"], "rule": "perceptron", "at_zero": 0}, -1),
        ({"activations": ["sigmoid"], "rule": "perceptron"}, -0.5),
        ({"activations": ["linear"], "rule": "perceptron-target"}, -1),
    ],
)
def test_a_sum_that_is_zero_on_paper(fields, delta):
    neuron = {"patterns": [{"input": [1, 1], "target": [1]}], "weights": [[[0.1], [0.2]]], "biases": [[-0.3]]}
    problem = Problem.checked({**neuron, "rate": 0.1, "loss": "half-squared", **fields})
    assert check(problem)["deltas"][0].item() == pytest.approx(delta)


def test_a_wrong_delta_is_caught():
    text = calculator_notebook(Export(Working(solve(PRESETS["mazur"].problem), USUAL)))
    assert json.loads(text)["nbformat"] == 4
    with pytest.raises(AssertionError, match="not close"):
        run_notebook(text.replace("0.1384985", "0.1384995"))


def test_a_cell_may_be_run_twice():
    text = calculator_notebook(Export(Working(solve(PRESETS["mazur"].problem), USUAL)))
    names = run_notebook(text)
    first = [gradient.tolist() for gradient in names["gradients"] + names["deltas"]]
    exec(next(cell for cell in sources(text, "code") if "E.backward" in cell), names)
    assert [gradient.tolist() for gradient in names["gradients"] + names["deltas"]] == first
