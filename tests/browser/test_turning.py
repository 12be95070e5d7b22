"""The Calculator's Next and Back, which show a step before the server has answered."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import box, button, click, refresh, settle

# While `held` is a list, the page's messages collect in it, as they do on a slow network.
HOLD_MESSAGES = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
  if (window.held) held.push(() => send.call(this, message));
  else send.call(this, message);
};"""
RECORD_STEPS = """window.seen = [];
new MutationObserver(() => seen.push(+document.querySelector(".step header span").textContent.split(" ")[1]))
  .observe(document.querySelector(".stage"), { subtree: true, childList: true, characterData: true });"""


@pytest.fixture
def page(visit, server):
    page = visit(f"{server.url}/calculator")
    page.add_init_script(HOLD_MESSAGES)
    refresh(page)
    page.evaluate("window.held = []")
    return page


def let_through(page):
    page.evaluate("held.forEach((send) => send()); held = null")
    settle(page)


def expect_step(page, number):
    expect(page.get_by_text(f"Step {number} of")).to_be_visible()


def test_steps_show_without_the_server_and_are_what_it_answers(page):
    address = page.url
    for key, number in [("ArrowRight", 2), ("ArrowLeft", 1), ("ArrowRight", 2)]:
        page.keyboard.press(key)
        expect_step(page, number)
    button(page, "Next").dblclick()
    expect_step(page, 4)
    button(page, "Back").press("Enter")
    expect_step(page, 3)
    foreseen = page.locator(".stage").inner_html()
    let_through(page)
    assert page.locator(".stage").inner_html() == foreseen
    expect(button(page, "Back")).to_be_focused()
    assert page.url != address
    page.goto(page.url)
    expect_step(page, 3)


def test_clicks_beyond_the_steps_that_were_sent_count_and_never_go_backwards(page):
    page.evaluate(RECORD_STEPS)
    for _ in range(9):
        button(page, "Next").click()
    expect_step(page, 4)
    page.evaluate("held.shift()()")
    expect_step(page, 5)
    let_through(page)
    expect_step(page, 10)
    seen = page.evaluate("seen")
    assert seen == sorted(seen)


def test_a_step_that_the_server_never_heard_of_outlasts_a_refresh(page):
    button(page, "Next").click()
    expect_step(page, 2)
    refresh(page)
    expect_step(page, 2)
    click(page, "Next")
    expect_step(page, 3)


def test_after_an_edit_no_step_is_shown_with_the_old_numbers(page):
    box(page, "Layer sizes").fill("2-1-1")
    button(page, "Next").click()
    page.wait_for_timeout(200)
    expect_step(page, 1)
    let_through(page)
    expect(page.locator(".step h3")).to_have_text("Output of o1")


def test_arrow_keys_in_a_box_stay_there(page):
    box(page, "Layer sizes").press("ArrowRight")
    let_through(page)
    expect_step(page, 1)


def test_a_step_reaches_the_rest_of_the_page_where_that_shows_it(page):
    let_through(page)
    click(page, "Show the code")
    click(page, "Loss")
    expect(page.get_by_text("for the phase “Loss”")).to_be_visible()
    click(page, "Back")
    expect(page.get_by_text("for the phase “Forward")).to_be_visible()


def test_a_step_takes_a_refusal_away(visit, server):
    page = visit(f"{server.url}/calculator?v=2&s=cut")
    expect(page.get_by_text("This link is cut off")).to_be_visible()
    click(page, "Next")
    expect(page.get_by_text("This link is cut off")).to_be_hidden()


def test_steps_and_other_clicks_in_quick_succession_all_count(page):
    for name in ("Next", "Conventions", "Next", "Next", "Whole solution", "Back", "Next", "Share"):
        button(page, name).click()
    let_through(page)
    page.goto(page.locator(".share .link code").inner_text())
    expect_step(page, 4)
    expect(page.locator(".st-key-solution")).to_be_visible()
