import io

import numpy as np
from playwright.sync_api import expect

from tests.support.browser import click, upload
from tests.support.desks import on_desk
from tests.support.photos import SEVERAL, TOUCHING


def png(picture):
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def test_several_digits_on_a_desk_and_doubt_about_digits_that_touch(visit, server):
    page = visit(f"{server.url}/test")
    click(page, "Photo")
    upload(page, "desk.png", png(on_desk(SEVERAL, "wood", "tilted", np.random.default_rng(0))))
    expect(page.locator(".several-digits button")).to_have_text(["0", "7", "1"])
    expect(page.locator(".winner")).to_have_text("0")
    page.get_by_role("button", name="Digit 2: 7").click()
    expect(page.locator(".winner")).to_have_text("7")

    upload(page, "touching.png", png(TOUCHING))
    expect(page.locator(".verdict")).to_contain_text("Unsure: there may be digits that touch")
    expect(page.locator(".several-digits")).to_have_count(0)
    page.reload()
    expect(page.locator(".verdict")).to_contain_text("Unsure: there may be digits that touch")
