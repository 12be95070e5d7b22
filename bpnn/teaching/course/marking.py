"""What a student's response to a screen is worth."""

import math
import threading
from typing import Annotated

from cachetools import LRUCache, cached
from pydantic import Field

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.formats.numbers import ANY_NUMBER, SMALL_NUMBER
from bpnn.teaching.course.facts import Facts, value_of
from bpnn.teaching.course.lesson import Choice, Goal, Number, Task, Worked
from bpnn.teaching.practice.assignment import Assignment, Box, Variant
from bpnn.teaching.practice.state import Answers

ONLY = "answer"  # the id of the box in a task that has just one


class Response(Checked):
    option: int | None = Field(None, ge=0, le=100)
    typed: Answers = Field(default_factory=dict)
    facts: dict[Annotated[str, Field(max_length=40)], float] = Field(default_factory=dict, max_length=200)  # at a goal


@cached(LRUCache(1000), condition=threading.Condition())
def _dealt(assignment: Assignment, seed: int | str) -> Variant:
    return assignment.deal(seed)


def variant(task: Worked, student: str = "") -> Variant:
    """`student` is a text that is theirs alone, in a class."""
    is_theirs = student and task.each_their_own and task.assignment.is_varied
    return _dealt(task.assignment, f"{task.seed} {student}" if is_theirs else task.seed)


def is_met(goal: Goal, facts: Facts) -> bool:
    def bound(text: str, otherwise: float) -> float:
        return value_of(text, facts) if text.strip() else otherwise

    return bool(goal.conditions) and all(
        bound(one.at_least, -math.inf) - 1e-9 <= value_of(one.of, facts) <= bound(one.at_most, math.inf) + 1e-9
        for one in goal.conditions
    )


def mark(task: Task, response: Response, facts: Facts, student: str = "") -> list[Box]:
    """`facts` are those of the screen as it opens. A response that says nothing is refused, and is no try."""
    if isinstance(task, Worked):
        if not any(text.strip() for text in response.typed.values()):
            raise InputError("Type at least one answer first.")
        return variant(task, student).mark(response.typed)
    if isinstance(task, Number):
        return [_mark_number(task, response.typed.get(ONLY, ""), facts)]
    if isinstance(task, Choice):
        if response.option is None or response.option >= len(task.options):
            raise InputError("Choose one of the options.")
        is_right = task.options[response.option].right or task.is_opinion
    else:
        is_right = is_met(task, {**facts, **response.facts})
    return [Box(ONLY, "", "right" if is_right else "wrong", "")]


def _mark_number(task: Number, text: str, facts: Facts) -> Box:
    right, tolerance = value_of(task.answer, facts), value_of(task.tolerance, facts) + 1e-9
    typed = (SMALL_NUMBER if abs(right) < 100 else ANY_NUMBER).read(text, "Your answer")
    if abs(typed - right) <= tolerance:
        return Box(ONLY, "", "right", "")
    misses = [(abs(typed - value_of(slip.value, facts)), str(number)) for number, slip in enumerate(task.slips)]
    miss, slip = min(misses, default=(math.inf, ""))
    return Box(ONLY, "", "slip", slip) if miss <= tolerance else Box(ONLY, "", "wrong", "")


def is_solved(boxes: list[Box]) -> bool:
    return all(box.verdict == "right" for box in boxes)
