"""Settings that work, for each kind of data. The page and the command line both start from these."""

import math
from typing import Any, Literal

from bpnn.settings import Recipe

DataKind = Literal["demo", "mnist", "xor", "circles", "spiral", "table"]

_CLASSIC = {"activation": "sigmoid", "output": "sigmoid", "loss": "half-squared", "schedule": "constant", "batch": 1}
_MAP = {"activation": "tanh", "schedule": "constant"}
_RECIPES: dict[DataKind, dict[str, Any]] = {
    "demo": {**_CLASSIC, "hidden": (5,), "epochs": 2000, "tolerance": 0.005},
    "mnist": {"hidden": (128,), "activation": "relu", "batch": 64, "epochs": 8},
    "xor": {**_MAP, "hidden": (8,), "batch": 4, "epochs": 5000, "tolerance": 0.005},
    "circles": {**_MAP, "hidden": (8,), "batch": 20, "epochs": 300, "tolerance": 0.01},
    "spiral": {
        "activation": "tanh",
        "hidden": (16, 16),
        "optimizer": "adam",
        "batch": 20,
        "epochs": 1000,
        "tolerance": 0.005,
    },
    "table": {"hidden": (32,), "activation": "relu", "optimizer": "adam", "batch": 32, "epochs": 60},
}

# Learning rates for plain gradient descent with each hidden activation, and for Adam with any.
_RATES: dict[DataKind, dict[str, float]] = {
    "demo": {"sigmoid": 1.0, "bipolar": 0.5, "tanh": 0.3, "relu": 0.2, "linear": 0.2, "adam": 0.01},
    "mnist": {"sigmoid": 2.0, "bipolar": 1.5, "tanh": 0.7, "relu": 0.6, "linear": 0.1, "adam": 0.003},
    "xor": {"sigmoid": 2.0, "bipolar": 1.0, "tanh": 0.3, "relu": 0.2, "linear": 0.2, "adam": 0.02},
    "circles": {"sigmoid": 1.0, "bipolar": 0.5, "tanh": 0.3, "relu": 0.1, "linear": 0.1, "adam": 0.02},
    "spiral": {"sigmoid": 2.0, "bipolar": 1.0, "tanh": 0.4, "relu": 0.2, "linear": 0.1, "adam": 0.03},
    "table": {"sigmoid": 0.5, "bipolar": 0.3, "tanh": 0.2, "relu": 0.1, "linear": 0.05, "adam": 0.01},
}


def default_recipe(kind: DataKind, train_rows: int = 0, /, **chosen: Any) -> Recipe:
    """The usual recipe for this data, with what was `chosen`, and with a loss and a rate that suit the choices."""
    fields = {**_RECIPES[kind], **chosen}
    if kind == "table" and train_rows and "epochs" not in chosen:
        fields["epochs"] = max(5, min(fields["epochs"], 400_000 // train_rows))
    if "loss" not in chosen and fields.get("output", "softmax") not in ("sigmoid", "softmax"):
        fields["loss"] = "half-squared"
    recipe = Recipe.checked(fields)
    return recipe if "rate" in chosen else recipe.but(rate=suggested_rate(kind, recipe))


def suggested_rate(kind: DataKind, recipe: Recipe) -> float:
    rate = _RATES[kind]["adam" if recipe.optimizer == "adam" else recipe.activation]
    small_batch = min(1.0, (recipe.batch or math.inf) / _RECIPES[kind]["batch"])  # its gradients are noisier
    if recipe.optimizer == "adam":
        return float(f"{rate * small_batch**0.5:.2g}")
    rate *= small_batch
    if recipe.optimizer == "momentum":  # it adds up about ten gradients
        rate /= 8
    if recipe.output not in ("sigmoid", "softmax"):  # steeper outputs, or unbounded ones, overshoot sooner
        rate /= 10 if recipe.activation != "sigmoid" else 30
    if recipe.loss == "squared":
        rate /= 2
    return float(f"{rate:.2g}")


def retuned(kind: DataKind, recipe: Recipe, **changes: Any) -> Recipe:
    """The recipe with one setting changed, and the loss and rate moved along where they would no longer work."""
    if changes.get("output", "softmax") not in ("sigmoid", "softmax") and recipe.loss == "cross-entropy":
        changes["loss"] = "half-squared"
    changed = recipe.but(**changes)
    rate_was_ours = recipe.rate == suggested_rate(kind, recipe) and "rate" not in changes
    if rate_was_ours or changes.keys() & {"activation", "optimizer"}:
        return changed.but(rate=suggested_rate(kind, changed))
    return changed
