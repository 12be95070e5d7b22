import sqlite3
import sys
import time
from pathlib import Path

import pytest

from bpnn.classroom import location, seats
from bpnn.classroom.classes import find_class
from bpnn.classroom.codes import Doorkeeper, new_code, read_code
from bpnn.classroom.marks import marks_csv
from bpnn.classroom.store import Store, StoreDownError
from bpnn.classroom.teacher import Teacher
from bpnn.errors import InputError
from tests.support.browser import free_port
from tests.support.classes import LESSON

SAMPLES = Path(__file__).parents[1] / "fixtures" / "version1"


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the data folder cannot be moved for a test")
def test_the_default_store_is_private_and_forgets_what_is_deleted(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    teacher = Teacher.of_a_new_class(Store(), LESSON)
    seats.join(teacher.store, teacher.own_class().code, "token", "Zebedee")

    def is_on_disk():
        return any(b"Zebedee" in file.read_bytes() for file in (tmp_path / "bpnn").iterdir())

    assert is_on_disk()
    assert {file.stat().st_mode & 0o077 for file in (tmp_path / "bpnn").iterdir()} == {0}
    teacher.delete_class()
    assert not is_on_disk()


def test_a_database_of_the_first_revision_opens_whole(tmp_path, monkeypatch):
    with sqlite3.connect(tmp_path / "old.sqlite") as old:
        old.executescript((SAMPLES / "classes.sql").read_text(encoding="utf-8"))
    monkeypatch.setattr(time, "time", lambda: 1e9)
    rows = marks_csv(Teacher(Store(f"sqlite:///{tmp_path}/old.sqlite"), "0" * 32)).splitlines()
    assert rows[1:] == ["Ada,6,3,4,0,1,1,1,1,1,1,1,0,0,,"]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("postgresql://me:hunter2@127.0.0.1:{port}/db", "cannot reach its store"),
        ("postgres://me:hunter2@127.0.0.1:{port}/db", "cannot reach its store"),
        ("postgresql://me:hunter2", "not valid"),
        ("hunter2", "not valid"),
        ("sqlite:///no/such/folder/db", "cannot reach its store"),
    ],
)
def test_a_store_that_cannot_be_used_says_so_and_keeps_its_password(url, message, caplog):
    with pytest.raises(StoreDownError, match=message) as refusal:
        find_class(Store(url.format(port=free_port())), "BCDFGH")
    assert caplog.text
    assert "hunter2" not in caplog.text + str(refusal.value)


def test_a_disk_that_does_not_last_is_recognised(monkeypatch):
    assert not location.may_be_wiped("demo.streamlit.app")  # a database is named
    monkeypatch.delenv("BPNN_DATABASE_URL")
    assert (location.may_be_wiped("demo.streamlit.app"), location.may_be_wiped("192.168.1.5")) == (True, False)


def test_codes_are_read_as_people_type_them():
    assert {read_code(typed) for typed in ("bcd 234", " BCD-234\n", "ＢＣＤ２３４")} == {"BCD234"}
    assert read_code(code := new_code()) == code
    for typed, message in (("BCD23", "6 letters"), ("BCD23O", "never has “O”")):
        with pytest.raises(InputError, match=message):
            read_code(typed)


def test_guessing_is_slowed_and_the_school_still_gets_in(monkeypatch):
    clock, door = [1000.0], Doorkeeper()
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    def gets_to_try(code, tab):
        try:
            door.let_try(code, "school", tab)
        except InputError:
            return False
        return True

    door.note_right("RIGHT", "school")
    assert sum(gets_to_try(f"guess {n}", "one tab") for n in range(100)) == 5
    assert sum(gets_to_try(f"guess {n}", f"tab {n}") for n in range(1000)) == 55
    assert all(gets_to_try("RIGHT", f"student {n}") for n in range(500))
    door.let_try("guess", "elsewhere", "another tab")
    clock[0] += 20
    assert sum(gets_to_try(f"guess {n}", f"later tab {n}") for n in range(100)) == 10
