"""What one typed answer is worth. No leeway, for rounding or for an earlier mistake, lets a named slip through."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from math import inf
from typing import Literal

from bpnn.teaching.practice.questions import Question, Values

TOLERANCE = 2e-4  # what working with four decimals can add up to, with weights of at most 1
FLOAT_ERROR = 1e-9
MORE_DECIMALS = "Give four decimals. Rounded this far, a right answer cannot be told from a slip."
EARLIER_FIRST = "From your earlier numbers, the right rule and a slip give the same here. Check those first."

Verdict = Literal["right", "follows", "slip", "wrong", "unreadable"]


@dataclass(frozen=True)
class Mark:
    verdict: Verdict
    detail: str = ""  # the slip's name, or why the answer cannot be judged


def mark_answer(question: Question, typed: Decimal, exact: Values, theirs: Values, earlier: Collection[Mark]) -> Mark:
    """`exact` holds the right answers, and `theirs` the student's own so far, which got the `earlier` marks."""
    answer, (_, digits, exponent) = float(typed), typed.as_tuple()
    decimals = max(0, -int(exponent))
    rounding = 0.5 * 10.0**-decimals if decimals < 4 and not question.is_exact else 0
    tolerance = leeway(question)
    if abs(answer - question.value) <= (FLOAT_ERROR if rounding else tolerance_of(question, exact)):
        return Mark("right")

    right_miss, follows_miss = abs(answer - question.value), abs(answer - question.rule(theirs))
    if follows_miss <= FLOAT_ERROR:  # their own numbers came out short
        rounding = 0
    # An answer stands for all that rounds to it, but earns a verdict so only with two decimals and two digits.
    reach = tolerance + rounding
    allowed = reach if decimals >= 2 and len(digits) >= 2 else tolerance
    own_slips, exact_slips = (
        [(abs(answer - slip(values)), name) for name, slip in question.slips.items()] for values in (theirs, exact)
    )
    if min(right_miss, follows_miss) > reach:
        # Of slips that give the same number, one that the student has made already is the likeliest.
        miss, name = min(
            [(inf, ""), *own_slips, *exact_slips],
            key=lambda slip: (round(slip[0], 9), Mark("slip", slip[1]) not in earlier),
        )
        return Mark("slip", name) if miss <= allowed else Mark("wrong")
    if question.is_exact:  # a slip that gives this number too has changed nothing, as a flipped sign leaves 0 alone
        return Mark("follows")

    # The right rule carries an earlier flipped sign or factor of 2 onwards, and that is not a second slip.
    carried = [(miss, name) for miss, name in exact_slips if right_miss > reach and Mark("slip", name) in earlier]
    rivals = own_slips + [slip for slip in exact_slips if slip not in carried]
    if any(miss <= reach for miss, _ in rivals) or min(right_miss, follows_miss) > allowed:
        return Mark("unreadable", MORE_DECIMALS if rounding else EARLIER_FIRST)
    is_clean = all(mark.verdict == "right" for mark in earlier)
    return Mark("right" if right_miss <= allowed or is_clean else "follows")


def leeway(question: Question) -> float:
    return FLOAT_ERROR if question.is_exact else max(TOLERANCE, question.drift)


def tolerance_of(question: Question, exact: Values) -> float:
    """An answer this near is right. It reaches at most half of the way to a slip, yet always covers the rounding."""
    gap = min((abs(slip(exact) - question.value) for slip in question.slips.values()), default=inf)
    return float(min(leeway(question), max(gap / 2, question.drift)))
