"""A student's uploaded tables, and how a link names one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from cachetools import LRUCache
from pydantic import Field

from bpnn.data.tables import Roles, dataset_for, read_table
from bpnn.data.tables.encoding import TableDataset
from bpnn.data.tables.layout import MAX_COLUMNS
from bpnn.errors import InputError, TooLargeError
from bpnn.fitting.dataset import Task
from bpnn.formats.checked import Checked

MAX_TABLES = 3
MAX_PREVIEWS = 12  # enough for the kept runs, and for going back on an overrule
PREVIEW_ROWS, PREVIEW_LETTERS = 4, 30

Columns = Annotated[tuple[Annotated[int, Field(ge=1, le=100_000)], ...], Field(max_length=MAX_COLUMNS)]  # from 1


class TableFile(Checked):
    """It names an uploaded table, and says how to read it. The rows stay with the student who uploaded them."""

    name: str = Field(max_length=100)
    digest: str = Field(max_length=64)
    encoding: str | None = Field(None, max_length=30)  # what is None or empty is guessed
    header: bool | None = None
    labels: Columns = ()
    task: Task | None = None
    leave_out: Columns = ()
    keep: Columns = ()
    first_rules: bool = False  # for the links of the first release


@dataclass(frozen=True)
class Preview:
    """How far a table could be read. It is small, however large the table is."""

    file: TableFile  # with the guesses filled in
    cells: dict[str, list[str]] = field(default_factory=dict)  # the first rows, by column
    declares_columns: bool = False
    left_out: dict[str, str] = field(default_factory=dict)  # with the reason
    refusal: str = ""

    def names(self, numbers: tuple[int, ...]) -> list[str]:
        known = dict(enumerate(self.cells, start=1))
        return [known.get(number, f"column {number}") for number in numbers]


def prepare(content: bytes, file: TableFile) -> tuple[Preview, TableDataset | None]:
    preview = Preview(file)
    try:
        table = read_table(content, file.name, encoding=file.encoding, header=file.header)
        table = replace(table, first_rules=file.first_rules)
        file = file.but(encoding=table.text_encoding or None, header=table.has_header)
        cells = {name: [cell[:PREVIEW_LETTERS] for cell in top] for name, top in table.preview(PREVIEW_ROWS).items()}
        preview = Preview(file, cells, bool(table.declared))
        roles = Roles.of(table, file.labels, file.task, file.leave_out, file.keep)
        file = file.but(labels=[table.names.index(name) + 1 for name in roles.labels], task=roles.task)
        preview = replace(preview, file=file, left_out=roles.left_out)
        return preview, dataset_for(table, roles)
    except InputError as error:
        if isinstance(error, TooLargeError) and file.header is None:  # a new upload, which need not be read again
            raise
        return replace(preview, refusal=str(error)), None


@dataclass
class Uploads:
    in_a_worker: Callable[..., Any]
    contents: LRUCache[str, bytes] = field(default_factory=lambda: LRUCache(MAX_TABLES))  # by digest
    previews: LRUCache[TableFile, Preview] = field(default_factory=lambda: LRUCache(MAX_PREVIEWS))
    fresh: dict[TableFile, TableDataset] = field(default_factory=dict)  # made for a preview, and not yet asked for

    def read(self, content: bytes, file: TableFile) -> Preview:
        preview, data = self.in_a_worker(prepare, content, file)
        self.previews[file] = self.previews[preview.file] = preview
        self.fresh = {file: data, preview.file: data} if data else {}
        return preview

    def preview(self, file: TableFile) -> Preview | None:
        """None if this server does not have the file."""
        content = self.contents.get(file.digest)
        return None if content is None else self.previews.get(file) or self.read(content, file)

    def dataset(self, file: TableFile | None) -> TableDataset:
        if not (file and (preview := self.preview(file))):
            raise InputError(f"Upload {file.name if file else 'a table'} on the Train page first.")
        if not (preview.refusal or file in self.fresh):
            preview = self.read(self.contents[file.digest], file)
        if preview.refusal:
            raise InputError(preview.refusal)
        data, self.fresh = self.fresh[file], {}
        return data

    def settings(self, file: TableFile) -> dict[str, str]:
        """How the file is read, as Compare lists it."""
        preview = self.preview(file) or Preview(file)
        read = preview.file
        return {
            "Label": ", ".join(preview.names(read.labels)) + (" (numbers)" if read.task == "numbers" else ""),
            "Left out": ", ".join(preview.names(read.leave_out)) or "none",
            "Put back": ", ".join(preview.names(read.keep)) or "none",
            "Header": "no" if read.header is False else "yes",
            "Encoding": read.encoding or "none",
        }
