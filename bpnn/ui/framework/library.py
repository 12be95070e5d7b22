"""The lessons that this browser knows: the course with its progress, and a teacher's own."""

import time
from contextlib import suppress
from functools import lru_cache
from typing import Any

from bpnn.errors import InputError
from bpnn.teaching.course.catalogue import FILES, built_in
from bpnn.teaching.course.lesson import Lesson, LessonScreen, Shown, Worked, read_lesson, write_lesson
from bpnn.teaching.course.progress import Progress
from bpnn.teaching.practice.state import PracticeState
from bpnn.ui.framework.navigation import PAGES, go_to
from bpnn.ui.framework.screen import Screen
from bpnn.ui.framework.tab import tab

MAX_OWN_BYTES = 2_000_000  # of them all; browsers keep about 5 MB for a site

_read = lru_cache(maxsize=50)(read_lesson)


def open_page(page: str, **fields: Any) -> None:
    tab().destination = page, fields
    go_to(page)


def own_ids() -> list[str]:
    return tab().lasting.ids("lesson")


def lesson(id: str) -> Lesson:
    if id in FILES:
        return built_in(id)
    if id not in own_ids():
        raise InputError("This browser does not have that lesson. Ask for its file, or for a class's code.")
    return _read(tab().lasting.texts[f"lesson {id}"].encode())


def own_names() -> dict[str, str]:
    names = {}
    for id in own_ids():
        with suppress(InputError):  # a newer server wrote it; it stays for that one
            names[id] = lesson(id).name
    return names


def keep(new: Lesson | None, id: str = "") -> str:
    """Without an id it is a new lesson, whose id is given back. None deletes one."""
    id, text = id or f"own-{time.time_ns() // 1000:x}", write_lesson(new) if new else ""
    others = sum(len(tab().lasting.texts[f"lesson {other}"]) for other in own_ids() if other != id)
    if others + len(text) > MAX_OWN_BYTES:
        raise InputError("This browser has no room for more lessons. Save one as a file, and delete it here.")
    tab().lasting.put(f"lesson {id}", text)
    return id


def progress(id: str) -> Progress:
    return tab().lasting.read(f"progress {id}", Progress) or Progress()


def keep_progress(id: str, new: Progress) -> None:
    tab().lasting.put(f"progress {id}", "" if new == Progress() else new.model_dump_json())


def next_lesson() -> str | None:
    """The first of the course that is begun and not finished or, failing that, the first that is not finished."""
    unfinished = [id for id in FILES if not progress(id).finished]
    return next((id for id in unfinished if progress(id) != Progress()), unfinished[0] if unfinished else None)


def can_be_in_a_lesson(page: str) -> bool:
    return not PAGES[page].has_lessons


def as_lesson_screen(screen: Screen[Any]) -> LessonScreen:
    """With the title and the instructions that were typed into Share."""
    words = LessonScreen(title=screen.note.title or PAGES[screen.name].title, text=screen.note.instructions)
    if isinstance(screen.state, PracticeState):
        task = Worked(assignment=screen.state.assignment, seed=screen.state.seed)
        return words.but(task=task, title=screen.note.title or screen.state.variant.exercise.title)
    return words.but(
        shown=Shown(page=screen.name, state=screen.state.model_dump(mode="json"), hidden=screen.note.hidden)
    )
