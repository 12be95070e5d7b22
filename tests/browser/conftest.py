import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import Server, chromium_path, launch, settle

TIMEOUT = 60_000 if os.environ.get("CI") else 20_000
expect.set_options(timeout=TIMEOUT)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        if not chromium_path(playwright):
            pytest.skip("No Chromium: install it, or name it in BPNN_CHROMIUM")
        yield launch(playwright)


@pytest.fixture(scope="module")
def server(browser):
    with Server() as running:
        yield running
    assert "Traceback" not in running.log


@pytest.fixture
def visit(browser):
    """Opens an address as a new student. No page may fail, or ask anything of another server."""
    contexts, trouble = [], []

    def open_page(url, phone=False, heard=None):
        """`heard` collects all that the server says to it."""
        size = {"width": 390, "height": 740} if phone else {"width": 1280, "height": 720}
        contexts.append(browser.new_context(viewport=size, has_touch=phone, is_mobile=phone))
        page, own = contexts[-1].new_page(), "/".join(url.split("/")[:3])
        page.set_default_timeout(TIMEOUT)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on(
            "request", lambda request: request.url.startswith((own, "data:", "blob:")) or trouble.append(request.url)
        )
        if heard is not None:
            page.on("websocket", lambda socket: socket.on("framereceived", heard.append))
        page.goto(url)
        page.wait_for_selector(".page-heading, .lesson-head")
        settle(page)
        return page

    yield open_page
    for context in contexts:
        trouble += [error.inner_text() for page in context.pages for error in page.get_by_test_id("stException").all()]
        context.close()
    assert not trouble
