"""What the board shows: who is where, who is stuck, and how one screen was answered."""

import json
import time
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection, case, func, select

from bpnn.classroom.classes import Class
from bpnn.classroom.schema import answers, students
from bpnn.classroom.teacher import Teacher
from bpnn.formats.text import plain

STUCK_TRIES, STUCK_SECONDS, AWAY_SECONDS = 3, 240, 1800


@dataclass(frozen=True)
class Whereabouts:
    id: int
    name: str
    place: int
    solved: int  # screens
    trouble: str  # empty unless they are stuck


@dataclass(frozen=True)
class Tally:
    """Each student counts once."""

    answered: int
    solved: int
    votes: Counter[int]  # by option, on the first try
    slips: Counter[str]


def named(connection: Connection, found: Class) -> dict[int, str]:
    """By id, in the order of the alphabet. The second to join with a name is "Name (2)"."""
    rows = connection.execute(
        select(students.c.id, students.c.name).filter_by(class_id=found.id).order_by(students.c.id)
    )
    seen, names = Counter[str](), {}
    for id, name in rows:
        seen[plain(name)] += 1
        names[id] = name if seen[plain(name)] == 1 else f"{name} ({seen[plain(name)]})"
    return dict(sorted(names.items(), key=lambda pair: plain(pair[1])))


def roll(teacher: Teacher) -> list[Whereabouts]:
    here = answers.c.screen == students.c.place
    query = select(
        students.c.id,
        students.c.place,
        students.c.arrived,
        func.count(case((answers.c.solved, answers.c.screen)).distinct()).label("solved"),
        func.count(case((here, 1))).label("tries"),
        func.count(case((here & answers.c.solved, 1))).label("right"),
    ).outerjoin_from(students, answers)
    with teacher.opened() as (connection, found):
        rows = {
            row.id: row
            for row in connection.execute(query.where(students.c.class_id == found.id).group_by(students.c.id))
        }
        names = named(connection, found)

    def trouble(place: int, tries: int, right: int, seconds: float) -> str:
        if right or place >= len(found.lesson.screens) or not found.lesson.screens[place].task:
            return ""
        if tries >= STUCK_TRIES:
            return f"{tries} tries"
        return f"{seconds // 60:.0f} min" if STUCK_SECONDS <= seconds < AWAY_SECONDS else ""

    return [
        Whereabouts(
            id, name, row.place, row.solved, trouble(row.place, row.tries, row.right, time.time() - row.arrived)
        )
        for id, name in names.items()
        if (row := rows.get(id))
    ]


def tally(teacher: Teacher, screen: int) -> Tally:
    with teacher.opened() as (connection, found):
        query = select(answers).join(students).where(students.c.class_id == found.id, answers.c.screen == screen)
        rows = connection.execute(query.order_by(answers.c.id.desc())).all()
    first = {row.student_id: row.response for row in rows}
    options = [json.loads(response)["option"] for response in first.values()]
    slips = {(row.student_id, slip) for row in rows for _, slip in json.loads(row.marks).values() if slip}
    return Tally(
        len(first),
        len({row.student_id for row in rows if row.solved}),
        Counter(option for option in options if option is not None),
        Counter(slip for _, slip in sorted(slips)),
    )
