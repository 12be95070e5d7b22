"""A page without a browser."""

import json
import re
import time

from streamlit.testing.v1 import AppTest

from bpnn.ui.framework.navigation import page_file
from bpnn.ui.framework.server import ENTRY


def open_link(page, query):
    app = AppTest.from_file(ENTRY, default_timeout=60).switch_page(page_file(page))
    app.query_params.update(query)
    return app.run()


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()


def shown_text(app):
    """What our panels and our HTML show, without the markup."""
    assert not app.exception
    parts = [json.loads(panel.proto.json).get("html", "") for panel in app.get("bidi_component")]
    html = " ".join(parts + [element.proto.body for element in app.get("html")])
    return " ".join(re.sub(r"<style>.*?</style>|<.*?>", " ", html, flags=re.S).split())


def wait_until(app, condition):
    """Runs are computed by other processes, so the page is drawn again until its text meets the condition."""
    deadline = time.monotonic() + 60
    while not condition(shown_text(app)):
        assert time.monotonic() < deadline, shown_text(app)
        time.sleep(0.1)
        app.run()
