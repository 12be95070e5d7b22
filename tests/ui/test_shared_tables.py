"""A class that uploads one table."""

import weakref

import pytest

from bpnn.errors import InputError
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.runs.student import Student
from bpnn.ui.runs.tables import TableFile, Uploads

TABLE = "\n".join(["x,y,class", *(f"{n / 7},{n % 5},{'yes' if n % 2 else 'no'}" for n in range(60))]).encode()
CHOICE = DataChoice(kind="table", table=TableFile(name="marks.csv", digest="of the table"))


def student_with(**contents):
    student = Student(lambda: True, uploads=Uploads(lambda function, *arguments: function(*arguments)))
    student.uploads.contents.update(contents)
    return student


def uploader():
    return student_with(**{CHOICE.table.digest: TABLE})


def test_it_is_held_once_and_only_while_someone_uses_it():
    first, second = uploader(), uploader()
    assert first.data(CHOICE) is second.data(CHOICE)
    held = weakref.ref(first.data(CHOICE))
    del first, second
    assert held() is None


def test_its_link_alone_does_not_give_the_rows_that_another_has_uploaded():
    owner = uploader()
    owner.data(CHOICE)
    with pytest.raises(InputError, match=r"Upload marks\.csv"):
        student_with().data(CHOICE)
