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
from bpnn.teaching.course.lesson import Lesson
from bpnn.ui.framework import library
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


@dataclass
class Adding:
    to: str = ""  # the lesson that was last added to
    said: str = ""


def addresses_for_students(page_url: str, listening_on: str) -> list[str]:
    """The page's address, with each of the room's hosts in place of localhost. Empty if no one else can reach it."""
    parts = urlsplit(page_url)
    if not is_private_to_this_computer(parts.hostname or "localhost"):
        return [page_url]
    port = f":{parts.port}" if parts.port else ""
    return [parts._replace(netloc=host + port).geturl() for host in room_hosts(listening_on)]


def _page_url(page: str) -> str:
    """Streamlit's own idea of it loses the end of a base path such as /week-3/train."""
    parts = urlsplit(st.context.url or "")
    folder = base_path() or parts.path.removesuffix("/").removesuffix(f"/{tab().page}")
    return parts._replace(path=f"{folder}/{'' if page == 'home' else page}").geturl()


def address_for_students(page: str) -> tuple[str, int]:
    """The one that the teacher chose, and how many there are to choose from."""
    here = _page_url(page)
    addresses = addresses_for_students(here, st.get_option("server.address") or "")
    return addresses[held(RoomHost).number % len(addresses)] if addresses else here, len(addresses)


@lru_cache(maxsize=8)
def qr_code(link: str) -> str:
    return segno.make_qr(link, error="l").png_data_uri(border=4)


def offer_sharing(screen: Screen[Any], controls: Mapping[str, str]) -> None:
    def edited(name: str, text: str) -> None:
        if name == "close":
            screen.sharing, held(Adding).said = False, ""
        elif name == "next host":
            held(RoomHost).number += 1
        elif name.startswith("lesson "):
            _to_a_lesson(screen, name.removeprefix("lesson "))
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


def _to_a_lesson(screen: Screen[Any], action: str) -> None:
    adding = held(Adding)
    if action == "open":
        library.open_page("teach", lesson=adding.to, screen=len(library.lesson(adding.to).screens) - 1)
    screen.require_mended("share")
    new, id = library.as_lesson_screen(screen), action if action in library.own_ids() else ""
    lesson = library.lesson(id) if id else Lesson(title=new.title)
    if lesson.screens[-1:] != (new,):  # as after a double click
        lesson = lesson.but(screens=[*lesson.screens, new])
    adding.to = library.keep(lesson, id)
    adding.said = f"This is now screen {len(lesson.screens)} of “{lesson.name}”."
    if action == "class":
        library.open_page("teach", lesson=adding.to, screen=0, starting=True)


def _lessons(screen: Screen[Any]) -> Markup:
    if not library.can_be_in_a_lesson(screen.name):
        return Markup()
    return views("shell").adding(library.own_names(), held(Adding).said, screen.name == "practice")


def _contents(screen: Screen[Any], controls: Mapping[str, str]) -> Markup:
    if not screen.link_query():
        return views("shell").notice(
            "This is too much to fit into a link. Save it as a file, and send that.", "warning"
        ) + _lessons(screen)
    address, hosts = address_for_students(screen.name)
    link = f"{address}?{'&'.join(filter(None, [screen.query(), tab().embedding]))}"
    warnings = [screen.not_in_link] if screen.not_in_link else []
    if len(link) > MAX_PROXY_CHARACTERS:
        warnings.append("Some networks cut off links this long. Sending the saved file is safer.")
    return views("shell").share(
        link,
        qr_code(link) if len(link) <= MAX_QR_CHARACTERS else "",
        hosts,
        warnings,
        screen.note,
        Note.model_fields,
        controls,
        _lessons(screen),
        can_copy=not any(panel == "share" for panel, _ in screen.refused),
    )
