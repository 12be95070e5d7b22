"""The points of a run's curves."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from bpnn.fitting.batches import Batches
from bpnn.fitting.scores import LayerHealth, Score, layer_health, score
from bpnn.network import Network

# These say what a curve is, as docs/training.md does. They are not for tuning.
MAX_POINTS = 200  # past this, every other point is dropped and the spacing doubles
SAMPLE_ROWS = 1000  # measuring all of MNIST at each point would take longer than the training
HEALTH_ROWS = 128


class Point(NamedTuple):
    updates: int
    epoch: float
    train: Score
    test: Score
    layers: tuple[LayerHealth, ...]
    sampled: tuple[Score, Score] | None = None  # where `train` and `test` are of all examples, those of the sample

    def on_curve(self, split: str) -> Score:
        """Every point of a curve is of the same examples, or the last would jump."""
        return (self.sampled or (self.train, self.test))[("train", "test").index(split)]


def measure(network: Network, batches: Batches, updates: int, whole: bool = False) -> Point:
    """Score a fixed sample of each split, or the whole of each."""
    train, test, loss = batches.examples, batches.data.test, batches.recipe.loss
    sampled = score(network, train.spread(SAMPLE_ROWS), loss), score(network, test.spread(SAMPLE_ROWS), loss)
    health = layer_health(network, batches.examples.spread(HEALTH_ROWS), loss)
    if whole and max(len(train), len(test)) > SAMPLE_ROWS:
        scores = score(network, train, loss), score(network, test, loss)
        return Point(updates, updates / batches.per_epoch, *scores, health, sampled)
    return Point(updates, updates / batches.per_epoch, *sampled, health)


def first_spacing(batches: Batches) -> int:
    """A point each epoch, and 20 in a short run. On large data more, while measuring stays a small cost."""
    twentieth = batches.recipe.epochs * batches.per_epoch // 20
    return max(1, min(batches.per_epoch, twentieth, 8 * SAMPLE_ROWS // batches.size))


def as_csv(history: Sequence[Point]) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    scores = [f"{split}_{figure}" for split in ("train", "test") for figure in ("loss", "accuracy", "rows")]
    layers = [f"layer_{n + 1}_{figure}" for n in range(len(history[0].layers)) for figure in ("gradient", "stuck")]
    table.writerow(["updates", "epoch", *scores, *layers])
    for point in history:
        table.writerow(
            [point.updates, point.epoch]
            + [figure for split in (point.train, point.test) for figure in (split.loss, split.accuracy, split.rows)]
            + [figure for layer in point.layers for figure in (layer.gradient, layer.stuck)]
        )
    return text.getvalue()
