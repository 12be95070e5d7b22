"""MNIST, and any other folder of four IDX files in its layout."""

import gzip
import math
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from bpnn.arrays import Array
from bpnn.data.augment import distort
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset, Split

MNIST_FOLDER = Path(__file__).parent / "mnist"
MAX_BYTES = 2**30


@cache
def load_mnist() -> Dataset:
    return read_mnist()


def read_mnist() -> Dataset:
    """A copy that is not kept, for a server that holds its own in shared memory."""
    return load_idx_folder(MNIST_FOLDER, "MNIST")


def load_idx_folder(folder: Path, name: str = "") -> Dataset:
    images, labels = {}, {}
    for split, prefixes in (("train", ("train",)), ("test", ("t10k", "test"))):
        images[split] = read_idx(_find(folder, prefixes, "images"), dimensions=3)
        labels[split] = read_idx(_find(folder, prefixes, "labels"), dimensions=1)
        if len(images[split]) != len(labels[split]):
            raise InputError(f"{folder} has {len(images[split]):,} {split} images but {len(labels[split]):,} labels.")
    shape = images["train"].shape[1:]
    if images["test"].shape[1:] != shape:
        raise InputError(f"The training and test images in {folder} differ in size.")
    classes = np.flatnonzero(np.bincount(np.concatenate(list(labels.values()))))
    if len(classes) < 2:
        raise InputError(f"The labels in {folder} have only one class, so there is nothing to tell apart.")
    train, test = (
        Split(images[split].reshape(len(images[split]), -1), _read_only(np.searchsorted(classes, labels[split])))
        for split in ("train", "test")
    )
    augmentation = distort if shape == (28, 28) else None
    return Dataset(
        name or folder.resolve().name, tuple(map(str, classes)), train, test, (shape[0], shape[1]), augmentation
    )


def _read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def _find(folder: Path, prefixes: tuple[str, ...], content: str) -> Path:
    wanted = [f"{prefix}-{content}" for prefix in prefixes]
    found = [
        path for path in sorted(folder.iterdir()) if path.is_file() and any(w in path.name.lower() for w in wanted)
    ]
    if not found:
        raise InputError(f"{folder} has no IDX file with {wanted[0]} in its name.")
    if len({path.name.lower().removesuffix(".gz").replace(".", "-") for path in found}) > 1:
        raise InputError(f"{folder} has several {wanted[0]} files ({found[0].name}, {found[-1].name}). Keep one set.")
    return found[0]


def read_idx(path: Path, dimensions: int) -> Array:
    """A read-only array of bytes. The file holds 0, 0, 8, the number of dimensions, their sizes, and then the data."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            header = file.read(4 + 4 * dimensions)
            if header[:4] != bytes([0, 0, 8, dimensions]):
                raise InputError(f"{path.name} is not an IDX file of bytes in {dimensions} dimension(s).")
            shape = [int.from_bytes(header[start : start + 4]) for start in range(4, 4 + 4 * dimensions, 4)]
            size = math.prod(shape)
            if not 0 < size <= MAX_BYTES:
                raise InputError(f"{path.name} says that it holds {size:,} bytes; it must be 1 to {MAX_BYTES:,}.")
            content = file.read(size)
            if len(content) < size or file.read(1):
                raise InputError(f"{path.name} is not as long as its header says. It may be cut off.")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path.name} cannot be read: {error}") from None
    return np.frombuffer(content, np.uint8).reshape(shape)
