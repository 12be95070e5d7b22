import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from bpnn.data.defaults import default_recipe
from bpnn.data.pictures import draw_strokes
from bpnn.data.plane import xor
from bpnn.storage import load_model
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.training import train
from tests.support.browser import DIGITS, ROOT


@pytest.fixture
def bpnn(tmp_path):
    def run(*arguments, encoding=None):
        paths = [str(tmp_path / word[1:]) if word.startswith("@") else word for word in arguments]
        return subprocess.run(
            [sys.executable, "-m", "bpnn", *paths],
            cwd=ROOT,
            capture_output=True,
            text=True,
            encoding=encoding,
            timeout=120,
        )

    return run


def test_train_uses_the_pages_defaults(bpnn):
    report, expected = json.loads(bpnn("train", "--data", "xor", "--json").stdout), train(xor(), default_recipe("xor"))
    assert (report["train_rows"], report["classes"], report["test_accuracy"]) == (4, ["0", "1"], 1)
    assert report["train_loss"] == expected.history[-1].train.loss
    assert report["train_seconds"] > 0


def test_train_on_a_table_and_save(bpnn, tmp_path):
    rows = [f"{'Ä' if n < 20 else 'B'};{n},5;{n % 3}" for n in range(40)]
    (tmp_path / "t.csv").write_text("\n".join(["kind;size;noise", *rows]), encoding="utf-8")
    done = bpnn(
        "train",
        "--data",
        "@t.csv",
        "--label",
        "1",
        "--hidden",
        "6,4",
        "--optimizer",
        "momentum",
        "--save",
        "@n.npz",
        "--json",
    )
    assert sorted(json.loads(done.stdout)["classes"]) == ["B", "Ä"]
    assert load_model((tmp_path / "n.npz").read_bytes()).network.sizes == (2, 6, 4, 2)


def test_predict_gives_a_line_a_file_in_order(bpnn, tmp_path):
    draw_strokes(DIGITS["7"], 14).save(tmp_path / "seven.png")
    Image.new("L", (99, 99), 180).save(tmp_path / "grey.png")
    done = bpnn("predict", "--json", "@grey.png", "@seven.png", "@missing.png")
    grey, seven, missing = map(json.loads, done.stdout.splitlines())
    assert (grey["label"], seven["label"], missing["label"], len(seven["outputs"])) == (None, 7, None, 10)
    assert "No digit" in grey["error"]
    assert done.returncode == 1


def test_step(bpnn, tmp_path):
    (tmp_path / "p.json").write_text(PRESETS["mazur"].problem.model_dump_json())
    report = json.loads(bpnn("step", "@p.json", "--json").stdout)
    assert report["delta"][1][0] == pytest.approx(0.138498562, abs=1e-9)
    assert report["new_biases"] == [[0.35, 0.35], [0.6, 0.6]]
    assert "loss: 0.298371109" in bpnn("step", "@p.json").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train --data nowhere", "nowhere"),
        ("train --data xor --rate nan", "Learning rate must be a finite number"),
        ("train --data xor --hidden a", "whole numbers"),
        ("train --data xor --activation swish", "swish"),
        ("train --data xor --output relu --loss cross-entropy", "sigmoid or softmax"),
        ("train --data xor --output linear --activation linear --rate 99", "Diverged"),
        ("train --data xor --save @no/n.npz", "Cannot write"),
        ("train --data @", "no IDX file"),
        ("step README.md", "not valid JSON"),
        ("predict --model README.md x.png", "not a network"),
    ],
)
def test_bad_input_gets_one_line(bpnn, arguments, cause):
    done = bpnn(*arguments.split(), "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_a_taken_port_gets_one_line(bpnn):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = bpnn("--port", str(taken.getsockname()[1]), "--no-browser")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "--port" in done.stderr


@pytest.fixture
def cp1252(monkeypatch):
    """What Python writes on a Western Windows, wherever the output is not the console's own window."""
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")


def test_predict_in_cp1252(bpnn, tmp_path, cp1252):
    draw_strokes(DIGITS["7"], 14).save(tmp_path / "é七.png")
    done = bpnn("predict", "@é七.png", "@八.png", encoding="cp1252")
    assert done.stdout.endswith("é\\u4e03.png: 7\n")
    assert (done.stderr.count("\n"), done.stderr[:6]) == (1, "bpnn: ")
    lines = bpnn("predict", "--json", "@é七.png", "@😀.png", encoding="cp1252").stdout.splitlines()
    assert [Path(json.loads(line)["file"]).name for line in lines] == ["é七.png", "😀.png"]


def test_train_in_cp1252(bpnn, tmp_path, cp1252):
    rows = [f"{n}.5,{'猫' if n < 20 else '😀'}" for n in range(40)]
    (tmp_path / "t.csv").write_text("\n".join(["size,種類", *rows]), encoding="utf-8")
    assert set(json.loads(bpnn("train", "--data", "@t.csv", "--json", encoding="cp1252").stdout)["classes"]) == {
        "猫",
        "😀",
    }


@pytest.mark.parametrize(
    "arguments", ["--help", "train --help", "predict --help", "step --help", "step @p.json", "train --data xor"]
)
def test_our_own_words_need_no_escapes_in_cp1252(bpnn, tmp_path, cp1252, arguments):
    (tmp_path / "p.json").write_text(PRESETS["mazur"].problem.model_dump_json())
    done = bpnn(*arguments.split(), encoding="cp1252")
    assert (done.returncode, done.stderr) == (0, "")
    assert "\\u" not in done.stdout


def test_step_makes_so_many_updates(bpnn, tmp_path):
    (tmp_path / "p.json").write_text(PRESETS["li_hang"].problem.model_dump_json())
    report = json.loads(bpnn("step", "@p.json", "--updates", "18", "--json").stdout)
    assert (report["new_weights"], report["new_biases"], report["u"]) == ([[[1], [1]]], [[-3]], [[-1]])


def test_step_takes_layers_of_a_thousand_neurons(bpnn, tmp_path):
    problem = {"input": [1] * 1000, "target": [0] * 1000, "weights": [[[0.001] * 1000] * 1000], "biases": None}
    (tmp_path / "p.json").write_text(
        json.dumps(problem | {"rate": 0.001, "activations": ["linear"], "loss": "squared"})
    )
    assert json.loads(bpnn("step", "@p.json", "--json").stdout)["loss"] == pytest.approx(1000)
