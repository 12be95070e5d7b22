"""The problem file: a problem as it was typed and, for the page, how it was being shown."""

import json

from pydantic import Field

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.formats.migrations import PROBLEM_FILE
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.problem import Problem

MAX_FILE_BYTES = 2 * 2**20


class Shown(Checked):
    conventions: Conventions | None = None  # None leaves the page's as they are
    updates_applied: int = Field(0, ge=0)
    updates_in_table: int = Field(0, ge=0)


def write_problem(problem: Problem, shown: Shown) -> str:
    fields = problem.model_dump() | shown.model_dump()
    return "{\n" + ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items()) + "\n}\n"


def read_problem(content: bytes, most_bytes: int = MAX_FILE_BYTES) -> tuple[Problem, Shown]:
    if len(content) > most_bytes:
        raise InputError(f"A problem file can be at most {most_bytes // 2**20} MB.")
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a problem file: it is not valid JSON ({error}).") from None
    if not isinstance(fields, dict):
        raise InputError("This is not a problem file: it must hold one JSON object, with patterns and weights.")
    fields = PROBLEM_FILE.upgraded(fields, fields.get("format", 2 if "patterns" in fields else 1))
    shown = {name: fields.pop(name) for name in Shown.model_fields if name in fields}
    return Problem.checked(fields), Shown.checked(shown)
