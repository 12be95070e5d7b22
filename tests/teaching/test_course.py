import json
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpnn.errors import InputError
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.course.catalogue import FILES, built_in
from bpnn.teaching.course.checks import check_screen, texts_of
from bpnn.teaching.course.facts import filled
from bpnn.teaching.course.glossary import DEFINITIONS, MENTION, term_of
from bpnn.teaching.course.lesson import Choice, LessonScreen, read_lesson, write_lesson
from bpnn.teaching.course.marking import Response, mark
from bpnn.teaching.course.prose import paragraphs
from bpnn.ui.calculator.state import CalculatorState
from bpnn.ui.course.editor import edited, rearranged
from bpnn.ui.course.facts import facts_of
from bpnn.ui.course.stage import check_lesson, opening_facts
from tests.support.classes import LESSON, NUMBER

SCREENS = [screen for id in FILES for screen in built_in(id).screens]


@pytest.mark.parametrize("id", FILES)
def test_a_built_in_lesson_is_ready_and_is_a_file_as_the_editor_saves_it(id):
    check_lesson(built_in(id))
    assert write_lesson(built_in(id)) == FILES[id].read_text(encoding="utf-8")


def test_every_term_is_introduced_in_bold_before_it_is_used():
    introduced = set()
    for screen in SCREENS:
        for text in texts_of(screen):
            for number, part in enumerate(re.sub(r"\[\[.*?\]\]|\$+.*?\$+|“.*?”", "", text).split("**")):
                terms = set(map(term_of, MENTION.findall(part)))
                assert number % 2 or terms <= introduced, (screen.title, terms - introduced)
                introduced |= terms
    assert introduced == set(DEFINITIONS)


def test_results_in_the_text_come_from_the_engine():
    for screen in SCREENS:
        bounds = {bound for one in getattr(screen.task, "conditions", ()) for bound in (one.at_least, one.at_most)}
        typed = re.findall(r"\d+[.,]\d+|\d+%|\d{2,}|\d · \d", " ".join(texts_of(screen)))
        assert set(typed) <= bounds, screen.title  # a goal may say what it asks for


def test_a_term_keeps_its_stop_and_a_buttons_name_is_no_term():
    html = paragraphs("Press “One update” or “Test a class now”. Then change the **weight**, and the bias.")
    assert re.findall(r'class="term"[^>]*>(\w+)', html) == ["weight", "bias"]
    assert re.findall(r'with-its-stop">(<strong>)?<button.*?([.,])</span>(?= and|</p>)', html) == [
        ("<strong>", ","),
        ("", "."),
    ]


def test_each_option_has_its_own_reply_and_the_right_one_moves_about():
    choices = [screen.task.options for screen in SCREENS if isinstance(screen.task, Choice)]
    assert all(len({option.reply for option in options} - {""}) == len(options) for options in choices)
    places = [n for options in choices for n, option in enumerate(options) if option.right]
    assert max(map(places.count, places)) < len(places) / 2


def test_a_pages_numbers_are_the_books():
    facts = facts_of("calculator", CalculatorState(start=PRESETS["mazur"].problem))
    mazurs = {"y h1": 0.593269992, "E": 0.298371109, "gradient h1→o1": 0.082167041, "new x1→h1": 0.149780716}
    assert {name: facts[name] for name in mazurs} == pytest.approx(mazurs, abs=1e-9)
    assert filled("[[new x1->h1]], [[delta o1|2]], [[E|%]], [[nothing]]", facts) == "0.1498, 0.14, 29.8%, [[nothing]]"


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes = set(), set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}


PIECES = [
    "$",
    "$$",
    "<script>",
    "<img src=x onerror=1>",
    "![a](http://a.test/b)",
    "[a](javascript:1)",
    "\\text{",
    "}",
    "{",
]
PIECES += [
    "\\href{javascript:1}",
    "\\style{a:b}",
    "&lt;b&gt;",
    "&#x3C;i&#x3E;",
    "weight",
    "**",
    "\n",
    '"',
    "x",
    "\\color{",
    "`",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.sampled_from(["{}", "${}$", "$\\text{{{}}}$"]))
def test_a_text_never_becomes_html_a_link_or_a_picture(inside, frame):
    found = Tags(paragraphs(frame.format(inside)))
    assert {tag for tag in found.tags if not tag.startswith("m")} <= {
        "p",
        "br",
        "strong",
        "em",
        "code",
        "button",
        "span",
        "b",
    }
    assert not found.attributes & {"href", "src", "style", "onerror"}


def test_formulas_are_set_and_prices_are_not():
    assert "<mfrac><mrow><mn>1</mn></mrow><mrow><mi>δ</mi></mrow></mfrac>" in paragraphs(r"So $\frac{1}{\delta}$ it is")
    assert "$5 or $6" in paragraphs("It costs $5 or $6")
    assert "<code>\\frac{</code>" in paragraphs(r"$\frac{$")


@pytest.mark.parametrize(
    ("typed", "verdict"), [("5555", "right"), (" 5555,0 ", "right"), ("3087", "slip"), ("5556", "wrong")]
)
def test_a_number_is_marked(typed, verdict):
    assert mark(LESSON.screens[NUMBER].task, Response(typed={"answer": typed}), {})[0].verdict == verdict


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"kind": "choice"}, "each with a text"),
        ({"kind": "number"}, "needs its right answer"),
        ({"kind": "number", "answer": "z"}, 'no number called "z"'),
        ({"kind": "number", "answer": "y", "slips": [{"value": "0,7311"}]}, "within the tolerance"),
        ({"kind": "goal"}, "and a bound"),
        ({"kind": "goal", "conditions": [{"of": "u", "at_most": "2"}]}, "already met"),
        ({"kind": "goal", "conditions": [{"of": "u", "at_least": "3", "at_most": "2"}]}, "cannot be both"),
    ],
)
def test_an_unfinished_screen_says_what_it_lacks(task, message):
    screen = LESSON.screens[-1].but(task=task)
    with pytest.raises(InputError, match=message):
        check_screen(screen, opening_facts(screen))


def test_a_lesson_file_opens_however_an_editor_saved_it():
    text = write_lesson(LESSON)
    for content in (text.encode("utf-8-sig"), text.encode("utf-16"), text.replace("\n", "\r\n").encode()):
        assert read_lesson(content) == LESSON


def test_a_page_of_an_earlier_link_version_is_migrated():
    fields = json.loads(write_lesson(LESSON.but(screens=[]))) | {"link_version": 1}
    problem = {"format": 1, "input": [1], "target": [0], "weights": [[[2]]], "biases": None}
    state = {
        "start": problem | {"activations": ["linear"], "loss": "squared", "rate": 1},
        "applied": [],
        "conventions": {"digits": 4},
    }
    fields["screens"] = [{"shown": {"page": "calculator", "state": state}}]
    assert opening_facts(read_lesson(json.dumps(fields).encode()).screens[0])["E"] == 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no lesson file"),
        (b"[" * 100_000, "no lesson file"),
        (b" " * 600_000, "may have 500"),
        (write_lesson(LESSON).encode()[:400], "damaged at line"),
        (write_lesson(LESSON).replace('"version": 1', '"version": 9').encode(), "newer bpnn"),
        (write_lesson(LESSON).replace('"link_version": 2', '"link_version": 9').encode(), "newer bpnn"),
        (write_lesson(LESSON).replace('"sigmoid"', '"../cli"').encode(), "Screen 4 .* cannot show a page"),
        (write_lesson(LESSON).replace('"u": 1.0', '"u": 99').encode(), "Screen 4 .* at most 10"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_lesson_file_is_refused_by_name(content, message):
    with pytest.raises(InputError, match=message):
        check_lesson(read_lesson(content))


def test_editing_a_screen():
    screen = LessonScreen()
    for name, text in [
        ("task choice", ""),
        ("add task.options", ""),
        ("task.options.2.text", "C"),
        ("task.options.2.right", "on"),
        ("drop task.options.0", ""),
        ("task choice", ""),
    ]:
        screen = edited(screen, name, text)
    assert [(option.text, option.right) for option in screen.task.options] == [("", False), ("C", True)]
    with pytest.raises(InputError, match="no longer there"):
        edited(screen, "task.options.5.text", "late")


@pytest.mark.parametrize(
    ("place", "action", "initials", "then_open"),
    [
        (0, "up", "VNEG", 0),
        (1, "up", "NVEG", 0),
        (1, "down", "VENG", 2),
        (3, "delete", "VNE", 2),
        (0, "copy", "VVNEG", 1),
    ],
)
def test_rearranging_screens(place, action, initials, then_open):
    lesson, to = rearranged(LESSON, place, action)
    assert ("".join(screen.title[0] for screen in lesson.screens), to) == (initials, then_open)
