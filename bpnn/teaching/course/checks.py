"""What a screen needs before students can be sent to it."""

import math

from bpnn.errors import InputError
from bpnn.formats.text import quoted
from bpnn.teaching.course.facts import Facts, names_in, value_of
from bpnn.teaching.course.lesson import Choice, Goal, LessonScreen, Number, Worked
from bpnn.teaching.course.marking import is_met, variant


def texts_of(screen: LessonScreen) -> list[str]:
    """In the order in which a student meets them."""
    match screen.task:
        case Choice(options=options):
            of_task = [*(one.text for one in options), *(one.reply for one in options)]
        case Number(slips=slips):
            of_task = [slip.reply for slip in slips]
        case Goal(hint=hint):
            of_task = [hint]
        case _:
            of_task = []
    return [screen.text, *of_task, screen.explanation]


def check_screen(screen: LessonScreen, facts: Facts) -> None:
    for text in texts_of(screen):
        if unknown := [name for name in names_in(text) if name not in facts]:
            raise InputError(f"The page has no number called {quoted(unknown[0])}.")
    match screen.task:
        case Choice(options=options) if len(options) < 2 or not all(option.text.strip() for option in options):
            raise InputError("A choice needs at least two options, each with a text.")
        case Number() as task:
            _check_number(task, facts)
        case Goal() as task:
            _check_goal(task, facts)
        case Worked() as task:
            variant(task)


def _check_number(task: Number, facts: Facts) -> None:
    if not all(value.strip() for value in (task.answer, task.tolerance, *(slip.value for slip in task.slips))):
        raise InputError("A number question needs its right answer and its tolerance, and each slip its value.")
    right, tolerance = value_of(task.answer, facts), value_of(task.tolerance, facts)
    if not math.isfinite(right):
        raise InputError(f"{quoted(task.answer)} has no value when the screen opens, so it cannot be the answer.")
    if not tolerance >= 0:
        raise InputError("The tolerance cannot be under 0.")
    if any(abs(value_of(slip.value, facts) - right) <= tolerance for slip in task.slips):
        raise InputError("A slip lies within the tolerance of the right answer.")


def _check_goal(task: Goal, facts: Facts) -> None:
    if not facts:
        raise InputError("A goal needs a page. Add one to the lesson from its Share button.")
    if not task.conditions or not all(
        one.of.strip() and (one.at_least + one.at_most).strip() for one in task.conditions
    ):
        raise InputError("Each part of a goal needs a number of the page, and a bound to it.")
    for one in task.conditions:
        low, _, high = (
            value_of(text, facts) if text.strip() else math.nan for text in (one.at_least, one.of, one.at_most)
        )
        if low > high:
            raise InputError(f"{quoted(one.of)} cannot be both at least {low:g} and at most {high:g}.")
    if is_met(task, facts):
        raise InputError("The goal is already met when the screen opens.")
