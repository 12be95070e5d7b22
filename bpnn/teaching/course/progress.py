"""How far a student has got in a lesson. Outside a class, only their browser keeps it."""

from typing import Literal

from pydantic import Field

from bpnn.formats.checked import Checked
from bpnn.teaching.course.marking import Response


class Tried(Checked):
    response: Response  # the latest
    tries: int
    solved: bool  # by any of them
    given_up: bool = False


class Progress(Checked):
    version: Literal[1] = 1
    place: int = Field(0, ge=0)
    finished: bool = False
    tried: dict[str, Tried] = Field(default_factory=dict)  # by the screen's digest
