"""What every page has around it: the link that opened it, a heading, Share, and a current address bar."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from bpnn.errors import InputError
from bpnn.formats.links import Note, State, decode
from bpnn.ui.framework.components import add_styles, notice, panel, show_address, views
from bpnn.ui.framework.navigation import PAGES, ensure_navigation
from bpnn.ui.framework.screen import Screen, row, screens
from bpnn.ui.framework.share import share_dialog


@contextmanager
def page(
    name: str, model: type[State], hint: str, controls: Mapping[str, str], title: str = ""
) -> Iterator[Screen[State]]:
    """`hint` says what to try. `controls` are those that a teacher may hide, by a lasting id."""
    ensure_navigation()
    add_styles()
    for other in screens().values():  # the Back button can leave a page with Share open
        other.sharing &= other.page == name
    # Only a first visit reads the address. After that the state leads, and the address follows.
    screen = screens().get(name)
    if screen is None:
        state, note, trouble = model(), Note(), ""
        if "v" in st.query_params or "s" in st.query_params:
            try:
                state, note = decode(name, model, st.query_params)
            except InputError as error:
                trouble = f"{error} The page has opened with its usual settings."
        screen = screens()[name] = Screen(name, state, note)
        screen.link_refusal = trouble

    with row(vertical_alignment="center", wrap=False, key="heading"):
        st.html(views("shell").heading(title or PAGES[name].title, hint))
        screen.sharing |= st.button(
            "Share", icon=":material/qr_code_2:", help="A link and a QR code for exactly this screen."
        )
    with st.container(key="notes"):
        if screen.link_refusal:
            notice(screen.link_refusal, "problem")
        if screen.note.title or screen.note.instructions:
            st.html(views("shell").note(screen.note))
    with st.container(key="body"):
        yield screen
    panel("refusal", views("shell").refusal(screen.refusal), lambda *_: None)
    screen.refusal = ""
    show_address(name, list(PAGES), screen.query())
    if screen.sharing:
        share_dialog(screen, controls)
