"""The whole course, taken on a phone and by keyboard, with the controls that each screen leaves in sight."""

import pytest
from playwright.sync_api import expect

from bpnn.teaching.course.catalogue import FILES, built_in
from bpnn.teaching.course.facts import value_of
from bpnn.teaching.course.lesson import Choice, Number, Worked
from bpnn.teaching.course.marking import variant
from bpnn.ui.course.stage import opening_facts
from tests.support.browser import DIGITS, box, button, click, draw, refresh, settle

MOST_TABS = 150
TRAINING = 120_000  # milliseconds, for MNIST on a busy machine


class Thumb:
    def __init__(self, page):
        self.page = page

    def reach(self, control):
        control.focus()

    def use(self, control):
        control.tap()
        settle(self.page)

    def type(self, control, text, then="Tab"):
        self.reach(control)
        self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.insert_text(text)
        self.page.keyboard.press(then)
        settle(self.page)

    def start_at(self, share, _):
        area = self.page.locator(".downhill .picture .area")
        area.tap(position={"x": share * area.bounding_box()["width"], "y": 40})

    def give_a_seven(self):
        self.page.wait_for_timeout(500)
        draw(self.page, DIGITS["7"])


class Keyboard(Thumb):
    """It gets everywhere by Tab and Shift+Tab."""

    def reach(self, control):
        way = """(one, _, now = document.activeElement) => one == now ? "" :
          one.compareDocumentPosition(now) & Node.DOCUMENT_POSITION_FOLLOWING ? "Shift+Tab" : "Tab\""""
        expect(control).to_be_visible()
        for _ in range(MOST_TABS):
            if not (key := control.evaluate(way)):
                return
            self.page.keyboard.press(key)
        pytest.fail(f"Tab does not reach {control}")

    def use(self, control):
        self.reach(control)
        self.page.keyboard.press("Enter")
        settle(self.page)

    def start_at(self, _, goal_is_met):
        self.reach(self.page.locator('[data-drag="start"][tabindex]'))
        for _ in range(MOST_TABS):
            if not goal_is_met.count():
                for _ in range(3):
                    self.page.keyboard.down("ArrowRight")
                self.page.keyboard.up("ArrowRight")
                settle(self.page)

    def give_a_seven(self):
        self.reach(button(self.page, "Draw"))
        for _ in range(2):
            self.page.keyboard.press("ArrowRight")
        self.page.keyboard.press("Space")


def named(**boxes):
    return lambda hand: [
        hand.type(hand.page.locator(f'input[name="{name.replace("_", " ")}"]'), text) for name, text in boxes.items()
    ]


def pressing(name, times=1):
    return lambda hand: [hand.use(button(hand.page, name)) for _ in range(times)]


def tapping(selector, *actions):
    return lambda hand: [hand.use(hand.page.locator(f'{selector} [data-action="{one}"]').first) for one in actions]


def sliding(label, key, times):
    def act(hand):
        hand.reach(hand.page.get_by_role("slider", name=label))
        for _ in range(times):
            hand.page.keyboard.press(key)
        settle(hand.page)

    return act


def starting_at(share):
    return lambda hand: hand.start_at(share, hand.page.locator(".praise"))


def stricter(hand):
    hand.type(box(hand.page, "Tolerance"), "0,001")
    hand.use(button(hand.page, "Start with these settings"))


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
    "mnist": [pressing("Start"), lambda hand: hand.give_a_seven(), sliding("Shift down", "End", 1), pressing("Start")],
}


def solve(hand, screen, ways):
    page = hand.page
    if isinstance(screen.task, Choice):
        for number, option in sorted(enumerate(screen.task.options), key=lambda pair: pair[1].right):
            hand.use(page.locator("button.option").nth(number))
            expect(page.locator("button.option").nth(number)).to_contain_class("chosen")
            expect(page.locator(".reply")).to_contain_class(
                "info" if screen.task.is_opinion else "good" if option.right else "warning"
            )
    elif isinstance(screen.task, Number):
        for value in (*(slip.value for slip in screen.task.slips), screen.task.answer):
            hand.type(box(page, "Your answer"), f"{value_of(value, opening_facts(screen)):.4f}", then="Enter")
            expect(page.locator(".praise" if value == screen.task.answer else ".reply")).to_be_visible()
    elif isinstance(screen.task, Worked):
        for question in variant(screen.task).exercise.questions:
            hand.type(box(page, question.name), f"{question.value:.4f}")
        hand.use(button(page, "Check"))
    else:
        ways.pop(0)(hand)


@pytest.mark.parametrize("by", [Thumb, Keyboard])
@pytest.mark.parametrize("id", FILES)
def test_every_task_is_open_at_first_and_can_be_done(visit, server, id, by):
    page, lesson, ways = visit(f"{server.url}/course", phone=by is Thumb), built_in(id), list(WAYS_TO_GOALS[id])
    hand = by(page)
    hand.use(page.locator(f'.lessons [data-action="{id}"]'))
    for screen in lesson.screens:
        expect(page.locator(".prose h2")).to_have_text(screen.title)
        settle(page)
        if screen.shown and screen.shown.state.get("network") and screen.shown.page == "test":  # it is being rebuilt
            expect(page.locator(".answer").first).to_contain_text("trained by you", timeout=TRAINING)
        assert button(page, "Skip ›").is_visible()
        solve(hand, screen, ways)
        expect(page.locator(".explanation, .lesson-bar .main, .reply").first).to_be_attached(timeout=TRAINING)
        if by is Thumb and not isinstance(screen.task, Choice | Number):
            button(page, "✓ Done. Why? ›").tap()
        expect(button(page, "Continue ›")).to_be_visible()
        words = page.locator(".st-key-lesson-side").inner_text()
        assert not [mark for mark in ("[[", "…", "$", "\\", "**") if mark in words]
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
        hand.use(button(page, "Continue ›"))
    expect(page.get_by_text(f"You solved {len(lesson.screens)} of its {len(lesson.screens)} tasks.")).to_be_visible()
    assert not ways


def test_progress_stays_in_the_browser_until_it_is_cleared(visit, server):
    page = visit(server.url)
    click(page, "Start the course")
    click(page, "Skip ›")
    box(page, "Your answer").fill("1,8")
    click(page, "Check")
    expect(page.locator(".reply")).to_contain_text("is missing. Add")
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
