"""Training: forward pass, backward pass, update, again and again. `learn` is the loop, and the rest calls it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from bpnn.backprop import backward, forward
from bpnn.fitting.batches import Batch, Batches, layer_sizes
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.diagnosis import why_it_stopped as why_it_stopped
from bpnn.fitting.recipe import Recipe
from bpnn.fitting.run import Run
from bpnn.fitting.slices import run_slice
from bpnn.losses import Loss, PerceptronRule
from bpnn.network import Network, random_network
from bpnn.optimizers import OPTIMIZERS, Optimizer, WeightDecay


def learn(
    network: Network,
    optimizer: Optimizer,
    batches: Iterable[Batch],
    loss: Loss | PerceptronRule,
    training_loss: Callable[[], float],
    tolerance: float,
) -> bool:
    """Learn from each batch in turn. True if the loss on all the examples reached the tolerance."""
    for x, t, rate, ends_epoch in batches:
        trace = forward(network, x)
        gradients = backward(network, trace, t, loss)
        optimizer.step(network.parameters, gradients.parameters, rate)
        if ends_epoch and tolerance > 0 and training_loss() <= tolerance:
            return True
    return False


def start(data: Dataset, recipe: Recipe) -> Run:
    """A run that has made no update yet."""
    sizes = layer_sizes(data, recipe)
    rng = np.random.default_rng(recipe.seed)
    network = random_network(sizes, recipe.activations, rng, biases=recipe.biases, scale=recipe.initial_scale)
    optimizer = OPTIMIZERS[recipe.optimizer](network.parameters, recipe.momentum)
    if recipe.l2:
        optimizer = WeightDecay(optimizer, recipe.l2)
    return Run.at_start(network, optimizer, Batches(data, recipe))


def advance(run: Run, data: Dataset, updates: int) -> Run:
    """The run after so many more updates, or fewer if it stops first. The run passed in stays as it was."""
    last = run.updates + updates
    for until in (*data.changes(run.updates, last), last):
        if data.changes(run.updates - 1, run.updates + 1) and not run.stop:
            run = replace(run, best=None)  # it was judged on other examples
        run = run_slice(learn, run, Batches(data, run.recipe, run.updates), until)
    return run


def train(data: Dataset, recipe: Recipe) -> Run:
    """A whole run, from the first weights until it stops."""
    run = start(data, recipe)
    while not run.stop:
        run = advance(run, data, len(run.planned))
    return run
