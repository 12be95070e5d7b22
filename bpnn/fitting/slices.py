"""A slice of a run: the training loop, interrupted to measure for the curves and to look out for divergence."""

import math
import time
from collections.abc import Callable, Iterable
from copy import deepcopy

import numpy as np

from bpnn.fitting.batches import Batch, Batches
from bpnn.fitting.history import MAX_POINTS, SAMPLE_ROWS, Point, measure
from bpnn.fitting.run import Best, Run
from bpnn.fitting.scores import guessing, score
from bpnn.losses import Loss
from bpnn.network import Network
from bpnn.optimizers import Optimizer

Loop = Callable[[Network, Optimizer, Iterable[Batch], Loss, Callable[[], float], float], bool]  # `training.learn`


@np.errstate(all="ignore")  # we look for overflow ourselves
def run_slice(learn: Loop, run: Run, batches: Batches, last: int) -> Run:
    """A copy of the run, taken up to update number `last`."""
    later = run.copy()
    later.guessing = guessing(batches.examples, batches.examples)
    while later.updates < last and not later.stop:
        _learn_until(learn, later, batches, min(last, _next_interruption(later)))
        _record(later, batches)
    return later if later.newest.is_finite() else _up_to_divergence(learn, run, batches, last)


def _up_to_divergence(learn: Loop, run: Run, batches: Batches, last: int) -> Run:
    """The slice again, checked after each update. That is slow, so it is done only once the weights have overflowed."""
    run = run.copy()
    while run.updates < last and not run.stop:
        later = run.copy()
        _learn_until(learn, later, batches, run.updates + 1)
        if later.newest.is_finite():
            _record(run := later, batches)
        else:
            _end_as_diverged(run, batches)
    return run


def _learn_until(learn: Loop, run: Run, batches: Batches, last: int) -> None:
    began, optimizer = time.perf_counter(), batches.adding_up_parts(run.optimizer, run.updates)
    coming = batches.between(run.updates, last, run.rates())
    network, loss = run.newest, run.recipe.loss
    if learn(network, optimizer, coming, loss, lambda: score(network, batches.examples, loss).loss, run.tolerance):
        run.stop = "tolerance"
    elif last == run.planned.stop:
        run.stop = "epochs"
    run.updates = last  # every epoch's end is an interruption, so the loop cannot have stopped sooner
    run.train_seconds += time.perf_counter() - began


def _next_interruption(run: Run) -> int:
    """The next update after which a point is due, an epoch ends or the rate changes."""
    regular = [(run.updates // every + 1) * every for every in (run.spacing, run.updates_per_epoch)]
    return min(regular + [update for update, _ in run.recipe.rate_changes if update > run.updates])


def _record(run: Run, batches: Batches) -> None:
    """Add a point to the history, if one is due."""
    if len(batches.validation) and not run.updates % run.updates_per_epoch:
        _keep_if_best(run, batches)
    if not run.stop and run.updates % run.spacing:
        return
    point = measure(run.newest, batches, run.updates)
    if not math.isfinite(sum(one.loss for one in point.scores.values())):
        _end_as_diverged(run, batches)
        return
    if run.stop:
        point = _with_final_figures(point, run, batches)
    if len(run.history) >= MAX_POINTS:
        run.spacing *= 2
        run.history = run.history[::2]
    run.history += (point,)
    run.extend_if_asked()


def _keep_if_best(run: Run, batches: Batches) -> None:
    loss = score(run.newest, batches.validation, run.recipe.loss).loss
    if run.best is None or loss < run.best.loss:
        run.best = Best(deepcopy(run.newest), run.updates, loss)


def _with_final_figures(point: Point, run: Run, batches: Batches) -> Point:
    if not run.kept and max(len(batches.examples), len(batches.data.test)) <= SAMPLE_ROWS:
        return point
    return measure(run.network, batches, (run.kept or run).updates, whole=True)._replace(as_usual=point)


def _end_as_diverged(run: Run, batches: Batches) -> None:
    earlier = tuple(point for point in run.history if point.on_curve.updates < run.updates)
    run.stop, run.history = "diverged", (*earlier[-(MAX_POINTS - 1) :], measure(run.newest, batches, run.updates))
