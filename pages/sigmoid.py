from bpnn.ui.framework.frame import page
from bpnn.ui.framework.screen import lazy_tabs
from bpnn.ui.sigmoid import scene
from bpnn.ui.sigmoid.state import SigmoidState

VIEWS = {"derivation": "Where f′ comes from", "table": "Table for −10…10"}
CONTROLS = {"mover": "By hand or with a neuron", "beta": "Slope β", "others": "Other activations", **VIEWS}

with page("sigmoid", SigmoidState, "Slide u outwards, and watch the slope fade away.", CONTROLS) as screen:
    scene.show(screen)
    match lazy_tabs(screen, VIEWS):
        case "derivation":
            scene.derivation()
        case "table":
            scene.table(screen.state.beta)
