"""A student's own table on the Train page: each guess about it, as a control that overrules it."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from bpnn.data.defaults import default_recipe, following
from bpnn.data.tables.encoding import TableDataset
from bpnn.data.tables.features import CONSTANT
from bpnn.data.tables.layout import MAX_ROWS
from bpnn.data.tables.rows import MAX_FILE_BYTES, WORKBOOK_STARTS
from bpnn.errors import InputError
from bpnn.fitting.batches import Batches
from bpnn.fitting.recipe import Recipe
from bpnn.formats.archives import MB
from bpnn.formats.text import counted
from bpnn.ui.framework.components import notice, views
from bpnn.ui.framework.screen import row
from bpnn.ui.framework.tab import held, while_waiting
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.runs.student import student
from bpnn.ui.runs.tables import Preview, TableFile
from bpnn.ui.train.state import TrainScreen

PREVIEW_COLUMNS = 14
ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gbk": "Chinese",
    "cp950": "Chinese, Big5",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac-roman": "old Mac",
}


@dataclass
class Suited:
    """The usual recipe for the last table that could be read. What differs from it is the student's own."""

    usual: Recipe = default_recipe("table")  # noqa: RUF009  it never changes


def _use(screen: TrainScreen, preview: Preview) -> None:
    choice = DataChoice(kind="table", table=preview.file)
    if preview.refusal:
        return screen.change(data=choice)
    data = student().data(choice).dataset
    screen.change(data=choice, recipe=following(screen.state.recipe, held(Suited).usual, data))
    held(Suited).usual = default_recipe("table", data)


def _overrule(screen: TrainScreen, **changes: Any) -> None:
    file = screen.state.data.table
    if file and (preview := student().uploads.preview(file.but(first_rules=False, **changes))):
        _use(screen, preview)


@while_waiting(is_long=True)  # hashing and copying megabytes would hold up the other pages too
def _take_table(screen: TrainScreen, name: str, content: bytes) -> None:
    uploads, file = student().uploads, TableFile(name=name[-100:], digest=hashlib.sha256(content).hexdigest()[:32])
    if file.digest not in uploads.contents and any(
        choice.table and choice.table.digest == file.digest for choice in screen.state.data_choices
    ):
        uploads.contents[file.digest] = content  # the link says how to read it
        return
    preview = uploads.read(content, file)
    if not (preview.cells or uploads.read(content, file.but(header=False)).cells):
        raise InputError(preview.refusal)  # no overrule mends it, so the table before it stays
    uploads.contents[file.digest] = content
    _use(screen, preview)
    if not preview.refusal:
        screen.change(pace="rapid" if len(student().data(screen.state.data).dataset.train) <= 500 else "full")


def own_table(screen: TrainScreen, started: bool) -> bool:
    """Whether there is a table to train on. If not, the box says why."""
    file = screen.state.data.table
    with st.expander("Your table", expanded=not started):
        screen.uploader(
            "A table with an example in each row: CSV, TSV, ARFF, xlsx, xls or ods",
            partial(_take_table, screen),
            MAX_FILE_BYTES,
            help=f"Up to {MAX_FILE_BYTES // MB} MB and {MAX_ROWS:,} rows. It must hold the class or number to predict.",
        )
        if file is None:
            return False
        try:
            if (preview := student().uploads.preview(file)) is None:
                raise InputError(f"Upload the file {file.name}: this server does not have it.")
            _show(screen, preview)
            data = student().data(screen.state.data).dataset
        except InputError as error:
            notice(str(error), "warning")
            return False
        assert isinstance(data, TableDataset)
        held(Suited).usual = default_recipe("table", data)
        notice(" ".join([_summary(data, screen.state.recipe), *data.notes]))
    return True


def _summary(data: TableDataset, recipe: Recipe) -> str:
    held_out = 0
    with suppress(InputError):  # the page says what is wrong with the settings
        held_out = len(Batches(data, recipe).validation)
    uses = {"train": len(data.train) - held_out, "validate": held_out, "test": len(data.test)}
    split = ", ".join(f"{count:,} to {use} on" for use, count in uses.items() if count)
    task = f"with {counted(len(data.quantities), 'number')} to predict"
    task = f"in {len(data.classes)} classes" if data.classes else task
    return f"{data.name}: {len(data.train) + len(data.test):,} rows {task}; {split}."


def _show(screen: TrainScreen, preview: Preview) -> None:
    with row():
        if preview.cells:
            _column_controls(screen, preview)
        _file_controls(screen, preview)
    labels = [name for name in preview.names(preview.file.labels) if name in preview.cells]
    names = list(dict.fromkeys([*labels, *preview.cells]))[:PREVIEW_COLUMNS]
    rows = zip(*(preview.cells[name] for name in names), strict=True)
    if names:
        st.html(views("tables").preview(names, rows, labels, preview.left_out, len(preview.cells) - len(names)))


def _several(value: list[int], **options: Any) -> None:
    st.multiselect(default=value, placeholder="None", width=220, **options)


def _column_controls(screen: TrainScreen, preview: Preview) -> None:
    file, names = preview.file, dict(enumerate(preview.cells, start=1))
    labels = [number for number in file.labels if number in names]
    inputs = [n for n, name in names.items() if n not in labels and preview.left_out.get(name) != CONSTANT]
    left_out = [number for number in inputs if names[number] in preview.left_out]

    def choose(key: str, widget: Any, value: Any, change: Callable[[Any], Any], **options: Any) -> None:
        screen.bound(widget, key, value, change, format_func=names.get, **options)

    def leave_out(chosen: list[int]) -> None:
        removed, restored = set(chosen) - set(left_out), set(left_out) - set(chosen)
        _overrule(
            screen,
            leave_out=sorted((set(file.leave_out) | (removed - set(file.keep))) - restored),
            keep=sorted((set(file.keep) | (restored - set(file.leave_out))) - removed),
        )

    choose(
        "label",
        st.selectbox,
        labels[0] if labels else None,
        lambda label: _overrule(screen, labels=[label], task=None),
        label="Label column",
        help="The column that the network learns to predict from the others.",
        options=list(names),
        width=150,
    )
    screen.bound(
        st.segmented_control,
        "task",
        file.task,
        lambda task: _overrule(screen, task=task),
        label="It holds",
        help="Classes are told apart, with an output each. A number is estimated, by one linear output.",
        options=["classes", "numbers"],
        format_func=str.capitalize,
    )
    choose(
        "more labels",
        _several,
        labels[1:],
        lambda more: _overrule(screen, labels=[*labels[:1], *more], task=None),
        label="Also predict",
        help="Further numbers, or the other columns of a one-hot label.",
        options=[number for number in names if number not in labels[:1]],
    )
    choose(
        "left out",
        _several,
        left_out,
        leave_out,
        label="Left out",
        help="Columns that the network does not see. Those that never change are always left out.",
        options=inputs,
    )


def _file_controls(screen: TrainScreen, preview: Preview) -> None:
    file = preview.file
    if not student().uploads.contents[file.digest].startswith(WORKBOOK_STARTS):
        screen.bound(
            st.selectbox,
            "encoding",
            file.encoding,
            lambda encoding: _overrule(screen, encoding=encoding),
            label="Encoding",
            help="How the file's bytes stand for letters. Choose another if letters look wrong.",
            options=list(dict.fromkeys([*ENCODINGS, file.encoding or "utf-8"])),
            format_func=lambda name: f"{name}, {ENCODINGS[name]}" if name in ENCODINGS else name,
            width=170,
        )
    if not preview.declares_columns:
        screen.bound(
            st.toggle,
            "header",
            file.header is not False,
            lambda header: _overrule(screen, header=header, task=None),
            label="Header",
            help="On if the first row names the columns, and off if it is an example.",
        )
