"""`bpnn worksheets`"""

import csv
import json
import re
import sys

import pytest

from bpnn.cli import main
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.problem_file import Shown, write_problem
from bpnn.teaching.practice.assignment import Assignment
from bpnn.teaching.practice.worksheets import Worksheets
from tests.teaching.practice.test_exercises import by_hand


@pytest.fixture
def worksheets(tmp_path, monkeypatch, capsys):
    """Runs it beside Han and Kamber's problem, and gives what it printed, or its refusal."""
    preset = PRESETS["han_kamber"]
    (tmp_path / "han.json").write_text(write_problem(preset.problem, Shown(conventions=preset.conventions)))
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        monkeypatch.setattr(sys, "argv", ["bpnn", "worksheets", *line.split(), *more])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code or capsys.readouterr().out

    return run


def test_the_json_and_every_file_have_the_pages_variants(worksheets, tmp_path):
    files = "--moodle m.xml --html w.html --csv k.csv --key k.html --address https://a.example"
    report = json.loads(worksheets(f"--level update --count 3 --seed 7 --json {files}"))
    for variant in report["variants"]:
        typed = by_hand(Problem.checked(variant["problem"]))
        assert variant["answers"] == pytest.approx([float(typed[blank["id"]]) for blank in report["blanks"]], abs=2e-4)
    answers = [answer for variant in report["variants"] for answer in variant["answers"]]
    texts = {path.name: path.read_text("utf-8-sig") for path in tmp_path.iterdir()}
    assert list(map(float, re.findall("NUMERICAL:=(.*?):", texts["m.xml"]))) == pytest.approx(answers, abs=1e-6)
    assert [row["answer"] for row in csv.DictReader(texts["k.csv"].splitlines())] == [f"{one:.4f}" for one in answers]
    page = Worksheets(Assignment(level="update"), 7, [""] * 3, "https://a.example")
    assert (texts["w.html"], texts["k.html"]) == (page.sheets(), page.key())
    assert json.loads(worksheets("--level 6 --count 3 --seed 7 --json")) == report


def test_a_problem_file_keeps_its_conventions(worksheets):
    report = json.loads(
        worksheets("--problem han.json --count 2 --json --same-numbers --ask delta --ask", "new x1->h1")
    )
    for variant in report["variants"]:
        assert variant["answers"] == pytest.approx([0.1311, -0.0087, -0.0065, 0.192], abs=2e-4)  # as the book has them
    varied = json.loads(worksheets("--problem han.json --json"))["variants"]
    assert len({tuple(variant["answers"]) for variant in varied}) == 30


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("--json", "either --level or --problem"),
        ("--level 1 --problem han.json --json", "either --level or --problem"),
        ("--level 9 --json", "no level"),
        ("--level 1", "Say what to make"),
        ("--level 1 --ask y --json", "go with --problem"),
        ("--level 1 --count 301 --json", "--count"),
        ("--level 1 --seed -1 --json", "--seed"),
        ("--level 1 --html a --address school", "must look like"),
        ("--level 1 --html a --csv a", "named twice"),
        ("--problem han.json --csv ./han.json", "named twice"),
        ("--level 1 --moodle a --html nowhere/b", "Cannot write"),
        ("--problem missing.json --json", "Cannot read"),
        ("--problem han.json --ask q --json", "no value called"),
        ("--problem han.json --updates 25 --json", "at most 24"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(worksheets, tmp_path, line, reason):
    assert re.fullmatch(f"bpnn: .*{reason}.*", worksheets(line))
    assert [path.name for path in tmp_path.iterdir()] == ["han.json"]
