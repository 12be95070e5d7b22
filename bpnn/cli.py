"""The command line: a thin layer over the calls that the pages use.

Each command imports what only it needs, so that none waits for the others' libraries.
"""

from bpnn.pool import one_blas_thread  # noqa: F401

# isort: split
import io
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from bpnn import training
from bpnn.data.defaults import default_recipe
from bpnn.data.idx import load_idx_folder
from bpnn.data.kinds import BUILT_IN
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.recipe import Recipe
from bpnn.formats.checked import choices_of
from bpnn.formats.numbers import parse_layers

MAX_FILE_BYTES = 200_000_000  # each reader has its own, lower limit; this one spares reading a huge file at all
_json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output.")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error does; cp1252 lacks most of Unicode
    try:
        sys.exit(bpnn(prog_name="bpnn", standalone_mode=False))
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        sys.exit(f"bpnn: {' '.join(error.format_message().split())}")
    except InputError as error:
        sys.exit(f"bpnn: {' '.join(str(error).split())}")


@click.group(invoke_without_command=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="Use 0.0.0.0 to serve a room.")
@click.option("--port", default=8501, show_default=True, type=click.IntRange(1, 65535))
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.version_option(package_name="bpnn")
@click.pass_context
def bpnn(context: click.Context, host: str, port: int, no_browser: bool) -> None:
    """Learn back-propagation. With no command, serves the app."""
    if context.invoked_subcommand is None:
        from bpnn.ui.serve import serve

        serve(host, port, not no_browser, announce=click.echo)


def _recipe_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, field in reversed(Recipe.model_fields.items()):
        if field.title:
            flag, choices = "--" + name.replace("_", "-"), choices_of(field)
            kind = str if name == "hidden" else click.Choice(choices, False) if choices else field.annotation
            declared = f"{flag}/--no-{name}" if kind is bool else flag
            command = click.option(declared, type=kind, default=None, help=field.description)(command)
    return command


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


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

    data = table_dataset(read_table(_read(path), path.name), label)
    click.echo("\n".join([f"The label is “{data.label}”.", *data.notes]), err=True)
    return "table", data


@bpnn.command()
@click.option("--data", "data_name", required=True, help=f"{', '.join(BUILT_IN)}, a table or an IDX folder.")
@click.option("--label", help="A table's label column: its name, or its number from 1.")
@_recipe_options
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), help="Write the network to this .npz file.")
@_json_flag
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


@bpnn.command()
@click.option(
    "--model", "model_file", type=click.Path(path_type=Path), help="A saved network; the bundled one if left out."
)
@click.argument("images", nargs=-1, required=True)
@_json_flag
def predict(model_file: Path | None, images: tuple[str, ...], as_json: bool) -> None:
    """Read the digit in each picture."""
    from bpnn.bundled import bundled_model
    from bpnn.inference import read_picture
    from bpnn.storage import load_model

    model = load_model(_read(model_file)) if model_file else bundled_model()
    if model.image_shape != (28, 28):
        raise InputError(f"{model_file} was not trained on 28×28 pictures, so it cannot read them.")
    refused = []
    for name in images:
        try:
            answer = read_picture(model, _read(Path(name)))
        except InputError as error:
            refused.append(f"{name}: {error}")
            if as_json:
                click.echo(json.dumps({"file": name, "label": None, "outputs": None, "error": str(error)}))
            continue
        label = int(answer.label) if answer.label.isdecimal() else answer.label
        report = {"file": name, "label": label, "outputs": answer.outputs.tolist(), "unsure": answer.unsure}
        doubt = f" (unsure; it may be {answer.runner_up})" if answer.unsure else ""
        click.echo(json.dumps(report) if as_json else f"{name}: {answer.label}{doubt}")
    if refused:
        click.echo("\n".join(f"bpnn: {line}" for line in refused), err=True)
        sys.exit(1)


@bpnn.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--updates", default=1, show_default=True, type=click.IntRange(1, 10**7), help="How many to make.")
@_json_flag
def step(file: Path, updates: int, as_json: bool) -> None:
    """Make a problem file's updates, and print the numbers of the last."""
    from bpnn.teaching.calculator.learner import Learner
    from bpnn.teaching.calculator.problem_file import read_problem
    from bpnn.teaching.calculator.solution import solve

    learner = Learner(read_problem(_read(file), MAX_FILE_BYTES)[0])
    learner.advance(updates - 1)
    solution = solve(learner.problem, learner.position())
    click.echo(json.dumps(solution.report()) if as_json else solution.as_text())
