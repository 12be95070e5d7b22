"""Train the bundled network: `python -m bpnn.make_bundled`."""

from bpnn.pool import one_blas_thread  # noqa: F401

# isort: split
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from bpnn.bundled import BUNDLED_FILE
from bpnn.data.digits.forms import written_digits
from bpnn.data.idx import load_mnist
from bpnn.fitting.dataset import Dataset, Split
from bpnn.fitting.recipe import Recipe
from bpnn.storage import Model, save_model
from bpnn.training import advance, start

WRITTEN_DIGITS = 36_000
VALIDATION_ROWS = 10_000
RECIPE = Recipe(
    hidden=(512, 384, 256),
    activation="relu",
    output="softmax",
    loss="cross-entropy",
    optimizer="momentum",
    schedule="decay",
    rate=0.08,
    batch=128,
    epochs=160,
    tolerance=0.0,
    seed=0,
    biases=True,
    initial_scale=1.0,
    l2=0.00005,
    train_size=0,
    augment=True,
    rate_changes=(),
    decaying_changes=0,
    further=(),
)


def training_data(written_count: int, validate: bool) -> Dataset:
    """MNIST's training set and digits that we write. MNIST's test set is left out, so it can sway no choice.

    The run is scored on the last rows of MNIST's training set. With `validate` it does not learn from them.
    """
    mnist = load_mnist()
    real = mnist.train[:-VALIDATION_ROWS] if validate else mnist.train
    written = written_digits(written_count, np.random.default_rng(RECIPE.seed))
    both = Split(np.vstack([real.x, written.x]), np.concatenate([real.labels, written.labels]))
    return replace(mnist, name="MNIST and generated forms", train=both, test=mnist.train[-VALIDATION_ROWS:])


def build(data: Dataset, recipe: Recipe) -> Model:
    run = start(data, recipe)
    while not run.stop:
        run = advance(run, data, 10 * run.updates_per_epoch)
        click.echo(f"Epoch {run.epoch:.0f}: {run.history[-1].scores['test'].merit:.2%} on MNIST's last training images")
    return Model.of(run, data)


@click.command()
@click.option("--validate", is_flag=True, help="Hold back 10,000 training images to judge the recipe; save nothing.")
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), default=BUNDLED_FILE, help="Where to write.")
def main(validate: bool, save: Path) -> None:
    """Train the bundled network from its seed."""
    model = build(training_data(WRITTEN_DIGITS, validate), RECIPE)
    if not validate:
        save.write_bytes(save_model(model))
        click.echo(f"Wrote {save}", err=True)  # which takes any name, in any encoding


if __name__ == "__main__":
    main()
