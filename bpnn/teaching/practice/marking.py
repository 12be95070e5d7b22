"""What one typed answer is worth. No leeway, for rounding or for an earlier mistake, lets a named slip through."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from bpnn.teaching.practice.questions import Question, Values

TOLERANCE = 2e-4  # what working with four decimals can add up to, with weights of at most 1
MORE_DECIMALS = "Give four decimals. Rounded this far, a right answer cannot be told from a slip."
EARLIER_FIRST = "From your earlier numbers, the right rule and a slip give the same here. Check those first."


@dataclass(frozen=True)
class Mark:
    verdict: Literal["right", "follows", "slip", "wrong", "unreadable"]
    detail: str = ""  # the slip's name, or why the answer cannot be judged


def mark_answer(question: Question, typed: Decimal, exact: Values, theirs: Values, earlier: Collection[Mark]) -> Mark:
    """`exact` holds the right answers, and `theirs` the student's own so far, which got the `earlier` marks."""
    answer, (_, digits, exponent) = float(typed), typed.as_tuple()
    decimals = max(0, -int(exponent))
    rounding = 0.5 * 10.0**-decimals if decimals < 4 else 0
    if abs(answer - question.value) <= (1e-9 if rounding else _tolerance(question, exact)):
        return Mark("right")

    # An answer stands for all that rounds to it, but earns a verdict so only with two decimals and two digits.
    reach = TOLERANCE + rounding
    allowed = reach if decimals >= 2 and len(digits) >= 2 else TOLERANCE
    right_miss, follows_miss = abs(answer - question.value), abs(answer - question.rule(theirs))
    own_slips, exact_slips = (
        [(abs(answer - slip(values)), name) for name, slip in question.slips.items()] for values in (theirs, exact)
    )
    if min(right_miss, follows_miss) > reach:
        miss, name = min(own_slips + exact_slips)
        return Mark("slip", name) if miss <= allowed else Mark("wrong")

    # The right rule carries an earlier flipped sign or factor of 2 onwards, and that is not a second slip.
    carried = [(miss, name) for miss, name in exact_slips if right_miss > reach and Mark("slip", name) in earlier]
    rivals = own_slips + [slip for slip in exact_slips if slip not in carried]
    if min(rivals)[0] <= reach or min(right_miss, follows_miss) > allowed:
        return Mark("unreadable", MORE_DECIMALS if rounding else EARLIER_FIRST)
    is_clean = all(mark.verdict == "right" for mark in earlier)
    return Mark("right" if right_miss <= allowed or is_clean else "follows")


def _tolerance(question: Question, exact: Values) -> float:
    """At most half of the way to the nearest slip, yet always enough for rounding to four decimals."""
    gap = min(abs(slip(exact) - question.value) for slip in question.slips.values())
    return min(TOLERANCE, max(gap / 2, 0.51e-4))
