"""What every page has around it: the link that opened it, a heading, Share, and a current address bar."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import streamlit as st

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.formats.links import decode
from bpnn.ui.framework.components import add_styles, notice, views
from bpnn.ui.framework.navigation import PAGES
from bpnn.ui.framework.screen import Screen, row
from bpnn.ui.framework.share import offer_sharing
from bpnn.ui.framework.tab import Tab, begin_run, guest_screen
from bpnn.ui.framework.turns import is_crowded
from bpnn.ui.framework.waiting import Waiting


@contextmanager
def page[State: Checked](
    name: str, model: type[State], hint: str, controls: Mapping[str, str], title: str = ""
) -> Iterator[Screen[State]]:
    """`hint` says what to try. Without one there is no heading. `controls` are those that a teacher may hide, by id."""
    if guest := guest_screen():
        yield guest
        return
    add_styles()
    tab = begin_run(name)
    screen = _screen(tab, name, model)
    if not tab.greeted and is_crowded():  # it is drawn again after the greeting, and in a rush once must do
        tab.send(name)
        st.stop()
    if tab.destination and tab.destination[0] == name:
        screen.change(**tab.destination[1])
        tab.destination = None
    if hint:
        heading(screen, title or PAGES[name].title, hint)
    notes = st.container(key="notes")
    tab.waiting = Waiting(notes.empty())
    if tab.events or tab.actions:
        screen.refusal = screen.link_refusal = ""
        tab.act()
    with st.container(key="body"):
        yield screen
    screen.is_fresh_link = False
    tab.waiting.end()
    tab.waiting = None
    with notes:
        if screen.link_refusal:
            notice(screen.link_refusal, "problem")
        if screen.note.title or screen.note.instructions:
            st.html(views("shell").note(screen.note))
    screen.panel("refusal", views("shell").refusal(screen.refusal), lambda *_: None)
    tab.send(name)
    offer_sharing(screen, controls)


def heading(screen: Screen[Any], title: str, hint: str, can_share: bool = True) -> None:
    with row(vertical_alignment="center", wrap=False, key="heading"):
        st.html(views("shell").heading(title, hint))
        if can_share:
            help = "A link and a QR code for exactly this screen."
            screen.button("Share", lambda: setattr(screen, "sharing", True), help, icon=":material/qr_code_2:")


def _screen[State: Checked](tab: Tab, name: str, model: type[State]) -> Screen[State]:
    """Only a link that is opened is read from the address. After that the state leads, and the address follows."""
    for other in tab.open.values():
        if isinstance(other, Screen) and other.name != name:
            other.sharing, other.refusal = False, ""
    if isinstance(known := tab.open.get(name), Screen):
        return known
    screen = tab.open[name] = Screen(name, *tab.restored(name, model))
    if link := tab.take_link(name):
        try:
            screen.state, screen.note = decode(name, model, link)
            screen.is_fresh_link = True
        except InputError as error:
            screen.link_refusal = f"{error} The page has opened without it."
    return screen
