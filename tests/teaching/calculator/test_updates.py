import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpnn.errors import InputError
from bpnn.teaching.calculator.learner import Learner
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.problem_file import read_problem
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.calculator.trajectory import Trajectory
from bpnn.teaching.sigmoid import Neuron
from tests.support.problems import printed_figures

MAZUR = PRESETS["mazur"].problem


def gate(targets, **fields):
    patterns = [{"input": [n // 2, n % 2], "target": [t]} for n, t in enumerate(targets)]
    usual = {
        "weights": [[[0.3], [-0.1]]],
        "biases": [[-0.2]],
        "rate": 0.1,
        "activations": ["step"],
        "rule": "perceptron",
    }
    return Problem.checked({"patterns": patterns} | usual | fields)


def test_a_sum_that_is_zero_on_paper_is_zero():
    problem = MAZUR.but(
        patterns=[{"input": [1, 1], "target": [1]}],
        weights=[[[0.1, 0.5, -0.4], [0.2, 0.3, 0.6]], [[0.7], [-0.8], [0.9]]],
        biases=[[-0.3, 0.1, 0.1], [-0.3]],
        activations=["relu", "linear"],
        update_biases=True,
    )
    report = solve(problem).report()
    assert (report["u"][0][0], report["delta"][0][0], round(report["loss_after"], 4)) == (0, 0, 3.5649)
    assert Neuron(x1=1, x2=1, w1=0.1, w2=0.2, b=-0.3).u == 0


@pytest.mark.parametrize(
    ("weights", "bias", "u"), [((1000.1, -1000), -0.1, 0), ((1e-20, 0), 0, 1e-20), ((1, 1e-12), -1, 1e-12)]
)
def test_only_rounding_error_counts_as_zero(weights, bias, u):
    problem = gate([1], weights=[[[w] for w in weights]], biases=[[bias]]).but(
        patterns=[{"input": [1, 1], "target": [1]}]
    )
    assert solve(problem).report()["u"] == [[pytest.approx(u, rel=1e-3, abs=0)]]


tenths = st.integers(-20, 20).map(lambda n: Fraction(n, 10))


@given(
    st.lists(st.tuples(tenths, tenths, st.booleans()), min_size=1, max_size=5),
    st.tuples(tenths, tenths, tenths),
    st.sampled_from([("step", 0), ("sign", -1)]),
    st.sampled_from([1, 0, -1]),
    st.sampled_from(["perceptron", "perceptron-target"]),
)
def test_the_perceptron_judges_every_tie_as_exact_fractions_do(patterns, start, kind, at_zero, rule):
    (activation, low), w = kind, list(start)
    for update in range(300):
        *x, is_high = patterns[update % len(patterns)]
        u, t = w[0] * x[0] + w[1] * x[1] + w[2], 1 if is_high else low
        y = 1 if u > 0 else low if u < 0 else at_zero
        push = t - y if rule == "perceptron" else t * (y != t)
        w = [old + Fraction(1, 10) * push * signal for old, signal in zip(w, [*x, 1], strict=True)]
    problem = gate([1], activations=[activation], at_zero=at_zero, rule=rule).but(
        patterns=[{"input": [float(a), float(b)], "target": [1 if high else low]} for a, b, high in patterns],
        weights=[[[float(start[0])], [float(start[1])]]],
        biases=[[float(start[2])]],
    )
    assert Trajectory(problem).after(300).values.tolist() == list(map(float, w))


@pytest.mark.parametrize("momentum", [0, 0.7])
@pytest.mark.parametrize("update", ["online", "batch-sum", "batch-mean"])
@pytest.mark.parametrize(("loss", "share"), [("half-squared", 1), ("squared", 2), ("mean-squared", 2 / 3)])
def test_patterns_batches_and_momentum_follow_their_definitions(loss, share, update, momentum):
    rng = np.random.default_rng(0)
    x, t, w = rng.normal(size=(5, 2)), rng.normal(size=(5, 3)), rng.normal(size=(2, 3))
    patterns = [{"input": a, "target": b} for a, b in zip(x.tolist(), t.tolist(), strict=True)]
    problem = Problem.checked(
        {"patterns": patterns, "weights": [w.tolist()], "biases": None, "activations": ["linear"], "rate": 0.05}
        | {"loss": loss, "update": update, "momentum": momentum}
    )
    change = 0
    for number in range(12):
        rows = [number % 5] if update == "online" else list(range(5))
        each = [share * np.outer(x[row], x[row] @ w - t[row]) for row in rows]
        previous, change = (
            change,
            -0.05 * (np.mean if update == "batch-mean" else np.sum)(each, axis=0) + momentum * change,
        )
        w = w + change
    last = solve(problem, Trajectory(problem).after(11), pattern=99)
    np.testing.assert_allclose(last.network_after.weights[0], w)
    np.testing.assert_allclose(last.gradients.weights[0], each[-1])
    if momentum:
        np.testing.assert_allclose(last.previous_changes[0], previous)


def test_running_on_says_why_it_stops():
    assert Trajectory(gate([0, 0, 0, 1], update_biases=False)).run_on(0, 0) == (20, "settled")
    assert Trajectory(gate([0, 1, 1, 0])).run_on(1, 0)[1] == "cycle"
    updates, why = Trajectory(MAZUR).run_on(0, 0.001)
    losses = [Learner(MAZUR, Trajectory(MAZUR).after(n)).loss() for n in (updates - 1, updates)]
    assert (why, losses[0] > 0.001 >= losses[1]) == ("tolerance", True)


def test_ten_thousand_updates_reach_mazurs_published_outputs():
    trajectory = Trajectory(MAZUR)
    assert solve(MAZUR, trajectory.after(10_000)).trace.y[-1][0] == pytest.approx([0.015912196, 0.984065734], abs=2e-6)
    assert trajectory.losses(10_000)[10_000] == pytest.approx(0.0000351085, rel=1e-3)
    assert trajectory.after(1234).values.tolist() == Trajectory(MAZUR).after(1234).values.tolist()


def test_diverging_updates_are_refused():
    with pytest.raises(InputError, match="lower learning rate"):
        Trajectory(PRESETS["hagan"].problem.but(rate=50)).after(1000)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"rule": "gradient", "loss": "squared"}, "no slope"),
        ({"rule": "gradient"}, "Loss is missing"),
        ({"at_zero": 2}, "At u = 0"),
    ],
)
def test_a_problem_that_cannot_learn_is_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        gate([0, 1], **fields)


def test_every_printed_figure_of_seventeen_published_problems(cases):
    published = json.loads((cases / "textbook_problems.json").read_text())
    assert len(published) == 17
    for case in published:
        problem, _ = read_problem(json.dumps(case["problem"]).encode())
        trajectory = Trajectory(problem)
        for check in case["checks"]:
            report = solve(problem, trajectory.after(check["updates"] - 1)).report()
            ours = [report["new_weights"], report["new_biases"]]
            for printed, value in printed_figures([check["weights"], check.get("biases")], ours):
                last_digit = 10.0 ** Decimal(printed).as_tuple().exponent
                allowed = 0 if problem.is_perceptron else check.get("tolerance", last_digit)
                assert abs(value - float(printed)) <= allowed, (case["name"], check["updates"])
