"""Settings that work, for each kind of data. The page and the command line both start from these."""

import math
from typing import Any

from bpnn.activations import ACTIVATIONS
from bpnn.data.kinds import FOR_NUMBERS, KINDS
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.recipe import Recipe

LEAST_UPDATES = 2000


def _gives_probabilities(output: str) -> bool:
    return output in ACTIVATIONS and ACTIVATIONS[output].is_probability


def default_recipe(kind: str, data: Dataset | None = None, /, **chosen: Any) -> Recipe:
    """The usual recipe for this data, with what was `chosen`, and with a loss and a rate that suit the choices."""
    fields = dict(KINDS[kind].recipe)
    if kind == "table" and data:
        fields |= suiting_table(data)
    if "momentum" in chosen:
        fields["optimizer"] = "momentum"
    if chosen.get("one_output") and fields.get("output", "softmax") == "softmax":
        fields["output"] = "sigmoid"
    fields |= chosen
    if "loss" not in chosen and not _gives_probabilities(fields.get("output", "softmax")):
        fields["loss"] = "half-squared"
    recipe = Recipe.checked(fields)
    return recipe if "rate" in chosen else recipe.but(rate=suggested_rate(kind, recipe))


def suiting_table(data: Dataset) -> dict[str, Any]:
    """The settings that depend on a table's size and task."""
    rows, usual = len(data.train), KINDS["table"].recipe
    enough = round(LEAST_UPDATES / math.ceil(rows / usual["batch"]), -1)  # a small table's epoch is a few updates
    epochs = max(5, int(enough), min(usual["epochs"], 400_000 // rows))
    task = FOR_NUMBERS if data.quantities else {"output": "softmax", "loss": "cross-entropy"}
    # Few rows with many inputs are easily learned by heart. For a truth table, that is the aim.
    l2 = min(0.02, 0.2 * data.input_count / rows)
    has_test = len(data.test) > 0
    return {"epochs": epochs, "validation": has_test, "l2": float(f"{l2:.1g}") if has_test else 0.0, **task}


def following(recipe: Recipe, usual: Recipe, data: Dataset) -> Recipe:
    """A recipe for another table or label. Only what was `usual` for the last one, or cannot work, is changed."""
    changes = {
        name: value for name, value in suiting_table(data).items() if getattr(recipe, name) == getattr(usual, name)
    }
    if data.quantities:
        changes["output"] = "linear"
    if (
        not _gives_probabilities(changes.get("output", recipe.output))
        and changes.get("loss", recipe.loss) == "cross-entropy"
    ):
        changes["loss"] = "half-squared"
    if len(data.classes) != 2:
        changes["one_output"] = False
    if not len(data.test):
        changes["validation"] = False
    changed = recipe.but(**changes)
    return (
        changed.but(rate=suggested_rate("table", changed))
        if recipe.rate == suggested_rate("table", recipe)
        else changed
    )


def suggested_rate(kind: str, recipe: Recipe) -> float:
    rates = KINDS[kind].rates  # an activation that is not listed gets the most cautious one
    rate = rates.get("adam" if recipe.optimizer == "adam" else recipe.activation, rates["linear"])
    small_batch = min(
        1.0, (recipe.batch or math.inf) / (KINDS[kind].recipe["batch"] or 10)
    )  # its gradients are noisier
    if recipe.optimizer == "adam":
        return float(f"{rate * small_batch**0.5:.2g}")
    rate *= small_batch
    if recipe.optimizer == "momentum" and (share := KINDS[kind].momentum_share) < 1:
        rate *= min(1, share * 10 * (1 - recipe.momentum))
    if not _gives_probabilities(recipe.output):  # steeper outputs, or unbounded ones, overshoot sooner
        rate /= 10 if recipe.activation != "sigmoid" else 30
    if recipe.loss == "squared":
        rate /= 2
    return float(f"{rate:.2g}")


def retuned(kind: str, recipe: Recipe, **changes: Any) -> Recipe:
    """The recipe with one setting changed, and the loss and rate moved along where they would no longer work."""
    if not _gives_probabilities(changes.get("output", "softmax")) and recipe.loss == "cross-entropy":
        changes["loss"] = "half-squared"
    if changes.get("one_output") and recipe.output == "softmax":
        changes["output"] = "sigmoid"
    changed = recipe.but(**changes)
    rate_was_ours = recipe.rate == suggested_rate(kind, recipe) and "rate" not in changes
    has_new_scale = "activation" in changes or (changed.optimizer == "adam") != (recipe.optimizer == "adam")
    if rate_was_ours or has_new_scale:
        return changed.but(rate=suggested_rate(kind, changed))
    return changed


TEXTBOOK_XOR = default_recipe(
    "xor", hidden=(2,), activation="sigmoid", one_output=True, loss="half-squared", batch=1, rate=2.0, initial_scale=1.0
)
