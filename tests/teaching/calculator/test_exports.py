import re

import numpy as np
import pytest
from hypothesis import given

from bpnn.teaching.calculator import exports
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.calculator.working import Working
from tests.support.problems import conventions, problems
from tests.support.scaled_problems import SCALINGS, scaled_problem


def printed_and_expected(problem, chosen):
    solution, printed = solve(problem), []
    with np.printoptions():
        exec(exports.script(Working(solution, chosen)), {"print": lambda *parts, **_: printed.extend(map(str, parts))})
    report, expected = solution.report(), [solution.loss]
    for layer, weights in enumerate(report["new_weights"]):
        expected += [layer + 1, *report["u"][layer], *report["y"][layer]]
        expected += [*chosen.delta_sign * np.array(report["delta"][layer]), *np.ravel(weights)]
        if problem.biases:
            expected += [*chosen.offset_sign * np.array(report["new_biases"][layer])]
    numbers = [float(found) for found in re.findall(r"-?\d+\.?\d*(?:e[+-]\d+)?", " ".join(printed))]
    return numbers, [*expected, solution.loss_after]


@given(problems(), conventions)
def test_the_script_prints_the_same_numbers(problem, chosen):
    printed, expected = printed_and_expected(problem, chosen)
    assert printed == pytest.approx(expected, abs=0.51 * 10**-chosen.decimals, rel=1e-9)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_the_script_keeps_at_least_two_significant_digits(scaling):
    for seed in range(25):
        printed, expected = printed_and_expected(scaled_problem(scaling, seed), Conventions())
        assert printed == pytest.approx(expected, rel=0.05, abs=1e-14)


def test_the_printout_and_latex_keep_the_digits_of_small_numbers():
    problem = PRESETS["neuron"].problem.but(patterns=[{"input": [0.00006, 0.5], "target": [1]}])
    working = Working(solve(problem), Conventions())
    # u = −0.099976, y = 0.475027, δ = (y − 1)·y·(1 − y) = −0.130916, and the gradient is 0.00006·δ
    assert r"0.00006\cdot (-0.1309)$\\" + "\n" + r"$= -7.855\times 10^{-6}$" in exports.latex(working)
    assert all(text in exports.printable(working) for text in ("0.00006·(−0.1309)", "−7.855×10<sup>−6</sup>"))


@given(problems(), conventions)
def test_latex_is_plain_ascii_with_matched_brackets(problem, chosen):
    latex = exports.latex(Working(solve(problem), chosen))
    assert latex.isascii()
    assert latex.count("{") == latex.count("}")
    assert latex.count("$") % 2 == 0


def test_the_printout_is_whole_and_needs_no_network():
    page = exports.printable(Working(solve(PRESETS["mazur"].problem), PRESETS["mazur"].conventions))
    assert all(text in page for text in ("0.593269992", "0.291027774", "biases frozen", "<svg"))
    assert not re.search("http|<script|<link", page)
