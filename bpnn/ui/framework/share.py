"""The Share dialog."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import segno
import streamlit as st
from markupsafe import Markup

from bpnn.errors import InputError
from bpnn.formats.links import Note
from bpnn.ui.framework.components import views
from bpnn.ui.framework.navigation import base_path
from bpnn.ui.framework.screen import Screen
from bpnn.ui.framework.tab import held, tab
from bpnn.ui.serve import is_private_to_this_computer, room_hosts

MAX_QR_CHARACTERS = 2000  # a denser code cannot be read from a projector
MAX_PROXY_CHARACTERS = 8000


@dataclass
class RoomHost:
    """Which of the server's addresses the teacher chose for links."""

    number: int = 0


def addresses_for_students(page_url: str, listening_on: str) -> list[str]:
    """The page's address, with each of the room's hosts in place of localhost. Empty if no one else can reach it."""
    parts = urlsplit(page_url)
    if not is_private_to_this_computer(parts.hostname or "localhost"):
        return [page_url]
    port = f":{parts.port}" if parts.port else ""
    return [parts._replace(netloc=host + port).geturl() for host in room_hosts(listening_on)]


def _page_url(page: str) -> str:
    """Streamlit's own idea of it loses the end of a base path such as /week-3/train."""
    url = st.context.url or ""
    if not base_path():
        return url
    return urlsplit(url)._replace(path=f"{base_path()}/{'' if page == 'home' else page}").geturl()


@lru_cache(maxsize=8)
def _qr_code(link: str) -> str:
    return segno.make_qr(link, error="l").png_data_uri(border=4)


def offer_sharing(screen: Screen[Any], controls: Mapping[str, str]) -> None:
    def edited(name: str, text: str) -> None:
        if name == "close":
            screen.sharing = False
        elif name == "next host":
            held(RoomHost).number += 1
        elif name in controls:
            others = [control for control in screen.note.hidden if control != name]
            screen.note = screen.note.but(hidden=[*others, name] if text else others)
        else:
            try:
                screen.note = screen.note.but(**{name: text})
            except InputError as error:
                raise InputError(f"{error} This text has {len(text):,}.") from None

    texts = {"title": screen.note.title, "instructions": screen.note.instructions}

    if screen.sharing:  # Streamlit's own dialog is built anew at each run, which would end typing and lose a Copy
        screen.panel("share", views("shell").dialog("Share this screen", _contents(screen, controls)), edited, texts)
    else:  # the last edit can arrive after a refresh has closed the dialog
        screen.listen("share", edited, texts)


def _contents(screen: Screen[Any], controls: Mapping[str, str]) -> Markup:
    if not screen.link_query():
        return views("shell").notice(
            "This is too much to fit into a link. Save it as a file, and send that.", "warning"
        )
    here = _page_url(screen.name)
    addresses = addresses_for_students(here, st.get_option("server.address") or "")
    address = addresses[held(RoomHost).number % len(addresses)] if addresses else here
    link = f"{address}?{'&'.join(filter(None, [screen.query(), tab().embedding]))}"
    warnings = [screen.not_in_link] if screen.not_in_link else []
    if len(link) > MAX_PROXY_CHARACTERS:
        warnings.append("Some networks cut off links this long. Sending the saved file is safer.")
    return views("shell").share(
        link,
        _qr_code(link) if len(link) <= MAX_QR_CHARACTERS else "",
        len(addresses),
        warnings,
        screen.note,
        Note.model_fields,
        controls,
        can_copy=not any(panel == "share" for panel, _ in screen.refused),
    )
