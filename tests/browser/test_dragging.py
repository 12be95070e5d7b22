"""The pictures that follow a drag, by mouse, finger and keyboard."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from bpnn.teaching.descent.landscapes import LANDSCAPES
from bpnn.ui.descent.terrain import terrain
from bpnn.ui.perceptron.frames import HIDDEN, INPUTS
from tests.support.browser import box, button, choose_data, click, fill, go_to, refresh, settle
from tests.support.dragging import Pointer, handle, middle, on_plot, watch_traffic

by_mouse_and_finger = pytest.mark.parametrize("phone", [False, True])


def at(page, x1, x2):
    return on_plot(page, "inputs", INPUTS, x1, x2)


def weights(page):
    return [float(box(page, label).input_value()) for label in ("Weight w₁", "Weight w₂", "Bias b")]


def still(page):
    settle(page)
    expect(page.locator(".scene[data-moving]")).to_have_count(0)
    page.wait_for_function("!document.querySelector('.scene').getAnimations({ subtree: true }).length")


def scrolled(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollTop")


@by_mouse_and_finger
def test_the_picture_follows_in_silence_and_the_release_is_kept(visit, server, phone):
    page = visit(f"{server.url}/perceptron", phone)
    traffic = watch_traffic(page)
    still(page)
    page.wait_for_timeout(500)
    pointer, before = Pointer(page, phone), len(traffic)
    pointer.press(middle(handle(page, "arrow w")))
    pointer.move(at(page, 1.5, -0.5))
    pointer.move(at(page, 1.5, 1.5))
    expect(box(page, "Weight w₂")).to_have_value("1.5")
    expect(page.locator(".score strong")).to_have_text("1 of 4 right")
    assert (len(traffic), scrolled(page)) == (before, 0)
    pointer.release()
    still(page)
    assert len(traffic) > before
    expect(page.locator(".sums")).to_contain_text("1.5·0 + 1.5·0 + 0.2")

    pointer.drag(at(page, -1.07, 0.94), at(page, -0.3, 1.7))  # the line, to x₁ + x₂ = 1.4
    still(page)
    refresh(page)
    assert weights(page) == [1.5, 1.5, -2.1]
    expect(page.locator(".score strong")).to_have_text("4 of 4 right")


def test_a_finger_scrolls_the_page_beside_the_handles_and_a_tap_chooses_a_start(visit, server):
    page, plot = visit(f"{server.url}/descent", phone=True), terrain(LANDSCAPES["bowl", 2]).plot
    still(page)
    link = page.url
    Pointer(page, True).drag(on_plot(page, "map", plot, 3, -2), on_plot(page, "map", plot, 3, 1))
    page.wait_for_timeout(600)
    still(page)
    assert scrolled(page) > 50
    assert page.url == link
    page.touchscreen.tap(*on_plot(page, "map", plot, 3, -2))
    expect(page.locator(".plot.map")).to_have_attribute("aria-label", re.compile(r"start \(3.0, -2.0\)"))


def test_keys_boxes_and_escape(visit, server):
    page = visit(f"{server.url}/perceptron")
    still(page)
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowDown"):  # faster than the server answers
        handle(page, "arrow w").press(key)
    handle(page, "weight w b").press("ArrowLeft")
    still(page)
    assert weights(page) == [-0.3, 1.2, 0.15]
    fill(page, "Bias b", "0,123")
    pointer = Pointer(page)
    pointer.press(middle(handle(page, "arrow w")))
    pointer.move(at(page, 1, -1))
    page.keyboard.press("Escape")
    pointer.release()
    still(page)
    assert weights(page) == [-0.3, 1.2, 0.123]
    fill(page, "Bias b", "much")
    expect(page.get_by_role("alert")).to_contain_text("Bias b needs a number")


def test_a_key_counts_while_the_last_answer_is_still_being_unpacked(visit, server):
    page = visit(f"{server.url}/perceptron")
    still(page)
    page.evaluate("() => { Response.prototype.json = () => new Promise(() => {}); }")
    for _ in range(2):
        handle(page, "arrow w").press("ArrowRight")
        still(page)
    assert weights(page) == [-0.4, 1.3, 0.2]


def test_the_rule_settles_on_and_and_goes_round_on_xor(visit, server):
    page = visit(f"{server.url}/perceptron")
    expect(page.locator(".pin.lit")).to_have_text("1")
    button(page, "Step the rule").click(click_count=3)
    expect(page.locator(".rule")).to_contain_text("Next comes update 4")
    assert weights(page) == [-0.6, 0.9, -0.6]
    click(page, "Run")
    expect(page.get_by_text("Settled.")).to_be_visible()
    click(page, "XOR")
    click(page, "Run")
    expect(page.get_by_text("It will never settle.")).to_be_visible()
    go_to(page, "Descent")
    page.go_back()
    expect(page.get_by_text("It will never settle.")).to_be_visible()


def test_the_neuron_opens_in_the_calculator_on_the_lit_point(visit, server):
    page = visit(f"{server.url}/perceptron")
    click(page, "Step the rule")
    expect(page.locator(".sums .result").first).to_have_text("1.1")  # point 2: 1.3·1 − 0.2
    click(page, "Open in the Calculator")
    expect(page.locator(".step .result").first).to_have_text("1.1000")


def test_points_are_added_moved_and_removed(visit, server):
    page = visit(f"{server.url}/perceptron")
    click(page, "Add a 1")
    still(page)
    Pointer(page).drag(middle(handle(page, "point 4")), at(page, -1.5, 0.5))
    expect(page.get_by_label("Point 5 at (−1.5, 0.5), target 1")).to_be_visible()
    expect(page.locator(".score strong")).to_have_text("3 of 5 right")
    page.get_by_text("Edit the points").click()
    page.get_by_title("Remove point 1.").click()
    expect(page.locator(".score strong")).to_have_text("3 of 4 right")
    button(page, "Add a 0").click(click_count=9)
    expect(page.get_by_role("alert")).to_contain_text("at most 12 points")


@by_mouse_and_finger
def test_xor_is_made_separable_by_hand(visit, server, phone):
    page = visit(f"{server.url}/perceptron", phone)
    click(page, "Hidden layer")
    still(page)
    landed, pointer = page.locator(".corner.at11 .dot:visible"), Pointer(page, phone)
    expect(landed).to_have_text(["2", "3"])
    pointer.press(at(page, 1.9, -0.4))
    pointer.move(at(page, 2.1, 0.4))  # h2's line, past point 4
    expect(landed).to_have_text(["2", "3", "4"])
    pointer.release()
    expect(page.locator(".told .notice")).to_contain_text("same corner")
    still(page)
    pointer.drag(at(page, 2, 0.5), at(page, 1.5, 0))
    expect(page.locator(".told .notice")).to_contain_text("Solved")
    still(page)
    pointer.drag(middle(handle(page, "arrow o")), on_plot(page, "landing", HIDDEN, -0.5, 0.5))
    expect(page.locator(".told .notice")).to_contain_text("Move the line of o")


@by_mouse_and_finger
def test_the_rate_moves_the_path_while_it_is_dragged(visit, server, phone):
    page = visit(f"{server.url}/descent", phone)
    page.wait_for_timeout(300)
    still(page)
    route, loss = page.locator(".map .route.plain"), page.locator('[data-slot="plain loss"]')
    pointer, first, mark = Pointer(page, phone), route.get_attribute("d"), page.locator(".limit").bounding_box()
    pointer.press(middle(handle(page, "rate")))
    pointer.move((mark["x"] + mark["width"] / 2, mark["y"]))
    expect(box(page, "Rate η")).to_have_value("1.8")
    previewed = route.get_attribute("d"), loss.inner_text()
    assert previewed[0] != first
    assert "×10⁸" in previewed[1]
    pointer.release()
    still(page)
    assert (route.get_attribute("d"), loss.inner_text()) == previewed
    expect(page.locator(".sums")).to_contain_text("− 1.8·")


def test_a_point_of_a_path_is_shared_and_opens_in_the_calculator(visit, server):
    page = visit(f"{server.url}/descent")
    click(page, "Momentum")
    fill(page, "Step", "1")
    click(page, "Share")
    page.get_by_role("dialog").get_by_label("Moving the start").check()
    expect(page.locator('[data-drag="start"]')).to_have_count(0)
    settle(page)
    expect(page.get_by_role("dialog").locator("code").first).to_have_text(page.url)
    student = visit(page.url)
    still(student)
    expect(student.locator(".readout")).to_contain_text("w = −0.9750")  # −1.6 − 0.2·1.25·(−1.6 − 0.9)
    expect(student.locator('[data-drag="start"]')).to_have_count(0)
    click(student, "Open in the Calculator")
    expect(student.locator(".step")).to_contain_text("(−0.975)·(−1.5)")
    expect(student.get_by_text("momentum m = 0.7")).to_be_visible()
    student.go_back()
    expect(student.locator(".readout")).to_contain_text("w = −0.9750")


def test_play_runs_to_the_last_step(visit, server):
    page = visit(f"{server.url}/descent")
    click(page, "One weight")
    expect(page.locator(".readout")).to_contain_text("slope = −3.0000")  # 1.25·(−1.5 − 0.9)
    fill(page, "Step", "35")
    click(page, "Play")
    expect(page.locator(".worked")).to_contain_text("after step 40")


def test_without_webgl_the_surface_says_so(visit, server):
    page = visit(f"{server.url}/descent")
    page.evaluate(
        """() => { const real = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
          return kind.includes("webgl") ? null : real.call(this, kind, ...rest); }; }"""
    )
    click(page, "Surface")
    expect(page.get_by_text("it has no WebGL")).to_be_visible()
    expect(page.locator(".contours")).to_be_visible()


@pytest.mark.parametrize("name", ["perceptron", "descent"])
def test_on_a_phone_targets_are_large_and_nothing_sticks_out(visit, server, name):
    page = visit(f"{server.url}/{name}", phone=True)
    sizes = page.locator(".scene :is(button, input, [data-drag])").evaluate_all(
        "all => all.map((target) => Math.min(target.offsetWidth, target.offsetHeight))"
    )
    assert min(sizes) >= 24
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


@by_mouse_and_finger
def test_the_sigmoid_follows_each_slider_with_no_traffic(visit, server, phone):
    page = visit(f"{server.url}/sigmoid", phone=phone)
    traffic, pointer, readings = watch_traffic(page), Pointer(page, phone), page.locator(".figures dd")
    for mover, name, share, shown in [
        ("By hand", "u", 0.4, ["−2.00", "0.1192", "0.1050"]),
        ("By hand", "beta", 0.375, ["−2.00", "0.0180", "0.0353"]),
        ("With a neuron", "b", 0.5, ["0.50", "0.7311", "0.3932"]),
    ]:
        click(page, mover)
        still(page)
        rail, curve = page.locator(f'.rail[data-drag="{name}"]').bounding_box(), page.locator(".values .clip .route")
        before, shape = len(traffic), curve.get_attribute("d")
        pointer.press(middle(handle(page, name)))
        pointer.move((rail["x"] + rail["width"] * share, rail["y"] + 18))
        expect(readings).to_have_text(shown)
        assert (curve.get_attribute("d") != shape) == (name == "beta")
        assert len(traffic) == before
        pointer.release()
        still(page)
        expect(readings).to_have_text(shown)


def test_the_sigmoid_by_keys_boxes_and_its_own_curve(visit, server):
    page = visit(f"{server.url}/sigmoid")
    still(page)
    for key, u in [("End", "10"), ("ArrowLeft", "9.9"), ("Home", "-10")]:
        handle(page, "u").press(key)
        expect(box(page, "Sum u")).to_have_value(u)
    still(page)
    fill(page, "Sum u", "11")
    expect(page.get_by_role("alert")).to_have_text("Sum u must be at most 10.")
    page.locator(".slopes .clip").click()
    still(page)
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator(".figures dd")).to_have_text(["0.00", "0.5000", "0.2500"])
    fill(page, "Sum u", "0,125")
    refresh(page)
    expect(page.locator(".figures dd").nth(1)).to_have_text("0.5312")


@by_mouse_and_finger
def test_the_answer_follows_a_disturbed_digit(visit, server, phone):
    page = visit(f"{server.url}/test", phone=phone)
    traffic, pointer, answers = watch_traffic(page), Pointer(page, phone), page.locator(".answers")

    def shown():
        return answers.inner_text(), answers.locator("img").get_attribute("src")

    for name in ("Test picture", "Disturb it"):
        click(page, name)
    handle(page, "degrees").focus()
    still(page)
    (x, y), upright, before = middle(handle(page, "degrees")), shown(), len(traffic)
    pointer.press((x, y))
    pointer.move((x + 150, y))
    expect(box(page, "Rotate")).to_have_value("180")
    expect(answers).to_contain_text("✗ It is 7.")
    followed = shown()
    assert len(traffic) == before
    pointer.release()
    still(page)
    expect(page.get_by_text("The picture is disturbed.")).to_be_visible()
    assert shown() == followed
    click(page, "Put it back")
    assert shown() == upright


@by_mouse_and_finger
def test_a_curves_examples_follow_its_noise_in_silence(visit, server, phone):
    def scatter():
        """Of the examples that are drawn, about the sine."""
        drawn = page.evaluate("document.querySelector('.st-key-inside .chart').data.find(t => t.name == 'examples')")
        return np.subtract(drawn["y"], np.sin(drawn["x"]))

    page = visit(f"{server.url}/train", phone)
    choose_data(page, "Curve")
    traffic = watch_traffic(page)
    page.wait_for_selector(".st-key-inside .point")
    still(page)
    page.wait_for_timeout(500)
    at_first, pointer, before, (x, y) = scatter(), Pointer(page, phone), len(traffic), middle(handle(page, "noise"))
    pointer.press((x, y))
    pointer.move((x + 200, y))
    expect(box(page, "Noise")).to_have_value("0.5")
    assert scatter() == pytest.approx(5 * at_first, abs=1e-3)
    assert len(traffic) == before
    pointer.release()
    still(page)
    assert scatter() == pytest.approx(5 * at_first, abs=1e-3)
    expect(page.locator(".st-key-inside .scatterlayer .trace").nth(0)).to_have_css("opacity", "1")  # the residuals
    fill(page, "Noise", "0,25")
    refresh(page)
    page.wait_for_selector(".st-key-inside .point")
    assert scatter() == pytest.approx(2.5 * at_first, abs=1e-3)
    fill(page, "Noise", "3")
    expect(page.locator(".refused")).to_contain_text("Noise")
