"""What is handed out is what was made, also on plain http in a classroom."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import ROOM, Server, box, button, click, download, fill, go_to, refresh


def test_copy_on_plain_http_has_the_last_edit(visit, server):
    page = visit(f"http://{ROOM}:{server.port}/sigmoid")
    assert not page.evaluate("isSecureContext")
    click(page, "Share")
    box(page, "Instructions").fill("The very last words")
    button(page, "Copy").click()
    expect(page.locator('[data-copied="true"]')).to_be_visible()
    clipboard = page.context.new_page()
    clipboard.set_content("<textarea autofocus></textarea>")
    clipboard.locator("textarea").press("ControlOrMeta+v")
    link = clipboard.locator("textarea").input_value()
    assert link.startswith(f"http://{ROOM}:{server.port}/sigmoid?")
    expect(visit(link).locator(".teacher")).to_have_text("The very last words")
    fill(page, "Title", "Another link")
    expect(page.locator("[data-copied]")).to_have_count(0)


def test_a_download_straight_after_a_paste_is_for_that_class(visit, server):
    page = visit(f"http://{ROOM}:{server.port}/practice")
    click(page, "Worksheets for a class")
    for name in ("Ada Quux", "Bo Zed", "Cy Wye"):
        box(page, "Or paste names, one on each line").fill(f"{name}\nDee Eff")
        key = download(page, "Answer key").decode()
        assert (name in key, key.count('class="student')) == (True, 2)


@pytest.mark.parametrize("base", ["week/train", "selftest"])
def test_a_base_path_that_ends_in_a_pages_name_stays_whole(visit, base):
    with Server(path=base) as server:
        page = visit(f"{server.url}/")
        for path in ("", "sigmoid"):
            if path:
                go_to(page, "Sigmoid")
            click(page, "Share")
            link = page.locator(".link code").inner_text()
            assert link == page.url
            assert link.startswith(f"{server.url}/{path}?v=")
            page.keyboard.press("Escape")
        page.close()


def test_embedding_stays_in_the_address_and_the_link(visit, server):
    page = visit(f"{server.url}/calculator?embed=true&embed_options=dark_theme")
    fill(page, "Layer sizes", "2-2")
    refresh(page)
    click(page, "Share")
    assert page.url.endswith("&embed=true&embed_options=dark_theme")
    expect(page.locator(".link code")).to_have_text(page.url)
    expect(page.get_by_label("A 2-2 network")).to_be_attached()


def test_a_pause_in_typing_leaves_the_cursor_in_share(visit, server):
    page = visit(f"{server.url}/calculator")
    click(page, "Share")
    box(page, "Instructions").click()
    for words in ("First", "First, then"):
        page.keyboard.type(words.removeprefix(box(page, "Instructions").input_value()))
        expect(page.locator(".teacher")).to_have_text(words)
