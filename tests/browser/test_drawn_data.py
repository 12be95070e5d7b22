import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browser import button, choose_data, click, download, draw, fill, refresh, settle, upload
from tests.support.doodles import doodle


def place(page, across, down, tap=False):
    area = page.locator(".takes-points .nsewdrag")
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    (page.touchscreen.tap if tap else page.mouse.click)(
        box["x"] + across * box["width"], box["y"] + down * box["height"]
    )


def figures(page):
    return page.locator(".status .figures").inner_text()


def test_points_join_a_run_and_its_link_rebuilds_it(visit, server):
    page = visit(f"{server.url}/train")
    choose_data(page, "Your points")
    click(page, "Start")
    expect(page.locator(".status")).to_contain_text("Epoch")
    expect(page.locator(".status")).not_to_contain_text("Epoch 0.0")
    place(page, 0.9, 0.1)
    place(page, 0.85, 0.05)
    expect(page.locator(".status")).to_contain_text("10 training")
    click(page, "Pause")
    expect(page.locator(".status")).to_contain_text("Paused")
    expect(button(page, "Start with the new settings")).to_have_count(0)
    xs = page.locator(".takes-points").evaluate("chart => chart.figure.data[1].x")
    assert xs[-2:] == pytest.approx([1.6, 1.4], abs=0.03)
    expect(page.locator(".hidden-neurons svg")).to_have_count(8)

    other = visit(page.url)
    click(other, "Rebuild this run")
    expect(other.locator(".status .figures")).to_have_text(figures(page), use_inner_text=True)

    click(page, "■ C")
    place(page, 0.1, 0.9)
    expect(page.locator(".status")).to_contain_text("2-8-3")


def test_a_curve_is_drawn_by_thumb_from_nothing(visit, server):
    page = visit(f"{server.url}/train", phone=True)
    choose_data(page, "Curve")
    click(page, "Draw your own")
    click(page, "Clear")
    for across, down in ((0.3, 0.75), (0.5, 0.25), (0.7, 0.75)):
        page.wait_for_timeout(400)
        place(page, across, down, tap=True)
        settle(page)
    click(page, "Start")
    click(page, "Test it")
    page.locator(".typed-row input").fill("0")
    page.keyboard.press("Enter")
    expect(page.locator(".predicted .winner")).to_have_text(re.compile(r"^(0\.9|1)"))


def test_own_classes_are_drawn_trained_tested_and_saved(visit, server):
    page, rng = visit(f"{server.url}/train"), np.random.default_rng(0)
    choose_data(page, "Your drawings")
    page.get_by_label("Add it here, to Cat").click()
    expect(page.get_by_role("alert")).to_contain_text("Draw something")
    for count, (name, shape) in enumerate([("Cat", "cat"), ("Not cat", "house")] * 2, 1):
        draw(page, doodle(shape, rng))
        page.get_by_label(f"Add it here, to {name}").click()
        expect(page.locator(".drawn-classes img")).to_have_count(count)
        page.wait_for_timeout(400)
    page.get_by_label("Remove drawing 1 of Cat").dblclick()
    expect(page.locator(".drawn-classes img")).to_have_count(3)
    click(page, "Put it back")
    refresh(page)
    expect(page.locator(".drawn-classes img")).to_have_count(4)
    saved = download(page, "Save the drawings")
    expect(visit(page.url).locator(".drawn-classes img")).to_have_count(4)

    other = visit(f"{server.url}/train")
    choose_data(other, "Your drawings")
    click(other, "Load drawings")
    upload(other, "drawings.json", saved)
    expect(other.locator(".drawn-classes img")).to_have_count(4)

    click(page, "Start")
    click(page, "Test it")
    draw(page, doodle("house", rng))
    expect(page.locator(".winner")).to_have_text("Not cat")


def test_compare_ranks_on_validation(visit, server):
    page = visit(f"{server.url}/train")
    choose_data(page, "Curve")
    click(page, "Settings")
    page.get_by_text("Validation", exact=True).click()
    for epochs in ("3", "150"):
        click(page, "Settings")
        fill(page, "Epoch limit", epochs)
        click(page, "Start with these settings")
        expect(page.locator(".status")).to_contain_text(f"limit of {epochs} epochs. It keeps the weights of epoch")
        click(page, "Compare")
        click(page, "Keep this run")
    expect(page.get_by_text("Ranked by validation R².")).to_be_visible()
    expect(page.locator("table.plain td:nth-child(2)")).to_have_text(["2", "1"])
