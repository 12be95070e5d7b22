"""What is learned from which columns, as guessed and as overruled."""

import csv
import json
from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner

from bpnn.cli.train import train as train_command
from bpnn.data.defaults import default_recipe, following
from bpnn.data.tables import read_table, table_dataset
from bpnn.errors import InputError
from bpnn.fitting.dataset import in_own_units
from bpnn.formats.migrations import _table_2
from bpnn.inference import predict
from bpnn.storage import Model, load_model, save_model
from bpnn.training import train
from bpnn.ui.runs.tables import TableFile, Uploads, prepare

ROWS = range(60)
SIZE = [round(1 + n * 37 % 60 / 7, 2) for n in ROWS]
AGE = [n * 7 % 13 + 20 for n in ROWS]
COST = [round(50_000 * size - 900 * age) for size, age in zip(SIZE, AGE, strict=True)]
KIND = ["ab"[size > 5] for size in SIZE]


def content_of(header=True, **columns):
    rows = [list(columns)] * header + list(zip(*columns.values(), strict=True))
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def table_of(header=True, **columns):
    return read_table(content_of(header, **columns), "t.csv")


def test_several_numbers_are_predicted_in_their_own_units_by_a_saved_network():
    table = table_of(size=SIZE, age=AGE, cost=COST, tax=[size / 1000 for size in SIZE])
    data = table_dataset(table, ["cost", 4])
    assert (data.labels, data.task, len(data.train), len(data.test)) == (("cost", "tax"), "numbers", 48, 12)
    costs = in_own_units(np.vstack([data.train.labels, data.test.labels]), data.quantities)[:, 0]
    np.testing.assert_allclose(np.sort(costs), sorted(COST), atol=0.1)
    model = load_model(save_model(Model.of(train(data, default_recipe("table", data)), data)))
    answer = predict(model, model.encoding.encode_row({"size": "6", "age": "25"}))
    assert answer == pytest.approx({"cost": 277_500, "tax": 0.006}, rel=0.05)


def test_the_test_rows_span_a_skewed_target():
    data = table_dataset(table_of(size=SIZE, y=[round(1.2**n, 3) for n in ROWS]))
    bands = np.searchsorted(
        [1.2 ** (n - 0.5) for n in range(5, 60, 5)], in_own_units(data.test.labels, data.quantities)
    )
    assert sorted(bands.ravel()) == list(range(12))


@pytest.mark.parametrize(
    ("columns", "label", "task"),
    [
        ({"type": KIND, "size": SIZE, "cost": COST}, "cost", "numbers"),
        ({"quality": KIND, "size": SIZE, "price": COST}, "price", "numbers"),
        ({"price": COST, "size": SIZE, "lat": SIZE[::-1]}, "price", "numbers"),
        ({"sex": KIND, "size": SIZE, "rings": [int(1.05**n) for n in ROWS]}, "rings", "numbers"),
        ({"size": SIZE, "class": COST}, "class", "numbers"),
        ({"size": SIZE, "month": [n % 12 + 1 for n in ROWS]}, "month", "classes"),
        ({"type": KIND, "size": SIZE, "habitat": ["pqr"[n % 3] for n in ROWS]}, "type", "classes"),
        ({"type": KIND, "size": SIZE, "bought": ["yn"[n % 2] for n in ROWS]}, "bought", "classes"),
        ({"fuel": COST, "size": SIZE, "car": [f"car {n}x" for n in ROWS]}, "fuel", "numbers"),
        ({"size": SIZE, "cost": COST, "remarks": [""] * 60}, "cost", "numbers"),
        ({"size": SIZE, "y1": COST, "y2": SIZE[::-1]}, "y1, y2", "numbers"),
    ],
)
def test_the_likely_label_and_task(columns, label, task):
    data = table_dataset(table_of(**columns))
    assert (data.label, data.task) == (label, task)


def test_unreadable_numbers_are_refused_rather_than_passed_over():
    with pytest.raises(InputError, match='"balance" has 60 different values'):
        table_dataset(table_of(kind=KIND, size=SIZE, balance=[f"{cost}{'-' * (cost > 2e5)}" for cost in COST]))


def test_each_guess_can_be_overruled():
    table = table_of(id=ROWS, size=SIZE, kind=KIND, grade=[n % 3 for n in ROWS])
    assert table_dataset(table).encoding.input_names == ("size", "kind = a", "kind = b")
    data = table_dataset(table, task="numbers", leave_out=["KIND"], keep=[1])
    assert (data.encoding.input_names, data.quantities[0].name) == (("id", "size"), "grade")
    for overrules, cause in (
        ({"label": "kind", "task": "numbers"}, '"kind" holds "a", "b", which are not numbers'),
        ({"label": "size", "task": "classes"}, '"size" has 60 different values'),
        ({"label": ["grade", "size"], "task": "classes"}, "a 1 in just one"),
        ({"leave_out": ["size", "kind"]}, "no column is left"),
    ):
        with pytest.raises(InputError, match=cause):
            table_dataset(table, **overrules)


@pytest.mark.parametrize("bits", [(0, 1), (False, True)])
def test_a_one_hot_label_is_one_label(bits):
    table = table_of(size=SIZE, **{name: [bits[n % 3 == k] for n in ROWS] for k, name in enumerate("pqr")})
    data = table_dataset(table)
    assert (data.classes, data.input_count, np.bincount(data.test.labels).tolist()) == (("p", "q", "r"), 1, [4, 4, 4])
    assert table_dataset(table, "q").encoding.input_names == ("size",)


@pytest.mark.parametrize("inputs", [2, 3, 5])
def test_a_truth_table_is_learned_whole(inputs):
    rows = np.array(list(product([0, 1], repeat=inputs)))
    data = table_dataset(table_of(n=range(len(rows)), **dict(zip("abcde", rows.T, strict=False)), odd=rows.sum(1) % 2))
    assert (len(data.train), len(data.test), data.input_count) == (2**inputs, 0, inputs)
    assert "has no test" in data.notes[0]
    assert train(data, default_recipe("table", data)).history[-1].train.accuracy == 1


def test_a_half_adder_has_two_outputs():
    data = table_dataset(table_of(a=[0, 0, 1, 1], b=[0, 1, 0, 1], sum=[0, 1, 1, 0], carry=[0, 0, 0, 1]))
    assert data.labels == ("sum", "carry")
    assert min(train(data, default_recipe("table", data)).history[-1].train.r2s) > 0.999


def test_a_lone_input_may_count_the_rows():
    data = table_dataset(table_of(x=range(6), square=[n * n for n in range(6)]))
    assert (data.encoding.input_names, data.task) == (("x",), "numbers")


@pytest.mark.parametrize(
    ("cells", "classes", "says"),
    [
        (["AA", "Aa", "aa"] * 20, ("AA", "Aa", "aa"), ""),
        (["AA"] * 50 + ["Aa"] * 8 + ["aa", "AA."], ("AA", "Aa", "aa"), '"AA." as "AA"'),
        (["hid", "hId", "hod"] * 20, ("hId", "hid", "hod"), ""),
        (["M", "F"] * 29 + ["m", "F"], ("F", "M"), '"m" as "M"'),
        (["apple", "pear"] * 29 + ["apple.", "Pear"], ("apple", "pear"), '"apple." as "apple", "Pear" as "pear"'),
        (["NA", "EU", "APAC"] * 20, ("APAC", "EU", "NA"), ""),
        (["NA", "Europe", "Asia"] * 20, ("Asia", "Europe", "NA"), ""),
        (["MALE", "FEMALE"] * 29 + ["NA"] * 2, ("FEMALE", "MALE"), "Dropped 2 rows"),
        (["YES", "NO", "NA"] * 20, ("NO", "YES"), "Dropped 20 rows"),
    ],
)
def test_spellings(cells, classes, says):
    data = table_dataset(table_of(size=SIZE, label=cells))
    assert data.classes == classes
    assert says in " ".join(data.notes) if says else not data.notes


def test_typed_categories_keep_their_case_and_a_gap_turns_none_on():
    encoding = table_dataset(table_of(gene=["AA", "Aa", "aa", "?"] * 15, kind=KIND)).encoding
    typed = [encoding.encode_row({"gene": text})[0].tolist() for text in ("aa", "Aa", "")]
    assert typed == [[0, 0, 1], [0, 1, 0], [0, 0, 0]]


def test_a_version_1_link_reads_its_table_by_the_first_rules():
    content = b"n,gene,kind\n1,AA,x\n2,aa,y\n3,B,x\n4,?,y\n5,aa,x\n6,B,X\n7,B,NA\n8,B,y\n"
    _, data = prepare(content, TableFile(**_table_2({"name": "t", "digest": "", "label": 3})))
    assert (data.classes, len(data.train), len(data.test)) == (("x", "y"), 5, 2)
    assert data.encoding.input_names == ("n", "gene = aa", "gene = B")
    assert data.encoding.columns[1].fills


def test_the_recipe_follows_the_task_and_keeps_the_students_own_settings():
    table = table_of(size=SIZE, kind=KIND, cost=COST)
    classes, numbers = table_dataset(table, "kind"), table_dataset(table, "cost")
    usual, own = default_recipe("table", classes), {"hidden": (3,), "epochs": 7, "seed": 4, "optimizer": "sgd"}
    start = default_recipe("table", classes, **own)
    there = following(start, usual, numbers)
    assert there == default_recipe("table", numbers, **own)
    assert following(there, default_recipe("table", numbers), classes) == start
    odd = following(start.but(output="sigmoid", one_output=True, rate=0.123), usual, numbers)
    assert (odd.output, odd.loss, odd.one_output, odd.rate) == ("linear", "half-squared", False, 0.123)


def test_an_upload_is_read_once_and_so_is_a_refusal():
    calls = []
    uploads = Uploads(lambda function, *arguments: calls.append(arguments) or function(*arguments))
    uploads.contents["d"], file = content_of(size=SIZE, kind=KIND), TableFile(name="t", digest="d")
    read = uploads.preview(file).file
    assert (read.labels, read.task, read.header, read.encoding) == ((2,), "classes", True, "utf-8")
    assert uploads.dataset(read).classes == ("a", "b")
    for _ in range(2):
        with pytest.raises(InputError, match="not numbers"):
            uploads.dataset(read.but(task="numbers"))
    assert list(uploads.preview(read.but(task="numbers")).cells) == ["size", "kind"]
    assert len(calls) == 2


def report(path, *flags):
    return json.loads(
        CliRunner().invoke(train_command, ["--data", path, "--json", *flags], catch_exceptions=False).stdout
    )


def test_the_command_takes_every_overrule(tmp_path):
    (path := tmp_path / "t.csv").write_bytes(content_of(ш=SIZE, б=AGE, в=KIND, я=COST).decode().encode("cp1251"))
    said = report(path, "--encoding", "cp1251", "--label", "я", "--label", "1", "--leave-out", "3", "--epochs", "1")
    assert (said["label"], said["task"]) == (["я", "ш"], "numbers")
    said = report(path, "--no-header", "--label", "2", "--task", "numbers", "--epochs", "1")
    assert (said["label"], said["task"]) == (["column 2"], "numbers")
    assert "--encoding" in CliRunner().invoke(train_command, ["--data", path, "--epochs", "1"]).stderr


def test_real_classroom_tables_reach_their_scores(cases):
    for case in csv.DictReader((cases / "tables" / "expected.csv").read_text().splitlines()):
        said = report(cases / "tables" / case["file"])
        rows = said["train_rows"] + said["validation_rows"] + said["test_rows"]
        label = f"column {case['label']}" if case["label"].isdigit() else case["label"]
        assert (said["label"], said["task"], rows) == ([label], case["task"], int(case["rows"]))
        score = said["test_r2" if case["task"] == "numbers" else "test_accuracy"]
        assert score >= float(case["least"]) if case["least"] else (score, said["train_accuracy"]) == (None, 1), case
