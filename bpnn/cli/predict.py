"""`bpnn predict`"""

import json
import sys
from pathlib import Path

import click

from bpnn.cli.common import json_flag, read_file
from bpnn.errors import InputError


@click.command()
@click.option(
    "--model", "model_file", type=click.Path(path_type=Path), help="A saved network; the bundled one if left out."
)
@click.argument("images", nargs=-1, required=True)
@json_flag
def predict(model_file: Path | None, images: tuple[str, ...], as_json: bool) -> None:
    """Read the digit in each picture."""
    from bpnn.bundled import bundled_model
    from bpnn.inference import read_picture
    from bpnn.storage import load_model

    model = load_model(read_file(model_file)) if model_file else bundled_model()
    if model.image_shape != (28, 28):
        raise InputError(f"{model_file} was not trained on 28×28 pictures, so it cannot read them.")
    refused = []
    for name in images:
        try:
            answer = read_picture(model, read_file(Path(name)))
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
