"""A panel with pages that turn without waiting for the server. It comes with its neighbours, and `panel.js` picks.

data-action="turn 1"  and "turn -1" show that neighbour at once. They are then reported like any other click
data-changes="css"    a click inside scrolls to that element, on screens where it has the style --comes-into-view
data-centres="a;b"    a scrolling box that keeps in its middle the first of these sets of parts that fits
"""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from markupsafe import Markup

from bpnn.ui.framework.components import views
from bpnn.ui.framework.drag import compressed
from bpnn.ui.framework.screen import Screen
from bpnn.ui.framework.tab import guest_screen, listen, tab

TURNS = {"turn 1": 1, "turn -1": -1}


def pack_neighbours(by_distance: Mapping[int, Markup]) -> str:
    """0 is what a turn and a turn back lead to."""
    return compressed(by_distance)


def with_neighbours(html: Markup, packed_neighbours: str) -> Markup:
    return html + views("scenes").neighbours(tab().handled, packed_neighbours)


def turn_alone(screen: Screen[Any], draw: Callable[[], None], shows_elsewhere: bool) -> None:
    """`draw` shows the panel. A turn then draws only that again, unless the rest of the page also shows its effect."""
    is_drawn = False

    @st.fragment
    def part() -> None:
        nonlocal is_drawn
        if not is_drawn:  # with the whole page
            is_drawn = True
            draw()
            return listen("turns")
        own = tab()
        own.receive()
        if not (shows_elsewhere or screen.refusal or screen.link_refusal) and own.waits_only_for(TURNS):
            own.act()
        if own.events or screen.refusal:
            st.rerun()
        draw()
        own.send(screen.name, "turns")

    if guest_screen():  # a lesson's goal watches every turn
        draw()
    else:
        part()
