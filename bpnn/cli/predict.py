"""`bpnn predict`"""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bpnn.cli.common import json_flag, read_file
from bpnn.data import drawings
from bpnn.errors import InputError

if TYPE_CHECKING:
    from bpnn.inference import Answer


@click.command()
@click.option(
    "--model", "model_file", type=click.Path(path_type=Path), help="A saved network; the bundled one if left out."
)
@click.argument("images", nargs=-1, required=True)
@json_flag
def predict(model_file: Path | None, images: tuple[str, ...], as_json: bool) -> None:
    """Read the digits in each picture."""
    from bpnn.bundled import bundled_model
    from bpnn.inference import read_picture
    from bpnn.storage import load_model

    model = load_model(read_file(model_file)) if model_file else bundled_model()
    if model.image_shape != (28, 28):
        raise InputError(f"{model_file} was not trained on 28×28 pictures, so it cannot read them.")
    if model.data_name == drawings.TITLE:  # those are framed and blurred in a way of their own
        raise InputError(f"{model_file} was trained on your own drawings. Load it on Train, and draw for it on Test.")
    refused = []
    for name in images:
        try:
            answers = read_picture(model, read_file(Path(name)))
        except InputError as error:
            refused.append(f"{name}: {error}")
            if as_json:
                click.echo(json.dumps({"file": name, "label": None, "outputs": None, "error": str(error)}))
            continue
        click.echo(json.dumps({"file": name, **_report(answers)}) if as_json else f"{name}: {_in_words(answers)}")
    if refused:
        click.echo("\n".join(f"bpnn: {line}" for line in refused), err=True)
        sys.exit(1)


def _report(answers: list[Answer]) -> dict[str, Any]:
    """Several digits have their text as the label, which keeps a leading 0, and a row of outputs each."""
    digits = [
        {
            "label": int(answer.label) if answer.label.isdecimal() else answer.label,
            "outputs": answer.outputs.tolist(),
            "unsure": answer.unsure,
            "doubt": answer.doubt or None,
        }
        for answer in answers
    ]
    together = {
        "label": "".join(answer.label for answer in answers),
        "outputs": [digit["outputs"] for digit in digits],
        "unsure": any(answer.unsure for answer in answers),
        "doubt": next((answer.doubt for answer in answers if answer.doubt), None),
    }
    return {**(together if len(digits) > 1 else digits[0]), "digits": digits}


def _in_words(answers: list[Answer]) -> str:
    doubts = [
        f"digit {number}: {answer.why_unsure}" if len(answers) > 1 else answer.why_unsure
        for number, answer in enumerate(answers, 1)
        if answer.unsure
    ]
    return "".join(answer.label for answer in answers) + (f" (unsure; {'; '.join(doubts)})" if doubts else "")
