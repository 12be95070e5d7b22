"""The store's tables. A change here needs a revision in `migrations/versions`. Times are seconds since 1970."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, MetaData, String, Table, Text, UniqueConstraint

metadata = MetaData()

classes = Table(
    "classes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("code", String(6), nullable=False, unique=True),
    Column("key_hash", String(64), nullable=False, unique=True),
    Column("lesson", Text, nullable=False),  # as a lesson file
    Column("expires", Double, nullable=False),
    Column("joining", Boolean, nullable=False),
    Column("answering", Boolean, nullable=False),
    Column("led_to", Integer),  # the screen that everyone is on; null if all go at their own pace
    Column("revealed", Text, nullable=False),  # screens, in JSON
    Column("edition", Integer, nullable=False),  # it rises with every change that students must hear of
    sqlite_autoincrement=True,  # or a deleted row's id would be given out again
)
students = Table(
    "students",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("class_id", ForeignKey("classes.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("token_hash", String(64), nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("place", Integer, nullable=False),
    Column("arrived", Double, nullable=False),  # at that place
    sqlite_autoincrement=True,
)
answers = Table(
    "answers",
    metadata,
    Column("id", Integer, primary_key=True),  # in the order in which they were first given
    Column("student_id", ForeignKey("students.id", ondelete="CASCADE"), nullable=False),
    Column("screen", Integer, nullable=False),
    Column("digest", String(64), nullable=False),  # of the response, so that the same one counts once
    Column("response", Text, nullable=False),  # JSON
    Column("marks", Text, nullable=False),  # JSON: each box's verdict and slip, by its id
    Column("solved", Boolean, nullable=False),
    Column("given", Double, nullable=False),  # the last time
    UniqueConstraint("student_id", "screen", "digest"),
    sqlite_autoincrement=True,
)
