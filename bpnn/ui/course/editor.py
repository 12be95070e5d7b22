"""Writing a lesson. Each box is named by its path in the screen, such as task.options.1.reply."""

from collections.abc import Iterator
from typing import Any

from bpnn.errors import InputError
from bpnn.teaching.course.lesson import Choice, Goal, Lesson, LessonScreen, Number

NEW_TASKS = {"none": None, "choice": Choice(), "number": Number(), "goal": Goal()}
_TICKS = ("right", "each_their_own")


def boxes_of(fields: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Every text in a screen's fields, by its path."""
    if isinstance(fields, str):
        yield path, fields
    elif isinstance(fields, dict | list):
        for name, part in fields.items() if isinstance(fields, dict) else enumerate(fields):
            if name not in ("shown", "assignment", "kind"):
                yield from boxes_of(part, f"{path}.{name}".lstrip("."))


def edited(screen: LessonScreen, name: str, text: str) -> LessonScreen:
    """`name` is a box's path, "add PATH", "drop PATH" or "task KIND"."""
    verb, _, path = name.rpartition(" ")
    if verb == "task":
        return screen if getattr(screen.task, "kind", "none") == path else screen.but(task=NEW_TASKS[path])
    fields = owner = screen.model_dump(mode="json")
    *parents, last = (int(part) if part.isdecimal() else part for part in path.split("."))
    try:
        for part in parents:
            owner = owner[part]  # type: ignore[index]
        _change(owner, last, verb, text)
    except LookupError, TypeError:
        raise InputError("That part of the screen is no longer there.") from None
    return LessonScreen.checked(fields)


def _change(owner: Any, part: int | str, verb: str, text: str) -> None:
    if verb == "add":
        owner[part].append({})
    elif verb == "drop":
        del owner[part]
    else:
        owner[part] = bool(text) if part in _TICKS else text


def rearranged(lesson: Lesson, place: int, action: str) -> tuple[Lesson, int]:
    """The lesson afterwards, and the screen that is then open."""
    screens = list(lesson.screens)
    if action == "text":
        place = min(place + 1, len(screens))
        screens.insert(place, LessonScreen(title="New screen"))
    elif action == "copy" and screens:
        screens.insert(place := place + 1, screens[place - 1].but(title=f"{screens[place - 1].title[:73]} (copy)"))
    elif action == "delete" and screens:
        del screens[place]
    elif screens:
        to = min(max(place + (1 if action == "down" else -1), 0), len(screens) - 1)
        screens.insert(to, screens.pop(place))
        place = to
    return lesson.but(screens=screens), max(0, min(place, len(screens) - 1))
