"""Your own table as a data set for classification. docs/tables.md gives the rules."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

import numpy as np

from bpnn.arrays import Array
from bpnn.data.tables.encoding import Column, Encoding, TableDataset
from bpnn.data.tables.features import fit_column, why_useless
from bpnn.data.tables.labels import guess_label, read_classes
from bpnn.data.tables.layout import MAX_COLUMNS, find_table
from bpnn.data.tables.rows import HEAD_ROWS, read_rows
from bpnn.data.tables.values import Values, read_categories, read_values
from bpnn.errors import InputError
from bpnn.fitting.dataset import Split
from bpnn.formats.numbers import NumberStyle, Thousands, symbols_in
from bpnn.formats.text import counted, listed, plain, quoted

MAX_INPUTS = MAX_COLUMNS
MAX_ENCODED = 20_000_000  # rows × inputs, at four bytes each
TEST_SHARE = 0.2
SPLIT_SEED = 0


@dataclass(frozen=True, eq=False)
class Table:
    """The cells of a file, as text."""

    name: str
    columns: dict[str, str]  # by name; a cell a line
    separator: str
    notes: tuple[str, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @property
    def row_count(self) -> int:
        return self.columns[self.names[0]].count("\n") + 1

    def preview(self, rows: int) -> dict[str, list[str]]:
        return {name: cells.split("\n", rows)[:rows] for name, cells in self.columns.items()}

    @cached_property
    def likely_label(self) -> str:
        return guess_label(self.names, self.label_values)

    @cached_property
    def usual_thousands(self) -> Thousands:
        """The sign for a column that does not show its own; None if the other columns do not settle it."""
        columns = self.preview(HEAD_ROWS).values()
        signs = {NumberStyle(units=symbols_in(cells)).seen_in(cells).thousands for cells in columns} - {None}
        if len(signs) == 1:
            return signs.pop()
        return "," if self.separator == "," else None

    def values(self, name: str) -> Values:
        return read_values(name, self.columns[name].split("\n"), self.usual_thousands)

    def label_values(self, name: str) -> Values:
        """In a label, a text among numbers is a class of its own, as in the grades 1, 2, 3, 4, 5, fail."""
        values = self.values(name)
        is_measurement = (values.known % 1).any()
        return read_categories(name, self.columns[name].split("\n")) if values.strays and not is_measurement else values

    def find(self, column: str) -> str:
        """A column's name, from that name in any letter case or from its number."""
        by_number = {str(number): name for number, name in enumerate(self.names, start=1)}
        by_name = {plain(name): name for name in self.names}
        if name := by_name.get(plain(column)) or by_number.get(column.strip()):
            return name
        raise InputError(
            f"The table has no column {quoted(column)}. Give a number from 1 to {len(self.names):,}, "
            f"or one of {listed(list(self.names))}."
        )


def read_table(content: bytes, file_name: str) -> Table:
    file = read_rows(content)
    layout = find_table(file.rows)
    columns = dict(zip(layout.names, layout.columns, strict=True))
    return Table(PurePath(file_name).name, columns, file.separator, file.notes + layout.notes)


def table_dataset(table: Table, label: str | None = None) -> TableDataset:
    """`label` is the name or number of the column with the classes; by default, the likely one."""
    label = table.likely_label if label is None else table.find(label)
    label_values = table.label_values(label)
    classes, labels = read_classes(label_values)
    labelled = np.flatnonzero(~np.isnan(label_values.numbers))
    train, test = stratified_split(labels)
    encoding, x, column_notes = _encode(table, label, labelled[train], labelled[test])
    notes = list(table.notes)
    if unlabelled := table.row_count - len(labelled):
        notes.append(f"Dropped {counted(unlabelled, 'row')} without a label.")
    if untested := [classes[n] for n in np.setdiff1d(labels, labels[test])]:
        notes.append(f"Classes with too few rows to spare one for the test: {listed(untested)}.")
    return TableDataset(
        table.name,
        classes,
        Split(x[: len(train)], labels[train]),
        Split(x[len(train) :], labels[test]),
        encoding=encoding,
        label=label,
        notes=(*notes, *column_notes),
    )


def stratified_split(labels: Array) -> tuple[Array, Array]:
    """Training rows and test rows, shuffled. Each class gives the same share of its rows to the test."""
    order = np.random.default_rng(SPLIT_SEED).permutation(len(labels))
    sizes = np.bincount(labels)
    shares = np.round(sizes * TEST_SHARE).astype(int)
    if not shares.any():
        shares[sizes.argmax()] = 1
    is_test = np.zeros(len(labels), bool)
    for label, share in enumerate(shares):
        is_test[np.flatnonzero(labels[order] == label)[:share]] = True
    return order[~is_test], order[is_test]


def _encode(table: Table, label: str, train_rows: Array, test_rows: Array) -> tuple[Encoding, Array, list[str]]:
    """The encoding, the inputs of the training rows followed by those of the test rows, and notes."""
    rows = np.concatenate([train_rows, test_rows])
    most_inputs = min(MAX_INPUTS, MAX_ENCODED // len(rows))
    columns: list[Column] = []
    blocks: list[Array] = []
    left_out: dict[str, list[str]] = defaultdict(list)
    missing: dict[str, int] = {}
    strays: dict[str, str] = {}
    inputs = 0
    for values in (table.values(name) for name in table.names if name != label):
        if reason := why_useless(values, train_rows):
            left_out[reason].append(values.name)
            continue
        column, numbers = fit_column(values, train_rows)
        inputs += len(column.input_names)
        if inputs > most_inputs:
            raise InputError(
                f"The table needs more than {most_inputs:,} inputs, which is the limit for {len(rows):,} rows. "
                "Each category of a text column takes one, so remove some columns or rows."
            )
        columns.append(column)
        blocks.append(column.encode(numbers[rows]))
        if gaps := int(np.isnan(numbers[rows]).sum()):
            missing[column.name] = gaps
        if values.strays:
            strays[column.name] = values.strays[0]
    notes = [
        f"Left out {counted(len(names), 'column')} as {reason}: {listed(names)}." for reason, names in left_out.items()
    ]
    if not columns:
        raise InputError(" ".join([f"Apart from the label {quoted(label)}, no column is left to learn from.", *notes]))
    return Encoding(columns=tuple(columns)), np.hstack(blocks), notes + _filling_notes(missing, strays)


def _filling_notes(missing: dict[str, int], strays: dict[str, str]) -> list[str]:
    notes = []
    if missing:
        notes.append(
            f"Filled {counted(sum(missing.values()), 'missing cell')} with the training rows' median or "
            f"commonest value, in {listed(list(missing))}."
        )
    if strays:
        notes.append(
            f"Text among numbers, such as {quoted(next(iter(strays.values())))}, "
            f"counts as missing in {listed(list(strays))}."
        )
    return notes
