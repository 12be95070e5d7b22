"""The whole course, taken on a phone with the controls that each screen leaves in sight."""

import pytest
from playwright.sync_api import expect

from bpnn.teaching.course.catalogue import FILES, built_in
from bpnn.teaching.course.facts import value_of
from bpnn.teaching.course.lesson import Choice, Number, Worked
from bpnn.teaching.course.marking import variant
from bpnn.ui.course.stage import opening_facts
from tests.support.browser import DIGITS, box, button, click, draw, fill, refresh, settle


def typing(**boxes):
    return lambda page: [fill(page, label.replace("_", " "), text) for label, text in boxes.items()]


def named(**boxes):
    def act(page):
        for name, text in boxes.items():
            page.locator(f'input[name="{name.replace("_", " ")}"]').fill(text)
            page.keyboard.press("Tab")
            settle(page)

    return act


def pressing(name, times=1):
    return lambda page: [click(page, name) for _ in range(times)]


def tapping(selector, *actions):
    return lambda page: [
        (page.locator(f'{selector} [data-action="{one}"]').first.tap(), settle(page)) for one in actions
    ]


def sliding(label, key, times):
    def act(page):
        for _ in range(times):
            page.get_by_role("slider", name=label).press(key)
        settle(page)

    return act


def starting_at(share):
    def act(page):
        area = page.locator(".downhill .picture .area")
        area.tap(position={"x": share * area.bounding_box()["width"], "y": 40})

    return act


def stricter(page):
    fill(page, "Tolerance", "0,001")
    click(page, "Start with these settings")


def drawing_a_seven(page):
    expect(page.locator(".answer").first).to_contain_text("trained by you")
    page.wait_for_timeout(500)
    draw(page, DIGITS["7"])


WAYS_TO_GOALS = {
    "neuron": [
        tapping(".sketch", 1, 3, 0, 5),
        named(weight_w_w1="1", weight_w_w2="1", weight_w_b="-1,5"),
        pressing("Run"),
    ],
    "xor": [
        named(weight_w_w1="1", weight_w_b="-0.5"),
        pressing("Run"),
        named(weight_o_b="-1"),
        named(weight_h2_b="1.5"),
    ],
    "sigmoid": [
        sliding("Sum u", "End", 1),
        sliding("Sum u", "ArrowLeft", 30),
        sliding("Sum u", "Home", 1),
        sliding("Bias b", "Home", 1),
    ],
    "forward": [tapping(".stage", "h2"), pressing("Next", 6)],
    "descent": [starting_at(0.48), pressing("Next step", 6), named(rate="1.8"), named(rate="0.3"), starting_at(0.8)],
    "backprop": [pressing("Next", 3), pressing("Next", 3), pressing("Apply and go again")],
    "training": [
        pressing("One update"),
        pressing("Start"),
        stricter,
        tapping(".grid", 2, 4, 6, 8),
        tapping(".grid", 1),
    ],
    "mnist": [pressing("Start"), drawing_a_seven, sliding("Shift down", "End", 1), pressing("Start")],
}


def solve(page, screen, ways):
    if isinstance(screen.task, Choice):
        for number, option in sorted(enumerate(screen.task.options), key=lambda pair: pair[1].right):
            page.locator("button.option").nth(number).tap()
            expect(page.locator("button.option").nth(number)).to_contain_class("chosen")
            expect(page.locator(".reply")).to_contain_class(
                "good" if option.right or not screen.explanation else "warning"
            )
    elif isinstance(screen.task, Number):
        for value in (*(slip.value for slip in screen.task.slips), screen.task.answer):
            box(page, "Your answer").fill(f"{value_of(value, opening_facts(screen)):.4f}")
            box(page, "Your answer").press("Enter")
            settle(page)
            expect(page.locator(".praise" if value == screen.task.answer else ".reply")).to_be_visible()
    elif isinstance(screen.task, Worked):
        for question in variant(screen.task).exercise.questions:
            box(page, question.name).fill(f"{question.value:.4f}")
        click(page, "Check")
    else:
        ways.pop(0)(page)


@pytest.mark.parametrize("id", FILES)
def test_every_task_is_open_at_first_and_can_be_done(visit, server, id):
    page, lesson, ways = visit(f"{server.url}/course", phone=True), built_in(id), list(WAYS_TO_GOALS[id])
    page.locator(f'.lessons [data-action="{id}"]').tap()
    for screen in lesson.screens:
        expect(page.locator(".prose h2")).to_have_text(screen.title)
        settle(page)
        if screen.shown and screen.shown.page == "test":  # its network is being rebuilt
            expect(page.locator(".answer").first).to_contain_text("trained by you")
        assert button(page, "Skip ›").is_visible()
        solve(page, screen, ways)
        if not isinstance(screen.task, Choice | Number):
            button(page, "✓ Done. Why? ›").tap()
        expect(button(page, "Continue ›")).to_be_visible()
        words = page.locator(".st-key-lesson-side").inner_text()
        assert not [mark for mark in ("[[", "…", "$", "\\", "**") if mark in words]
        assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= 390
        button(page, "Continue ›").tap()
    expect(page.get_by_text(f"You solved {len(lesson.screens)} of its {len(lesson.screens)} tasks.")).to_be_visible()
    assert not ways


def test_progress_stays_in_the_browser_until_it_is_cleared(visit, server):
    page = visit(server.url)
    click(page, "Start the course")
    click(page, "Skip ›")
    box(page, "Your answer").fill("1,8")
    click(page, "Check")
    expect(page.locator(".reply")).to_contain_text("The bias is missing")
    page.locator(".reply .term").click()
    expect(page.locator(".definition:visible")).to_contain_text("adds to its sum")
    page.keyboard.press("Escape")
    box(page, "Your answer").fill("7")
    refresh(page)
    expect(box(page, "Your answer")).to_have_value("7")
    click(page, "Check")
    click(page, "Show me the answer")
    expect(page.get_by_text("The answer is 1.5")).to_be_visible()

    later = page.context.new_page()
    page.close()
    later.goto(server.url)
    button(later, "Continue").click()
    expect(later.get_by_text("The answer is 1.5")).to_be_visible()
    click(later, "All lessons")
    click(later, "Clear my progress")
    assert not later.evaluate("Object.keys(localStorage).filter(key => key.startsWith('bpnn'))")
    later.goto(server.url)
    expect(button(later, "Start the course")).to_be_visible()


def test_a_lesson_leaves_the_students_own_work_alone(visit, server):
    page = visit(f"{server.url}/train")
    click(page, "One epoch")
    expect(page.locator(".status")).to_contain_text("update 9")
    page.goto(f"{server.url}/course")
    page.locator('.lessons [data-action="training"]').click()
    click(page, "Skip ›")
    click(page, "One update")
    expect(page.locator(".praise")).to_be_visible()
    page.goto(f"{server.url}/train")
    expect(page.locator(".status")).to_contain_text("update 9")
