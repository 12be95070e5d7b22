"""A student's own table on the Train page."""

import hashlib
from functools import partial

import streamlit as st

from bpnn.data.tables import read_table
from bpnn.data.tables.encoding import TableDataset
from bpnn.data.tables.layout import MAX_ROWS
from bpnn.data.tables.rows import MAX_FILE_BYTES
from bpnn.errors import InputError
from bpnn.formats.archives import MB
from bpnn.ui.framework.components import notice, views
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.runs.plans import usual_recipe
from bpnn.ui.runs.student import student
from bpnn.ui.runs.tables import TableFile
from bpnn.ui.train.state import TrainScreen

PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 14


def _use(screen: TrainScreen, file: TableFile) -> None:
    screen.change(data=DataChoice(kind="table", table=file))


def _take_table(screen: TrainScreen, name: str, content: bytes) -> None:
    table = read_table(content, name)
    digest, state = hashlib.sha256(content).hexdigest()[:32], screen.state
    is_for_the_link = digest not in student().uploads.tables and any(
        choice.table and choice.table.digest == digest for choice in state.data_choices
    )
    student().uploads.tables[digest] = table
    if not is_for_the_link:
        _use(screen, TableFile(name=name[-100:], digest=digest, label=table.names.index(table.likely_label) + 1))
        recipe = state.recipe.but(epochs=usual_recipe(screen.state.data).epochs)
        screen.change(recipe=recipe, pace="quick" if table.row_count <= 600 else "full")


def own_table(screen: TrainScreen, started: bool) -> bool:
    """Whether there is a table to train on. If not, the box says why."""
    file = screen.state.data.table
    table = student().uploads.tables.get(file.digest) if file else None
    with st.expander("Your table", expanded=not started):
        screen.uploader(
            "A table with an example in each row: CSV, TSV, xlsx, xls or ods",
            partial(_take_table, screen),
            MAX_FILE_BYTES,
            help=f"Up to {MAX_FILE_BYTES // MB} MB and {MAX_ROWS:,} rows. One column must hold the class to learn.",
        )
        if file and table is None:
            notice(f"Upload the file {file.name}: this server does not have it.", "warning")
        if table is None or file is None or file.label > len(table.names):
            return False
        screen.bound(
            st.selectbox,
            "label",
            file.label,
            lambda label: _use(screen, file.but(label=label)),
            label="Label column",
            help="The column that the network learns to predict from the others.",
            options=range(1, len(table.names) + 1),
            format_func=lambda label: table.names[label - 1],
            width=300,
        )
        names = list(dict.fromkeys([table.names[file.label - 1], *table.names]))[:PREVIEW_COLUMNS]
        preview = table.preview(PREVIEW_ROWS)
        st.html(
            views("shell").table(names, zip(*([cell[:30] for cell in preview[name]] for name in names), strict=True))
        )
        try:
            data = student().data(screen.state.data).dataset
        except InputError as error:
            notice(str(error), "warning")
            return False
        assert isinstance(data, TableDataset)
        split = f"{len(data.train):,} to train on and {len(data.test):,} to test on"
        summary = f"{data.name}: {len(data.train) + len(data.test):,} rows in {len(data.classes)} classes, {split}."
        notice(" ".join([summary, *data.notes]))
    return True
