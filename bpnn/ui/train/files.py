"""Files on the Train page: a student's own table, saved networks and the history."""

import hashlib
from functools import partial

import streamlit as st

from bpnn.archives import MB
from bpnn.data import plane
from bpnn.data.columns import TableDataset
from bpnn.data.defaults import DataKind
from bpnn.data.layout import MAX_ROWS
from bpnn.data.rows import MAX_FILE_BYTES
from bpnn.data.tables import read_table
from bpnn.errors import InputError
from bpnn.history import as_csv
from bpnn.runs.ticket import Ticket
from bpnn.storage import Model, load_model, save_model
from bpnn.ui.components import notice, views
from bpnn.ui.experiments import DATA_NAMES, Source, TableFile
from bpnn.ui.navigation import page_file
from bpnn.ui.screen import row
from bpnn.ui.student import student
from bpnn.ui.train.state import Trainer, usual_recipe

MAX_NETWORK_BYTES = 8 * MB  # as a file and unpacked; a server holds one for each student
PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 14


def _use(screen: Trainer, file: TableFile) -> None:
    screen.change(source=Source(kind="table", table=file))


def _take_table(screen: Trainer, name: str, content: bytes) -> None:
    with st.spinner("Reading the table…"):
        table = read_table(content, name)
    digest, state = hashlib.sha256(content).hexdigest()[:32], screen.state
    is_for_the_link = digest not in student().tables and any(
        source.table and source.table.digest == digest for source in state.sources
    )
    student().add_table(digest, table)
    if not is_for_the_link:
        _use(screen, TableFile(name=name[-100:], digest=digest, label=table.names.index(table.likely_label) + 1))
        recipe = state.recipe.but(epochs=usual_recipe(screen.state.source).epochs)
        screen.change(recipe=recipe, pace="quick" if table.row_count <= 600 else "full")


def own_table(screen: Trainer, started: bool) -> bool:
    """Whether there is a table to train on. If not, the box says why."""
    file = screen.state.source.table
    table = student().tables.get(file.digest) if file else None
    with st.expander("Your table", expanded=not started):
        screen.uploader(
            "A table with an example in each row: CSV, TSV or xlsx",
            partial(_take_table, screen),
            MAX_FILE_BYTES,
            help=f"Up to {MAX_FILE_BYTES // MB} MB and {MAX_ROWS:,} rows. One column must hold the class to learn.",
        )
        if file and table is None:
            notice(f"This link needs the file {file.name}.", "warning")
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
            data = student().data(screen.state.source).dataset
        except InputError as error:
            notice(str(error), "warning")
            return False
        assert isinstance(data, TableDataset)
        split = f"{len(data.train):,} to train on and {len(data.test):,} to test on"
        summary = f"{data.name}: {len(data.train) + len(data.test):,} rows in {len(data.classes)} classes, {split}."
        notice(" ".join([summary, *data.notes]))
    return True


def _kind_of(model: Model) -> DataKind:
    if model.encoding:
        return "table"
    if model.image_shape == (28, 28):
        return "mnist"
    if model.image_shape in ((3, 3), (5, 5), (8, 8)):
        return "demo"
    for kind in plane.DATASETS:
        if model.data_name == DATA_NAMES[kind] and model.network.sizes[0] == 2:
            return kind
    raise InputError("The Test page has no way to give this network its inputs. It can still be used from Python.")


def _take_network(_: str, content: bytes) -> None:
    model = load_model(content)
    if sum(parameter.nbytes for parameter in model.network.parameters) > MAX_NETWORK_BYTES:
        raise InputError(f"Unpacked, this network is over the page's limit of {MAX_NETWORK_BYTES // MB} MB.")
    kind = _kind_of(model)
    student().loaded[kind], student().newest = model, kind


def save_and_load(screen: Trainer, ticket: Ticket | None) -> None:
    if ticket:
        with row():
            download = partial(st.download_button, icon=":material/download:", on_click="ignore")
            help = "Its weights, settings and class names, to load here later or to use with `bpnn predict`."
            download(
                "Save the network",
                lambda: save_model(Model.of(ticket.run, ticket.data.dataset)),
                "network.npz",
                help=help,
            )
            download(
                "History as CSV", lambda: as_csv(ticket.run.history), "history.csv", help="Every point of the curves."
            )
    screen.uploader(
        "Load a saved network",
        _take_network,
        MAX_NETWORK_BYTES,
        type="npz",
        help="It opens on the Test page. Your runs stay.",
    )
    for model in student().loaded.values():
        notice(f"Loaded: a {'-'.join(map(str, model.network.sizes))} network trained on {model.data_name}.", "good")
    if student().loaded:
        st.page_link(page_file("test"), label="Try it on the Test page", icon=":material/draw:")
