"""Which examples each update learns from.

That follows from the seed and the update's number alone, so a run gives the same result however often it is paused.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from bpnn.activations import Array
from bpnn.dataset import Dataset
from bpnn.errors import InputError
from bpnn.settings import Recipe

BLOCK_ROWS = 256  # small batches are fetched together, which is quicker
PART_ROWS = 2048  # huge batches are fetched in parts, which bounds the memory

Batch = Iterable[tuple[Array, Array, float]]  # x, t and the share of the batch, for each part; usually there is one


class Batches:
    def __init__(self, data: Dataset, recipe: Recipe) -> None:
        if recipe.augment and data.distort is None:
            raise InputError(f"Augmentation works on 28×28 pictures, and {data.name} has none.")
        self.data, self.recipe = data, recipe
        self.examples = data.train[: recipe.train_size or None]
        self.size = min(recipe.batch or len(self.examples), len(self.examples))
        self.per_epoch = -(-len(self.examples) // self.size)

    def between(self, update: int, last: int) -> Iterator[Batch]:
        """The batches for the updates from `update` up to, but without, `last`."""
        size, per_block = self.size, max(1, BLOCK_ROWS // self.size)
        while update < last:
            epoch, position = divmod(update, self.per_epoch)
            skip = position % per_block
            first_row = (position - skip) * size
            end_row = min(first_row + per_block * size, len(self.examples))
            count = min(per_block - skip, self.per_epoch - position, last - update)
            if size > PART_ROWS:
                yield self._parts(epoch, first_row, end_row)
            else:
                x, t = self._fetch(epoch, first_row, end_row)
                for row in range(skip * size, (skip + count) * size, size):
                    yield ((x[row : row + size], t[row : row + size], 1.0),)
            update += count

    def _parts(self, epoch: int, first_row: int, end_row: int) -> Batch:
        for row in range(first_row, end_row, PART_ROWS):
            x, t = self._fetch(epoch, row, min(row + PART_ROWS, end_row))
            yield x, t, len(x) / (end_row - first_row)

    def _fetch(self, epoch: int, first_row: int, end_row: int) -> tuple[Array, Array]:
        chosen = self.examples[_shuffled(len(self.examples), self.recipe.seed, epoch)[first_row:end_row]]
        x = chosen.inputs()
        if self.recipe.augment and self.data.distort:
            x = self.data.distort(x, np.random.default_rng([self.recipe.seed, 2, epoch, first_row]))
        return x, chosen.targets(len(self.data.classes), self.recipe.output)


@lru_cache(maxsize=2)
def _shuffled(count: int, seed: int, epoch: int) -> Array:
    return np.random.default_rng([seed, 1, epoch]).permutation(count)
