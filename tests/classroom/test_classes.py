import csv
import io
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, text

from bpnn.classroom import schema, seats
from bpnn.classroom import teacher as teacher_module
from bpnn.classroom.classes import delete_expired, find_class
from bpnn.classroom.marks import marks_csv
from bpnn.classroom.store import Store, StoreDownError
from bpnn.classroom.tallies import roll, tally
from bpnn.classroom.teacher import ClassGoneError, Teacher
from bpnn.errors import InputError
from bpnn.teaching.course.marking import Response
from tests.support.classes import EXERCISE, GOAL, LESSON, NUMBER, VOTE, worked


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    return (
        f"sqlite:///{tmp_path}/c.sqlite"
        if request.param == "sqlite"
        else request.getfixturevalue("postgres").new_database()
    )


@pytest.fixture
def store(url):
    yield (opened := Store(url))
    opened.close()


@pytest.fixture
def teacher(store):
    return Teacher.of_a_new_class(store, LESSON)


class Student:
    def __init__(self, teacher, name, token=None):
        self.store, self.code, self.token = teacher.store, teacher.own_class().code, token or f"token of {name}"
        seats.join(self.store, self.code, self.token, name)

    @property
    def seat(self):
        return seats.find_seat(self.store, self.code, self.token)

    def gives(self, screen, **response):
        seats.answer(self.store, self.code, self.token, screen, Response(**response), lambda _: {"y": 0.73})
        return self


def count(store, table):
    with store.transaction() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def marks(teacher):
    return {row["Name"]: row for row in csv.DictReader(io.StringIO(marks_csv(teacher).removeprefix("\ufeff")))}


def test_the_migrations_build_the_schema_even_when_replicas_start_together(url):
    replicas = [Store(url) for _ in range(3)]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(lambda store: count(store, schema.classes), replicas)) == [0, 0, 0]
    with replicas[0].transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
    for replica in replicas:
        replica.close()


def test_marks_have_the_first_try_and_the_best(teacher):
    ada = Student(teacher, "Ada").gives(VOTE, option=0).gives(VOTE, option=1).gives(NUMBER, typed={"answer": "5555"})
    ada.gives(NUMBER, typed={"answer": "1"}).gives(GOAL, facts={"y": 0.95})
    ada.gives(EXERCISE, typed={"u o1": worked(ada.seat.dice)["u o1"]})
    ada.gives(EXERCISE, typed=worked(ada.seat.dice, "no-slope")).gives(EXERCISE, typed=worked(ada.seat.dice))
    Student(teacher, "Bo")
    table = marks(teacher)
    assert list(table["Ada"].values()) == ["Ada", "6", "4", "6", *"011111110111"]
    assert list(table["Ada"])[4:7] == ["Screen 1 Vote: first try", "Screen 1 Vote: best", "Screen 2 Number: first try"]
    assert list(table["Bo"].values()) == ["Bo", "6", "0", "0", *[""] * 12]


def test_an_answer_counts_once_however_often_it_is_sent(teacher):
    ada = Student(teacher, "Ada")
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda _: ada.gives(VOTE, option=0), range(24)))
    ada.gives(VOTE, option=1).gives(VOTE, option=0)
    assert count(teacher.store, schema.answers) == 2
    assert (ada.seat.tried[VOTE].response.option, ada.seat.tried[VOTE].solved) == (0, True)
    assert tally(teacher, VOTE).votes == {0: 1}


def test_a_token_is_one_student_and_a_name_is_not(teacher):
    first, _, other = Student(teacher, "Ada", "a"), Student(teacher, "Eve", "a"), Student(teacher, " ada ", "b")
    first.gives(VOTE, option=1)
    assert [student.name for student in roll(teacher)] == ["Ada", "ada (2)"]
    assert other.seat.tried == {}
    assert worked(first.seat.dice) != worked(other.seat.dice)


def test_one_class_cannot_reach_another(teacher):
    other, ada = Teacher.of_a_new_class(teacher.store, LESSON), Student(teacher, "Ada").gives(VOTE, option=0)
    assert seats.find_seat(teacher.store, other.own_class().code, ada.token) is None
    other.remove(ada.seat.id)
    assert (roll(other), tally(other, VOTE).answered, marks(other), len(roll(teacher))) == ([], 0, {}, 1)
    for not_the_key in (ada.code, ada.token, ""):
        with pytest.raises(ClassGoneError):
            roll(Teacher(teacher.store, not_the_key))


def test_no_secret_is_stored(teacher):
    ada = Student(teacher, "Ada")
    with teacher.store.transaction() as connection:
        stored = str([connection.execute(select(table)).all() for table in schema.metadata.sorted_tables])
    assert ("Ada" in stored, teacher.key in stored, ada.token in stored) == (True, False, False)
    assert len(bytes.fromhex(teacher.key)) == 16
    assert teacher.key not in repr(teacher)


def test_a_vote_stands_until_it_is_revealed_and_is_then_closed(teacher):
    ada, bo = Student(teacher, "Ada"), Student(teacher, "Bo")
    teacher.lead_to(VOTE)
    ada.gives(VOTE, option=0).gives(VOTE, option=1)
    assert (ada.seat.tried[VOTE].tries, ada.seat.awaits_reveal(VOTE)) == (1, True)
    teacher.reveal(VOTE)
    with pytest.raises(InputError, match="revealed"):
        bo.gives(VOTE, option=1)
    teacher.lead_to(NUMBER)
    teacher.lead_to(None)
    assert (bo.seat.place, bo.seat.is_given_away(VOTE)) == (NUMBER, False)


def test_the_board_counts_students_for_slips_and_finds_the_stuck(teacher, monkeypatch):
    ada, bo, cy = (Student(teacher, name) for name in ("Ada", "Bo", "Cy"))
    teacher.lead_to(EXERCISE)
    for student in (ada, bo):
        student.gives(EXERCISE, typed=worked(student.seat.dice, "no-slope"))
    for junk in "12":
        ada.gives(EXERCISE, typed=worked(ada.seat.dice, "no-slope") | {"u o1": junk})
    cy.gives(EXERCISE, typed=worked(cy.seat.dice))
    counted = tally(teacher, EXERCISE)
    assert (counted.answered, counted.solved, counted.slips) == (3, 1, {"no-slope": 2})
    assert [student.trouble for student in roll(teacher)] == ["3 tries", "", ""]
    later = time.time() + 301
    monkeypatch.setattr(time, "time", lambda: later)
    assert [student.trouble for student in roll(teacher)] == ["3 tries", "5 min", ""]


def test_closing_removing_and_deleting(teacher):
    ada, bo = (Student(teacher, name).gives(VOTE, option=0) for name in ("Ada", "Bo"))
    teacher.allow(joining=False)
    with pytest.raises(InputError, match="closed this class to newcomers"):
        Student(teacher, "Cy")
    Student(teacher, "Ada").gives(VOTE, option=1)
    teacher.allow(answering=False)
    with pytest.raises(InputError, match="no more answers"):
        bo.gives(VOTE, option=1)
    teacher.remove(ada.seat.id)
    assert (ada.seat, count(teacher.store, schema.answers)) == (None, 1)
    teacher.delete_class()
    assert [count(teacher.store, table) for table in schema.metadata.sorted_tables] == [0, 0, 0]


def test_a_class_expires_unless_it_is_renewed(teacher, monkeypatch):
    renewed, ada, today = Teacher.of_a_new_class(teacher.store, LESSON), Student(teacher, "Ada"), time.time()
    monkeypatch.setattr(time, "time", lambda: today + 59 * 86_400)
    renewed.renew()
    assert ada.seat
    monkeypatch.setattr(time, "time", lambda: today + 61 * 86_400)
    assert (ada.seat, find_class(teacher.store, ada.code)) == (None, None)
    delete_expired(teacher.store)
    assert (count(teacher.store, schema.students), renewed.own_class().joining) == (0, True)


def test_names_stay_text(teacher):
    for name in ("=1+1", "李 \0雷", '\u202eO\'Neil, "Jo"\n', "<b>"):
        Student(teacher, name)
    assert set(marks(teacher)) == {"'=1+1", "李 雷", 'O\'Neil, "Jo"', "'<b>"}
    for name, message in (("\u200b ", "Type your name"), ("x" * 61, "at most 60")):
        with pytest.raises(InputError, match=message):
            Student(teacher, name)


def test_limits(teacher, monkeypatch):
    for module, limit in ((seats, "MAX_STUDENTS"), (seats, "MAX_TRIES"), (teacher_module, "MAX_CLASSES")):
        monkeypatch.setattr(module, limit, 1)
    ada = Student(teacher, "Ada").gives(VOTE, option=0)
    for past_it, message in (
        (lambda: Student(teacher, "Bo"), "is full"),
        (lambda: ada.gives(VOTE, option=1), "at most 1 different"),
        (lambda: Teacher.of_a_new_class(teacher.store, LESSON), "its limit"),
        (lambda: ada.gives(9, option=1), "no question"),
    ):
        with pytest.raises(InputError, match=message):
            past_it()


def test_a_newer_database_is_refused_and_left_whole(teacher, url):
    with teacher.store.transaction() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StoreDownError, match="newer bpnn"):
        find_class(Store(url), "BCDFGH")
    assert count(teacher.store, schema.classes) == 1
