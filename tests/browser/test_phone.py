"""By thumb on a small phone: what is touched and what it changes are in view together."""

import pytest
from playwright.sync_api import expect

from bpnn.teaching.practice.levels import LEVELS
from tests.support.browser import DIGITS, box, button, choose_data, click, draw, pick, settle

# Whole in the window, and with nothing on top of it.
IS_SEEN = """one => { const { left, top, right, bottom } = one.getBoundingClientRect();
  const around = one.closest(".givens, .scrolls, .chart, .answer, .inside") ?? one;
  const isClear = (y) => around.contains(document.elementFromPoint((left + right) / 2, y));
  const edge = Math.min(innerWidth, one.closest(".scrolls")?.getBoundingClientRect().right ?? Infinity);
  return left >= 0 && right <= edge + 1 && isClear(top + 2) && isClear(bottom - 2); }"""


@pytest.fixture
def phone(visit, server):
    def open_page(name, width=360, height=640):
        page = visit(f"{server.url}/{name}", phone=True)
        page.set_viewport_size({"width": width, "height": height})
        return page

    return open_page


def see(*locators):
    for locator in locators:
        locator.page.wait_for_function(IS_SEEN, arg=locator.element_handle())
    assert all(locator.evaluate(IS_SEEN) for locator in locators)


def bring_to(edge, locator):
    locator.evaluate("(one, block) => one.scrollIntoView({ block })", edge)


def test_the_menu_is_labelled_and_closes_after_a_choice(phone):
    page = phone("")
    menu, link = page.get_by_role("button", name="Menu", exact=True), page.get_by_role("link", name="Join a class")
    assert menu.evaluate("one => getComputedStyle(one, '::after').content") == '"Menu"'
    expect(link).to_be_hidden()
    menu.tap()
    link.tap()
    expect(link).to_be_hidden()
    see(page.locator(".door .main"), menu)


def test_the_canvas_has_no_toolbar_to_take_touches_or_tab_stops(phone):
    page = phone("test")
    expect(page.locator(".dc-toolbar")).to_have_css("display", "none")
    page.locator("canvas.upper-canvas").tap(position={"x": 245, "y": 12})
    expect(button(page, "Undo")).to_be_enabled()
    button(page, "Clear").focus()
    page.keyboard.press("Shift+Tab")
    assert page.evaluate("!document.activeElement.closest('[class*=st-key-canvas-]')")


def test_a_digit_its_answer_and_its_sliders_are_in_view(phone):
    page = phone("test", 375, 553)
    draw(page, DIGITS["7"])
    expect(page.locator(".winner")).to_have_text("7")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollTop") == 0
    see(page.locator(".winner"), button(page, "Clear"))
    click(page, "Disturb it")
    bring_to("end", button(page, "Put it back"))
    see(page.locator(".verdict"), page.get_by_role("slider").first, button(page, "Put it back"))


def test_trains_settings_are_a_tap_away_and_its_figures_follow(phone):
    page = phone("train")
    figures = page.locator(".status .figures")
    see(button(page, "Start"), figures, page.locator(".st-key-loss .chart"), button(page, "Settings ↓"))
    top = figures.bounding_box()["y"]
    click(page, "Start")
    expect(button(page, "Test it")).to_be_visible()
    assert figures.bounding_box()["y"] == top  # the buttons still fit one row
    button(page, "Settings ↓").tap()
    see(box(page, "Hidden layers"), figures)
    for name in ("Start with these settings", "One update"):
        bring_to("center", button(page, name))
        see(button(page, name), figures)


def test_the_ten_digits_confusions_fit_beside_their_examples(phone):
    page = phone("train")
    click(page, "MNIST")
    click(page, "One epoch")
    page.locator(".confusion .miss button").first.tap()
    expect(page.locator(".results h3")).to_contain_text("answered as")
    bring_to("end", page.locator(".examples img").first)
    see(page.locator(".confusion tbody"), page.locator(".examples img").first)


@pytest.mark.parametrize(("data", "control"), [("Your points", "Erase"), ("Curve", "Bump"), ("Spiral", "Start")])
def test_a_map_or_a_curve_is_beside_what_changes_it(phone, data, control):
    page = phone("train")
    choose_data(page, data)
    bring_to("start", button(page, control))
    see(button(page, control), page.locator(".st-key-inside .chart"))


def test_a_labs_curves_are_beside_its_button(phone):
    page = phone("labs")
    bring_to("start", button(page, "Run the lab"))
    see(button(page, "Run the lab"), page.locator(".st-key-lab .chart"))


def test_a_lessons_pictures_are_beside_the_button_that_it_names(phone):
    page = phone("course")
    page.locator('.lessons [data-action="training"]').tap()
    click(page, "Skip ›")
    bring_to("end", page.locator(".nine"))
    see(button(page, "One update"), page.locator(".status .figures"), page.locator(".nine"))


@pytest.mark.parametrize("width", [360, 820, 1280])
def test_the_largest_demos_pixels_fit_a_thumb(phone, width):
    page = phone("train", width)
    click(page, "Edit the demo")
    click(page, "8×8")
    pixels = page.locator(".demo-editor .grid > button")
    expect(pixels).to_have_count(9 * 64)
    boxes = pixels.evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    assert min(min(one["width"], one["height"]) for one in boxes) >= 24
    assert max(one["right"] for one in boxes) <= width


def test_every_given_of_every_level_is_in_view_beside_the_first_box_and_the_last(phone):
    page = phone("practice")
    for number, level in enumerate(LEVELS.values(), 1):
        click(page, f"{number} · {level.title}")
        expect(page.get_by_text(level.task)).to_be_visible()
        settle(page)
        givens = page.locator(".givens :is(.neuron rect, .tag, .facts > span, .first-update)").all()
        assert givens
        for answer in (page.locator(".boxes input").first, page.locator(".boxes input").last):
            bring_to("end", answer)
            see(answer, *givens)


@pytest.mark.parametrize("in_a_lesson", [False, True])
def test_the_calculators_formula_diagram_and_buttons_are_in_view_together(phone, in_a_lesson):
    page = phone("course" if in_a_lesson else "calculator", 375, 553)
    if in_a_lesson:
        for control in ('.lessons [data-action="backprop"]', '.stops [data-action="go 1"]'):
            page.locator(control).tap()
            settle(page)
    for _ in range(5):
        button(page, "Next").tap()
        settle(page)
        formula = page.locator(".step .line").first
        see(page.locator(".lit rect").first, formula, button(page, "Next"), button(page, "Back"))


@pytest.mark.parametrize("name", ["sigmoid", "perceptron", "descent"])
def test_each_slider_is_in_view_with_its_picture(phone, name):
    page = phone(name, 375, 553)
    if name == "sigmoid":
        see(page.get_by_role("slider", name="Sum u"), page.locator(".picture"))
        click(page, "With a neuron")
    sliders = page.get_by_role("slider").all()
    assert len(sliders) >= 3
    for slider in reversed(sliders):
        slider.focus()
        see(slider, page.locator(".picture"))


def test_the_calculators_three_layers_fit_the_narrowest_phone(phone):
    page = phone("calculator")
    see(*(page.locator(".neuron", has_text=name).locator("rect") for name in ("x1", "h1", "o1")))


def test_a_cell_of_the_calculator_is_in_view_with_what_it_leads_to(phone):
    page = phone("calculator")
    pick(page, "Example", "Mazur")
    effect = page.locator(".st-key-effect dd")
    expect(effect).to_have_text(["0.751365070", "0.298371109", "0.291027774"])
    for cell in reversed(page.locator(".sheet input").all()):
        cell.focus()
        see(cell, *effect.all())
    cell.fill("0.5")
    cell.press("Enter")
    expect(effect.first).not_to_have_text("0.751365070")
    page.get_by_label("Guess first").tap()
    expect(effect).to_have_count(0)


def test_a_hidden_layers_boxes_are_in_view_with_both_planes(phone):
    page = phone("perceptron")
    click(page, "Hidden layer")
    table = page.locator(".told .cells").bounding_box()
    page.get_by_test_id("stMain").evaluate("(main, by) => main.scrollBy(0, by)", table["y"] + table["height"] - 640)
    see(*page.locator(".told input, .plot .area").all())


def test_an_exercises_tables_stay_in_view_beside_its_boxes(phone):
    page = phone("calculator")
    click(page, "Make it an exercise")
    click(page, "Open it on Practice")
    for answer in (page.locator(".boxes input").last, page.locator(".boxes input").nth(5)):
        answer.focus()
        for table in page.locator(".givens .sheet").all():
            cell = table.locator("tr").last.locator("td").first
            cell.evaluate("one => one.closest('.givens').scrollBy(0, one.getBoundingClientRect().top - 150)")
            see(answer, cell)
