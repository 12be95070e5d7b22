"""What `bpnn train` learns from."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from bpnn.cli.common import read_file
from bpnn.data.drawings import read_drawings
from bpnn.data.idx import load_idx_folder
from bpnn.data.kinds import BUILT_IN
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset, Task
from bpnn.formats.text import listed

_TABLE_OPTIONS = ("label", "task", "leave_out", "keep", "header", "encoding")


def data_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `kind`, `data` and `source` in place of these options."""

    @click.option("--data", "source", required=True, help=f"{', '.join(BUILT_IN)}, a table, drawings or an IDX folder.")
    @click.option(
        "--label", multiple=True, help="A table's column to predict: its name, or its number from 1. Repeatable."
    )
    @click.option("--task", type=click.Choice(get_args(Task), False), help="What the label holds.")
    @click.option("--leave-out", multiple=True, help="A column that is not to be an input. Repeatable.")
    @click.option("--keep", multiple=True, help="A column to be an input, though it would be left out. Repeatable.")
    @click.option("--header/--no-header", default=None, help="Whether a table's first row names its columns.")
    @click.option("--encoding", help="A table's encoding, such as cp1251 or gbk.")
    @wraps(command)
    def with_data(source: str, **others: Any) -> None:
        overrules = {name: value for name in _TABLE_OPTIONS if (value := others.pop(name)) not in (None, ())}
        kind, data = _load(source, overrules)
        command(kind=kind, data=data, source=Path(source), **others)

    return with_data


def _load(name: str, overrules: dict[str, Any]) -> tuple[str, Dataset]:
    kind, path = name.lower(), Path(name)
    are_drawings = path.suffix.lower() == ".json"
    if overrules and (kind in BUILT_IN or path.is_dir() or are_drawings):
        raise InputError(
            f"--{next(iter(overrules)).replace('_', '-')} says how to read a table, and {name} is not a table."
        )
    if kind in BUILT_IN:
        return kind, BUILT_IN[kind]()
    if path.is_dir():
        return "mnist", load_idx_folder(path)
    if not path.exists():
        raise InputError(f"--data {name} is no file or folder, and none of {', '.join(BUILT_IN)}.")
    if are_drawings:
        return "drawings", read_drawings(read_file(path)).dataset()
    return "table", _load_table(path, **overrules)


def _load_table(path: Path, encoding: str | None = None, header: bool | None = None, **roles: Any) -> Dataset:
    from bpnn.data.tables import read_table, table_dataset

    table = read_table(read_file(path), path.name, encoding=encoding, header=header)
    data = table_dataset(table, **roles)
    first_row = "names the columns" if table.has_header else "is an example"
    reading = f"The label is {listed(data.labels)}, with {data.task} to predict. The first row {first_row}."
    notes = " ".join(data.notes).replace("choose another encoding.", "choose another with --encoding.")
    click.echo(f"{reading} {notes}".strip(), err=True)
    return data


def label_names(data: Dataset) -> list[str]:
    """The columns that a table's network learns to predict."""
    return list(getattr(data, "labels", ()))
