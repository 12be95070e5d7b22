import json

import pytest

from bpnn.errors import InputError
from bpnn.teaching.calculator.cells import cell_fields, cells, resized, with_cells
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.pasting import typed_into
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.problem_file import Shown, read_problem, write_problem

MAZUR = PRESETS["mazur"].problem
SHOWN = Shown(conventions=Conventions(delta="minus", decimals=6), updates_applied=3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_file_loads_however_it_was_encoded(encoding):
    assert read_problem(write_problem(MAZUR, SHOWN).replace("sigmoid", "Sigmoid").encode(encoding)) == (MAZUR, SHOWN)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "newer bpnn"),
        ({"patterns": [{"input": [0.1, "x"], "target": [0, 1]}]}, "input 2"),
        ({"patterns": [{"input": [float("nan"), 1], "target": [0, 1]}]}, "input 1"),
        ({"patterns": [{"input": [1], "target": [0, 1]}]}, "weights 1: expected 1 rows"),
        ({"weights": [[[1, 2], [3]], [[1, 2], [3, 4]]]}, "weights 1, row 2"),
        ({"biases": [[1, 2], [3]]}, "biases 2"),
        ({"activations": ["softmax", "sigmoid"]}, "Only the output"),
        ({"loss": "cross-entropy", "patterns": [{"input": [1, 1], "target": [2, 0]}]}, "from 0 to 1"),
        ({"ratte": 1}, "ratte"),
    ],
)
def test_a_bad_file_gets_its_cause_named(change, cause):
    with pytest.raises(InputError, match=cause):
        read_problem(json.dumps(MAZUR.model_dump() | change).encode())


@pytest.mark.parametrize(
    "text",
    [
        "1.5\t2\n-3\t4e-1\n",
        "1,5\t2\r\n−3\t0,4\r\n\r\n",
        "1,5;2\n-3;,4",
        "1.5, 2\n-3, .4",
        "1,5 2\n-3 0,4",
        "1.5,2\n-3,0.4",
    ],
)
def test_a_block_pastes_however_it_is_separated(text):
    assert typed_into(MAZUR, Conventions(), "x1→h1", text).weights[0] == ((1.5, 2), (-3, 0.4))


@pytest.mark.parametrize(
    ("cell", "text", "weights"),
    [
        ("x1→h1", "1,2\n3,4", ((1, 2), (3, 4))),
        ("x1→h2", "1,2\n3,4", ((0.15, 1.2), (0.2, 3.4))),
        ("x1→h1", "1,2", ((1.2, 0.25), (0.2, 0.3))),
        ("x1→h1", "1,000.5", ((1000.5, 0.25), (0.2, 0.3))),
        ("x1→h1", "1 000,5", ((1000.5, 0.25), (0.2, 0.3))),
        ("x1→h1", "1,000.5\n2,000.5", ((1000.5, 0.25), (2000.5, 0.3))),
        ("x1→h1", "1,125\t0,5", ((1.125, 0.5), (0.2, 0.3))),
    ],
)
def test_the_shape_of_the_block_settles_what_a_comma_is(cell, text, weights):
    assert typed_into(MAZUR, Conventions(), cell, text).weights[0] == weights


def test_commas_that_the_shape_does_not_settle_are_refused():
    with pytest.raises(InputError, match="could be decimal commas"):
        typed_into(PRESETS["course"].problem, Conventions(), "x1→h1", "1,2\n3,4")


def test_a_column_pastes_into_the_inputs_and_a_threshold_is_minus_the_bias():
    assert typed_into(MAZUR, Conventions(), "x1", "3\n4\n").patterns[0].input == (3, 4)
    assert typed_into(MAZUR, Conventions(offset="threshold"), "b h2", "0,8").biases[0] == (0.35, -0.8)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Weight x1→h1 is empty"),
        ("NaN", "Weight x1→h1 needs a number"),
        ("1\t2\n3\tabc", "Weight x2→h2 needs a number"),
        ("1\t2\n3\t", "Weight x2→h2 is empty"),
        ("1\t2\t3", "x1→h1: the pasted block is 1 × 3"),
        ("1 2\n3 4\n5 6", "block is 3 × 2, but from this cell there is room for 2 × 2"),
        ("1,125", "x1→h1: .* decimal comma or a thousands comma"),
        ("1e999", "x1→h1 must be within"),
    ],
)
def test_a_bad_cell_is_named(text, message):
    with pytest.raises(InputError, match=message):
        typed_into(MAZUR, Conventions(), "x1→h1", text)


def test_resizing_keeps_what_was_typed():
    smaller = resized(MAZUR, (1, 3, 3, 1), {}, seed=0)
    assert smaller.weights[0][0][:2] == (0.15, 0.25)
    assert resized(smaller, (2, 2, 2), cells(MAZUR), seed=0) == MAZUR
    with pytest.raises(InputError, match="1 to 12 neurons"):
        resized(MAZUR, (2, 13), {}, seed=0)


def test_random_fill_is_seeded():
    assert cell_fields((3, 2), True, {}, 5) == cell_fields((3, 2), True, {}, 5) != cell_fields((3, 2), True, {}, 6)


XOR = [((0, 0), (0,)), ((0, 1), (1,)), ((1, 0), (1,)), ((1, 1), (0,))]


@pytest.mark.parametrize(
    "text",
    [
        "0,0,0\n0,1,1\n1,0,1\n1,1,0",
        "x1\tx2\tt\r\n0\t0\t0\r\n0\t1\t1\r\n\r\n1\t0\t1\r\n1\t1\t0\r\n",
        "0 0 0\n0 1 1\n1 0 1\n1 1 0",
    ],
)
@pytest.mark.parametrize("had", [1, 9])
def test_a_pasted_table_becomes_the_patterns(text, had):
    problem = typed_into(with_cells(PRESETS["neuron"].problem, {}, had), Conventions(), "x1", text)
    assert [(pattern.input, pattern.target) for pattern in problem.patterns] == XOR


def test_columns_of_a_table_can_be_pasted_one_by_one_up_to_the_limit():
    problem = typed_into(PRESETS["neuron"].problem, Conventions(), "x1", "0,0\n0,1\n1,0\n1,1")
    problem = typed_into(problem, Conventions(), "t1", "0\n1\n1\n0")
    assert [(pattern.input, pattern.target) for pattern in problem.patterns] == XOR
    assert len(typed_into(problem, Conventions(), "x1", "1 2 3\n" * 200).patterns) == 200
    with pytest.raises(InputError, match="201 × 3, but from this cell there is room for 200 × 3"):
        typed_into(problem, Conventions(), "x1", "1 2 3\n" * 201)
