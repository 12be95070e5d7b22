from bpnn.ui.descent.scene import show
from bpnn.ui.descent.state import DescentState
from bpnn.ui.framework.frame import page

HINT = "Click a start, then slide the rate and watch the paths change."
CONTROLS = {
    "shape": "Choice of landscape",
    "weights": "One weight or two",
    "start": "Moving the start",
    "rate": "Learning rate",
    "momentum": "Momentum",
    "racers": "Choice of racers",
    "working": "The step's working",
    "story": "The note on the landscape",
    "surface": "Surface",
    "calculator": "Open in the Calculator",
}

with page("descent", DescentState, HINT, CONTROLS) as screen:
    show(screen)
