"""Exercises as Moodle XML: a Cloze question for each, in a category of their own, for a quiz to draw from.

Moodle marks each blank alone, against a list of numbers with tolerances, and the first that fits counts. So the right
answer comes first and the slips after it, and there is no credit for following through.
"""

import zlib
from xml.etree import ElementTree

import numpy as np
from markupsafe import Markup

from bpnn.teaching.markup import PALETTE, environment
from bpnn.teaching.practice.exercise import Exercise
from bpnn.teaching.practice.marking import leeway, tolerance_of
from bpnn.teaching.practice.questions import Question, Values
from bpnn.teaching.practice.slips import SLIPS

_TEMPLATES = environment()
_HALO = "stroke:#fff;stroke-width:6;stroke-linejoin:round;paint-order:stroke"
_STYLES = {  # by tag or class: a question cannot bring a style sheet
    "network": "background:#fff;fill:#1c1d22;text-anchor:middle;font:14px sans-serif;max-width:640px",
    "neuron": "overflow:visible;font-weight:600",
    "rect": f"fill:#fff;stroke:{PALETTE['neutral']}",
    "name": "font-size:11.5px;font-weight:400",
    "note": "font-size:12.5px",
    "tag": f"font-size:13px;font-weight:600;{_HALO}",
    **{sign: f"stroke:{PALETTE[sign]};stroke-opacity:.6" for sign in ("positive", "negative", "neutral")},
}


def quiz(exercises: list[Exercise], seed: int) -> str:
    """The category's name ends in a checksum, so that two exercises with one title do not end up in one."""
    title, first = exercises[0].title, exercises[0]
    checksum = zlib.crc32(repr([(one.name, f"{one.value:.4f}") for one in first.questions]).encode())
    question = _TEMPLATES.get_template("moodle_question.html")
    texts = [
        question.render(exercise=exercise, diagram=_standing_alone(exercise.diagram()), blank=_blank)
        for exercise in exercises
    ]
    return _TEMPLATES.get_template("moodle.xml").render(
        category=f"{title}, seed {seed} ({checksum % 16**4:04x})", title=title, texts=texts
    )


def _standing_alone(diagram: Markup) -> Markup:
    """With its styles in it, and nothing to click."""
    if not diagram:
        return diagram
    svg = ElementTree.fromstring(diagram)
    svg[:] = [group for group in svg if group.get("class") not in ("flows", "targets")]
    for element in svg.iter():
        kinds = [element.tag, *element.attrib.pop("class", "").split()]
        if styles := [*filter(None, [element.get("style"), *map(_STYLES.get, kinds)])]:
            element.set("style", ";".join(styles))
        for name in ("data-action", "tabindex", "role"):
            element.attrib.pop(name, None)
    svg.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "role": "img"}
    return Markup(ElementTree.tostring(svg, "unicode", short_empty_elements=False))


@np.errstate(all="ignore")
def _blank(question: Question, values: Values) -> str:
    """Such as {1:NUMERICAL:=0.75:0.0002#Right.~%0%0.25:0.0002#A sign is the wrong way round.}"""
    tolerance, choices = tolerance_of(question, values), dict[str, str]()
    for name, slip in question.slips.items():
        if abs(slip(values) - question.value) > tolerance:
            choices.setdefault(_plain(slip(values)), SLIPS[name])  # of slips that agree, the first is the likelier
    slips = [f"%0%{number}:{_plain(_reach(number, choices, question))}#{text}" for number, text in choices.items()]
    return "{1:NUMERICAL:" + "~".join([f"={_plain(question.value)}:{_plain(tolerance)}#Right.", *slips]) + "}"


def _reach(slip: str, slips: dict[str, str], question: Question) -> float:
    """It stops half way to the next slip, so that the nearest one is named."""
    return min([leeway(question), *(abs(float(other) - float(slip)) / 2 for other in slips if other != slip)])


def _plain(number: float) -> str:
    """Moodle shows the right answer as it is written here, and makes the blank as wide as the longest choice."""
    return np.format_float_positional(round(float(number), 6) + 0.0, trim="-")
