import re

import numpy as np
import pytest
from hypothesis import given

from bpnn.teaching.calculator import exports
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.calculator.working import Working
from tests.support.problems import conventions, problems


@given(problems(), conventions)
def test_the_script_prints_the_same_numbers(problem, chosen):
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
    assert numbers == pytest.approx([*expected, solution.loss_after], abs=0.51 * 10**-chosen.decimals, rel=1e-9)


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
