"""The exercise with its boxes, Check, the hint and the way to the solution."""

from bpnn.errors import InputError
from bpnn.teaching.practice.questions import CONVENTIONS
from bpnn.teaching.practice.state import MAX_ANSWER
from bpnn.ui.framework.components import views
from bpnn.ui.practice.choosing import PracticeScreen
from bpnn.ui.runs.handover import open_in_calculator


def solve_it(screen: PracticeScreen) -> None:
    state, variant = screen.state, screen.state.variant
    questions = variant.exercise.questions
    right = {
        box.id
        for box in variant.mark(state.marked)
        if box.verdict == "right" and state.answers.get(box.id) == state.marked[box.id]
    }
    unsolved = [question for question in questions if question.name not in right]

    def acted(name: str, text: str) -> None:
        if name == "check":
            if not any(answer.strip() for answer in screen.state.answers.values()):
                raise InputError("Type at least one answer first.")
            screen.change(marked=screen.state.answers, hint=False)
        elif name == "hint":
            screen.change(hint=True)
        elif len(text) > MAX_ANSWER:
            raise InputError(f"An answer can have at most {MAX_ANSWER} characters.")
        else:
            screen.change(answers={**screen.state.answers, name: text})

    has_more = screen.shows("levels") and screen.shows("seed") and state.is_varied
    praise = "All right. Take a new problem, or another level." if has_more else "All right."
    buttons = views("practice").buttons(not unsolved, screen.shows("hints"), praise)
    html = variant.html(state.answers, state.marked, buttons, unsolved[0].name if unsolved and state.hint else "")
    screen.panel("exercise", html, acted, {one.name: state.answers.get(one.name, "") for one in questions})
    has_earned_it = state.hint or not unsolved or (state.marked and not screen.shows("hints"))
    if has_earned_it and screen.shows("solution"):
        view = variant.exercise.calculator_view((unsolved or questions)[0])
        screen.button(
            "See the solution in the Calculator",
            lambda: open_in_calculator(state.problem, state.own.conventions if state.own else CONVENTIONS, **view),
            "Every step of this problem.",
            icon=":material/calculate:",
        )
