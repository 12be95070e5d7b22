"""A test for each thing that we assume of Streamlit's private parts or of its page."""

import inspect
import re
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from streamlit.proto.NewSession_pb2 import CustomThemeConfig
from streamlit.runtime import app_session
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.runtime import Runtime
from streamlit.runtime.scriptrunner import ScriptRunContext, ScriptRunner, script_runner
from streamlit.runtime.uploaded_file_manager import DeletedFile, UploadedFile, UploadedFileRec
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager
from streamlit.testing.v1 import AppTest

from bpnn.ui.framework import internals
from bpnn.ui.framework.static import ASSETS
from tests.support.browser import ROOT, click, go_to, refresh, settle

HOOKS = sorted(set(re.findall(r"\[data-[^]]*]", (ASSETS / "internals.css").read_text(encoding="utf-8"))))
# Some of Streamlit's elements show only while a slow script runs, so this notes what has ever been on the page.
NOTE_HOOKS = """hooks => { window.seen = new Set();
  const look = () => hooks.forEach((hook) => document.querySelector(hook) && seen.add(hook));
  new MutationObserver(look).observe(document.body, { subtree: true, childList: true, attributes: true }); look(); }"""


@pytest.fixture(scope="module")
def hooks_seen(browser, server):
    page = browser.new_page()
    page.goto(f"{server.url}/calculator")
    page.evaluate(NOTE_HOOKS, HOOKS)
    click(page, "Apply the update")
    for _ in range(4):
        page.get_by_text("10,000 times").first.click()
    page.wait_for_function("hook => seen.has(hook)", arg='[data-testid="stStatusWidgetRunningIcon"]')
    seen = page.evaluate("[...seen]")
    page.set_viewport_size({"width": 360, "height": 640})
    for name in ("labs", "train"):
        page.goto(f"{server.url}/{name}")
        page.evaluate(NOTE_HOOKS, HOOKS)
        page.wait_for_selector(".chart")
        settle(page)
        seen += page.evaluate("[...seen]")
    yield seen
    page.close()


@pytest.mark.parametrize("hook", HOOKS)
def test_an_element_that_we_style_exists(hooks_seen, hook):
    assert hook in hooks_seen


def test_only_the_internals_lean_on_streamlit():
    leaning = re.compile(r"streamlit\.(runtime|proto|elements|navigation)|import runtime|data-test|\.stApp|data-stale")
    files = [file for kind in ("py", "js", "css", "html") for file in (ROOT / "bpnn").rglob(f"*.{kind}")]
    assert {file.stem for file in files if leaning.search(file.read_text(encoding="utf-8"))} == {"internals"}


def test_the_page_tells_whether_it_is_connected(visit, server):
    page = visit(f"{server.url}/sigmoid")
    page.add_init_script(
        "window.WebSocket = class extends WebSocket { constructor(...a) { super(...a); window.socket = this; } }"
    )
    refresh(page)
    page.evaluate("socket.close()")
    page.wait_for_function("bpnnTab.pings == 1 && bpnnTab.data.ping == 1")


def test_streamlit_writes_the_address_through_the_history_that_we_took_over(visit, server):
    page = visit(f"{server.url}/calculator")
    entries = page.evaluate("history.length")
    click(page, "Next")
    expect(page.get_by_text("Step 2 of")).to_be_visible()
    go_to(page, "Sigmoid")
    assert page.evaluate("[history.length, history.state.page]") == [entries + 1, "sigmoid"]


def test_a_session_has_an_id_that_the_runtime_can_be_asked_about():
    assert "session_id" in ScriptRunContext.__dataclass_fields__
    runtime = SimpleNamespace(_session_mgr=SimpleNamespace(is_active_session="here".__eq__))
    assert [Runtime.is_active_session(runtime, session) for session in ("here", "gone")] == [True, False]


def test_an_upload_is_freed_once_it_is_taken(monkeypatch):
    assert "uploaded_file_mgr" in ScriptRunContext.__dataclass_fields__
    files, record = MemoryUploadedFileManager("/upload"), UploadedFileRec("id", "a.csv", "text/csv", b"1,2")
    files.add_file("session", record)
    monkeypatch.setattr(
        internals, "get_script_run_ctx", lambda: SimpleNamespace(session_id="session", uploaded_file_mgr=files)
    )
    assert internals.take_upload(UploadedFile(record, None)) == b"1,2"
    assert not files.get_files("session", ["id"])
    assert internals.take_upload(DeletedFile("id")) is None


def test_the_server_runs_pages_through_the_classes_that_we_replace():
    assert " = ScriptRunner(" in inspect.getsource(AppSession)
    assert " = AppSession(" in inspect.getsource(WebsocketSessionManager)
    assert "self._run_script(" in inspect.getsource(ScriptRunner)
    assert "self._call_soon_on_event_loop(" in inspect.getsource(AppSession._on_scriptrunner_event)
    assert "self._message_enqueued_callback()" in inspect.getsource(AppSession._enqueue_forward_msg)


def test_the_runtime_counts_its_tabs_and_can_run_a_session_again():
    assert callable(WebsocketSessionManager.num_active_sessions)
    source = inspect.getsource(AppSession)
    assert all(f"self.{name}" in source for name in ("_scriptrunner", "_client_state", "request_rerun"))


def test_a_run_can_be_kept_from_changing_the_import_path(monkeypatch):
    def path_in_a_run():
        script = AppTest.from_string("import sys, streamlit; streamlit.session_state.path = list(sys.path)")
        return script.run(timeout=30).session_state.path

    assert path_in_a_run() != sys.path
    monkeypatch.setattr(script_runner, "modified_sys_path", script_runner.modified_sys_path)
    internals.keep_the_import_path()
    assert path_in_a_run() == sys.path


def test_the_theme_from_memory_is_the_one_that_streamlit_gathers(monkeypatch):
    def gathered():
        app_session._populate_theme_msg(theme := CustomThemeConfig())
        app_session._populate_theme_msg(theme.dark, "theme.dark")
        app_session._populate_theme_msg(theme.sidebar, "theme.sidebar")
        return theme

    own = gathered()
    monkeypatch.setattr(app_session, "_populate_theme_msg", app_session._populate_theme_msg)
    internals.remember_the_theme()
    assert own.dark.primary_color
    assert gathered() == gathered() == own
    assert "_populate_theme_msg(" in inspect.getsource(AppSession)


def test_a_component_that_is_no_widget_gets_its_data_its_width_and_its_key(visit, server):
    box = visit(f"{server.url}/calculator").locator(".st-key-box-seed")
    expect(box.locator("input")).to_have_value("1")
    assert 100 < box.bounding_box()["width"] <= 150


def test_a_component_that_is_no_widget_is_heard_by_its_trigger_and_by_its_state(visit, server):
    page = visit(f"{server.url}/sigmoid")
    page.wait_for_function("bpnnTab.data.greeted")
    page.evaluate("bpnnTab.ping()")
    page.wait_for_function("bpnnTab.data.ping == 1")
