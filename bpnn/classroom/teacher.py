"""All that a class's teacher can do. Each call needs the key."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, exc, func, insert, select, update

from bpnn.classroom.classes import Class, class_where, delete_expired, erase
from bpnn.classroom.codes import hashed, new_code, new_secret
from bpnn.classroom.schema import classes, students
from bpnn.classroom.store import Store
from bpnn.errors import InputError
from bpnn.teaching.course.lesson import Lesson, write_lesson

MAX_CLASSES = 2000
DAYS_KEPT = 60


class ClassGoneError(InputError):
    """It was deleted, or it has expired."""


def _expiry() -> float:
    """The end of a day in UTC."""
    return (time.time() // 86_400 + DAYS_KEPT + 1) * 86_400


@dataclass(frozen=True, repr=False)
class Teacher:
    store: Store
    key: str

    @classmethod
    def of_a_new_class(cls, store: Store, lesson: Lesson) -> Teacher:
        delete_expired(store)
        key = new_secret()
        row = {"key_hash": hashed(key), "lesson": write_lesson(lesson), "expires": _expiry(), "edition": 0}
        row |= {"joining": True, "answering": True, "led_to": None, "revealed": "[]"}
        while True:
            with suppress(exc.IntegrityError), store.transaction() as connection:  # the code is taken
                if connection.execute(select(func.count()).select_from(classes)).scalar_one() >= MAX_CLASSES:
                    raise InputError(
                        f"This server holds {MAX_CLASSES:,} classes, its limit. Delete one that has ended."
                    )
                connection.execute(insert(classes), row | {"code": new_code()})
                return cls(store, key)

    @contextmanager
    def opened(self) -> Iterator[tuple[Connection, Class]]:
        with self.store.transaction() as connection:
            if (found := class_where(connection, classes.c.key_hash == hashed(self.key))) is None:
                raise ClassGoneError(
                    "This link opens no class. It is incomplete, or the class was deleted or has expired."
                )
            yield connection, found

    def own_class(self) -> Class:
        with self.opened() as (_, found):
            return found

    def lead_to(self, screen: int | None) -> None:
        """None lets all go on at their own pace, from where they were led to."""
        with self.opened() as (connection, found):
            if screen is not None:
                screen = min(max(screen, 0), len(found.lesson.screens))
                theirs = update(students).where(students.c.class_id == found.id)
                connection.execute(theirs.values(place=screen, arrived=time.time()))
            _change(connection, found, led_to=screen)

    def reveal(self, screen: int, revealed: bool = True) -> None:
        with self.opened() as (connection, found):
            screens = found.revealed | {screen} if revealed else found.revealed - {screen}
            _change(connection, found, revealed=json.dumps(sorted(screens)))

    def allow(self, **doors: bool) -> None:
        """`joining`, `answering` or both."""
        with self.opened() as (connection, found):
            _change(connection, found, **doors)

    def renew(self) -> None:
        with self.opened() as (connection, found):
            _change(connection, found, expires=_expiry())

    def remove(self, student: int) -> None:
        with self.opened() as (connection, found):
            connection.execute(delete(students).where(students.c.id == student, students.c.class_id == found.id))
            _change(connection, found)
        self.store.forget_deleted()

    def delete_class(self) -> None:
        erase(self.store, classes.c.key_hash == hashed(self.key))


def _change(connection: Connection, found: Class, **values: Any) -> None:
    connection.execute(update(classes).where(classes.c.id == found.id).values(edition=classes.c.edition + 1, **values))
