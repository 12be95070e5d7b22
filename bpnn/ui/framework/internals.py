"""All the Python that leans on Streamlit's private parts. `assets/internals.css` and `.js` lean on its page.

tests/browser/test_internals.py has a test for each use, which fails by name when Streamlit changes.
"""

import json
import logging
import signal
import threading
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cache, partial
from typing import Any

import streamlit as st
import uvicorn
from streamlit import runtime
from streamlit.components.v2.bidi_component import serialization
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.elements.lib.layout_utils import LayoutConfig, Width
from streamlit.proto.BidiComponent_pb2 import BidiComponent
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.NewSession_pb2 import CustomThemeConfig
from streamlit.runtime import app_session, websocket_session_manager
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.forward_msg_cache import create_reference_msg
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import (
    RerunData,
    ScriptRunner,
    add_script_run_ctx,
    get_script_run_ctx,
    script_runner,
)
from streamlit.runtime.session_manager import SessionClientDisconnectedError
from streamlit.runtime.state.session_state import Serialized
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager

from bpnn.ui.framework.turns import LONGEST_TURN, in_turn

_this_thread = threading.local()


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def is_connected(session: str) -> bool:
    return not runtime.exists() or runtime.get_instance().is_active_session(session)


def open_tabs() -> int:
    manager = getattr(runtime.get_instance(), "_session_mgr", None) if runtime.exists() else None
    return manager.num_active_sessions() if isinstance(manager, WebsocketSessionManager) else 1


def take_upload(file: object) -> bytes | None:
    """An uploader's content, once: Streamlit would keep a copy for the whole session."""
    if not isinstance(file, UploadedFile):  # a message that was on its way can report it again, as deleted
        return None
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    return file.getvalue()


def stop_within(seconds: int) -> None:
    """After Ctrl-C, Uvicorn would wait without end for a stalled upload. Streamlit gives no way to set its limit."""
    if isinstance(server := getattr(signal.getsignal(signal.SIGINT), "__self__", None), uvicorn.Server):
        server.config.timeout_graceful_shutdown = seconds
        logging.getLogger("uvicorn.error").addFilter(lambda _: not server.should_exit)  # of the requests it breaks off


def keep_the_import_path() -> None:
    """Streamlit changes `sys.path` around every run, so another thread's import can skip the folder that it needs."""
    vars(script_runner).update(modified_sys_path=nullcontext)


def do_without_pandas() -> None:
    """Streamlit would load it, and Arrow, only to find that the canvas's strokes are no dataframe."""
    vars(serialization).update(is_dataframe_like=lambda _: False)


def remember_the_theme() -> None:
    """Streamlit gathers it from all its options at every click."""
    populate = app_session._populate_theme_msg

    @cache
    def theme(section: str) -> bytes:
        populate(message := CustomThemeConfig(), section)
        return message.SerializeToString()

    def from_memory(msg: CustomThemeConfig, section: str = "theme") -> None:
        if theme(section):
            msg.MergeFromString(theme(section))

    app_session._populate_theme_msg = from_memory


class _Repeats:
    """A large message that the browser still has is sent as its hash alone.

    Streamlit takes a request's word for that. But a run that was under way can make the browser forget the message,
    and a hash that it does not know kills the page. What is on show is never forgotten, so only that is trusted.
    """

    def __init__(self) -> None:
        self.claimed: set[str] = set()
        self._on_show: dict[str, str] = {}  # each hash's fragment
        self._sure: set[str] = set()

    def shortened(self, message: ForwardMsg) -> ForwardMsg:
        if message.HasField("new_session"):  # a run begins
            self._sure, redrawn = self.claimed & self._on_show.keys(), message.metadata.run.fragment_ids
            self._on_show = {one: part for one, part in self._on_show.items() if redrawn and part not in redrawn}
        elif message.metadata.cacheable:
            self._on_show[message.hash] = message.delta.fragment_id
        return create_reference_msg(message) if message.hash in self._sure else message


class _Session(AppSession):
    """It keeps a run's messages until the run ends, or another thread has something to show, and sends them at once.

    Streamlit would pass each one on by itself, and each time the two threads would contend for Python. It would also
    drop the unsent part of a page when a fragment's run follows closely, which leaves the page stuck.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._kept: deque[Callable[[], None]] = deque()
        self._repeats = _Repeats()
        super().__init__(*arguments, **options)

    def request_rerun(self, client_state: ClientState | None) -> None:
        if client_state and client_state is not self._client_state:
            self._repeats.claimed = set(client_state.cached_message_hashes)
            client_state.ClearField("cached_message_hashes")
        super().request_rerun(client_state)

    def flush_browser_queue(self) -> list[ForwardMsg]:
        return [self._repeats.shortened(message) for message in super().flush_browser_queue()]

    def _call_soon_on_event_loop(self, callback: Callable[[], None]) -> None:
        self._kept.append(callback)
        if getattr(_this_thread, "is_running", False):
            _this_thread.session = self
        else:
            self.hand_over()

    def hand_over(self) -> threading.Event:
        """The event is set once all has been sent."""
        super()._call_soon_on_event_loop(partial(self._send_kept, sent := threading.Event()))
        return sent

    def _send_kept(self, sent: threading.Event) -> None:
        wake_the_runtime, self._message_enqueued_callback = self._message_enqueued_callback, None
        try:
            while self._kept:
                self._kept.popleft()()
        finally:
            self._message_enqueued_callback = wake_the_runtime
        instance = runtime.get_instance()
        if info := instance._session_mgr.get_active_session_info(self.id):
            try:
                for message in self.flush_browser_queue():
                    instance._send_message(info, message)
            except SessionClientDisconnectedError:
                instance.disconnect_session(self.id, client=info.client)
        self._event_loop.call_soon(sent.set)  # after the task that writes them


class _Runner(ScriptRunner):
    def _run_script(self, rerun_data: RerunData) -> None:
        with in_turn():
            _this_thread.is_running = True
            try:
                super()._run_script(rerun_data)
            finally:
                _this_thread.is_running = False
                if session := vars(_this_thread).pop("session", None):
                    session.hand_over().wait(LONGEST_TURN)


def run_in_turns() -> None:
    """Each run waits for its turn, and has been sent before the next begins."""
    vars(app_session).update(ScriptRunner=_Runner)
    vars(websocket_session_manager).update(AppSession=_Session)


def _component_id(name: str, key: str) -> str:
    return f"$$ID-{name:0>32}-{key}"


def show_component(name: str, html: str, script: str, key: str, data: object, width: Width = "stretch") -> None:
    """The public way makes each one a widget, at several times the cost."""
    message = BidiComponent(id=_component_id(name, key), component_name=name, html_content=html, js_content=script)
    message.json = json.dumps(data)
    st._main._enqueue("bidi_component", message, LayoutConfig(width=width, height="content"))


def said_by(name: str, key: str) -> dict[str, Any]:
    """The state and the triggers of a component, by name, as they came with the request for this run."""
    context, id = get_script_run_ctx(), _component_id(name, key)
    states = context.session_state._state._new_widget_state.states if context else {}
    state, triggers = states.get(id), states.get(_make_trigger_id(id, "events"))
    said: dict[str, Any] = {}
    with suppress(ValueError, TypeError, KeyError):  # no browser of ours sends such a thing
        if isinstance(state, Serialized):
            said.update(json.loads(state.value.json_value))
        if isinstance(triggers, Serialized):
            said.update({each["event"]: each["value"] for each in json.loads(triggers.value.json_trigger_value)})
    return said


def run_again(session: str) -> None:
    """Draw a session's page afresh, from any thread. It waits its turn, since a request could displace a click."""

    def when_idle() -> None:
        if info := instance._session_mgr.get_active_session_info(session):
            if info.session._scriptrunner is None:
                info.session.request_rerun(info.session._client_state)
            else:
                loop.call_later(0.1, when_idle)

    if runtime.exists():
        instance = runtime.get_instance()
        loop = instance._get_async_objs().eventloop
        with suppress(RuntimeError):  # after Ctrl-C the loop is closed
            loop.call_soon_threadsafe(when_idle)


def without_yielding(draw: Callable[[], object]) -> None:
    """Streamlit may break off a run at any call that is made on the script's own thread, so this uses another."""
    thread = add_script_run_ctx(threading.Thread(target=draw))
    thread.start()
    thread.join()
