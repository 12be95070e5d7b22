"""A teacher's own exercises, against books, against a student who works by hand, and on random problems."""

import math
import re
from collections import Counter

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bpnn.errors import InputError
from bpnn.teaching.calculator.cells import cell_fields
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.practice import asking
from bpnn.teaching.practice.assignment import Assignment, Box
from bpnn.teaching.practice.fairness import caution
from bpnn.teaching.practice.levels import LEVELS, generate
from bpnn.teaching.practice.own import OwnProblem
from bpnn.teaching.practice.slips import SLIPS
from bpnn.teaching.practice.state import PracticeState
from bpnn.teaching.practice.worksheets import Worksheets
from tests.support.problems import conventions, exercises, problems
from tests.teaching.practice.test_exercises import by_hand
from tests.teaching.practice.test_several_updates import epoch_by_hand


def own(problem, *asked, **more):
    if isinstance(problem, str):
        problem, more = PRESETS[problem].problem, {"conventions": PRESETS[problem].conventions} | more
    updates = more.pop("updates", asking.usual_updates(problem))
    names = asking.named_values(problem, asked) if asked else asking.usual_values(problem, updates)
    fields = {"problem": problem, "asked": names, "updates": updates, **more}
    return Assignment(level="own", own=OwnProblem.checked(fields))


def verdicts(assignment, typed):
    return {box.id: box.slip or box.verdict for box in assignment.deal(0).mark(typed) if box.id in typed}


@pytest.mark.parametrize(
    ("preset", "updates", "printed"),
    [
        (
            "mazur",
            1,
            {"u h1": "0.3775", "E": "0.2984", "new h1→o1": "0.3589", "new x1→h1": "0.1498", "E after": "0.2910"},
        ),
        ("han_kamber", 1, {"δ o1": "0.1311", "δ h1": "-0.0087", "δ h2": "-0.0065"}),
        ("negnevitsky_xor", 1, {"y h1": "0.5250", "e o1": "-0.5097", "δ o1": "-0.1274", "new b o1": "0.3127"}),
        (
            "negnevitsky_and",
            4,
            {"e o1 of update 3": "-1", "new x1→o1 of update 3": "0.2", "new x2→o1 of update 4": "0"},
        ),
        ("li_hang", 3, {"new x1→o1 of update 1": "3", "new x1→o1 of update 3": "2", "new b o1 of update 3": "0"}),
        ("ng_houses", 1, {"total x1→o1": "-650", "total b o1": "-400", "total E": "85000", "new x1→o1": "6,5"}),
    ],
)
def test_the_books_figures_are_right_in_the_books_conventions(preset, updates, printed):
    assignment = own(preset, *(name.partition(" of ")[0] for name in printed), updates=updates)
    assert verdicts(assignment, printed) == dict.fromkeys(printed, "right")


@pytest.mark.parametrize(
    ("preset", "name", "typed", "slip"),
    [
        ("negnevitsky_xor", "u h1", "1.7", "threshold-added"),  # 0.5 + 0.4 + 0.8
        ("negnevitsky_xor", "δ o1", "0.1274", "sign"),
        ("mazur", "new x1→h1", "0.1500", "not-updated"),  # it moves by only 0.0002
        ("hagan", "δ o1", "-1.2608", "half"),  # the book has −2.522
        ("ng_houses", "total x1→o1", "-1300", "not-averaged"),
        ("ng_houses", "new x1→o1", "13.0", "not-averaged"),  # made in a step that has no box
        ("neuron", "y o1", "0.5250", "bias"),  # f(0.4 − 0.3)
        ("neuron", "new x1→o1", "0.8256", "no-slope"),  # 0.4 + (1 − f(0.3))
    ],
)
def test_a_slip_is_named_from_one_box(preset, name, typed, slip):
    assert verdicts(own(preset, name), {name: typed}) == {name: slip}


def test_softmax_with_cross_entropy_by_hand():
    fields = {"weights": [[[1, 2, 0]]], "biases": None, "activations": ["softmax"], "loss": "cross-entropy"}
    problem = PRESETS["neuron"].problem.but(**fields, patterns=[{"input": [1], "target": [1, 0, 0]}])
    y = math.e / (math.e + math.e**2 + 1)
    right = {"y o1": f"{y:.4f}", "E": f"{-math.log(round(y, 4)):.4f}", "δ o1": f"{y - 1:.4f}"}
    assignment = own(problem, *right)
    assert verdicts(assignment, right) == dict.fromkeys(right, "right")
    assert verdicts(assignment, {"y o1": "2.7183"}) == {"y o1": "not-normalised"}
    assert verdicts(assignment, {"δ o1": f"{(y - 1) * y * (1 - y):.4f}"}) == {"δ o1": "needless-slope"}
    assert verdicts(assignment, {"y o1": "-3", "E": "5"}) == {"y o1": "wrong", "E": "wrong"}  # it has no logarithm


def test_momentum_goes_on_from_the_students_own_first_change():
    # w = 10 and E = w², at η = 0.8 and m = 0.1: Δw is −16, and then 0.8·12 − 1.6.
    assignment, names = own("orr_momentum", "change"), ["Δ x1→o1 of update 1", "Δ x1→o1 of update 2"]
    for typed, wanted in [("-16 8", "right right"), ("-16 9.6", "right no-momentum"), ("-14 5", "wrong follows")]:
        assert list(verdicts(assignment, dict(zip(names, typed.split(), strict=True))).values()) == wanted.split()


@pytest.mark.parametrize("scale", [1, 4])
@pytest.mark.parametrize("asked", [(), ("new",)])
def test_working_in_four_decimals_is_right_with_large_weights_too(scale, asked):
    for seed in range(60):
        problem = generate("update", seed)
        problem = problem.but(
            weights=[[[round(scale * w, 1) for w in row] for row in rows] for rows in problem.weights]
        )
        boxes = own(problem.but(rate=scale / 2), *asked).deal(0).mark(by_hand(problem.but(rate=scale / 2)))
        assert {box.verdict for box in boxes} == {"right"}, seed


@pytest.mark.parametrize("slip", ["bias", "no-slope", "slope-of-y", "transposed", "no-rate", "updated-weights"])
def test_a_habit_is_traced_through_steps_that_have_no_box(slip):
    named = Counter()
    for seed in range(40):
        problem = generate("update", seed)
        name = "new x1→h1"
        named[verdicts(own(problem, name), {name: by_hand(problem, slip)[name]})[name]] += 1
    assert named[slip] >= 0.7 * named.total(), named


def test_an_own_epoch_is_marked_like_the_levels():
    for seed in range(20):
        problem = generate("perceptron", seed)
        typed = {
            re.sub("^([uye]) ", r"\1 o1 ", name).replace("row", "update"): text
            for name, text in epoch_by_hand(problem, "tie").items()
        }
        assert set(verdicts(own(problem), typed).values()) <= {"right", "tie", "follows"}
        assert "tie" in verdicts(own(problem), typed).values()


@settings(max_examples=150)
@given(problems() | exercises(), conventions, st.integers(1, 3), st.data())
def test_any_problem_is_an_exercise_whose_rules_agree_with_the_engine(problem, conventions, updates, data):
    updates = min(updates, asking.most_updates(problem))
    asked = data.draw(st.lists(st.sampled_from(asking.askable(problem)), min_size=1, max_size=6))
    try:
        variant = own(problem, *asked, conventions=conventions, updates=updates, varied=True).deal(1)
    except InputError as error:
        assume("cannot be marked fairly" not in str(error))
        raise
    exercise = variant.exercise
    for name, rule in exercise.rules.items():
        assert rule(exercise.values) == pytest.approx(exercise.values[name], abs=1e-9), name
    assert len(exercise.questions) == asking.count_boxes(problem, set(asked), updates)
    typed = {question.name: f"{question.value:.4f}" for question in exercise.questions}
    assert {box.verdict for box in variant.mark(typed)} == {"right"}
    for question in exercise.questions:
        assert question.symbol == asking.symbol_of(question.name.partition(" of ")[0], conventions)
        assert question.lines()
        assert question.slips.keys() <= SLIPS.keys()
    for name, slip in exercise.questions[0].slips.items():
        assert variant.mark({exercise.questions[0].name: f"{slip(exercise.values):.4f}"})[0].verdict == "slip", name


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_gives_a_class_different_numbers_under_the_same_ids(preset):
    assignment, problem = own(preset, varied=True), PRESETS[preset].problem
    assert Assignment.model_validate_json(assignment.model_dump_json()) == assignment
    variants = [exercise for _, exercise in Worksheets(assignment, 1, [""] * 12).variants]
    assert len({tuple(question.value for question in one.questions) for one in variants}) == 12
    assert len({tuple(question.name for question in one.questions) for one in variants}) == 1
    assert {(one.problem.rate, one.problem.patterns[0].input) for one in variants} == {
        (problem.rate, problem.patterns[0].input)
    }
    assert assignment.deal(5).exercise.problem == assignment.deal(5).exercise.problem
    assert (
        assignment.deal(0).exercise.problem.weights == own(preset).deal(5).exercise.problem.weights == problem.weights
    )


def test_a_class_larger_than_the_possible_answers_still_gets_its_sheets():
    assert len(Worksheets(own("negnevitsky_and", "y", updates=1, varied=True), 1, [""] * 9).variants) == 9


@pytest.mark.parametrize("assignment", [*(Assignment(level=level) for level in LEVELS), own("mazur"), own("course")])
def test_the_html_has_a_box_for_each_id_and_no_right_answer(assignment):
    variant = assignment.deal(3)
    html, questions = variant.html({"u o1": '"><b>', "y o1": '"><b>'}), variant.exercise.questions
    assert re.findall('<input name="(.*?)"', html) == [box.id for box in variant.mark({})]
    assert '"><b>' not in html
    long = [text for question in questions if not (text := f"{abs(question.value):.4f}").endswith("0")]
    assert [text for text in long if text in html] == []


def test_a_box_has_its_id_label_verdict_and_slip():
    assert own("neuron", "u", "y", "E").deal(7).mark({"u o1": "0.1000", "y o1": "0.525", "other": "1"}) == [
        Box("u o1", "u_o1", "slip", "bias"),
        Box("y o1", "y_o1", "follows", ""),
        Box("E", "E", "blank", ""),
    ]


def test_a_computed_number_is_used_as_it_is_shown():
    assert own("hagan").deal(0).exercise.problem.patterns[0].target == (1.7071,)


def large(sizes, patterns, **fields):
    activations = ["sigmoid"] * (len(sizes) - 1)
    return PRESETS["neuron"].problem.but(**cell_fields(sizes, True, {}, 1, patterns), activations=activations, **fields)


def test_the_teacher_is_told_where_doing_nothing_passes():
    slow = own(PRESETS["neuron"].problem.but(rate=0.0001), "y", "new x1→o1")
    assert verdicts(slow, {"new x1→o1": "0.4000"}) == {"new x1→o1": "right"}
    assert caution(slow.deal(0).exercise.questions).endswith('as right for "new w_x1→o1".')
    for preset in ("neuron", "mazur", "negnevitsky_and"):
        assert caution(own(preset).deal(0).exercise.questions) == ""


def test_every_slip_can_be_made_somewhere():
    softmax = large((2, 2, 2), 2, update="batch-sum").but(activations=["tanh", "softmax"], loss="cross-entropy")
    assignments = [
        *(Assignment(level=level) for level in LEVELS),
        *map(own, PRESETS),
        own(softmax),
        own("mazur", "gradient"),
    ]
    assignments.append(own("li_hang", updates=18))
    assert {name for one in assignments for q in one.deal(0).exercise.questions for name in q.slips} == SLIPS.keys()


def test_the_largest_network_and_the_most_patterns_are_taken():
    assert len(own(large((12,) * 5, 200)).deal(0).mark({})) == 12


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: own(large((2, 1), 25, update="batch-sum")), "batch of 25 patterns"),
        (lambda: own(large((12,) * 5, 1), "new"), "624 boxes"),
        (lambda: own(large((12,) * 5, 1), "E", updates=2), "at most 1 update"),
        (lambda: own("li_hang", "delta"), "no value called"),
        (lambda: own("neuron").own.but(asked=["δ h1"]), 'no value called "δ h1"'),
        (lambda: own("neuron").own.but(asked=[]), "at least one value"),
        (lambda: own(PRESETS["orr_momentum"].problem.but(rate=1000), updates=24), "too large"),
        (lambda: own(PRESETS["mazur"].problem.but(rate=1000, update_biases=True), "new"), "cannot be marked fairly"),
        (lambda: Assignment.checked({"level": "own"}), "own problem"),
        (lambda: PracticeState.of(own("neuron"), 1).but(problem=PRESETS["mazur"].problem), "does not belong"),
    ],
)
def test_what_cannot_be_an_exercise_is_refused_by_name(make, reason):
    with pytest.raises(InputError, match=reason):
        make().deal(0)
