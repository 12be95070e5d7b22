"""Firefox at its most private, which scrambles whatever a page reads back from a canvas."""

import pytest

from tests.support.browser import DIGITS, Server
from tests.support.firefox import eventually, firefox, firefox_path

GREETED = "window.bpnnTab?.data.greeted"
BLANK_CANVAS_READS_BLANK = """(() => { const pen = document.createElement("canvas").getContext("2d");
  return pen.getImageData(0, 0, 9, 9).data.every((value) => value === 0); })()"""


@pytest.fixture(scope="module")
def url():
    with Server() as server:
        yield server.url
    assert "Traceback" not in server.log


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    if not firefox_path():
        pytest.skip("Firefox is not installed")
    with firefox(tmp_path_factory.mktemp("profile"), {"privacy.resistFingerprinting": True}) as opened:
        yield opened


def test_a_drawing_is_read_from_its_strokes_and_survives_a_refresh(tab, url):
    tab.open(f"{url}/test")
    assert tab.value(BLANK_CANVAS_READS_BLANK) is False
    eventually(
        lambda: tab.value(GREETED) and tab.value("document.querySelector('[class*=st-key-canvas]').offsetHeight > 200")
    )
    tab.drag("[class*=st-key-canvas]", DIGITS["0"][0])
    assert tab.shows(".winner", "0")
    eventually(lambda: tab.value("bpnnTab.stored.values['test work'].length > 250"))
    tab.reload()
    assert tab.shows(".stages", "Cropped")
    assert tab.shows(".winner", "0")


def test_the_calculator_steps_and_a_run_draws_its_curves(tab, url):
    tab.open(f"{url}/calculator")
    eventually(lambda: tab.value(f"{GREETED} && !document.body.matches('.waiting-for-the-server')"))
    tab.drag("[data-action=loss]", [(15, 15)])
    assert tab.shows(".step h3", "Error")
    tab.open(f"{url}/train")
    eventually(lambda: tab.value(f"{GREETED} && !document.body.matches('.waiting-for-the-server')"))
    tab.drag(".st-key-once-main", [(20, 20)])
    assert tab.shows(".status", "Reached the tolerance")
    assert tab.shows(".st-key-loss", "tolerance")
