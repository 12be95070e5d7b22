"""The Share dialog."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from bpnn.formats.links import Note
from bpnn.ui.framework.components import notice, views
from bpnn.ui.framework.screen import Screen, declared_options, screens
from bpnn.ui.serve import is_private_to_this_computer, room_hosts

MAX_QR_CHARACTERS = 2000  # a denser code cannot be read from a projector
MAX_PROXY_CHARACTERS = 8000


def address_for_students(page_url: str, listening_on: str) -> tuple[str, bool]:
    """The page's address, with any room's host in place of localhost, and whether others can reach it."""
    parts = urlsplit(page_url)
    if not is_private_to_this_computer(parts.hostname or "localhost"):
        return page_url, True
    hosts = room_hosts(listening_on)
    if not hosts:
        return page_url, False
    return parts._replace(netloc=f"{hosts[0]}:{parts.port}" if parts.port else hosts[0]).geturl(), True


@lru_cache(maxsize=8)
def _qr_code(link: str) -> str:
    return segno.make_qr(link, error="l").png_data_uri(border=4)


def _close() -> None:
    for screen in screens().values():
        screen.sharing = False


@st.dialog("Share this screen", width="large", on_dismiss=_close)
def share_dialog(screen: Screen[Any], controls: Mapping[str, str]) -> None:
    address, reachable = address_for_students(st.context.url or "", st.get_option("server.address") or "")
    link = f"{address}?{urlencode(screen.query())}"
    code, details = st.columns(2, gap="medium")
    with code:
        if len(link) <= MAX_QR_CHARACTERS:
            st.html(views("shell").qr(_qr_code(link)))
        else:
            notice(f"This link has {len(link):,} characters, too many for a QR code. Send the link itself.")
    with details:
        st.code(link, language=None)
        st.caption("To copy the link, point at it or tap it.")
        if not reachable:
            notice(
                "This link works only on this computer. To serve a room on one network, start the app like this:",
                "warning",
            )
            st.code("bpnn --host 0.0.0.0", language=None)
        if len(link) > MAX_PROXY_CHARACTERS:
            notice("Some networks cut off links this long. Sending the saved file is safer.", "warning")
        if screen.not_in_link:
            notice(screen.not_in_link, "warning")
        _note_control(screen, st.text_input, "title", screen.note.title)
        _note_control(screen, st.text_area, "instructions", screen.note.instructions)
        if controls:
            hidden = [control for control in screen.note.hidden if control in controls]
            _note_control(screen, st.multiselect, "hidden", hidden, options=list(controls), format_func=controls.get)


def _note_control(screen: Screen[Any], widget: Any, name: str, value: Any, **options: Any) -> None:
    def put(new: Any) -> None:
        screen.note = screen.note.but(**{name: new})

    screen.bound(widget, f"note-{name}", value, put, **declared_options(Note, name), **options)
