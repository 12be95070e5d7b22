"""A class's marks as CSV: a row for each student, and each question's first try and best."""

import csv
import io
import json

from sqlalchemy import select

from bpnn.classroom.schema import answers, students
from bpnn.classroom.tallies import named
from bpnn.classroom.teacher import Teacher
from bpnn.formats.text import as_cell
from bpnn.teaching.course.lesson import Lesson, Worked
from bpnn.teaching.course.marking import ONLY, variant

_POINTS = {"right": 1, "follows": 1, "slip": 0, "wrong": 0}  # a box that is blank or unreadable is no try

Question = tuple[int, str]  # the screen, and the box's id


def _questions(lesson: Lesson) -> dict[Question, str]:
    """Each box of an exercise is a question of its own, since students check them one by one."""
    questions: dict[Question, str] = {}
    for number, screen in enumerate(lesson.screens):
        title = f"Screen {number + 1} {screen.title}".strip()
        if isinstance(screen.task, Worked):
            questions |= {(number, box.id): f"{title}, {box.id}" for box in variant(screen.task).mark({})}
        elif screen.task:
            questions[number, ONLY] = title
    return questions


def marks_csv(teacher: Teacher) -> str:
    with teacher.opened() as (connection, found):
        names = named(connection, found)
        query = select(answers.c.student_id, answers.c.screen, answers.c.marks).join(students)
        rows = connection.execute(query.where(students.c.class_id == found.id).order_by(answers.c.id)).all()
    points: dict[tuple[int, Question], list[int]] = {}
    for student, screen, marks in rows:
        for box, (verdict, _) in json.loads(marks).items():
            if verdict in _POINTS:
                points.setdefault((student, (screen, box)), []).append(_POINTS[verdict])

    questions, text = _questions(found.lesson), io.StringIO()
    table = csv.writer(text)
    headings = [f"{title}: {which}" for title in ("Total", *questions.values()) for which in ("first try", "best")]
    table.writerow(["Name", "Out of", *headings])
    for student, name in names.items():
        tries = [points.get((student, question)) for question in questions]
        totals = sum(own[0] for own in tries if own), sum(max(own) for own in tries if own)
        each = [cell for own in tries for cell in ((own[0], max(own)) if own else ("", ""))]
        table.writerow([as_cell(name), len(questions), *totals, *each])
    return "\ufeff" + text.getvalue()  # without it, Excel does not read UTF-8
