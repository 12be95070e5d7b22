from bpnn.ui import home
from bpnn.ui.framework.frame import page

HINT = "Click the pixels, and watch a real network change its mind."

with page("home", home.HomeState, HINT, {}, title="Back-propagation, number by number") as screen:
    if screen.shows("onward"):
        home.way_in(screen)
    home.live_network(screen)
    if screen.shows("onward"):
        home.path()
        home.ideas()
