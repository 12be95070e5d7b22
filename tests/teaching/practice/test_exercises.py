import csv
import hashlib
import math
from collections import Counter

import pytest

from bpnn.errors import InputError
from bpnn.teaching.practice.assignment import Assignment
from bpnn.teaching.practice.levels import check_belongs, generate, level_exercise
from bpnn.teaching.practice.marking import MORE_DECIMALS, Mark
from bpnn.teaching.practice.worksheets import Worksheets


def by_hand(problem, slip=None):
    """A student with a pocket calculator, who rounds after every operation that they write down."""

    def f(u):
        return round(1 / (1 + math.exp(-u)), 4)

    def slope(y):
        y = f(y) if slip == "slope-of-y" else y
        return 1 if slip == "no-slope" else round(y * (1 - y), 4)

    def weight(layer, i, j, turned):
        rows = problem.weights[layer]
        return rows[j][i] if turned and len(rows) == len(rows[0]) else rows[i][j]

    letters, signals, found = "xo" if len(problem.weights) == 1 else "xho", [problem.patterns[0].input], {}
    turned_forward = slip == "transposed" and problem.sizes != (2, 2, 2)  # there the forward pass is given
    for layer, biases in enumerate(problem.biases):
        signals.append([])
        for j, b in enumerate(biases):
            u = sum(round(weight(layer, i, j, turned_forward) * x, 4) for i, x in enumerate(signals[layer]))
            found[f"u {letters[layer + 1]}{j + 1}"] = u = u + (0 if slip == "bias" else b)
            signals[-1].append(f(u))
            found[f"y {letters[layer + 1]}{j + 1}"] = signals[-1][-1]
    factor = {"sign": -1, "factor-2": 2}.get(slip, 1)
    found["slope o1"] = slope(signals[-1][0])
    found["E"] = abs(factor) * round((problem.patterns[0].target[0] - signals[-1][0]) ** 2, 4) / 2
    deltas = {
        "o": [
            round(factor * (y - t) * slope(y), 4) for y, t in zip(signals[-1], problem.patterns[0].target, strict=True)
        ]
    }
    if "h" in letters:
        deltas["h"] = []
        for i, y in enumerate(signals[1]):
            shift = [problem.rate * y * d * (slip == "updated-weights") for d in deltas["o"]]
            paths = [
                round(round(weight(1, i, j, slip == "transposed") - shift[j], 4) * d, 4)
                for j, d in enumerate(deltas["o"])
            ]
            deltas["h"].append(round(sum(paths) * slope(y), 4))
    rate = {"no-rate": 1, "not-updated": 0}.get(slip, problem.rate)
    for layer, letter in enumerate(letters[1:]):
        for j, d in enumerate(deltas[letter]):
            found[f"δ {letter}{j + 1}"] = d
            found[f"new b {letter}{j + 1}"] = problem.biases[layer][j] - rate * d
            for i, x in enumerate(signals[layer]):
                found[f"new {letters[layer]}{i + 1}→{letter}{j + 1}"] = problem.weights[layer][i][j] - rate * round(
                    d * x, 4
                )
    return {name: f"{value:.4f}" for name, value in found.items()}


@pytest.fixture(scope="module")
def exercises():
    return [(level, level_exercise(level, generate(level, seed))) for level in DEALT for seed in range(200)]


def test_right_answers_with_four_decimals_are_always_accepted(exercises):
    for _, exercise in exercises:
        answers = {name: text.replace(".", ",") for name, text in by_hand(exercise.problem).items()}
        assert [mark.verdict for mark in exercise.mark(answers).values()] == ["right"] * len(exercise.questions)


DEALT = {  # teachers reprint worksheets from a seed, so these never change
    "sigmoid": "6843b7f27cc8fc4a",
    "neuron": "ab8d0f91db6a0a8f",
    "forward": "73a54b842cb5a582",
    "output-delta": "4236228c66a1db7e",
    "hidden-delta": "ddb638b7209ba1a3",
    "update": "a7de4fd68f83fa62",
}


@pytest.mark.parametrize("level", DEALT)
def test_a_seed_gives_the_problems_that_it_always_did(level):
    problems = [generate(level, seed) for seed in range(100)]
    problems += [exercise.problem for _, exercise in Worksheets(Assignment(level=level), 1, [""] * 40).variants]
    numbers = [(p.patterns[0].input, p.patterns[0].target, p.weights, p.biases, p.rate) for p in problems]
    assert hashlib.sha256(repr(numbers).encode()).hexdigest()[:16] == DEALT[level]


APPLIES = {
    "bias": ("neuron", "forward", "output-delta", "update"),
    "no-slope": ("output-delta", "hidden-delta", "update"),
    "slope-of-y": ("sigmoid", "output-delta", "hidden-delta", "update"),
    "sign": ("output-delta", "hidden-delta", "update"),
    "factor-2": ("forward", "output-delta", "hidden-delta", "update"),
    "transposed": ("forward", "hidden-delta", "update"),
    "no-rate": ("update",),
    "not-updated": ("update",),
    "updated-weights": ("hidden-delta", "update"),
}


@pytest.mark.parametrize("slip", APPLIES)
def test_each_slip_is_named_and_nothing_else_is_blamed(exercises, slip):
    named = Counter()
    for level, exercise in exercises:
        if level in APPLIES[slip]:
            marks = exercise.mark(by_hand(exercise.problem, slip)).values()
            named[{mark.detail for mark in marks if mark.verdict in ("slip", "wrong")} == {slip}] += 1
    assert named[True] >= 0.95 * named.total() > 0


ACCEPTED = ("right", "follows")


@pytest.mark.parametrize("decimals", range(7))
def test_no_slip_is_accepted_however_it_is_rounded(exercises, decimals):
    for _, exercise in exercises[::4]:
        for question in exercise.questions:
            for name, slip in question.slips.items():
                typed = f"{slip(exercise.values):.{decimals}f}"
                if float(typed) != pytest.approx(question.value, abs=1e-9):  # a sum can be exactly 1
                    verdict = exercise.mark({question.name: typed})[question.name].verdict
                    assert verdict not in ACCEPTED, (exercise.problem, question.name, name, typed)


@pytest.mark.parametrize("decimals", [1, 2, 3, 4])
@pytest.mark.parametrize("earlier", [None, "bias", "sign", "no-slope", "factor-2"])
def test_an_old_weight_is_never_accepted_as_the_new_one(exercises, earlier, decimals):
    for level, exercise in exercises[::2]:
        if level == "update":
            old = {name: text for name, text in by_hand(exercise.problem, "not-updated").items() if "new" in name}
            answers = by_hand(exercise.problem, earlier) | {name: f"{float(old[name]):.{decimals}f}" for name in old}
            marks = exercise.mark(answers)
            assert not [name for name in old if marks[name].verdict in ACCEPTED]


@pytest.mark.parametrize("decimals", range(4))
def test_a_right_answer_is_never_blamed_for_its_rounding(exercises, decimals):
    for _, exercise in exercises[::4]:
        for question in exercise.questions:
            mark = exercise.mark({question.name: f"{question.value:.{decimals}f}"})[question.name]
            assert mark in (Mark("right"), Mark("unreadable", MORE_DECIMALS))


def test_a_rounded_weight_counts_only_where_no_slip_rounds_alike():
    problem = generate("update", 0).but(
        patterns=[{"input": [1, 1], "target": [1]}],
        weights=[[[0.5, 0.5], [-0.5, -0.5]], [[0.2], [-0.2]]],
        biases=[[0, 0], [0]],
        rate=0.4,
    )
    # Every y is 0.5, so δ of o1 is −0.125, δ of h1 is −0.00625, and x1→h1 goes from 0.5 to 0.5025.
    marks = [
        level_exercise("update", problem).mark({"new x1→h1": typed})["new x1→h1"]
        for typed in ("0.5025", "0.503", "0.50", "0.5", "0.500")
    ]
    unclear = Mark("unreadable", MORE_DECIMALS)
    assert marks == [Mark("right"), Mark("right"), unclear, unclear, Mark("slip", "not-updated")]


def test_a_flipped_sign_is_blamed_once_and_then_followed(exercises):
    for level, exercise in exercises:
        if level == "update":
            verdicts = [mark.verdict for mark in exercise.mark(by_hand(exercise.problem, "sign")).values()]
            assert verdicts == ["right"] * 6 + ["slip"] + ["follows"] * 11


def test_a_problem_belongs_to_its_level_only():
    problem = generate("update", 0)
    check_belongs("update", problem)
    for changes in ({"biases": None}, {"update_biases": False}, {"loss": "squared"}):
        with pytest.raises(InputError, match="does not belong"):
            check_belongs("update", problem.but(**changes))
    with pytest.raises(InputError, match="does not belong"):
        level_exercise("neuron", problem)


def test_each_rule_agrees_with_the_engine(exercises):
    for _, exercise in exercises[::20]:
        for question in exercise.questions:
            assert question.rule(exercise.values) == pytest.approx(question.value)


def test_follow_through_rounding_and_nonsense():
    problem = generate("neuron", 0).but(
        patterns=[{"input": [1, 1, 1], "target": [1]}], weights=[[[0.5], [0.3], [0.1]]], biases=[[0.2]]
    )

    def verdicts(u, y):
        return [mark.verdict for mark in level_exercise("neuron", problem).mark({"u o1": u, "y o1": y}).values()]

    assert verdicts("1.1", "0,75") == ["right", "right"]
    assert verdicts("2", "0.8808") == ["wrong", "follows"]
    assert verdicts("1", "0.8") == ["unreadable", "unreadable"]
    assert verdicts("3", "0.5") == ["wrong", "wrong"]
    assert verdicts("abc", "0.7503") == ["unreadable", "right"]
    assert verdicts("", "1e999") == ["unreadable"]


def test_worksheets_differ_and_keep_names_as_text():
    names = ["<script>alert(1)</script>", "=1+1", "Zoë"]
    sheets = Worksheets(Assignment(level="sigmoid"), 4, names)
    for page in (sheets.sheets(), sheets.key()):
        assert "&lt;script&gt;" in page
        assert "<script" not in page
        assert "http" not in page
    answer = f"{sheets.variants[0][1].questions[0].value:.4f}"
    assert answer in sheets.key()
    assert answer not in sheets.sheets()
    rows = list(csv.DictReader(sheets.key_csv().decode("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows[::2]] == ["'" + names[0], "'=1+1", "Zoë"]
    assert rows[0]["answer"] == answer
    many = [exercise.problem for _, exercise in Worksheets(Assignment(level="sigmoid"), 4, [""] * 300).variants]
    assert len({problem.patterns[0].input for problem in many}) == 300
    assert many[0] == sheets.variants[0][1].problem
