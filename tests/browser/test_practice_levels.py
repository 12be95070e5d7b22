import pytest
from playwright.sync_api import expect

from bpnn.teaching.practice.levels import generate
from bpnn.teaching.practice.slips import SLIPS
from tests.support.browser import box, click, refresh
from tests.teaching.practice.test_several_updates import epoch_by_hand, momentum_by_hand

SOLUTION = "See the solution in the Calculator"
CLIPPED = """() => [...document.querySelectorAll('.boxes input, .exercise .scrolls, .exercise .card')]
    .filter(element => element.scrollWidth > element.clientWidth).map(element => element.name ?? element.className)"""


def answer(page, answers):
    for name, text in answers.items():
        box(page, name).fill(text)
    click(page, "Check")


@pytest.mark.parametrize("phone", [False, True])
def test_an_epoch_from_a_slip_to_its_row_in_the_calculator(visit, server, phone):
    page, problem = visit(f"{server.url}/practice", phone), generate("perceptron", 1)
    click(page, "7 · Perceptron")
    answer(
        page, dict.fromkeys(("u of row 1", "new x1→o1 of row 1", "new b o1 of row 1"), "−2.4") | {"e of row 1": "−1"}
    )
    assert page.evaluate(CLIPPED) == []
    answer(page, epoch_by_hand(problem))
    expect(page.get_by_text("All right.")).to_be_visible()
    refresh(page)
    expect(page.locator(".answer-table .right")).to_have_count(24)

    answer(page, epoch_by_hand(problem, "first-weights in u", only_in_row=3))
    expect(page.locator(".notes").nth(2)).to_contain_text(SLIPS["first-weights"])
    click(page, "Hint")
    expect(page.locator(".notes").nth(2).locator(".notice")).to_contain_text("uo1 = wx1→o1·x1")
    click(page, SOLUTION)
    expect(page.get_by_text("Update 3: epoch 1, pattern 3 of 4")).to_be_visible()
    expect(page.locator(".epochs tbody")).to_have_count(4)


def test_momentum_from_a_slip_to_the_second_update_in_the_calculator(visit, server):
    page, problem = visit(f"{server.url}/practice", phone=True), generate("momentum", 1)
    click(page, "8 · Momentum")
    answer(page, momentum_by_hand(problem, "no-momentum"))
    expect(page.get_by_text(SLIPS["no-momentum"])).to_have_count(3)
    expect(page.locator(".boxes .follows")).to_have_count(3)
    assert page.evaluate(CLIPPED) == []
    click(page, "Hint")
    click(page, SOLUTION)
    expect(page.get_by_text("Update 2", exact=True)).to_be_visible()
