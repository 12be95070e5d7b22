"""A student's uploaded tables, and how a link names one."""

from dataclasses import dataclass, field

from cachetools import LRUCache
from pydantic import Field

from bpnn.data.tables import Table, table_dataset
from bpnn.data.tables.encoding import TableDataset
from bpnn.errors import InputError
from bpnn.formats.checked import Checked

MAX_TABLES = 3


class TableFile(Checked):
    """It names an uploaded table. The rows themselves stay with the student who uploaded them."""

    name: str = Field(max_length=100)
    digest: str = Field(max_length=64)
    label: int = Field(ge=1, le=100_000)  # the label column, counted from 1


@dataclass
class Uploads:
    tables: LRUCache[str, Table] = field(default_factory=lambda: LRUCache(MAX_TABLES))  # by digest

    def dataset(self, file: TableFile | None) -> TableDataset:
        table = self.tables.get(file.digest) if file else None
        if not (file and table and file.label <= len(table.names)):
            raise InputError(f"Upload {file.name if file else 'a table'} on the Train page first.")
        return table_dataset(table, table.names[file.label - 1])

    def settings(self, file: TableFile) -> dict[str, str]:
        """How the file is read, as Compare lists it."""
        table = self.tables.get(file.digest)
        return {"Label": dict(enumerate(table.names if table else (), 1)).get(file.label, f"column {file.label}")}
