"""`bpnn train`"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from bpnn import training
from bpnn.cli.common import check_writable, json_flag
from bpnn.cli.data import data_options, label_names
from bpnn.data.defaults import default_recipe
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.history import SPLIT_NAMES
from bpnn.fitting.recipe import Recipe
from bpnn.fitting.run import Run
from bpnn.fitting.scores import guessing
from bpnn.formats.checked import choices_of
from bpnn.formats.numbers import parse_layers
from bpnn.formats.text import counted

_FILE = click.Path(dir_okay=False, path_type=Path)
_File = tuple[str, Path, Callable[[Run], bytes]]  # the flag that asks for it, its place, and what makes it


def _recipe_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, field in reversed(Recipe.model_fields.items()):
        if field.title:
            flag, choices = "--" + name.replace("_", "-"), choices_of(field)
            kind = str if name == "hidden" else click.Choice(choices, False) if choices else field.annotation
            declared = f"{flag}/--no-{flag[2:]}" if kind is bool else flag
            command = click.option(declared, type=kind, default=None, help=field.description)(command)
    return command


@click.command()
@data_options
@_recipe_options
@click.option("--save", type=_FILE, help="Write the network to this .npz file.")
@click.option("--notebook", type=_FILE, help="Write the same run in PyTorch to this .ipynb file.")
@json_flag
def train(
    kind: str, data: Dataset, source: Path, save: Path | None, notebook: Path | None, as_json: bool, **flags: Any
) -> None:
    """Train a network. Settings that are left out are the Train page's for that data."""
    files = _files_to_write(data, save, notebook)
    _check_places(files, source)
    chosen = {
        name: parse_layers(value) if name == "hidden" else value for name, value in flags.items() if value is not None
    }
    if "momentum" in chosen and chosen.get("optimizer", "momentum") != "momentum":
        raise InputError(f"--momentum is a setting of --optimizer momentum, not of {chosen['optimizer']}.")
    run = training.start(data, default_recipe(kind, data, **chosen))
    with click.progressbar(
        length=len(run.planned), label="Training", file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        while not run.stop:
            run = training.advance(run, data, max(len(run.planned) // 100, run.spacing))
            bar.update(run.updates - bar.pos)
    for _, path, make in files:
        content = make(run)
        with click.open_file(path, "wb", atomic=True) as file:
            file.write(content)
    for _, path, _ in files:
        if path not in (save, notebook):
            click.echo(f"The examples are too many for a notebook. Keep {path} beside it.", err=True)
    if run.stop == "diverged":
        raise InputError(training.why_it_stopped(run))
    click.echo(json.dumps(_report(run, data)) if as_json else _summary(run, data))


def _files_to_write(data: Dataset, save: Path | None, notebook: Path | None) -> list[_File]:
    files: list[_File] = []
    if save:
        from bpnn.storage import Model, save_model

        files.append(("--save", save, lambda run: save_model(Model.of(run, data))))
    if notebook:
        from bpnn.teaching.notebooks.training import data_file, data_file_name, fits_inside, training_notebook

        files.append(("--notebook", notebook, lambda run: training_notebook(run, data, notebook.name).encode()))
        if not fits_inside(data):
            files.append(("--notebook", notebook.with_name(data_file_name(notebook.name)), lambda _: data_file(data)))
    return files


def _check_places(files: list[_File], source: Path) -> None:
    """Before the training, which may take long."""
    for flag, path, _ in files:
        check_writable(path)
        if path.exists() and source.exists() and path.samefile(source):
            raise InputError(f"{flag} would overwrite the data in {path}.")
        if sum(path.resolve() == other.resolve() for _, other, _ in files) > 1:
            raise InputError(f"--save and --notebook would both write {path}.")


def _report(run: Run, data: Dataset) -> dict[str, Any]:
    scores, report = run.history[-1].scores, dict[str, Any](task=data.task, label=label_names(data))
    for split in SPLIT_NAMES:
        for figure in ("loss", "r2", "rmse") if data.quantities else ("loss", "accuracy"):
            report[f"{split}_{figure}"] = getattr(scores.get(split), figure, None)
        report[f"{split}_rows"] = getattr(scores.get(split), "rows", 0)
    if data.quantities:
        each = zip(data.quantities, scores["test"].r2s, scores["test"].rmses, strict=True) if "test" in scores else ()
        report["targets"] = [{"name": one.name, "test_r2": r2, "test_rmse": rmse} for one, r2, rmse in each]
    else:
        report |= {"classes": data.classes, "baseline_accuracy": _baseline(data) if len(data.test) else None}
    return report | {
        "train_seconds": run.train_seconds,
        "epochs": run.epoch,
        "best_epoch": run.kept and run.kept.updates // run.updates_per_epoch,
        "stopped": run.stop,
        "recipe": run.recipe.model_dump(),
    }


def _baseline(data: Dataset) -> float:
    return guessing(data.train, data.test)


def _summary(run: Run, data: Dataset) -> str:
    lines = [training.why_it_stopped(run)]
    for split, score in run.history[-1].scores.items():
        errors = [f"RMSE of {one.name} {rmse:,.5g}" for one, rmse in zip(data.quantities, score.rmses, strict=True)]
        figures = f"R² {score.merit:.3f}, {', '.join(errors)}," if errors else f"accuracy {score.merit:.2%}"
        lines.append(f"{SPLIT_NAMES[split].capitalize()} {figures} on {counted(score.rows, 'example')}.")
    if not len(data.test):
        lines.append("There are no test examples.")
    elif data.classes:
        lines[-1] += f" Always naming the commonest class gets {_baseline(data):.2%}."
    return "\n".join([*lines, f"The updates took {run.train_seconds:.2f} s."])
