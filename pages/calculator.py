from bpnn.ui.calculator import editor, exercise, files, state, stepper, tools, updates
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
    "exercise": "Make it an exercise",
}
CONTROLS = {"stepper": "Back, Next and Play", "presets": "Examples", "guessing": "Guess first", **VIEWS}

with page(
    "calculator", state.CalculatorState, "Press Next to follow one training step, number by number.", CONTROLS
) as screen:
    state.arrive(screen)
    stepper.stage(screen)
    update = state.shown_update(screen.state)
    working, steps = update.working, update.steps
    match lazy_tabs(
        screen, {view: name for view, name in VIEWS.items() if view != "nudge" or not working.problem.is_perceptron}
    ):
        case "numbers":
            editor.effect(screen, working)
            editor.numbers(screen)
        case "conventions":
            editor.effect(screen, working)
            editor.conventions(screen)
        case "nudge":
            tools.nudge(screen, working)
        case "repeat":
            updates.updates(screen)
        case "solution":
            tools.whole_solution(working)
        case "code":
            tools.code(steps[stepper.position(screen.state, steps)].phase)
        case "files":
            files.files(screen)
        case "exercise":
            exercise.make_it_an_exercise(screen)
