"""Your own table as a data set, with classes or numbers to predict. docs/tables.md gives the rules."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bpnn.arrays import Array
from bpnn.data.tables.encoding import Column, Encoding, TableDataset
from bpnn.data.tables.features import CONSTANT, COUNTERS, fit_column, why_useless
from bpnn.data.tables.labels import TINY, guess_task, one_hot_group, read_classes, read_numbers, scaled
from bpnn.data.tables.layout import MAX_COLUMNS
from bpnn.data.tables.table import Table as Table
from bpnn.data.tables.table import read_table as read_table
from bpnn.errors import InputError
from bpnn.fitting.dataset import Split, Task
from bpnn.formats.text import counted, listed, quoted

MAX_INPUTS = MAX_COLUMNS
MAX_ENCODED = 20_000_000  # rows × inputs, at four bytes each
MAX_TRUTH_ROWS = 128
TEST_SHARE = 0.2
SPLIT_SEED = 0

Columns = Sequence[str | int]  # by name, or by number from 1


@dataclass(frozen=True, eq=False)
class Roles:
    """What each column is for, as chosen or guessed. The other columns are the inputs."""

    labels: tuple[str, ...]
    task: Task
    left_out: dict[str, str]  # with the reason

    @classmethod
    def of(
        cls, table: Table, labels: Columns = (), task: Task | None = None, leave_out: Columns = (), keep: Columns = ()
    ) -> Roles:
        names = table.find_all(labels) or table.likely_labels
        chosen, kept = table.find_all(leave_out), table.find_all(keep)
        fellows = () if table.first_rules else one_hot_group(table.names, names[0], table.label_values)
        left_out = {}
        for name in (name for name in table.names if name not in names):
            reason = why_useless(table.values(name), table.first_rules)
            if name in chosen:
                left_out[name] = "chosen"
            elif reason == CONSTANT or (name not in kept and (reason or name in fellows)):
                left_out[name] = reason or "part of a one-hot label"
        if len(table.names) == 2 and not chosen and not table.first_rules:  # the x of a curve may count the rows
            left_out = {name: reason for name, reason in left_out.items() if reason != COUNTERS}
        return cls(names, task or guess_task([table.label_values(name) for name in names]), left_out)


def table_dataset(
    table: Table,
    label: str | int | Columns | None = None,
    *,
    task: Task | None = None,
    leave_out: Columns = (),
    keep: Columns = (),
) -> TableDataset:
    """`label` is the column or columns to predict. `keep` overrules leaving one out. The rest is guessed."""
    labels = [label] if isinstance(label, str | int) else label or ()
    return dataset_for(table, Roles.of(table, labels, task, leave_out, keep))


def dataset_for(table: Table, roles: Roles) -> TableDataset:
    if roles.task == "numbers":
        classes, targets = tuple[str, ...](), read_numbers([table.values(name) for name in roles.labels])
    elif roles.task == "classes":
        classes, targets = read_classes([table.label_values(name) for name in roles.labels])
    else:
        raise InputError(f'The task must be "classes" or "numbers", not {quoted(str(roles.task))}.')
    labelled = np.flatnonzero(~np.isnan(targets.reshape(len(targets), -1)).any(axis=1))
    if not len(labelled):
        raise InputError(f"No row has all of {listed(roles.labels)}.")
    targets, notes = targets[labelled], list(table.notes)
    inputs = [name for name in table.names if name not in roles.labels and name not in roles.left_out]
    if not table.first_rules and (len(labelled) <= TINY or _is_truth_table(table, inputs)):
        train, test = np.arange(len(labelled)), np.arange(0)
        notes.append("So small a table trains on all its rows, and has no test.")
    else:  # numbers are split in bands of like size, so that the test has both small and large ones
        band = 5 * -(-len(labelled) // 500)
        train, test = stratified_split(targets.astype(int) if classes else targets[:, 0].argsort().argsort() // band)
    quantities, targets = ((), targets.astype(int)) if classes else scaled(roles.labels, targets, train)
    if unlabelled := table.row_count - len(labelled):
        notes.append(f"Dropped {counted(unlabelled, 'row')} without a label.")
    if classes and len(test) and (untested := [classes[n] for n in np.setdiff1d(targets, targets[test])]):
        notes.append(f"Classes with too few rows to spare one for the test: {listed(untested)}.")
    notes += [note for name in roles.labels for note in table.label_values(name).notes]
    encoding, x, column_notes = _encode(table, roles, inputs, labelled[train], labelled[test])
    return TableDataset(
        table.name,
        classes,
        Split(x[: len(train)], targets[train]),
        Split(x[len(train) :], targets[test]),
        quantities=quantities,
        encoding=encoding,
        labels=roles.labels,
        notes=(*notes, *column_notes),
    )


def _is_truth_table(table: Table, inputs: list[str]) -> bool:
    """Each combination of two-valued inputs comes once, so no row tells anything about another."""
    if table.row_count > MAX_TRUTH_ROWS or table.row_count != 2 ** len(inputs):
        return False
    columns = [table.values(name).numbers.tolist() for name in inputs]
    return all(len(set(column)) == 2 for column in columns) and len(set(zip(*columns, strict=True))) == table.row_count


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


def _encode(
    table: Table, roles: Roles, names: list[str], train_rows: Array, test_rows: Array
) -> tuple[Encoding, Array, list[str]]:
    """The encoding, the inputs of the training rows followed by those of the test rows, and notes."""
    rows = np.concatenate([train_rows, test_rows])
    most_inputs = min(MAX_INPUTS, MAX_ENCODED // len(rows))
    columns: list[Column] = []
    blocks: list[Array] = []
    left_out: dict[str, list[str]] = defaultdict(list)
    for name, reason in roles.left_out.items():
        left_out[reason].append(name)
    missing: dict[str, int] = {}
    remarks: list[str] = []
    inputs = 0
    for values in map(table.values, names):
        if len(np.unique(replace(values, numbers=values.numbers[train_rows]).known)) < 2:
            left_out[CONSTANT].append(values.name)
            continue
        column, numbers = fit_column(values, train_rows, table.first_rules)
        inputs += len(column.input_names)
        if inputs > most_inputs:
            raise InputError(
                f"The table needs more than {most_inputs:,} inputs, which is the limit for {len(rows):,} rows. "
                "Each category of a text column takes one, so leave out some columns or rows."
            )
        columns.append(column)
        blocks.append(column.encode(numbers[rows]))
        if gaps := int(np.isnan(numbers[rows]).sum()):
            missing[column.name] = gaps
        remarks += values.notes
    notes = [
        f"Left out {counted(len(names), 'column')} as {reason}: {listed(names)}." for reason, names in left_out.items()
    ]
    if not columns:
        raise InputError(" ".join([f"Apart from {listed(roles.labels)}, no column is left to learn from.", *notes]))
    if gaps := sum(missing.values()):
        notes.append(
            f"There {'is' if gaps == 1 else 'are'} {counted(gaps, 'missing cell')}, in {listed(list(missing))}. "
            "A missing number takes the training rows' median."
        )
    more = [f"And {counted(len(remarks) - 5, 'more column')} like those."] if len(remarks) > 5 else []
    return Encoding(columns=tuple(columns)), np.hstack(blocks), notes + remarks[:5] + more
