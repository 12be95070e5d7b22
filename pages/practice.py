from bpnn.teaching.practice.state import PracticeState
from bpnn.ui.framework.frame import page
from bpnn.ui.framework.screen import lazy_tabs
from bpnn.ui.practice import choosing, solving, worksheets

VIEWS = {"solve": "Solve it", "worksheets": "Worksheets for a class"}
CONTROLS = {
    "levels": "Choice of level",
    "seed": "Seed and new problems",
    "hints": "Hints",
    "solution": "The solution",
    "worksheets": "Worksheets",
}

with page("practice", PracticeState, "Work it out on a pocket calculator, then press Check.", CONTROLS) as screen:
    choosing.arrive(screen)
    choosing.choose(screen)
    if screen.shows("worksheets") and lazy_tabs(screen, VIEWS) == "worksheets":
        worksheets.worksheets(screen)
    else:
        solving.solve_it(screen)
