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

DECIMALS = 6  # Moodle shows the right answer as it is written in the file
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
    tolerance, slips = tolerance_of(question, values), dict[float, str]()
    for name, slip in question.slips.items():
        if abs((number := round(float(slip(values)), DECIMALS)) - question.value) > tolerance:
            slips.setdefault(number, SLIPS[name])  # of slips that agree, the first is the likelier
    choices = [f"={_within(question.value, tolerance)}#Right."]
    for number, feedback in slips.items():  # each reaches at most half way to the next, so that the nearest is named
        low = max([number - leeway(question), *((number + other) / 2 for other in slips if other < number)])
        high = min([number + leeway(question), *((number + other) / 2 for other in slips if other > number)])
        choices.append(f"%0%{_within((low + high) / 2, (high - low) / 2)}#{feedback}")
    return "{1:NUMERICAL:" + "~".join(choices) + "}"


def _within(number: float, tolerance: float) -> str:
    parts = round(float(number), DECIMALS) + 0.0, round(max(tolerance, 10.0**-DECIMALS), DECIMALS)
    return ":".join(np.format_float_positional(part, trim="-") for part in parts)
