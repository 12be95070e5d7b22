from bpnn.ui import practice
from bpnn.ui.framework.frame import page
from bpnn.ui.framework.screen import lazy_tabs

VIEWS = {"solve": "Solve it", "worksheets": "Worksheets for a class"}
CONTROLS = {
    "levels": "Choice of level",
    "seed": "Seed and new problems",
    "hints": "Hints",
    "solution": "The solution",
    "worksheets": "Worksheets",
}

with page(
    "practice", practice.PracticeState, "Work it out on a pocket calculator, then press Check.", CONTROLS
) as screen:
    practice.choose(screen)
    if screen.shows("worksheets") and lazy_tabs(screen, VIEWS) == "worksheets":
        practice.worksheets(screen)
    else:
        practice.solve_it(screen)
