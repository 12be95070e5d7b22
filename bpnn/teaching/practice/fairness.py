"""What makes any problem fair to mark. A level's numbers are chosen to be fair; a teacher's are taken as they come."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from bpnn.errors import InputError
from bpnn.formats.text import listed
from bpnn.teaching.notation import as_text
from bpnn.teaching.practice.marking import FLOAT_ERROR, tolerance_of
from bpnn.teaching.practice.questions import ROUNDING, Question, Rule, with_names

# Slips that a student makes wherever they can be made, so that they can be traced through steps that have no box.
HABITS = (
    *("bias", "threshold-added", "transposed", "tie", "no-slope", "slope-of-y", "needless-slope", "updated-weights"),
    *("no-signal", "not-averaged", "averaged", "no-rate", "no-momentum"),
)
MAX_TRACED = 600  # steps; each habit costs another working of them all
STUDENTS, SPREADS = 64, 3  # so many are simulated, and a miss counts as rounding up to so many times their typical one
MAX_DRIFT, MAX_VALUE = 0.02, 1e9  # the drift as a share of the value, or of 1 if the value is smaller


def _is_short(value: float) -> bool:
    return bool(abs(round(value, 4) - value) < FLOAT_ERROR / 10)


def with_drifts(steps: list[Question], givens: dict[str, float], asked: Collection[str]) -> list[Question]:
    """Finds how far rounding carries each asked value, by working the problem with an error in every rounded step."""
    theirs: dict[str, Any] = dict(givens)
    errors, found = np.random.default_rng(0).choice([-ROUNDING, ROUNDING], (len(steps), STUDENTS)), []
    for step, error in zip(steps, errors, strict=True):
        result = step.rule(theirs)
        theirs[step.name] = result if _is_short(step.value) else result + error
        if step.name in asked:
            drift = ROUNDING + SPREADS * float(np.sqrt(np.mean(np.square(result - step.value))))
            _check(step, drift)
        found.append(replace(step, drift=drift) if step.name in asked else step)
    return found


def _check(step: Question, drift: float) -> None:
    if not abs(step.value) < MAX_VALUE:
        raise InputError(
            f"{as_text(step.label)} is too large to work out by hand. Use smaller numbers or a lower rate."
        )
    if not drift <= MAX_DRIFT * max(1, abs(step.value)):
        raise InputError(
            f"{as_text(step.label)} cannot be marked fairly: rounding to four decimals on the way changes it too much. "
            "Leave it out, or use smaller numbers."
        )


def as_exact(steps: list[Question]) -> list[Question]:
    """If nothing needs rounding."""
    return [replace(step, is_exact=True) for step in steps] if all(_is_short(s.value) for s in steps) else steps


def with_habits(
    steps: list[Question], values: dict[str, float], asked: Collection[str]
) -> tuple[list[Question], dict[str, Rule]]:
    """The asked questions, and the rules of all steps. A step with no box is worked once more for each habit, under
    a name of its own, and `values` gains those results.
    """
    questions, rules, habits = [], dict[str, Rule](), dict[str, dict[str, str]]()
    for step in steps:
        if step.name not in asked and len(steps) <= MAX_TRACED:
            habits |= {
                name: {}
                for name in HABITS
                if name in step.slips and name not in habits and step.slips[name](values) != step.rule(values)
            }
        slipped = {name: with_names(step.slips.get(name, step.rule), names) for name, names in habits.items()}
        rules[step.name] = step.rule
        if step.name in asked:
            questions.append(_with_visible_slips(step, step.slips | slipped, values))
            continue
        for habit, rule in slipped.items():
            name = habits[habit][step.name] = f"{step.name}, {habit}"
            rules[name], values[name] = rule, rule(values)
    return questions, rules


def _with_visible_slips(step: Question, slips: dict[str, Rule], values: dict[str, float]) -> Question:
    """Leaving out a bias of 0 is no slip, and neither is any other that rounding could account for."""
    least = FLOAT_ERROR if step.is_exact else step.drift + ROUNDING
    gaps = {name: abs(slip(values) - step.value) for name, slip in slips.items()}
    visible = {name: slips[name] for name, gap in gaps.items() if least < gap < np.inf}
    idle = gaps.get("not-updated", gaps.get("unchanged", abs(step.value)))  # how far off it is to do nothing
    step = replace(step, slips=visible)
    return replace(step, is_faint=bool(FLOAT_ERROR < idle <= tolerance_of(step, values)))


def caution(questions: list[Question]) -> str:
    """For the teacher. Empty if there is nothing to say."""
    if faint := [as_text(question.label) for question in questions if question.is_faint]:
        return f"At four decimals, 0 or the old weight passes as right for {listed(faint, most=4)}."
    return ""
