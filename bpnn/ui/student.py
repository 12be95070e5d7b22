"""One student's runs and networks, and the server's pool and data that all students share."""

import os
from dataclasses import dataclass, field

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bpnn.data import plane
from bpnn.data.defaults import DataKind
from bpnn.data.idx import MNIST_FOLDER, load_idx_folder
from bpnn.data.tables import Table, table_dataset
from bpnn.errors import InputError
from bpnn.runs.pool import Pool
from bpnn.runs.shared import SharedData
from bpnn.runs.ticket import TO_THE_END, Ticket
from bpnn.settings import Recipe
from bpnn.storage import Model
from bpnn.ui.experiments import Experiment, Source

MAX_TABLES = 3
MAX_WORKERS = 4  # each takes about 40 MB


@st.cache_resource(show_spinner=False, on_release=Pool.close)
def pool() -> Pool:
    return Pool(max(1, int(os.environ.get("BPNN_WORKERS", min(os.cpu_count() or 1, MAX_WORKERS)))))


@st.cache_resource(show_spinner=False)
def _mnist() -> SharedData:
    return SharedData(Source.standard("mnist"), load_idx_folder(MNIST_FOLDER, "MNIST"))


@dataclass
class Student:
    session_id: str
    runs: dict[DataKind, Ticket] = field(default_factory=dict)  # one for each kind of data
    loaded: dict[DataKind, Model] = field(default_factory=dict)  # from files; each stands until the next Start
    tables: dict[str, Table] = field(default_factory=dict)  # uploads, by digest
    encoded: SharedData | None = None  # the table that was last used
    newest: DataKind | None = None  # what the Test page should turn to

    def is_present(self) -> bool:
        return not runtime.exists() or runtime.get_instance().is_active_session(self.session_id)

    def data(self, source: Source) -> SharedData:
        if source.demo:
            return SharedData(source, source.demo.dataset())
        if source.kind == "mnist":
            return _mnist()
        if source.kind in plane.DATASETS:
            return SharedData(source, plane.DATASETS[source.kind]())
        return self._table_data(source)

    def _table_data(self, source: Source) -> SharedData:
        if self.encoded and self.encoded.key == source:
            return self.encoded
        file = source.table
        table = self.tables.get(file.digest) if file else None
        if not (file and table and file.label <= len(table.names)):
            raise InputError(f"Upload {file.name if file else 'a table'} on the Train page first.")
        self.encoded = SharedData(source, table_dataset(table, table.names[file.label - 1]))
        return self.encoded

    def add_table(self, digest: str, table: Table) -> None:
        others = [(other, kept) for other, kept in self.tables.items() if other != digest]
        self.tables = dict([*others, (digest, table)][-MAX_TABLES:])

    def ticket(self, source: Source, recipe: Recipe) -> Ticket:
        return Ticket(self.data(source), recipe, self.is_present)

    def rebuild(self, experiment: Experiment) -> Ticket:
        ticket = self.ticket(experiment.source, experiment.recipe)
        pool().play(ticket, TO_THE_END if experiment.until is None else experiment.until)
        return ticket

    def adopt(self, kind: DataKind, ticket: Ticket) -> None:
        """Make this the student's run for its kind of data."""
        if self.runs.get(kind, ticket) is not ticket:
            self.drop(kind)
        self.runs[kind], self.newest = ticket, kind
        self.loaded.pop(kind, None)

    def drop(self, kind: DataKind) -> None:
        if ticket := self.runs.pop(kind, None):
            pool().pause(ticket)

    def model(self, kind: DataKind) -> Model | None:
        if kind in self.loaded:
            return self.loaded[kind]
        ticket = self.runs.get(kind)
        return Model.of(ticket.run, ticket.data.dataset) if ticket and (ticket.run.updates or ticket.run.stop) else None


def student() -> Student:
    if "student" not in st.session_state:
        context = get_script_run_ctx()
        st.session_state["student"] = Student(context.session_id if context else "")
    return st.session_state["student"]
