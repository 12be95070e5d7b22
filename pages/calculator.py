from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.calculator.steps import all_steps
from bpnn.teaching.calculator.working import Working
from bpnn.ui.calculator import editor, stepper, tools
from bpnn.ui.calculator.state import CalculatorState, arrive
from bpnn.ui.framework.frame import page
from bpnn.ui.framework.screen import lazy_tabs

VIEWS = {
    "numbers": "Edit the numbers",
    "conventions": "Conventions",
    "nudge": "Nudge a weight",
    "repeat": "Apply the update",
    "solution": "Whole solution",
    "code": "Show the code",
    "files": "Save and load",
}
CONTROLS = {"presets": "Examples", "guessing": "Guess first", **VIEWS}

with page(
    "calculator", CalculatorState, "Press Next to follow one training step, number by number.", CONTROLS
) as screen:
    arrive(screen)
    working = Working(solve(screen.state.problem), screen.state.conventions)
    steps = all_steps(working)
    stepper.controls(screen, steps)
    stepper.stage(screen, working, steps)
    match lazy_tabs(screen, VIEWS):
        case "numbers":
            editor.numbers(screen)
        case "conventions":
            editor.conventions(screen)
        case "nudge":
            tools.nudge(screen, working)
        case "repeat":
            tools.repeat(screen, working)
        case "solution":
            tools.whole_solution(steps)
        case "code":
            tools.code(steps[stepper.position(screen.state, steps)].phase)
        case "files":
            tools.files(screen)
