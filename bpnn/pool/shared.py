"""Data sets that the server and all its workers read from one copy in memory."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bpnn.fitting.dataset import Dataset, Split

SMALL_BYTES = 100_000  # cheaper to send along with each slice than to keep in files


@dataclass(frozen=True)
class DataHandle:
    """What travels to a worker: a small data set whole, or a large one without its examples and the folder of those."""

    outline: Dataset
    folder: str = ""

    def open(self) -> Dataset:
        if not self.folder:
            return self.outline
        train, test = _mapped(self.folder)
        return replace(self.outline, train=train, test=test)


class SharedData:
    """Equal keys promise equal examples. The files go when this object does."""

    def __init__(self, key: Hashable, data: Dataset) -> None:
        self.key, self.handle = key, DataHandle(data)
        if data.train.x.nbytes > SMALL_BYTES:
            self._folder = TemporaryDirectory(prefix="bpnn-", ignore_cleanup_errors=True)
            for name, split in (("train", data.train), ("test", data.test)):
                np.save(Path(self._folder.name, f"{name}-x"), split.x)
                np.save(Path(self._folder.name, f"{name}-labels"), split.labels)
            nothing = Split(np.empty(0), np.empty(0))
            self.handle = DataHandle(replace(data, train=nothing, test=nothing), self._folder.name)
        self.dataset = self.handle.open()


@lru_cache(maxsize=2)
def _mapped(folder: str) -> list[Split]:
    return [
        Split(*(np.asarray(np.load(Path(folder, f"{name}-{part}.npy"), mmap_mode="r")) for part in ("x", "labels")))
        for name in ("train", "test")
    ]
