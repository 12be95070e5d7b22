import json
import re

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.loops import nested_loops
from bpnn.teaching.calculator.matrices import MatrixWorking
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.problem_file import read_problem
from bpnn.teaching.calculator.scene import scene
from bpnn.teaching.calculator.solution import finite_difference, solve
from bpnn.teaching.calculator.steps import all_steps, inspection
from bpnn.teaching.calculator.trajectory import Trajectory
from bpnn.teaching.calculator.working import Working
from bpnn.teaching.notation import as_html, number, weight_places
from tests.support.problems import conventions, exercises, printed_figures, problems
from tests.support.scaled_problems import SCALINGS, scaled_problem

ERRATA = {("mazur", "0.291027924"): "0.291027774", ("han_kamber", "0.1311"): "0.131169"}


class Shown:
    """Stands for a displayed matrix: · multiplies matrices, and ⊙ (as %) multiplies their entries."""

    def __init__(self, rows):
        self.a = np.array(rows)

    def __add__(self, other):
        return Shown(self.a + other.a)

    def __sub__(self, other):
        return Shown(self.a - other.a)

    def __mul__(self, other):
        return Shown(self.a @ other.a if isinstance(other, Shown) else self.a * other)

    def __rmul__(self, factor):
        return Shown(factor * self.a)

    def __mod__(self, other):
        return Shown(self.a * other.a)

    def __neg__(self):
        return Shown(-self.a)


def pocket_calculator(shown, more_keys=()):
    """Work out a displayed line from its text alone, as a student would."""
    text = re.sub(r"×10\^\{(.*?)\}", r"e\1", shown).replace("⟦", "Shown([[").replace(";", "],[").replace("⟧", "]])")
    text = text.translate(str.maketrans({"−": "-", "·": "*", "½": "0.5", "²": "**2", "⊙": "%"}))
    keys = {"exp": np.exp, "ln": np.log, "step": lambda y: y > 0, "Shown": Shown}
    layers = {
        "sigmoid": lambda u: 1 / (1 + np.exp(-u)),
        "bipolar": lambda u: 2 / (1 + np.exp(-u)) - 1,
        "tanh": np.tanh,
        "relu": lambda u: u * (u > 0),
        "linear": lambda u: u,
        "softmax": lambda u: np.exp(u) / np.exp(u).sum(),
    }
    keys |= {name: lambda u, f=f: f(getattr(u, "a", u)) for name, f in layers.items()}
    result = eval(text, keys | dict(more_keys))
    return getattr(result, "a", result)


def every_line(working):
    names = [*weight_places(working.problem.sizes), *(name for layer in working.names for name in layer)]
    return [
        line for step in all_steps(working) + [inspection(working, name) for name in names] for line in step.lines()
    ]


@settings(max_examples=150)
@given(problems(), conventions)
def test_every_displayed_line_works_out_by_hand(problem, chosen):
    for line in every_line(Working(solve(problem), chosen.but(decimals=10))):
        assert pocket_calculator(line.expression.numbers) == pytest.approx(
            pocket_calculator(line.result), rel=1e-5, abs=1e-7
        ), line


@pytest.mark.parametrize("written", ["sums", "matrices"])
@pytest.mark.parametrize("offset", ["bias", "threshold", "input"])
@settings(max_examples=80)
@given(problem=exercises(), chosen=conventions, applied=st.integers(0, 5))
def test_so_does_every_line_of_a_later_update_of_a_whole_exercise(offset, written, problem, chosen, applied):
    thresholds = {
        kind: lambda u, low=low: np.select([getattr(u, "a", u) > 0, getattr(u, "a", u) < 0], [1, low], problem.at_zero)
        for kind, low in (("step", 0), ("sign", -1))
        if problem.is_perceptron
    }
    solution = solve(problem, Trajectory(problem).after(applied), pattern=applied)
    for line in every_line(Working(solution, chosen.but(decimals=10, offset=offset, written=written))):
        worked = np.ravel(pocket_calculator(line.expression.numbers, thresholds))
        assert worked == pytest.approx(np.ravel(pocket_calculator(line.result)), rel=1e-5, abs=1e-7), line


def test_momentum_shows_the_previous_change_and_the_diagram_its_biases_and_targets():
    orr = PRESETS["orr_momentum"].problem
    change, new = all_steps(Working(solve(orr, Trajectory(orr).after(1)), Conventions()))[-2].lines()
    assert (change.expression.numbers, change.result, new.result) == ("−0.8·(−12) + 0.1·(−16)", "8.0000", "2.0000")
    working = Working(solve(PRESETS["negnevitsky_xor"].problem), Conventions(offset="input"))
    assert working.sum_line(0, 0).expression.numbers == "0.5·1 + 0.4·1 + 0.8·(−1)"
    assert "w₀=0.3  t=0<" in scene(working, None, [])


def last_digits(result):
    """What a 1 in the last shown place is worth, for each number of a result."""
    found = re.findall(r"\.(\d+)(?:×10\^\{(.*?)\})?", result.replace("−", "-"))
    return np.array([10.0 ** (int(power or 0) - len(decimals)) for decimals, power in found])


def assert_works_out(line):
    for side in filter(None, (line.expression.numbers, line.terms)):
        miss = np.ravel(abs(pocket_calculator(side) - pocket_calculator(line.result)))
        assert (miss <= 1.501 * last_digits(line.result)).all(), line


@given(problems(widest=12), conventions)
def test_displayed_terms_add_up_at_any_number_of_decimals(problem, chosen):
    for step in all_steps(Working(solve(problem), chosen.but(written="sums"))):
        for line in step.lines():
            if line.terms:
                assert_works_out(line)


@pytest.mark.parametrize("written", ["sums", "matrices"])
@pytest.mark.parametrize("scaling", SCALINGS)
def test_small_and_large_numbers_work_out_to_the_last_shown_digit(scaling, written):
    for seed in range(25):
        chosen = Conventions(written=written, delta=("plus", "minus")[seed % 2])
        for line in every_line(Working(solve(scaled_problem(scaling, seed)), chosen)):
            assert_works_out(line)


def neuron(x, w, t, activation, rate=0.5):
    fields = {"patterns": [{"input": [x], "target": [t]}], "weights": [[[w]]], "biases": None, "rate": rate}
    problem = Problem.checked({**fields, "activations": [activation], "loss": "half-squared"})
    return Working(solve(problem), Conventions())


def as_shown(line):
    return f"{line.expression.numbers} = {line.result}"


def test_small_numbers_keep_their_digits():
    working = neuron(0.0003, 0.2, 0, "linear", rate=0.00125)
    assert as_shown(working.sum_line(0, 0)) == "0.2·0.0003 = 6.000×10^{−5}"
    assert as_shown(working.gradient_line(0, 0, 0)) == "0.0003·(6×10^{−5}) = 1.800×10^{−8}"
    assert all_steps(working)[-2].lines()[0].expression.numbers.startswith("0.2 − 0.00125·")
    assert "δ 6e−05" in scene(working, None, all_steps(working)[:-1])


def test_a_saturated_output_shows_how_far_it_is_from_1():
    # 1/(1 + e^12) = 6.14417×10^−6
    line = neuron(1, 12, 0, "sigmoid").output_delta_line(0)
    assert as_shown(line) == "(0.999993856 − 0)·0.999993856·(1 − 0.999993856) = 6.144×10^{−6}"


def test_typed_numbers_appear_as_typed():
    working = neuron(0.00006, 1234.5678, 0.123456, "linear")
    assert working.sum_line(0, 0).expression.numbers == "1234.5678·0.00006"
    assert working.error_line(0).expression.numbers.startswith("0.123456 − ")
    assert MatrixWorking(working).forward_lines(0)[0].expression.numbers == "⟦0.00006⟧·⟦1234.5678⟧"
    assert all(f"{typed}</text>" in scene(working, None, []) for typed in ("0.00006", "1234.5678"))


def test_an_ordinary_line_has_no_more_than_its_decimals():
    preset = PRESETS["han_kamber"]
    lines = Working(solve(preset.problem), preset.conventions).delta_lines(0, 0)
    assert [*map(as_shown, lines)] == ["(−0.3)·0.1312 = −0.0394", "(−0.0394)·0.3318·(1 − 0.3318) = −0.0087"]


@given(problems())
def test_gradients_match_finite_differences(problem):
    solution = solve(problem)
    assume(
        all(
            np.abs(u).min() > 1e-4
            for u, name in zip(solution.trace.u, problem.activations, strict=True)
            if name == "relu"
        )
    )
    for layer, source, to in weight_places(problem.sizes).values():
        assert finite_difference(solution, layer, source, to) == pytest.approx(
            solution.gradients.weights[layer][source, to], abs=1e-6
        )


def test_every_printed_figure_of_the_textbooks(cases):
    checked = 0
    for example in json.loads((cases / "worked_examples.json").read_text()):
        preset = PRESETS[example["name"]]
        assert read_problem(json.dumps(example["problem"]).encode())[0] == preset.problem
        assert preset.conventions.delta_sign == int(example["printed_delta_is"][0] + "1")
        report = solve(preset.problem).report()
        for name, figures in example["printed"].items():
            for printed, ours in printed_figures(figures, report[name]):
                expected = ERRATA.get((example["name"], printed), printed)
                sign = preset.conventions.delta_sign if name == "delta" else 1
                assert round(sign * ours, len(expected.split(".")[1])) == float(expected), (example["name"], name)
                checked += 1
    assert checked == 59


def results(name, **changes):
    preset = PRESETS[name]
    working = Working(solve(preset.problem.but(**changes)), preset.conventions)
    return {line.name: line.result for step in all_steps(working) for line in step.lines()}


def test_each_book_is_shown_in_its_own_conventions():
    assert results("negnevitsky_xor")["δ_{o1}"] == "−0.1274"
    assert results("negnevitsky_xor")["θ_{h1}^{new}"] == "0.7962"
    assert results("mazur")["w_{h1→o1}^{new}"] == "0.358916480"
    assert results("mazur")["s_{h1}"] == "0.036350306"
    assert results("mazur")["∂E/∂w_{x1→h1}"] == "0.000438568"
    assert "b_{o1}^{new}" not in results("mazur")
    assert results("mazur", update_biases=True)["E_{new}"].startswith("0.280471")


def test_the_nested_loops_agree_with_the_engine():
    problem = PRESETS["course"].problem
    assert (problem.sizes, problem.biases, problem.activations) == ((4, 6, 8), None, ("sigmoid", "linear"))
    errors = np.array(problem.patterns[0].target) - solve(problem).trace.y[-1][0]
    assert nested_loops(problem.patterns[0].input, *problem.weights, problem.patterns[0].target) == pytest.approx(
        errors
    )


def test_guessing_keeps_later_results_off_the_diagram():
    working = Working(solve(PRESETS["mazur"].problem), Conventions())
    steps = all_steps(working)
    drawn = scene(working, steps[1], steps[:1], hide_ahead=True)
    assert "0.5933" in drawn
    assert "0.5969" not in drawn


def test_numbers_never_round_away_to_nothing():
    shown = {
        0.00003: "3.000×10^{−5}",
        0.00006: "6.000×10^{−5}",
        0.00031274: "0.0003127",
        0.00871: "0.0087",
        -0.0: "0.0000",
        -0.25: "−0.2500",
        -123456789: "−1.235×10^{8}",
        float("inf"): "∞",
    }
    assert {value: number(value, 4) for value in shown} == shown
    assert as_html("<b>_{x}") == "&lt;b&gt;<sub>x</sub>"
