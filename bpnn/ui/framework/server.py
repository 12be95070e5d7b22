"""The web server around the pages: what it does at its start, and what stands before Streamlit's own routes."""

import asyncio
import importlib
import pkgutil
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

import bpnn.ui
from bpnn.ui.framework import components, static
from bpnn.ui.framework.holdings import free_the_abandoned
from bpnn.ui.framework.internals import (
    do_without_pandas,
    keep_the_import_path,
    remember_the_theme,
    run_in_turns,
    stop_within,
)
from bpnn.ui.framework.navigation import base_path
from bpnn.ui.framework.server_tuning import keep_quick_and_small, raise_open_files
from bpnn.ui.serve import own_url
from bpnn.ui.serve.files import Files
from bpnn.ui.serve.seats import Seats, most_students

ENTRY = Path(__file__).with_name("entry.py")
STOP_SECONDS = 2


def middleware() -> list[Middleware]:
    seats = most_students(raise_open_files())
    return [
        Middleware(Seats, most=seats, base=base_path(), full_page=str(components.views("shell").full(seats))),
        Middleware(Files, base=base_path(), own=static.own_files(), head=static.head()),
    ]


def _load_every_page() -> None:
    """Or the first students, who come all at once, would wait for it."""
    for module in pkgutil.walk_packages(bpnn.ui.__path__, "bpnn.ui."):
        importlib.import_module(module.name)
    components.load_views()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    stop_within(STOP_SECONDS)
    await asyncio.to_thread(_load_every_page)
    keep_the_import_path()
    do_without_pandas()
    remember_the_theme()
    run_in_turns()
    keep_quick_and_small(free_the_abandoned)
    if not st.get_option("server.headless"):
        address = own_url(st.get_option("server.address") or "", st.get_option("server.port"), base_path())
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    yield
