"""A panel with pages that turn without waiting for the server. It comes with its neighbours, and `panel.js` picks.

data-action="turn 1"  and "turn -1" show that neighbour at once. They are then reported like any other click
data-changes="css"    a click inside scrolls to that element, on screens where it has the style --comes-into-view
data-centres="a;b"    a scrolling box that keeps in its middle the first of these sets of parts that fits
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
