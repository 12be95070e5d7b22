"""Walks through every page's main views. Each stops at a view to give its name."""

import numpy as np
from playwright.sync_api import expect

from bpnn.teaching.practice.levels import LEVELS
from tests.support.browser import DIGITS, FIRST_SIGHT, box, button, choose_data, click, draw, fill, settle, upload
from tests.support.doodles import doodle

TABLE = "\n".join(
    ["size,colour,kind", *(f"{n % 17},{'red' if n % 3 else 'blue'},{'ab'[n % 17 > 8]}" for n in range(90))]
)


def _trained(page):
    click(page, "Start")
    expect(button(page, "Test it")).to_be_visible()
    settle(page)


def train(page):
    _trained(page)
    yield "results"
    for view in ("Settings", "Layers", "Save and load"):
        click(page, view)
        yield view
    click(page, "Compare")
    click(page, "Keep this run")
    yield "compare"
    click(page, "Edit the demo")
    click(page, "5×5")
    yield "the demo's pictures"
    click(page, "Results")
    for data in ("Curve", "Encoder", "Your points"):
        choose_data(page, data)
        click(page, "One epoch")
        yield data
    choose_data(page, "Your drawings")
    draw(page, doodle("cat", np.random.default_rng(0)))
    page.get_by_label("Add it here, to Cat").click()
    expect(page.locator(".drawn-classes img")).to_have_count(1)
    yield "drawings"
    choose_data(page, "Your table")
    upload(page, "kinds.csv", TABLE.encode())
    expect(page.locator(".preview")).to_be_visible()
    yield "table"
    _trained(page)
    click(page, "Test it")
    expect(page.locator(".typed-row")).to_be_visible()
    yield "a row on Test"


def digits(page):
    draw(page, DIGITS["7"])
    expect(page.locator(".winner")).to_have_text("7")
    yield "a digit"
    for view in ("Why?", "Disturb it", "Correct it"):
        click(page, view)
        yield view
    click(page, "Photo")
    yield "photo"
    click(page, "Demo")
    click(page, "Train my own network")
    page.get_by_label("pixel 1").click()
    expect(page.locator(".answer")).to_contain_text("trained by you")
    yield "a shape"


def labs(page):
    click(page, "Run the lab")
    expect(page.locator(".notice")).to_be_visible()
    yield "after the run"


def practice(page):
    for level in ("update", "perceptron"):
        click(page, f"{list(LEVELS).index(level) + 1} · {LEVELS[level].title}")
        page.locator(".boxes input").first.fill("5")
        click(page, "Check")
        click(page, "Hint")
        yield level
    click(page, "Worksheets for a class")
    yield "worksheets"


def home(page):
    click(page, "Share")
    yield "Share"


def course(page):
    page.locator('.lessons [data-action="neuron"]').click()
    expect(page.locator(".hero")).to_be_visible()
    yield "a goal"
    page.get_by_label("Screen 3").click()
    page.locator("button.option").first.click()
    expect(page.locator(".reply")).to_be_visible()
    yield "a choice"


def teach(page):
    page.get_by_label("Copy: Why XOR needs a layer").click()
    expect(page.locator(".editor")).to_be_visible()
    yield "the editor"
    click(page, "Start a class")
    yield "starting a class"
    page.get_by_text("I lead").click()
    code = page.locator(".big-code").inner_text()
    yield "the board's code"
    student = page.context.new_page()
    student.goto(page.url.partition("board")[0] + f"join?code={code}")
    fill(student, "Your name", "Ada")
    box(student, "Your name").press("Enter")
    student.locator("button.option").first.click()
    expect(student.locator(".lesson-bar")).to_contain_text("✓ Received")
    address = student.url
    student.close()
    click(page, "On to the lesson ›")
    click(page, "Reveal")
    expect(page.locator(".figures dt")).to_have_text(["Joined", "Here", "Answered"])  # an opinion is not right
    yield "the board's vote"
    for view in ("Students (with names)", "Marks and settings"):
        click(page, view)
        yield view
    page.goto(address)
    expect(page.locator(".seat")).to_be_visible()
    yield "in a class"


_FURTHER = {"test": digits} | {walk.__name__: walk for walk in (train, labs, practice, home, course, teach)}


def tour(page, name):
    expect(page.locator(FIRST_SIGHT[name]).first).to_be_visible()
    yield "as it opens"
    if name in _FURTHER:
        yield from _FURTHER[name](page)
