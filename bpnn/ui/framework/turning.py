"""A panel with pages that turn without waiting for the server. It comes with its neighbours, and `panel.js` picks.

data-action="turn 1"  and "turn -1" show that neighbour at once. They are then reported like any other click
data-in-view          is scrolled to at each turn on a phone, where the buttons stay on the screen
data-centres="css"    a scrolling box that keeps this part of its content in its middle
"""

from collections.abc import Mapping

from markupsafe import Markup

from bpnn.ui.framework.components import views
from bpnn.ui.framework.drag import compressed
from bpnn.ui.framework.tab import tab

TURNS = {"turn 1": 1, "turn -1": -1}


def pack_neighbours(by_distance: Mapping[int, Markup]) -> str:
    """0 is what a turn and a turn back lead to."""
    return compressed(by_distance)


def with_neighbours(html: Markup, packed_neighbours: str) -> Markup:
    return html + views("scenes").neighbours(tab().handled, packed_neighbours)
