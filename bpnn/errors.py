"""The one exception for input that we refuse."""

from pydantic import ValidationError


class InputError(ValueError):
    """Its message names the cause in one line, and is fit to show to the person who brought the input."""


def first_problem(error: ValidationError) -> str:
    """Pydantic's report as one line."""
    problem = error.errors()[0]
    message = problem["msg"].removeprefix("Value error, ").replace("Input should", "should")
    if problem["type"] in ("too_long", "too_short", "string_too_long", "string_too_short"):
        limits, what = problem["ctx"], "characters" if "string" in problem["type"] else "entries"
        message = (
            f"needs more {what}: at least {limits['min_length']}"
            if "min_length" in limits
            else f"can have at most {limits['max_length']} {what}"
        )
    place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
    return f"{place}: {message}" if place else message
