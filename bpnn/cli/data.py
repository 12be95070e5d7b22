"""What `bpnn train` learns from."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from bpnn.cli.common import read_file
from bpnn.data.drawings import read_drawings
from bpnn.data.idx import load_idx_folder
from bpnn.data.kinds import BUILT_IN
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset


def data_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `kind`, `data` and `source` in place of these options."""

    @click.option("--data", "source", required=True, help=f"{', '.join(BUILT_IN)}, a table, drawings or an IDX folder.")
    @click.option("--label", help="A table's label column: its name, or its number from 1.")
    @wraps(command)
    def with_data(source: str, label: str | None, **others: Any) -> None:
        kind, data = _load(source, label)
        command(kind=kind, data=data, source=Path(source), **others)

    return with_data


def _load(name: str, label: str | None) -> tuple[str, Dataset]:
    kind, path = name.lower(), Path(name)
    are_drawings = path.suffix.lower() == ".json"
    if label is not None and (kind in BUILT_IN or path.is_dir() or are_drawings):
        raise InputError(f"--label chooses a column of a table, and {name} is not a table.")
    if kind in BUILT_IN:
        return kind, BUILT_IN[kind]()
    if path.is_dir():
        return "mnist", load_idx_folder(path)
    if not path.exists():
        raise InputError(f"--data {name} is no file or folder, and none of {', '.join(BUILT_IN)}.")
    if are_drawings:
        return "drawings", read_drawings(read_file(path)).dataset()
    from bpnn.data.tables import read_table, table_dataset

    data = table_dataset(read_table(read_file(path), path.name), label)
    click.echo("\n".join([f"The label is “{data.label}”.", *data.notes]), err=True)
    return "table", data


def label_names(data: Dataset) -> list[str]:
    """The columns that a table's network learns to predict."""
    return [data.label] if hasattr(data, "label") else []
