"""The points of a run's curves."""

import csv
import io
from collections.abc import Sequence
from itertools import chain
from typing import Literal, NamedTuple

from bpnn.fitting.batches import Batches
from bpnn.fitting.dataset import Split
from bpnn.fitting.scores import LayerHealth, Score, layer_health, score
from bpnn.network import Network

# These say what a curve is, as docs/training.md does. They are not for tuning.
MAX_POINTS = 200  # past this, every other point is dropped and the spacing doubles
SAMPLE_ROWS = 1000  # measuring all of MNIST at each point would take longer than the training
HEALTH_ROWS = 128


SplitName = Literal["train", "validation", "test"]
SPLIT_NAMES: dict[SplitName, str] = {"train": "training", "validation": "validation", "test": "test"}


class Point(NamedTuple):
    updates: int
    epoch: float
    train: Score
    validation: Score | None
    test: Score | None
    layers: tuple[LayerHealth, ...]
    # A run's last figures are of the network that it keeps, on all examples. A curve would jump to those, so this is
    # of the newest weights on the usual sample.
    as_usual: Point | None = None

    @property
    def on_curve(self) -> Point:
        return self.as_usual or self

    @property
    def scores(self) -> dict[SplitName, Score]:
        """Of the splits that have examples."""
        return {name: getattr(self, name) for name in SPLIT_NAMES if getattr(self, name)}


def measure(network: Network, batches: Batches, updates: int, whole: bool = False) -> Point:
    """Score a fixed sample of each split, or the whole of each."""
    loss = batches.recipe.loss

    def of(split: Split) -> Score:
        return score(network, split if whole else split.spread(SAMPLE_ROWS), loss, batches.data.quantities)

    validation, test = (of(split) if len(split) else None for split in (batches.validation, batches.data.test))
    health = layer_health(network, batches.examples.spread(HEALTH_ROWS), loss)
    return Point(updates, updates / batches.per_epoch, of(batches.examples), validation, test, health)


def first_spacing(batches: Batches) -> int:
    """A point each epoch, and 20 in a short run. On large data more, while measuring stays a small cost."""
    twentieth = batches.recipe.epochs * batches.per_epoch // 20
    return max(1, min(batches.per_epoch, twentieth, 8 * SAMPLE_ROWS // batches.size))


def as_csv(history: Sequence[Point]) -> str:
    """A row for each point of the curves, and one more for the final figures where those differ."""
    last, text = history[-1], io.StringIO()
    figures = ("loss", "r2", "rmse", "rows") if last.train.r2s else ("loss", "accuracy", "rows")
    columns = [
        (split, figure) for split in ("train", "test", "validation") if split in last.scores for figure in figures
    ]
    layers = [f"layer_{n + 1}_{figure}" for n in range(len(last.layers)) for figure in LayerHealth._fields]
    table = csv.writer(text)
    table.writerow(["updates", "epoch", *map("_".join, columns), *layers, "point"])
    rows = [(point.on_curve, "curve") for point in history] + [(last, "final")] * bool(last.as_usual)
    for point, kind in rows:
        scores = [getattr(getattr(point, split), figure, "") for split, figure in columns]
        table.writerow([point.updates, point.epoch, *scores, *chain(*point.layers), kind])
    return text.getvalue()
