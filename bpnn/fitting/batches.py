"""Which examples each update learns from.

That follows from the seed and the update's number alone, so a run gives the same result however often it is paused.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count

import numpy as np

from bpnn.arrays import Array, add_scaled
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.recipe import Recipe
from bpnn.optimizers import Optimizer

FETCH_ROWS = 128  # small batches are fetched together, which is quicker; any value gives the same run

# These define what a stored recipe means, so they cannot be tuned.
VALIDATION_SHARE = 0.2  # the last so many of each class's training examples
_ROWS_A_SEED = 256  # the batches that fit into so many rows are augmented from one seed
_ROWS_A_PART = 2048  # a larger batch is worked through in parts, each with a seed, which bounds the memory

Batch = tuple[Array, Array, float, bool]  # x, t, the learning rate, and whether it ends an epoch


def layer_sizes(data: Dataset, recipe: Recipe) -> tuple[int, ...]:
    if recipe.one_output and len(data.classes) != 2:
        raise InputError(f"One output can tell two classes apart, and {data.name} does not have two.")
    if data.quantities and recipe.output != "linear":
        raise InputError(f"{data.name} has numbers to predict, which need a linear output, not {recipe.output}.")
    return data.input_count, *recipe.hidden, 1 if recipe.one_output else len(data.classes or data.quantities)


class Batches:
    def __init__(self, data: Dataset, recipe: Recipe, update: int = 0) -> None:
        """`update` matters only where examples come and go. Those are one batch, so that epochs keep their length."""
        if recipe.augment and data.distort is None:
            raise InputError(f"Augmentation works on 28×28 pictures, and {data.name} has none.")
        self.data, self.recipe, self.outputs = data, recipe, layer_sizes(data, recipe)[-1]
        train, wanted = data.at(update).train, slice(recipe.train_size or None)
        self.examples, self.validation = train[wanted], train[:0]
        if recipe.validation:
            held_out = train.last_of_each_class(VALIDATION_SHARE)
            self.examples = train.selection(np.flatnonzero(~held_out)[wanted])
            self.validation = train.selection(np.flatnonzero(held_out))
        if not len(self.examples):
            raise InputError(f"{data.name}: there is no example to learn from yet.")
        self.size = min((data.stays is None and recipe.batch) or len(self.examples), len(self.examples))
        self.per_epoch = -(-len(self.examples) // self.size)

    def between(self, first: int, last: int, rates: Iterator[float]) -> Iterator[Batch]:
        """The batches, or the parts of huge ones, for the updates from `first` up to, but without, `last`."""
        return (self._in_parts if self.size > _ROWS_A_PART else self._whole)(first, last, rates)

    def adding_up_parts(self, optimizer: Optimizer, first: int) -> Optimizer:
        """The optimiser that goes with `between`: it updates once for each batch, however many parts that has."""
        if self.size <= _ROWS_A_PART:
            return optimizer
        return _SumOfParts(optimizer, (len(self._rows(update)) for update in count(first)))

    def _whole(self, update: int, last: int, rates: Iterator[float]) -> Iterator[Batch]:
        size, total = self.size, len(self.examples)
        span = size * max(1, (_ROWS_A_SEED if self.recipe.augment else FETCH_ROWS) // size)
        while update < last:
            fetched, skipped = divmod(self._rows(update).start, span)
            x, t = self._fetch(update // self.per_epoch, fetched * span, (fetched + 1) * span)
            last_of_epoch = total - size - fetched * span
            for row in range(skipped, len(x), size)[: last - update]:
                yield x[row : row + size], t[row : row + size], next(rates), row >= last_of_epoch
                update += 1

    def _in_parts(self, first: int, last: int, rates: Iterator[float]) -> Iterator[Batch]:
        for update, rate in zip(range(first, last), rates, strict=False):
            rows = self._rows(update)
            for row in rows[::_ROWS_A_PART]:
                end = min(row + _ROWS_A_PART, rows.stop)
                yield *self._fetch(update // self.per_epoch, row, end), rate, end == len(self.examples)

    def _rows(self, update: int) -> range:
        """Its places in the epoch's shuffled order."""
        first = update % self.per_epoch * self.size
        return range(first, min(first + self.size, len(self.examples)))

    def _fetch(self, epoch: int, first_row: int, end_row: int) -> tuple[Array, Array]:
        chosen = self.examples[_shuffled(len(self.examples), self.recipe.seed, epoch)[first_row:end_row]]
        x = chosen.inputs()
        if self.recipe.augment and self.data.distort:
            x = self.data.distort(x, np.random.default_rng([self.recipe.seed, 2, epoch, first_row]))
        return x, chosen.targets(self.outputs, self.recipe.output)


class _SumOfParts:
    def __init__(self, optimizer: Optimizer, batch_sizes: Iterator[int]) -> None:
        self.optimizer, self.batch_sizes, self.rows_left = optimizer, batch_sizes, 0

    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None:
        if not self.rows_left:
            self.size = self.rows_left = next(self.batch_sizes)
            self.means = [np.zeros_like(w) for w in parameters]
        rows = min(self.rows_left, _ROWS_A_PART)
        for mean, gradient in zip(self.means, gradients, strict=True):
            add_scaled(mean, rows / self.size, gradient)
        self.rows_left -= rows
        if not self.rows_left:
            self.optimizer.step(parameters, self.means, rate)


@lru_cache(maxsize=2)
def _shuffled(count: int, seed: int, epoch: int) -> Array:
    return np.random.default_rng([seed, 1, epoch]).permutation(count)
