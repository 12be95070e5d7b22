"""All the Python that leans on Streamlit's private parts. `assets/internals.css` and `.js` lean on its page.

tests/browser/test_internals.py has a test for each use, which fails by name when Streamlit changes.
"""

import json
import logging
import signal
import threading
from collections.abc import Callable
from functools import cache
from itertools import count

import streamlit as st
import uvicorn
from streamlit import config, runtime
from streamlit.elements.lib.layout_utils import LayoutConfig, Width
from streamlit.proto.BidiComponent_pb2 import BidiComponent
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager

from bpnn.ui.framework.turns import in_turn

_POLLERS = count()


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


def remember_the_theme() -> None:
    """Streamlit gathers it from all its options at every click, which is a twentieth of the work."""
    config.get_options_for_section = cache(config.get_options_for_section)


def poll(view: Callable[[], None], every: float) -> None:
    """Run a view now, and again every so many seconds until the whole page is next drawn."""

    def in_its_turn() -> None:
        with in_turn():
            view()

    # A fragment's id comes from its name. With the same id as before, a poll that crosses a full run on the way would
    # make Streamlit drop that run's last messages, and the page would be stuck.
    in_its_turn.__qualname__ += str(next(_POLLERS))
    st.fragment(in_its_turn, run_every=every)()


def show_component(name: str, html: str, script: str, key: str, data: object, width: Width = "stretch") -> None:
    """One that reports nothing through Streamlit. The public way makes each a widget, at several times the cost."""
    message = BidiComponent(id=f"$$ID-{name:0>32}-{key}", component_name=name, html_content=html, js_content=script)
    message.json = json.dumps(data)
    st._main._enqueue("bidi_component", message, LayoutConfig(width=width, height="content"))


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
        loop.call_soon_threadsafe(when_idle)


def without_yielding(draw: Callable[[], object]) -> None:
    """Streamlit may break off a run at any call that is made on the script's own thread, so this uses another."""
    thread = add_script_run_ctx(threading.Thread(target=draw))
    thread.start()
    thread.join()
