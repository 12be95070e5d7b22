import csv
import re

import numpy as np
import pytest
from hypothesis import given

from bpnn.errors import InputError
from bpnn.teaching.calculator import exports
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.epoch_table import as_csv
from bpnn.teaching.calculator.exports import Export
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.script import script
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.calculator.trajectory import Trajectory
from bpnn.teaching.calculator.working import Working
from tests.support.problems import conventions, exercises, problems
from tests.support.scaled_problems import SCALINGS, scaled_problem


def with_table(problem, chosen, updates):
    trajectory = Trajectory(problem)
    return Export.of(Working(solve(problem, trajectory.after(updates)), chosen), trajectory, updates)


def printed_and_expected(problem, chosen):
    solution, printed = solve(problem), []
    with np.printoptions():
        exec(script(Export(Working(solution, chosen))), {"print": lambda *parts, **_: printed.extend(map(str, parts))})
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
    working = Export(Working(solve(problem), Conventions()))
    # u = −0.099976, y = 0.475027, δ = (y − 1)·y·(1 − y) = −0.130916, and the gradient is 0.00006·δ
    assert r"0.00006\cdot (-0.1309)$\\" + "\n" + r"$= -7.855\times 10^{-6}$" in exports.latex(working)
    assert all(text in exports.printable(working) for text in ("0.00006·(−0.1309)", "−7.855×10<sup>−6</sup>"))


@given(exercises(), conventions)
def test_latex_is_plain_ascii_with_matched_brackets(problem, chosen):
    latex = exports.latex(with_table(problem, chosen, 3))
    assert latex.isascii()
    assert latex.count("{") == latex.count("}")
    assert latex.count("$") % 2 == 0


def test_the_printout_is_whole_and_needs_no_network():
    page = exports.printable(with_table(PRESETS["mazur"].problem, PRESETS["mazur"].conventions, 0))
    assert all(text in page for text in ("0.593269992", "0.291027774", "biases frozen", "<svg"))
    assert not re.search("http|<script|<link", page)


def run_script(export):
    lines = []
    with np.printoptions():
        exec(script(export), {"print": lambda *parts, **_: lines.append(" ".join(map(str, parts)))})
    return lines


@given(exercises(), conventions)
def test_the_scripts_table_is_the_engines(problem, chosen):
    export = with_table(problem, chosen.but(decimals=9), 7)
    learning = sum(column.kind == "New weights" for column in export.columns)
    printed = [line for line in run_script(export) if line.startswith("  new weights")]
    for line, row in zip(printed, export.rows, strict=True):
        numbers = [float(found) for found in re.findall(r"-?\d+\.\d*(?:e[+-]\d+)?", line)]
        assert numbers == pytest.approx(row.lines[-1][-learning:], abs=1e-8, rel=1e-8)


def test_negnevitskys_table_is_in_every_export():
    preset = PRESETS["negnevitsky_and"]
    export = with_table(preset.problem, preset.conventions, 20)
    table = list(
        csv.reader(as_csv(Trajectory(preset.problem), preset.conventions, 20).decode("utf-8-sig").splitlines())
    )
    assert table[0] == ["update", "epoch", "x_1", "x_2", "t_1", "y_1", "e_1", "w_x1→o1", "w_x2→o1"]
    assert list(map(float, table[3])) == [3, 1, 1, 0, 0, 1, -1, 0.2, -0.1]
    assert list(map(float, table[-1])) == [20, 5, 1, 1, 1, 1, 0, 0.1, 0.1]
    assert "3 1 1 0 0 1 −1 0.2 −0.1 4" in " ".join(re.sub("<.*?>", " ", exports.printable(export)).split())
    assert "3 & 1 & ${1}$ & ${0}$ & ${0}$ & ${1}$ & ${-1}$ & ${0.2}$ & ${-0.1}$" in exports.latex(export)
    assert [line for line in run_script(export) if line.startswith("  new")][-1] == "  new weights [0.1000 0.1000]"


def test_a_long_table_is_printed_without_its_middle_and_saved_whole():
    preset = PRESETS["negnevitsky_xor_table"]
    updates = [row.update for row in with_table(preset.problem, preset.conventions, 2500).rows]
    assert (len(updates), updates[0], updates[-1]) == (300, 1, 2500)
    assert as_csv(Trajectory(preset.problem), preset.conventions, 2500).count(b"\n") == 2501
    with pytest.raises(InputError, match="up to 14,"):
        as_csv(Trajectory(PRESETS["course"].problem), preset.conventions, 50_000)
