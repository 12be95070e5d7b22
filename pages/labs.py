from bpnn.ui import labs
from bpnn.ui.framework.frame import page

CONTROLS = {"labs": "Choice of lab", "seed": "Seed"}

with page("labs", labs.LabState, "Predict what will happen, then run it.", CONTROLS) as screen:
    labs.question(screen)
    labs.experiment(screen.state)
