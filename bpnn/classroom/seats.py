"""All that a student can do in a class. Their token opens their own name and answers, and nobody else's."""

import json
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection, exc, func, insert, select, update

from bpnn.classroom.classes import Class, class_where
from bpnn.classroom.codes import hashed
from bpnn.classroom.schema import answers, classes, students
from bpnn.classroom.store import Store
from bpnn.errors import InputError
from bpnn.teaching.course.facts import Facts
from bpnn.teaching.course.lesson import Choice, LessonScreen, Number
from bpnn.teaching.course.marking import Response, is_solved, mark
from bpnn.teaching.course.progress import Tried

MAX_STUDENTS, MAX_NAME, MAX_TRIES = 500, 60, 100  # tries: by one student on one screen
NO_CLASS = "There is no class with this code. It may have ended."


@dataclass(frozen=True)
class Seat:
    of: Class
    id: int
    name: str
    own_place: int
    tried: dict[int, Tried]  # by screen

    @property
    def place(self) -> int:
        return self.own_place if self.of.led_to is None else self.of.led_to

    @property
    def dice(self) -> str:
        """What this student's numbers are dealt from."""
        return f"{self.of.code} {self.id}"

    def awaits_reveal(self, screen: int) -> bool:
        """In a class that is led, a choice is a vote: it stands, and gets no reply, until the teacher reveals it."""
        is_vote = self.of.led_to is not None and isinstance(self.of.lesson.screens[screen].task, Choice)
        return is_vote and screen not in self.of.revealed

    def is_given_away(self, screen: int) -> bool:
        """At their own pace, a reveal stays on the board, since some have yet to reach that screen."""
        task = self.of.lesson.screens[screen].task
        return self.of.led_to is not None and screen in self.of.revealed and isinstance(task, Choice | Number)


def read_name(typed: str) -> str:
    turns_text_round = ("RLO", "LRO", "RLE", "LRE", "RLI", "LRI", "FSI")
    signs = [
        " " if unicodedata.category(s) == "Cc" else s
        for s in typed
        if unicodedata.bidirectional(s) not in turns_text_round
    ]
    name = unicodedata.normalize("NFC", " ".join("".join(signs).split()))
    if not any(unicodedata.category(sign)[0] in "LNS" for sign in name):
        raise InputError("Type your name, so that your teacher knows who you are.")
    if len(name) > MAX_NAME:
        raise InputError(f"A name can have at most {MAX_NAME} characters.")
    return name


def join(store: Store, code: str, token: str, typed_name: str) -> None:
    """Joining again with the same token changes nothing."""
    name = read_name(typed_name)
    with suppress(exc.IntegrityError), store.transaction() as connection:
        if (found := class_where(connection, classes.c.code == code)) is None:
            raise InputError(NO_CLASS)
        if _seat(connection, code, token):
            return
        if not found.joining:
            raise InputError("Your teacher has closed this class to newcomers.")
        if connection.execute(select(func.count()).where(students.c.class_id == found.id)).scalar_one() >= MAX_STUDENTS:
            raise InputError(f"This class is full: it has {MAX_STUDENTS} students.")
        row = {"class_id": found.id, "token_hash": hashed(token), "name": name, "place": found.led_to or 0}
        connection.execute(insert(students), row | {"arrived": time.time()})


def find_seat(store: Store, code: str, token: str) -> Seat | None:
    with store.transaction() as connection:
        return _seat(connection, code, token)


def _seat(connection: Connection, code: str, token: str) -> Seat | None:
    student = connection.execute(select(students).where(students.c.token_hash == hashed(token))).first()
    found = student and class_where(connection, classes.c.id == student.class_id)
    if not (student and found and found.code == code):
        return None
    own = select(answers.c.screen, answers.c.response, answers.c.solved).where(answers.c.student_id == student.id)
    by_screen: dict[int, list[tuple[str, bool]]] = {}
    for screen, response, solved in connection.execute(own.order_by(answers.c.given)):
        by_screen.setdefault(screen, []).append((response, solved))
    tried = {
        screen: Tried(
            response=Response.model_validate_json(rows[-1][0]), tries=len(rows), solved=any(ok for _, ok in rows)
        )
        for screen, rows in by_screen.items()
    }
    return Seat(found, student.id, student.name, student.place, tried)


def move(store: Store, token: str, place: int) -> None:
    with store.transaction() as connection:
        elsewhere = update(students).where(students.c.token_hash == hashed(token), students.c.place != place)
        connection.execute(elsewhere.values(place=place, arrived=time.time()))


def answer(
    store: Store, code: str, token: str, screen: int, response: Response, facts_of: Callable[[LessonScreen], Facts]
) -> None:
    """Mark a response and keep it. Once this returns it cannot be lost, and sending it again adds nothing."""
    with suppress(exc.IntegrityError), store.transaction() as connection:  # it came twice at the same moment
        if (seat := _seat(connection, code, token)) is None:
            raise InputError("You are no longer in this class.")
        if not (0 <= screen < len(seat.of.lesson.screens) and (task := seat.of.lesson.screens[screen].task)):
            raise InputError("This screen has no question.")
        earlier = seat.tried.get(screen)
        if earlier and (earlier.response == response or seat.awaits_reveal(screen)):
            return
        if not seat.of.answering:
            raise InputError("Your teacher has closed this class, so it takes no more answers.")
        if seat.is_given_away(screen):
            raise InputError("The answer has been revealed, so this question is closed.")
        text = json.dumps(response.model_dump(), sort_keys=True)
        which = {"student_id": seat.id, "screen": screen, "digest": hashed(text)}
        if earlier and connection.execute(update(answers).filter_by(**which).values(given=time.time())).rowcount:
            return
        if earlier and earlier.tries >= MAX_TRIES:
            raise InputError(f"A question takes at most {MAX_TRIES} different answers.")
        boxes = mark(task, response, facts_of(seat.of.lesson.screens[screen]), seat.dice)
        marks = json.dumps({box.id: [box.verdict, box.slip] for box in boxes})
        row = {"response": text, "marks": marks, "solved": is_solved(boxes), "given": time.time()}
        connection.execute(insert(answers), which | row)
