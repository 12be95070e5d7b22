"""A class as its students and its teacher both see it."""

import json
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass

from cachetools import LRUCache
from sqlalchemy import ColumnElement, Connection, delete, select

from bpnn.classroom.schema import classes
from bpnn.classroom.store import Store
from bpnn.teaching.course.lesson import Lesson, read_lesson

_lessons: LRUCache[str, Lesson] = LRUCache(50)  # a class's lesson never changes
_lock = threading.Lock()


@dataclass(frozen=True)
class Class:
    id: int
    code: str
    lesson: Lesson
    expires: float
    joining: bool
    answering: bool
    led_to: int | None
    revealed: frozenset[int]
    edition: int


def class_where(connection: Connection, condition: ColumnElement[bool]) -> Class | None:
    columns = [column for column in classes.c if column.name != "lesson"]
    row = connection.execute(select(*columns).where(condition, classes.c.expires > time.time())).first()
    if row is None:
        return None
    with _lock:
        if (lesson := _lessons.get(row.key_hash)) is None:
            file = connection.scalar(select(classes.c.lesson).where(classes.c.id == row.id))
            if file is None:
                return None
            lesson = _lessons[row.key_hash] = read_lesson(file.encode())
    revealed = frozenset(json.loads(row.revealed))
    return Class(row.id, row.code, lesson, row.expires, row.joining, row.answering, row.led_to, revealed, row.edition)


def find_class(store: Store, code: str) -> Class | None:
    with store.transaction() as connection:
        return class_where(connection, classes.c.code == code)


def editions(store: Store, codes: Collection[str]) -> dict[str, int]:
    with store.transaction() as connection:
        rows = connection.execute(select(classes.c.code, classes.c.edition).where(classes.c.code.in_(codes)))
        return {row.code: row.edition for row in rows}


def delete_expired(store: Store) -> None:
    erase(store, classes.c.expires <= time.time())


def erase(store: Store, condition: ColumnElement[bool]) -> None:
    with store.transaction() as connection:
        any_gone = connection.execute(delete(classes).where(condition)).rowcount
    if any_gone:
        store.forget_deleted()
