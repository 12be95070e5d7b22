"""The Moodle file, read and marked as Moodle's Cloze format is documented."""

import html
import re
from xml.etree import ElementTree

import pytest

from bpnn.teaching.practice.assignment import Assignment
from bpnn.teaching.practice.levels import LEVELS
from bpnn.teaching.practice.slips import SLIPS
from bpnn.teaching.practice.worksheets import Worksheets
from tests.teaching.practice.test_exercises import APPLIES, by_hand
from tests.teaching.practice.test_own import large, own
from tests.teaching.practice.test_several_updates import BY_HAND

CHOICE = re.compile(r"(=|%0%)(-?\d+(?:\.\d+)?):(\d+(?:\.\d+)?)#(.+)")
OWN = [own(preset, varied=True) for preset in ("mazur", "course", "li_hang", "ng_houses", "orr_momentum")]
OWN.append(own(large((2, 2, 2, 2, 1), 1), "delta", "gradient", varied=True))  # tiny values, whose slips lie close


def questions(assignment, count):
    """Each variant with its question's text."""
    sheets = Worksheets(assignment, 1, ["Ada Quux"] * count)
    assert "Quux" not in sheets.moodle_xml()
    found = ElementTree.fromstring(sheets.moodle_xml()).findall("question[@type='cloze']/questiontext/text")
    return [(exercise, text.text) for (_, exercise), text in zip(sheets.variants, found, strict=True)]


def blanks(text):
    return [
        [CHOICE.fullmatch(choice).groups() for choice in blank.split("~")]
        for blank in re.findall("{1:NUMERICAL:(.*?)}", text)
    ]


def graded(blank, typed):
    """Whether it is right, and the feedback: those of the first choice that fits."""
    fitting = (choice for choice in blank if abs(float(typed) - float(choice[1])) <= float(choice[2]) + 1e-14)
    return next(((kind == "=", html.unescape(feedback)) for kind, _, _, feedback in fitting), (False, ""))


@pytest.mark.parametrize("level", LEVELS)
def test_working_by_hand_is_right_and_a_near_miss_is_not(level):
    for exercise, text in questions(Assignment(level=level), 10):
        typed = BY_HAND.get(level, by_hand)(exercise.problem)
        for question, blank in zip(exercise.questions, blanks(text), strict=True):
            assert graded(blank, typed[question.name])[0]
            assert not graded(blank, float(typed[question.name]) + 0.0005)[0]


@pytest.mark.parametrize(("slip", "level"), [(slip, levels[0]) for slip, levels in APPLIES.items()])
def test_a_slip_made_by_hand_gets_its_feedback(slip, level):
    for exercise, text in questions(Assignment(level=level), 5):
        typed = by_hand(exercise.problem, slip)
        marks = [graded(blank, typed[one.name]) for one, blank in zip(exercise.questions, blanks(text), strict=True)]
        assert (False, SLIPS[slip]) in marks


@pytest.mark.parametrize("assignment", [*(Assignment(level=level) for level in LEVELS), *OWN])
def test_moodle_says_what_practice_says_of_each_box_alone(assignment):
    for exercise, text in questions(assignment, 2):
        for question, blank in zip(exercise.questions, blanks(text), strict=True):
            assert graded(blank, f"{question.value:.4f}")[0]
            for slip in question.slips.values():
                typed = f"{slip(exercise.values):.4f}"
                mark = exercise.mark({question.name: typed})[question.name]
                assert graded(blank, typed)[0] == (mark.verdict == "right")
                if mark.verdict == "slip":  # the file's six decimals cannot part two that are equally near
                    misses = {name: abs(one(exercise.values) - float(typed)) for name, one in question.slips.items()}
                    alike = [SLIPS[name] for name, miss in misses.items() if miss < misses[mark.detail] + 3e-6]
                    assert graded(blank, typed)[1] in alike


@pytest.mark.parametrize("assignment", [Assignment(level="momentum"), own("han_kamber")])
def test_a_question_stands_alone(assignment):
    [(exercise, text)] = questions(assignment, 1)
    page = ElementTree.fromstring(f"<div>{text}</div>")
    assert len(page.findall(".//{*}line")) == sum(len(row) for rows in exercise.problem.weights for row in rows)
    assert all("stroke:#" in line.get("style") for line in page.findall(".//{*}line"))
    assert not re.search("var\\(|<style|<script|data-action", text)
    assert "decimal comma" in text
    words = " ".join(page.itertext())
    for name in ("x1→o1", "b o1") if exercise.first_update else ("x3→h1", "b h1", "h2→o1"):
        assert f"{round(exercise.values[name], 4):g}".replace("-", "−") in words


def test_no_feedback_has_a_sign_that_cloze_or_html_would_read():
    assert [text for text in SLIPS.values() if set(text) & set("{}#~\\<>&")] == []


def test_two_exercises_with_one_title_get_a_category_each():
    files = [Worksheets(own("neuron", asked), 1, [""]).moodle_xml() for asked in ("u", "y")]
    assert len({ElementTree.fromstring(file).findtext("question/category/text") for file in files}) == 2
