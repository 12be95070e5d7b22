"""How much one student may ask of a shared server. The command line has no such limits."""

from itertools import pairwise

from bpnn.errors import InputError
from bpnn.fitting.batches import Batches, layer_sizes
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.recipe import Recipe

MAX_WEIGHTS = 300_000
MAX_SECONDS = 120
MAX_KEPT_RUNS = 5

# Rough seconds on one core. They are fixed, so that a recipe is allowed or refused alike on every server.
_PER_LAYER, _PER_WEIGHT, _PER_NEURON, _PER_DISTORTION = 1e-5, 2.5e-11, 4e-9, 3e-5
_OPTIMIZER_PASSES = {"sgd": 8, "momentum": 16, "adam": 40}


def weight_count(data: Dataset, recipe: Recipe) -> int:
    return sum(inputs * neurons for inputs, neurons in pairwise(layer_sizes(data, recipe)))


def seconds_per_update(data: Dataset, recipe: Recipe) -> float:
    batches, weights = Batches(data, recipe), weight_count(data, recipe)
    per_example = weights * _PER_WEIGHT * (1.5 if recipe.tolerance else 1) + sum(recipe.hidden) * _PER_NEURON
    per_example += _PER_DISTORTION * recipe.augment + 1e-7
    per_layer = _PER_LAYER * (
        1 + (4 + 2 * recipe.validation) / batches.per_epoch
    )  # each epoch is shuffled and measured
    fixed = (len(recipe.hidden) + 1) * per_layer + weights * _PER_WEIGHT * _OPTIMIZER_PASSES[recipe.optimizer]
    return fixed + batches.size * per_example


def check_budget(data: Dataset, recipe: Recipe) -> None:
    weights = weight_count(data, recipe)
    if weights > MAX_WEIGHTS:
        raise InputError(
            f"This network has {weights:,} weights, and each student may have {MAX_WEIGHTS:,}. Use smaller hidden "
            "layers, or `bpnn train` on your own computer."
        )
    updates = (recipe.epochs + sum(recipe.further)) * Batches(data, recipe).per_epoch
    seconds = updates * seconds_per_update(data, recipe)
    if seconds > MAX_SECONDS:
        raise InputError(
            f"This run is about {seconds:,.0f} seconds of work, and each run may have {MAX_SECONDS}. Use fewer "
            "epochs, larger batches or a smaller network, or `bpnn train` on your own computer."
        )
