"""A file's cells, in named columns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from bpnn.data.tables.labels import guess_labels
from bpnn.data.tables.layout import find_table, whole_table
from bpnn.data.tables.rows import HEAD_ROWS, read_rows
from bpnn.data.tables.values import Values, read_categories, read_values
from bpnn.errors import InputError
from bpnn.formats.numbers import NumberStyle, Thousands, symbols_in
from bpnn.formats.text import listed, plain, quoted


@dataclass(frozen=True, eq=False)
class Table:
    """The cells of a file, as text."""

    name: str
    columns: dict[str, str]  # by name; a cell a line
    has_header: bool
    text_encoding: str  # a workbook has none
    separator: str
    declared: dict[str, str]  # each column's type, which only ARFF gives
    notes: tuple[str, ...]
    first_rules: bool = False  # the first release's, by which its links are rebuilt
    _values: dict[str, Values] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @property
    def row_count(self) -> int:
        return self.columns[self.names[0]].count("\n") + 1

    def preview(self, rows: int) -> dict[str, list[str]]:
        return {name: cells.split("\n", rows)[:rows] for name, cells in self.columns.items()}

    @cached_property
    def likely_labels(self) -> tuple[str, ...]:
        return guess_labels(self.names, self.label_values, self.has_header)

    @property
    def likely_label(self) -> str:
        return self.likely_labels[0]

    @cached_property
    def usual_thousands(self) -> Thousands:
        """The sign for a column that does not show its own; None if the other columns do not settle it."""
        columns = self.preview(HEAD_ROWS).values()
        signs = {NumberStyle(units=symbols_in(cells)).seen_in(cells).thousands for cells in columns} - {None}
        if len(signs) == 1:
            return signs.pop()
        return "," if self.separator == "," else None

    def values(self, name: str) -> Values:
        if name not in self._values:
            cells, declared = self.columns[name].split("\n"), self.declared.get(name, "")
            self._values[name] = read_values(name, cells, self.usual_thousands, declared, self.first_rules)
        return self._values[name]

    def label_values(self, name: str) -> Values:
        """In a label, a text among a few numbers is a class of its own, as in the grades 1, 2, 3, 4, 5, fail."""
        values = self.values(name)
        if values.strays and not (values.known % 1).any() and (self.first_rules or len(set(values.known)) <= 12):
            return read_categories(name, self.columns[name].split("\n"), self.first_rules)
        return values

    @cached_property
    def _by_plain_name(self) -> dict[str, str]:
        return {plain(name): name for name in self.names}

    def find(self, column: str | int) -> str:
        """A column's name, from that name in any letter case or from its number."""
        text = plain(str(column))
        if isinstance(column, str) and text in self._by_plain_name:
            return self._by_plain_name[text]
        if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(self.columns):
            return self.names[int(text) - 1]
        raise InputError(
            f"The table has no column {quoted(str(column))}. Give a number from 1 to {len(self.names):,}, "
            f"or one of {listed(list(self.names))}."
        )

    def find_all(self, columns: Iterable[str | int]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.find, [columns] if isinstance(columns, str) else columns)))


def read_table(content: bytes, file_name: str, *, encoding: str | None = None, header: bool | None = None) -> Table:
    """What is not given is guessed."""
    file = read_rows(content, encoding)
    layout = whole_table(file.rows) if file.types else find_table(file.rows, header)
    columns = dict(zip(layout.names, layout.columns, strict=True))
    if file.if_empty and not all(cells.strip() for cells in layout.columns):
        raise InputError(file.if_empty)
    declared, notes = dict(zip(layout.names, file.types, strict=False)), file.notes + layout.notes
    return Table(PurePath(file_name).name, columns, layout.has_header, file.encoding, file.separator, declared, notes)
