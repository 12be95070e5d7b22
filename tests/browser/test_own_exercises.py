from playwright.sync_api import expect

from bpnn.teaching.practice.assignment import Assignment
from bpnn.teaching.practice.slips import SLIPS
from bpnn.teaching.practice.worksheets import Worksheets
from tests.browser.test_practice_levels import SOLUTION, answer
from tests.support.browser import box, click, download, fill, go_to, pick, refresh, settle
from tests.teaching.practice.test_own import own


def tick(page, name, on):
    page.locator(f'.asking [name="{name}"]').set_checked(on)


def givens(page):
    return page.locator(".exercise .card").text_content()


def test_from_the_calculator_to_practice_and_back(visit, server):
    page = visit(f"{server.url}/calculator")
    pick(page, "Example", "Negnevitsky's XOR")
    click(page, "Make it an exercise")
    for kind in ("u", "y", "δ", "new"):
        tick(page, f"all {kind}", False)
    expect(page.get_by_text("needs at least one value")).to_be_visible()
    tick(page, "δ o1", True)
    refresh(page)
    tick(page, "new b o1", True)
    click(page, "Open it on Practice")
    expect(page.locator(".boxes input")).to_have_count(2)
    answer(page, {"δ o1": "0.1274"})
    expect(page.get_by_text(SLIPS["sign"])).to_be_visible()
    click(page, "2 · One neuron")
    click(page, "Own")
    expect(box(page, "δ o1")).to_have_value("0.1274")
    answer(page, {"δ o1": "-0.1274", "new b o1": "0,3127"})  # the book's new threshold
    expect(page.get_by_text("All right.")).to_be_visible()
    click(page, SOLUTION)
    expect(page.locator(".solved .result").get_by_text("0.3127")).to_be_visible()
    go_to(page, "Practice")
    click(page, "Worksheets for a class")
    assert download(page, "Moodle quiz").decode().count("NUMERICAL:=0.3127") == 30


def test_one_link_gives_each_student_numbers_that_stay_theirs(visit, server):
    teacher = visit(f"{server.url}/calculator")
    click(teacher, "Make it an exercise")
    click(teacher, "Different for each student")
    click(teacher, "Open it on Practice")
    typed = givens(teacher)
    refresh(teacher)
    click(teacher, "Share")
    ada, bo = (visit(teacher.locator(".link code").inner_text(), phone) for phone in (False, True))
    assert givens(teacher) == typed
    assert len({typed, givens(ada), hers := givens(bo)}) == 3
    box(bo, "u h1").fill("0.5")
    click(bo, "Check")
    refresh(bo)
    assert givens(bo) == hers
    expect(box(bo, "u h1")).to_have_value("0.5")
    assert bo.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_worksheets_link_opens_its_variant(visit, server):
    sheets = Worksheets(own("mazur", "y", varied=True), 0, ["Ada", "Bo"], server.url)
    page = visit(sheets.links()[1], phone=True)
    expect(page.locator(".teacher")).to_have_text("Variant 2")
    answer(page, {question.name: f"{question.value:.4f}" for question in sheets.variants[1][1].questions})
    expect(page.get_by_text("All right.")).to_be_visible()


def test_the_codes_go_to_the_address_that_is_typed(visit, server):
    page, label = visit(f"{server.url}/practice"), "The app's address"
    click(page, "Worksheets for a class")
    expect(box(page, label)).to_have_value(server.url)
    expect(page.get_by_text("Phones cannot open this address")).to_be_visible()
    fill(page, "Sheets", "2")
    settle(page)
    for address in ("https://school.example", ""):
        box(page, label).fill(address)
        assert download(page, "2 worksheets").decode() == Worksheets(Assignment(), 1, ["", ""], address).sheets()
