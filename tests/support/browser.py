"""A real server on loopback and a real Chromium, for the browser tests and the benchmarks."""

import math
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from playwright.sync_api import TimeoutError as PlaywrightTimeout

from bpnn.data.kinds import KINDS
from bpnn.ui.framework.navigation import PAGES

ROOT = Path(__file__).parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
ROOM = "classroom.test"  # Chromium takes it to loopback, but does not trust it as it does localhost
FIRST_SIGHT = {  # what shows that each page has loaded
    "home": ".hero svg",
    "perceptron": ".scene .grip",
    "sigmoid": ".s-curve .ball",
    "descent": ".scene .contours",
    "calculator": ".stage svg",
    "train": ".nine",
    "test": "canvas",
    "labs": ".chart .point",
    "practice": ".boxes input",
    "course": ".lessons",
    "join": ".door",
    "teach": ".lessons",
    "board": ".notice",
}
DIGITS = {
    "7": [[(70, 60), (205, 62), (130, 230)]],
    "0": [[(140 + 55 * math.sin(n / 4), 140 - 85 * math.cos(n / 4)) for n in range(27)]],
    "4": [[(110, 50), (70, 160), (215, 160)], [(175, 70), (170, 240)]],
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, port=None, path="", command=(sys.executable, "-m", "bpnn"), folder=ROOT, database=""):
        self._own_folder = tempfile.TemporaryDirectory()  # so that no test touches the user's own classes
        self.database = database or f"sqlite:///{self._own_folder.name}/classes.sqlite"
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}/{path}".rstrip("/")
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, "--port", str(self.port), "--no-browser"],
            cwd=folder,
            env={**os.environ, "STREAMLIT_SERVER_BASE_URL_PATH": path, "BPNN_DATABASE_URL": self.database},
            stdout=self._log,
            stderr=self._log,
        )
        for _ in range(600):
            try:
                urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=1).close()
                return
            except OSError:
                if self.process.poll() is not None:
                    break
                time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read()

    def stop(self):
        self.process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        try:
            self.process.wait(20)
        finally:
            self.process.kill()
            self._own_folder.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


def chromium_path(playwright):
    candidates = [os.environ.get("BPNN_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, [*filter(None, candidates), playwright.chromium.executable_path])), None)


def launch(playwright):
    return playwright.chromium.launch(
        executable_path=chromium_path(playwright),
        args=[*QUIET, f"--host-resolver-rules=MAP {ROOM} 127.0.0.1", "--no-proxy-server"],
    )


def button(page, name):
    """A visible button by its words, whatever icon it has."""
    return (
        page.locator("button:visible")
        .filter(has=page.get_by_text(name, exact=True))
        .or_(page.locator(f'button:visible:text-is("{name}")'))
        .first
    )


_SETTLED = """() => window.bpnnTab?.data.greeted && !bpnnTab.stored.outbox.length
  && document.querySelector('body:not(.waiting-for-the-server) [data-test-script-state="notRunning"]')"""


def settle(page):
    """Wait until the server knows the tab, and has answered all that it sent."""
    page.wait_for_timeout(80)
    page.wait_for_function(_SETTLED)


def draw(page, strokes):
    canvas = page.locator("canvas.upper-canvas")
    canvas.scroll_into_view_if_needed()
    place = canvas.bounding_box()
    for stroke in strokes:
        page.mouse.move(place["x"] + stroke[0][0], place["y"] + stroke[0][1])
        page.mouse.down()
        for x, y in stroke[1:]:
            page.mouse.move(place["x"] + x, place["y"] + y, steps=1 if len(stroke) > 10 else 6)
        page.mouse.up()


def click(page, name):
    button(page, name).click()
    settle(page)


def fill(page, label, text):
    box(page, label).fill(text)
    box(page, label).blur()
    settle(page)


def box(page, label):
    return page.locator(f'[aria-label="{label}"]:is(input, textarea)')


def paste(cell, text):
    cell.evaluate(
        """(cell, text) => { const data = new DataTransfer(); data.setData("text", text);
        cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData: data, bubbles: true, cancelable: true })); }""",
        text,
    )


def refresh(page):
    page.reload()
    settle(page)


def pick(page, label, option):
    for tries_left in (2, 1, 0):  # the list closes when the page scrolls, as it may to bring the box into view
        page.get_by_role("combobox", name=label).click()
        try:
            page.get_by_role("option", name=option).click(timeout=3000)
            return settle(page)
        except PlaywrightTimeout:
            if not tries_left:
                raise
            page.get_by_role("combobox", name=label).blur()


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    )


def download(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return Path(started.value.path()).read_bytes()


def go_to(page, name):
    if group := next(entry.group for entry in PAGES.values() if entry.title == name):
        page.get_by_test_id("stTopNavSection").filter(has_text=group).click()
    page.locator('[data-testid^="stTopNav"][data-testid$="Link"]:visible').filter(has_text=name).click()
    page.locator(".page-heading h1", has_text=name).wait_for()
    settle(page)


def choose_data(page, title):
    """On Train, where some kinds of data share a button."""
    if group := next(kind.group for kind in KINDS.values() if kind.title == title):
        click(page, group)
    click(page, title)
