import math
import re

from playwright.sync_api import expect

from tests.support.browser import DIGITS, Server, click, download, draw, fill, go_to, pick, settle


def shared_link(page):
    click(page, "Share")
    expect(page.get_by_alt_text("QR code of the link")).to_be_visible()
    return page.get_by_role("dialog").locator("code").first.inner_text()


def test_links_give_the_same_numbers_after_a_restart_under_a_sub_path(visit):
    with Server(path="class/bpnn") as server:
        calculator = visit(f"{server.url}/calculator")
        pick(calculator, "Example", "Negnevitsky's XOR")
        fill(calculator, "Input x2", "0,25")
        click(calculator, "Hidden δ")
        click(calculator, "Next")
        expect(calculator.locator(".step h3")).to_have_text("δ of h2")

        train = visit(f"{server.url}/train")
        click(train, "Edit the demo")
        train.get_by_role("button", name="Picture 2 pixel 2").click()
        expect(train.get_by_role("button", name="Picture 2 pixel 2")).to_have_attribute("aria-pressed", "true")
        click(train, "One epoch")
        fill(train, "Rate from now on", "2.5")
        pick(train, "Pace", "Full speed")
        click(train, "Resume")
        expect(train.get_by_text("Reached the tolerance")).to_be_visible()
        expect(train.get_by_text("rate 2.5")).to_be_visible()

        test = visit(f"{server.url}/test")
        draw(test, DIGITS["7"])
        expect(test.locator(".winner")).to_have_text("7")

        seen = [
            (shared_link(page), part, page.locator(part).inner_html())
            for page, part in ((calculator, ".stage"), (train, ".status"), (test, ".answers"))
        ]
        expect(test.get_by_text("works only on this computer")).to_be_visible()
        assert [link for link, *_ in seen] == [calculator.url, train.url, test.url]
        for page in (calculator, train, test):
            page.close()

    with Server(server.port, "class/bpnn"):
        for link, part, html in seen:
            page = visit(link)
            if part == ".status":
                click(page, "Rebuild this run")
            expect(page.locator(part)).to_have_js_property("innerHTML", html)
            page.close()


def test_a_teachers_note_stays_text_and_hides_controls(visit, server):
    teacher, title = visit(f"{server.url}/sigmoid"), "<img src=x> **Week** [3](http://example.org)"
    click(teacher, "Share")
    fill(teacher, "Title", title)
    teacher.get_by_role("checkbox", name="Slope β").check()
    settle(teacher)
    code = teacher.get_by_role("dialog").locator("code").first
    student = visit(code.inner_text())
    expect(student.locator(".teacher h2")).to_have_text(title)
    expect(student.get_by_role("slider")).to_have_count(1)


def test_a_refresh_keeps_the_work_and_a_cut_link_gets_a_message(visit, server):
    page = visit(f"{server.url}/calculator")
    entries = page.evaluate("history.length")
    for step in (2, 3):
        click(page, "Next")
        expect(page.get_by_text(f"Step {step} of")).to_be_visible()
    assert page.evaluate("history.length") == entries
    page.reload()
    expect(page.get_by_text("Step 3 of")).to_be_visible()
    cut = visit(page.url[:-20])
    expect(cut.get_by_role("alert")).to_contain_text("cut off")
    click(cut, "Next")
    expect(cut.get_by_text("Step 2 of")).to_be_visible()
    expect(cut.get_by_role("alert")).to_have_count(0)


def test_practice_from_a_slip_to_the_solution_and_worksheets(visit, server):
    page = visit(f"{server.url}/practice")
    u = float(page.locator(".facts").inner_text().split("=")[1].replace("−", "-"))
    y = 1 / (1 + math.exp(-u))
    twice = 1 / (1 + math.exp(-y))
    page.get_by_label("y o1").fill(f"{y:.4f}".replace(".", ","))
    page.get_by_label("slope o1").fill(f"{twice * (1 - twice):.4f}")
    page.get_by_label("slope o1").press("Enter")
    expect(page.locator(".mark")).to_have_text(["✓ Right", re.compile("taken at y instead of at u")])
    click(page, "Worksheets for a class")
    fill(page, "Or paste names, one on each line", "Zoë\n=B")
    assert download(page, "2 worksheets").decode().count('class="student"') == 2
    click(page, "Solve it")
    click(page, "Hint")
    click(page, "See the solution in the Calculator")
    expect(page.locator(".step .result").nth(1)).to_have_text(f"{y * (1 - y):.4f}")
    expect(page.locator(".solved .result").nth(1)).to_have_text(f"{y:.4f}")


def test_back_after_a_refresh_restores_each_page(visit, server):
    page = visit(f"{server.url}/calculator")
    fill(page, "Layer sizes", "2-2-1")
    for name in ("Practice", "Sigmoid"):
        go_to(page, name)
    page.reload()
    for name in ("Sigmoid", "Practice"):
        expect(page.locator(".page-heading h1")).to_have_text(name)
        page.evaluate("history.back()")
    expect(page.get_by_label("A 2-2-1 network")).to_be_visible()


def test_share_stays_open_when_the_run_ends(visit, server):
    page = visit(f"{server.url}/train")
    click(page, "Start")
    click(page, "Share")
    page.get_by_role("textbox", name="Instructions").press_sequentially("Half a thought")
    expect(page.get_by_text("Reached the tolerance")).to_be_attached()
    expect(page.get_by_role("textbox", name="Instructions")).to_have_value("Half a thought")
    page.get_by_role("button", name="Close").click()
    expect(page.locator(".teacher")).to_have_text("Half a thought")
    click(page, "Rewind")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_solution_from_practice_can_be_undone_in_the_calculator(visit, server):
    page = visit(f"{server.url}/calculator")
    fill(page, "Layer sizes", "3-3-3")
    go_to(page, "Practice")
    click(page, "Hint")
    click(page, "See the solution in the Calculator")
    click(page, "Edit the numbers")
    click(page, "Undo")
    expect(page.get_by_label("A 3-3-3 network")).to_be_visible()
