"""The lessons that ship, by id and in order."""

from functools import cache
from pathlib import Path

from bpnn.teaching.course.lesson import Lesson, read_lesson

FILES = {path.stem.partition("-")[2]: path for path in sorted(Path(__file__).with_name("lessons").glob("*.json"))}


@cache
def built_in(id: str) -> Lesson:
    return read_lesson(FILES[id].read_bytes())
