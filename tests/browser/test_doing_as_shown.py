"""The app does what the screen says."""

import re

from playwright.sync_api import expect

from tests.support.browser import (
    DIGITS,
    box,
    button,
    choose_data,
    click,
    download,
    draw,
    fill,
    go_to,
    pick,
    settle,
    upload,
)


def table(header, rows):
    return "\n".join([header, *rows]).encode()


def test_a_typed_rate_is_read_or_start_refuses(visit, server):
    page = visit(f"{server.url}/train")
    click(page, "Settings")
    for text, cause in (("", "is empty"), ("5000", "must be from 0.000000001 to 1,000"), ("fast", "needs a number")):
        box(page, "Learning rate").fill(text)
        button(page, "Start").click()
        expect(page.locator(".refusal")).to_contain_text(f"Learning rate {cause}")
        expect(box(page, "Learning rate")).to_have_value(text)
        expect(button(page, "Reset")).to_be_disabled()
    fill(page, "Epoch limit", "1,000")
    box(page, "Learning rate").fill("0,5")
    button(page, "Start").click()
    expect(box(page, "Rate from now on")).to_have_value("0.5")
    expect(page.get_by_text("of 1,000, update")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_rate_set_under_decay_is_the_rate(visit, server):
    page = visit(f"{server.url}/train")
    click(page, "MNIST")
    click(page, "One epoch")
    expect(page.get_by_text("The rate is 0.525.")).to_be_visible()
    fill(page, "Rate from now on", "0,1")
    click(page, "One update")
    expect(page.get_by_text("update 939. The rate is 0.1.")).to_be_visible()


def test_start_after_rewind_takes_the_settings_and_a_double_click_starts(visit, server):
    page = visit(f"{server.url}/train")
    click(page, "One epoch")
    click(page, "Rewind")
    click(page, "Settings")
    fill(page, "Hidden layers", "7")
    pick(page, "Pace", "Slow")
    button(page, "Start").dblclick(delay=120)
    expect(page.get_by_text(re.compile(r"^Epoch .*, update [3-9]\."))).to_be_visible()
    expect(page.get_by_text("A 9-7-3 network")).to_be_visible()
    expect(page.get_by_text("before rewinding").first).to_be_visible()


def test_momentum_keeps_the_rate_or_says_that_it_does_not(visit, server):
    page = visit(f"{server.url}/train")
    click(page, "Settings")
    pick(page, "Optimiser", "momentum")
    expect(box(page, "Learning rate")).to_have_value("1")
    click(page, "MNIST")
    pick(page, "Optimiser", "momentum")
    expect(page.get_by_text("Learning rate went from 0.6 to 0.075")).to_be_visible()
    click(page, "Keep the rate 0.6")
    expect(box(page, "Learning rate")).to_have_value("0.6")


def test_test_asks_the_network_on_screen(visit, server):
    page = visit(f"{server.url}/train")
    click(page, "MNIST")
    for _ in range(4):
        click(page, "One update")
    expect(page.get_by_text("update 4.")).to_be_visible()
    accuracy = page.locator(".figures dd").last.inner_text()
    click(page, "Save and load")
    saved = download(page, "Save the network")
    go_to(page, "Test")
    expect(page.locator(".answer").first).to_contain_text(f"trained by you, {accuracy}")
    go_to(page, "Train")
    click(page, "Resume")
    upload(page, "network.npz", saved)
    click(page, "Test the file")
    expect(page.locator(".answer").first).to_contain_text("loaded from your file")
    go_to(page, "Train")
    click(page, "Test it")
    expect(page.locator(".answer").first).to_contain_text("trained by you, 9")


def test_each_input_of_the_demo_has_its_own_answer(visit, server):
    page = visit(f"{server.url}/test")
    click(page, "Demo")
    click(page, "Train my own network")
    click(page, "Test picture")
    expect(page.locator(".winner")).to_have_text("Cross")
    click(page, "Draw")
    expect(page.get_by_text("Make a shape")).to_be_visible()
    draw(page, DIGITS["0"])
    expect(page.locator(".winner")).to_have_text("Ring")
    click(page, "Click")
    expect(page.get_by_text("Make a shape")).to_be_visible()
    click(page, "Draw")
    expect(page.locator(".winner")).to_have_text("Ring")


def test_a_second_table_and_a_second_label(visit, server):
    page = visit(f"{server.url}/train")
    choose_data(page, "Your table")
    upload(page, "a.csv", table("a,b,c", [f"{n},{'xy'[n % 2]},{'pq'[n % 3 > 0]}" for n in range(40)]))
    pick(page, "Label column", "b")
    rows = [f'"{30 + 3 * n},000",{"mf"[n % 2]},{"yes" if n > 14 else "no"}' for n in range(30)]
    upload(page, "salaries.csv", table("salary,sex,bought", rows))
    label_box = page.get_by_role("combobox", name="Label column")
    expect(label_box.first).to_have_value("bought")
    expect(label_box).to_have_count(1)
    click(page, "Compare")
    for number, label in enumerate(("sex", "bought"), 1):
        pick(page, "Label column", label)
        click(page, "Start")
        expect(button(page, "Test it")).to_be_visible()
        settle(page)  # the run's end moves the buttons below it
        click(page, "Keep this run")
        expect(button(page, f"Remove run {number}")).to_be_visible()
        if label == "sex":
            click(page, "Reset")
    expect(page.locator("table.plain").last.locator("td:nth-child(3)")).to_have_text(["sex", "bought"])
    click(page, "Test it")
    fill_in = page.get_by_label("salary")
    for text, answer in (("40,000", "no"), ("105,000", "yes")):
        fill_in.fill(text)
        fill_in.blur()
        expect(page.locator(".winner")).to_have_text(answer)

    go_to(page, "Train")
    choose_data(page, "XOR")
    click(page, "One epoch")
    click(page, "Keep this run")
    other = visit(page.url)
    click(other, "Rebuild the kept runs")
    expect(other.get_by_text("Run 1 cannot be rebuilt. Upload salaries.csv")).to_be_visible()
    expect(other.locator("table.plain td").first).to_have_text("Run 3")


def test_a_correction_shows_its_cost_for_its_own_picture(visit, server):
    page = visit(f"{server.url}/test")
    click(page, "Test picture")
    click(page, "Correct it")
    page.get_by_role("button", name="It was a 2").click()
    expect(page.locator(".cost")).to_contain_text(re.compile(r"99\.\d% right before your corrections, 99\.\d% now"))
    expect(page.locator(".correction li")).to_have_count(6)
    page.get_by_role("button", name="More").click()
    expect(page.locator(".correction li")).to_have_count(0)
    click(page, "Undo the correction")
    expect(page.locator(".answer")).to_have_count(1)


def test_guessing_hides_the_verdict_and_a_solution_arrives_whole(visit, server):
    teacher = visit(f"{server.url}/calculator")
    teacher.get_by_text("Guess first").click()
    click(teacher, "New loss")
    expect(teacher.locator(".step .result")).to_have_text("?")
    expect(teacher.locator(".step")).not_to_contain_text("lower")
    click(teacher, "Share")
    teacher.get_by_role("checkbox", name="Whole solution").check()
    settle(teacher)
    page = visit(teacher.url)
    click(page, "Reveal")
    expect(page.locator(".step")).to_contain_text("The loss is lower")
    go_to(page, "Practice")
    click(page, "Hint")
    click(page, "See the solution in the Calculator")
    expect(page.locator(".solved").first).to_be_visible()
    expect(page.locator(".step")).not_to_contain_text("?")


def test_a_labs_prediction_stands_and_its_neurons_are_shown(visit, server):
    page = visit(f"{server.url}/labs")
    page.get_by_text("More than with random weights").click()
    click(page, "Run the lab")
    for _ in range(30):  # a pointer on a chart that is being redrawn, or taken away, must cause no error
        page.locator(".chart").first.hover(position={"x": 120 + 3 * _, "y": 120})
    expect(page.get_by_text("Not quite")).to_be_visible()
    expect(page.get_by_role("radio", name="All the same thing")).to_be_disabled()
    alike, different = (
        {*row.locator("image").evaluate_all("all => all.map(one => one.href.baseVal)")}
        for row in page.locator(".hidden-neurons").all()
    )
    assert (len(alike), len(different)) == (1, 8)
