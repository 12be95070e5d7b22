"""Training: forward pass, backward pass, update, again and again.

A run is a value. `advance` takes one and returns a later one, so pausing, stepping and sharing a processor need no
further loop, and the result does not depend on how the run was sliced.
"""

import math
import time
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bpnn.activations import Array
from bpnn.backprop import backward, forward
from bpnn.batches import Batch, Batches
from bpnn.dataset import Dataset
from bpnn.history import MAX_POINTS, Point, first_spacing, measure
from bpnn.metrics import score
from bpnn.network import Network, random_network
from bpnn.optimizers import Optimizer, add_weight_decay, make_optimizer
from bpnn.settings import Recipe

Stop = Literal["tolerance", "epochs", "diverged"]


@dataclass(eq=False)
class Run:
    recipe: Recipe
    network: Network
    optimizer: Optimizer
    updates_per_epoch: int
    leg: range  # the updates up to the epoch limit; training further begins a new leg
    spacing: int  # updates between two points of the history
    history: tuple[Point, ...]
    updates: int = 0
    legs_done: int = 0
    stop: Stop | None = None
    train_seconds: float = 0.0  # updates alone, without measuring

    @property
    def epoch(self) -> float:
        return self.updates / self.updates_per_epoch

    @property
    def tolerance(self) -> float:
        return 0.0 if self.legs_done else self.recipe.tolerance


def start(data: Dataset, recipe: Recipe) -> Run:
    """A run that has made no update yet."""
    batches = Batches(data, recipe)
    sizes = (data.input_count, *recipe.hidden, len(data.classes))
    rng = np.random.default_rng(recipe.seed)
    network = random_network(sizes, recipe.activations, rng, biases=recipe.biases, scale=recipe.initial_scale)
    optimizer = make_optimizer(recipe.optimizer, network.parameters)
    leg = range(recipe.epochs * batches.per_epoch)
    return Run(
        recipe, network, optimizer, batches.per_epoch, leg, first_spacing(batches), (measure(network, batches, 0),)
    )


def train(data: Dataset, recipe: Recipe) -> Run:
    """A whole run, from the first weights until it stops."""
    run = start(data, recipe)
    while not run.stop:
        run = advance(run, data, len(run.leg))
    return run


def advance(run: Run, data: Dataset, updates: int) -> Run:
    """The run after so many more updates, or fewer if it stops first. The run passed in stays as it was."""
    batches, last = Batches(data, run.recipe), run.updates + updates
    with np.errstate(all="ignore"):  # we look for overflow ourselves
        later = _advance(run, batches, last, careful=False)
        if not later.network.is_finite():  # rare, so only now is it worth checking after each update
            later = _advance(run, batches, last, careful=True)
    return later


def amend(run: Run, recipe: Recipe) -> Run:
    """The run under a recipe that adds a rate change from now on, or further epochs."""
    amended = replace(run, recipe=recipe)
    _begin_next_leg(amended)
    return amended


def _descend(run: Run, batches: Batches, last: int) -> None:
    """The heart of training."""
    network, recipe, parameters = run.network, run.recipe, run.network.parameters
    first_rate = recipe.rate_after(run.updates)
    decay = 1 / len(run.leg) if recipe.schedule == "decay" else 0
    for batch in batches.between(run.updates, last):
        rate = first_rate * (1 - decay * (run.updates - run.leg.start))
        # Plain descent needs only rate·gradient, and it is quicker to scale a few δs than every weight's gradient.
        scale = rate if recipe.optimizer == "sgd" else 1.0
        run.optimizer.step(parameters, _gradients(network, batch, recipe, scale), rate / scale)
        run.updates += 1


def _gradients(network: Network, batch: Batch, recipe: Recipe, scale: float) -> list[Array]:
    total: list[Array] = []
    for x, t, share in batch:
        part = backward(network, forward(network, x), t, recipe.loss, scale * share).parameters
        total = list(map(np.add, total, part)) if total else part
    if recipe.l2:
        add_weight_decay(network.weights, total, scale * recipe.l2)
    return total


def _advance(run: Run, batches: Batches, last: int, careful: bool) -> Run:
    run = _copy(run)
    while run.updates < last and not run.stop:
        before = _copy(run) if careful else None
        began = time.perf_counter()
        _descend(run, batches, run.updates + 1 if careful else min(last, _next_event(run)))
        run.train_seconds += time.perf_counter() - began
        if before and not run.network.is_finite():
            return _diverge(before, batches)
        _take_stock(run, batches)
    return run


def _copy(run: Run) -> Run:
    return replace(run, network=deepcopy(run.network), optimizer=deepcopy(run.optimizer))


def _next_event(run: Run) -> int:
    """The next update after which there is something to measure, check or change."""
    regular = [(run.updates // every + 1) * every for every in (run.spacing, run.updates_per_epoch)]
    return min(regular + [update for update, _ in run.recipe.rate_changes if update > run.updates])


def _take_stock(run: Run, batches: Batches) -> None:
    """Decide whether to stop, and add a point to the history if one is due."""
    epoch_ended = run.updates % run.updates_per_epoch == 0
    if epoch_ended and run.tolerance and score(run.network, batches.examples, run.recipe.loss).loss <= run.tolerance:
        run.stop = "tolerance"
    elif run.updates == run.leg.stop:
        run.stop = "epochs"
    if not run.stop and run.updates % run.spacing:
        return
    point = measure(run.network, batches, run.updates, whole=run.stop is not None)
    if not math.isfinite(point.train.loss + point.test.loss):
        _diverge(run, batches)
        return
    if len(run.history) >= MAX_POINTS:
        run.spacing *= 2
        run.history = run.history[::2]
    run.history += (point,)
    _begin_next_leg(run)


def _diverge(run: Run, batches: Batches) -> Run:
    earlier = tuple(point for point in run.history if point.updates < run.updates)
    run.stop, run.history = "diverged", (*earlier[-(MAX_POINTS - 1) :], measure(run.network, batches, run.updates))
    return run


def _begin_next_leg(run: Run) -> None:
    if run.stop in ("tolerance", "epochs") and run.legs_done < len(run.recipe.further):
        run.leg = range(run.updates, run.updates + run.recipe.further[run.legs_done] * run.updates_per_epoch)
        run.legs_done += 1
        run.stop = None


def why_it_stopped(run: Run) -> str:
    if run.stop == "diverged":
        overshoot = "each step overshot further than the last, until the numbers grew too large to hold"
        cause, cure = (
            (overshoot, "lower learning rate")
            if run.history[0].train.loss < 1e6
            else ("the first weights gave numbers too large to work with", "lower initial scale")
        )
        return f"Diverged at update {run.updates:,}: {cause}. The last finite weights are kept. Try a {cure}."
    epochs, loss = f"{run.epoch:,.0f} epoch{'' if run.epoch == 1 else 's'}", run.history[-1].train.loss
    if run.stop == "tolerance":
        return f"Reached the tolerance after {epochs}: the training loss {loss:.4g} is at or under {run.tolerance:g}."
    still_above = f" The training loss {loss:.4g} is still above the tolerance {run.tolerance:g}." * bool(run.tolerance)
    return f"Stopped at the limit of {epochs}.{still_above}"
