import re

import pytest

from bpnn.teaching.practice.assignment import Assignment
from bpnn.teaching.practice.levels import LEVELS
from bpnn.teaching.practice.names import MAX_NAME
from bpnn.teaching.practice.worksheets import Worksheets

NAMES = ["Zoë O'Neil", "", ("Wolfeschlegelsteinhausen " * 4)[:MAX_NAME], *["W" * MAX_NAME] * 9]
NARROWEST = 673  # pixels between the margins of A4
SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll('body *:not(sub, sup, svg *)')]
    .map(element => parseFloat(getComputedStyle(element).fontSize)))"""


@pytest.mark.parametrize("kind", ["sheets", "key"])
@pytest.mark.parametrize("level", LEVELS)
def test_each_student_gets_one_named_and_legible_page(browser, level, kind):
    with browser.new_page(viewport={"width": NARROWEST, "height": 900}) as page:
        page.set_content(
            getattr(Worksheets(Assignment(level=level), 1, NAMES, "https://bpnn.school.example/first-year"), kind)()
        )
        page.emulate_media(media="print")
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == len(NAMES), paper
        for name, text in zip(NAMES, page.locator(".student").all_inner_texts(), strict=True):
            assert f"Name: {name}".strip() in text
        assert page.evaluate(SMALLEST_TYPE) >= 12  # 9 points
        # Chromium would shrink a page that is too wide, and the type with it.
        assert page.evaluate("document.documentElement.scrollWidth") <= NARROWEST
