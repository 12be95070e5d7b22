"""`bpnn train`"""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from bpnn import training
from bpnn.cli.common import json_flag, read_file
from bpnn.data.defaults import default_recipe
from bpnn.data.idx import load_idx_folder
from bpnn.data.kinds import BUILT_IN
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.recipe import Recipe
from bpnn.formats.checked import choices_of
from bpnn.formats.numbers import parse_layers


def _recipe_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, field in reversed(Recipe.model_fields.items()):
        if field.title:
            flag, choices = "--" + name.replace("_", "-"), choices_of(field)
            kind = str if name == "hidden" else click.Choice(choices, False) if choices else field.annotation
            declared = f"{flag}/--no-{name}" if kind is bool else flag
            command = click.option(declared, type=kind, default=None, help=field.description)(command)
    return command


def _load_data(name: str, label: str | None) -> tuple[str, Dataset]:
    kind, path = name.lower(), Path(name)
    if label is not None and (kind in BUILT_IN or path.is_dir()):
        raise InputError(f"--label chooses a column of a table, and {name} is not a table.")
    if kind in BUILT_IN:
        return kind, BUILT_IN[kind]()
    if path.is_dir():
        return "mnist", load_idx_folder(path)
    if not path.exists():
        raise InputError(f"--data {name} is no file or folder, and none of {', '.join(BUILT_IN)}.")
    from bpnn.data.tables import read_table, table_dataset

    data = table_dataset(read_table(read_file(path), path.name), label)
    click.echo("\n".join([f"The label is “{data.label}”.", *data.notes]), err=True)
    return "table", data


@click.command()
@click.option("--data", "data_name", required=True, help=f"{', '.join(BUILT_IN)}, a table or an IDX folder.")
@click.option("--label", help="A table's label column: its name, or its number from 1.")
@_recipe_options
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), help="Write the network to this .npz file.")
@json_flag
def train(data_name: str, label: str | None, save: Path | None, as_json: bool, **flags: Any) -> None:
    """Train a network. Settings that are left out are the Train page's for that data."""
    if save and not os.access(save if save.exists() else save.parent, os.W_OK):
        raise InputError(f"Cannot write {save}: its folder is missing, or it is protected.")
    if save and save.exists() and Path(data_name).exists() and save.samefile(data_name):
        raise InputError(f"--save would overwrite the data in {save}.")
    chosen = {
        name: parse_layers(value) if name == "hidden" else value for name, value in flags.items() if value is not None
    }
    kind, data = _load_data(data_name, label)
    run = training.start(data, default_recipe(kind, len(data.train), **chosen))
    with click.progressbar(
        length=len(run.planned), label="Training", file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        while not run.stop:
            run = training.advance(run, data, max(len(run.planned) // 100, run.spacing))
            bar.update(run.updates - bar.pos)
    if save:
        from bpnn.storage import Model, save_model

        content = save_model(Model.of(run, data))
        with click.open_file(save, "wb", atomic=True) as file:
            file.write(content)
    if run.stop == "diverged":
        raise InputError(training.why_it_stopped(run))
    last = run.history[-1]
    report = {
        "test_accuracy": last.test.accuracy,
        "test_loss": last.test.loss,
        "train_accuracy": last.train.accuracy,
        "train_loss": last.train.loss,
        "train_rows": last.train.rows,
        "test_rows": last.test.rows,
        "classes": data.classes,
        "train_seconds": run.train_seconds,
        "epochs": run.epoch,
        "stopped": run.stop,
        "recipe": run.recipe.model_dump(),
    }
    summary = (
        f"{training.why_it_stopped(run)}\n"
        f"Training accuracy {last.train.accuracy:.2%} on {last.train.rows:,} examples; test accuracy "
        f"{last.test.accuracy:.2%} on {last.test.rows:,}. The updates took {run.train_seconds:.2f} s."
    )
    click.echo(json.dumps(report) if as_json else summary)
