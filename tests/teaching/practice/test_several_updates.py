"""The levels with more than one update, against students who work by hand and know nothing of the engine."""

import csv
import hashlib
import math
from collections import Counter
from fractions import Fraction

import pytest

from bpnn.errors import InputError
from bpnn.teaching.practice.assignment import Assignment
from bpnn.teaching.practice.levels import check_belongs, generate, level_exercise
from bpnn.teaching.practice.marking import Mark
from bpnn.teaching.practice.worksheets import Worksheets

CELLS = ["x1→o1", "x2→o1", "b o1"]
ACCEPTED = ("right", "follows")


def starting_weights(problem):
    return [problem.weights[0][0][0], problem.weights[0][1][0], problem.biases[0][0]]


def epoch_by_hand(problem, slip=None, only_in_row=None):
    first = weights = [Fraction(str(w)) for w in starting_weights(problem)]
    found = {}
    for row, pattern in enumerate(problem.patterns, 1):
        made = slip if only_in_row in (None, row) else None
        x, t = [*map(int, pattern.input), 1], int(pattern.target[0])
        w1, w2, b = first if made in ("first-weights", "first-weights in u") else weights
        u = w1 * x[0] + w2 * x[1] + (0 if made == "bias" else b)
        y = int(u > 0) if u else 1 - problem.at_zero if made == "tie" else problem.at_zero
        y = -1 if made == "minus-one" and not y else y
        e = {"y-minus-t": y - t, "error-of-u": t - u}.get(made, t - y)
        push = -e if made == "sign" else (1 if t else -1) if made == "needless-update" and not e else e
        rate = 1 if made == "no-rate" else Fraction(str(problem.rate))
        signals = {"no-input": [1, 1, 1], "unchanged": [x[0], x[1], 0]}.get(made, x)
        start = first if made == "first-weights" else weights
        weights = [w + rate * push * signal for w, signal in zip(start, signals, strict=True)]
        numbers = {"u": u, "y": y, "e": e} | {f"new {cell}": w for cell, w in zip(CELLS, weights, strict=True)}
        found |= {f"{name} of row {row}": f"{float(value):.12g}" for name, value in numbers.items()}
    return found


def momentum_by_hand(problem, slip=None):
    """They get the first update rounded to four decimals, and round all that they write down."""
    x, t, rate, m = [*problem.patterns[0].input, 1], problem.patterns[0].target[0], problem.rate, problem.momentum
    first = starting_weights(problem)
    y = 1 / (1 + math.exp(-sum(w * signal for w, signal in zip(first, x, strict=True))))
    gradients = [(y - t) * y * (1 - y) * signal for signal in x]
    weights = [round(w - rate * g, 4) for w, g in zip(first, gradients, strict=True)]

    u = sum(round(w * signal, 4) for w, signal in zip(weights, x, strict=True))
    y = round(1 / (1 + math.exp(-u)), 4)
    delta = round((y - t) * round(y * (1 - y), 4), 4)
    found = {"u o1": u, "y o1": y, "δ o1": delta}
    for cell, w, signal, exact in zip(CELLS, weights, x, gradients, strict=True):
        old_gradient, previous = round(exact, 4), round(-rate * exact, 4)
        gradient = old_gradient if slip == "first-gradient" else round(delta * signal, 4)
        descent = {"sign": rate, "no-rate": -1}.get(slip, -rate) * gradient
        carried = {
            "no-momentum": 0,
            "no-m": previous,
            "momentum-sign": -m * previous,
            "momentum-of-weight": m * w,
            "momentum-of-gradient": m * old_gradient,
            "rate-on-momentum": rate * m * previous,
            "momentum-in-bracket": -rate * m * previous,
        }.get(slip, m * previous)
        found[f"Δ {cell}"] = change = round(descent, 4) + round(carried, 4)
        found[f"new {cell}"] = w + {"unchanged": 0, "change-subtracted": -change}.get(slip, change)
    return {name: f"{value:.4f}" for name, value in found.items()}


BY_HAND = {"perceptron": epoch_by_hand, "momentum": momentum_by_hand}
MADE = {
    "perceptron": [
        *("first-weights", "first-weights in u", "bias", "tie", "minus-one", "y-minus-t", "error-of-u"),
        *("sign", "no-rate", "no-input", "needless-update", "unchanged"),
    ],
    "momentum": [
        *("no-momentum", "no-m", "momentum-sign", "momentum-of-weight", "momentum-of-gradient", "rate-on-momentum"),
        *("momentum-in-bracket", "first-gradient", "sign", "no-rate", "unchanged", "change-subtracted"),
    ],
}


@pytest.fixture(scope="module")
def exercises():
    return {level: [level_exercise(level, generate(level, seed)) for seed in range(200)] for level in BY_HAND}


@pytest.mark.parametrize("level", BY_HAND)
def test_right_working_is_always_accepted(exercises, level):
    for exercise in exercises[level]:
        marks = exercise.mark(BY_HAND[level](exercise.problem))
        assert list(marks.values()) == [Mark("right")] * len(exercise.questions), exercise.problem


@pytest.mark.parametrize(("level", "slip"), [(level, slip) for level in MADE for slip in MADE[level]])
def test_each_slip_is_named_and_nothing_else_is_blamed(exercises, level, slip):
    named, name = Counter(), slip.split()[0]
    for exercise in exercises[level]:
        right, answers = (BY_HAND[level](exercise.problem, made) for made in (None, slip))
        if shown := [question for question in right if right[question] != answers[question]]:
            marks = exercise.mark(answers)
            assert marks[shown[0]].verdict not in ACCEPTED
            named[{mark.detail for mark in marks.values() if mark.verdict in ("slip", "wrong")} == {name}] += 1
    assert named[True] >= 0.95 * named.total() > 100


@pytest.mark.parametrize("slip", MADE["perceptron"])
@pytest.mark.parametrize("row", [1, 2, 3])
def test_after_one_slip_in_the_table_the_later_rows_get_credit(exercises, slip, row):
    for exercise in exercises["perceptron"][::4]:
        marks = exercise.mark(epoch_by_hand(exercise.problem, slip, only_in_row=row))
        assert {mark.verdict for name, mark in marks.items() if not name.endswith(str(row))} <= {*ACCEPTED}


@pytest.mark.parametrize("level", BY_HAND)
@pytest.mark.parametrize("decimals", [1, 2, 3, 4])
def test_no_slip_that_shows_is_accepted(exercises, level, decimals):
    for exercise in exercises[level][::10]:
        for question in exercise.questions:
            assert question.rule(exercise.values) == pytest.approx(question.value)
            for slip in question.slips.values():
                typed = f"{slip(exercise.values):.{decimals}f}"
                verdict = exercise.mark({question.name: typed})[question.name].verdict
                assert (verdict in ACCEPTED) == (abs(float(typed) - question.value) < 1e-9), (question.name, typed)


def test_every_epoch_is_worth_doing(exercises):
    for exercise in exercises["perceptron"]:
        answers = epoch_by_hand(exercise.problem)
        errors, sums = ([answers[f"{letter} of row {row}"] for row in "1234"] for letter in "eu")
        assert set(errors) == {"1", "0", "-1"}
        assert errors.count("0") == 1
        assert "0" in sums
        assert (0, 0) not in [pattern.input for pattern in exercise.problem.patterns]  # it would move the bias alone
        assert f"At u = 0, y = {exercise.problem.at_zero}" in exercise.facts
    assert {exercise.problem.at_zero for exercise in exercises["perceptron"]} == {0, 1}


def test_a_problem_belongs_to_its_level_only():
    for level, changes in [
        ("perceptron", {"rule": "perceptron-target"}),
        ("perceptron", {"activations": ["sign"]}),
        ("perceptron", {"at_zero": -1}),
        ("perceptron", {"update": "batch-sum"}),
        ("perceptron", {"momentum": 0.5}),
        ("perceptron", {"patterns": [{"input": [1, 1], "target": [1]}] * 5}),
        ("momentum", {"momentum": 0}),
        ("output-delta", {"momentum": 0.5}),
    ]:
        problem = generate(level, 0).but(**changes)
        with pytest.raises(InputError, match="does not belong"):
            check_belongs(level, problem)


@pytest.mark.parametrize(("level", "dealt"), [("perceptron", "8a97ac9842418164"), ("momentum", "2f9b551092b7c019")])
def test_a_seed_gives_the_problems_that_it_always_did(exercises, level, dealt):
    problems = [exercise.problem for exercise in exercises[level]]
    numbers = [
        ([(one.input, one.target) for one in p.patterns], p.weights, p.biases, p.rate, p.at_zero, p.momentum)
        for p in problems
    ]
    assert hashlib.sha256(repr(numbers).encode()).hexdigest()[:16] == dealt


@pytest.mark.parametrize("level", BY_HAND)
def test_the_key_for_300_students_has_the_answers_by_hand_and_no_two_alike(level):
    sheets = Worksheets(Assignment(level=level), 1, [""] * 300)
    keys = {}
    for row in csv.DictReader(sheets.key_csv().decode("utf-8-sig").splitlines()):
        keys.setdefault(row["variant"], []).append(float(row["answer"]))
    assert len(set(map(tuple, keys.values()))) == 300
    for key, (_, exercise) in zip(
        keys.values(), Worksheets(Assignment(level=level), 1, [""] * 20).variants, strict=False
    ):
        assert key == pytest.approx([float(text) for text in BY_HAND[level](exercise.problem).values()], abs=2.5e-4)
