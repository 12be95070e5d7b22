"""The preview of a table, and its overrules."""

import re

from playwright.sync_api import expect

from tests.support.browser import box, button, choose_data, click, fill, pick, settle, upload

SIZES = [1 + n * 37 % 60 / 10 for n in range(60)]
ROWS = [f"{n};{size:.1f};{'да' if size > 4 else 'нет'};{1000 * size:.0f}" for n, size in enumerate(SIZES)]
TABLE = "\n".join(["id;**size**;<b>вид;cost", *ROWS]).encode("cp1251")


def opened(visit, server, content):
    page = visit(f"{server.url}/train")
    choose_data(page, "Your table")
    upload(page, "t.csv", content)
    return page


def test_overrules_travel_in_the_link_and_the_number_is_predicted(visit, server):
    page = opened(visit, server, TABLE)
    expect(page.get_by_text("was read as cp1252")).to_be_visible()
    pick(page, "Encoding", "Cyrillic")
    expect(page.locator(".preview th")).to_have_text(["cost", "id", "**size**", "<b>вид"])
    pick(page, "Left out", "<b>вид")
    page.keyboard.press("Escape")
    expect(page.locator(".preview th[data-role=left-out]")).to_have_text(["id", "<b>вид"])
    click(page, "Start")
    expect(button(page, "Test it")).to_be_visible()
    settle(page)
    figures = page.locator(".figures").first.inner_text()

    other = visit(page.url)
    upload(other, "copy.csv", TABLE)
    expect(other.locator(".preview th[data-role=left-out]")).to_have_text(["id", "<b>вид"])
    click(other, "Rebuild this run")
    expect(other.locator(".figures").first).to_have_text(figures, use_inner_text=True)

    click(page, "Test it")
    page.get_by_label("**size**").fill("4,5")
    page.get_by_label("**size**").blur()
    expect(page.locator(".answer")).to_contain_text(re.compile(r"cost\s*4,?[45]\d\d"))


def test_the_recipe_follows_the_label_through_a_refusal(visit, server):
    page = opened(visit, server, TABLE)
    expect(page.get_by_text("1 number to predict")).to_be_visible()
    click(page, "Settings")
    fill(page, "Hidden layers", "5")
    click(page, "Classes")
    expect(page.locator(".notice.warning")).to_contain_text('"cost" has 60 different values')
    pick(page, "Label column", "<b>")
    expect(page.get_by_role("combobox", name="Output activation")).to_have_value("softmax")
    pick(page, "Label column", "cost")
    expect(page.get_by_role("combobox", name="Loss")).to_have_value("half-squared")
    expect(box(page, "Hidden layers")).to_have_value("5")
    upload(page, "photo.csv", b"\x89PNG\0\0")
    expect(page.get_by_role("alert")).to_contain_text("neither text nor")
    expect(page.get_by_text("t.csv: 60 rows")).to_be_visible()


def test_a_table_that_its_header_spoils_can_be_mended(visit, server):
    page = opened(visit, server, "\n".join(["a;b;c", *[f"{size};2;3;{size}" for size in SIZES] * 2]).encode())
    expect(page.locator(".notice.warning")).to_contain_text("has 4 cells")
    page.get_by_text("Header", exact=True).click()
    expect(page.get_by_text("t.csv: ")).to_be_visible()
