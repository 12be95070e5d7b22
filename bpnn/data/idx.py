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
        path = _find(folder, prefixes, "images")
        images[split] = read_idx(path, dimensions=3)
        if path.name.lower().startswith("emnist"):  # it stores each picture column by column
            images[split] = _read_only(np.ascontiguousarray(images[split].transpose(0, 2, 1)))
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
    names = _class_names(path, classes.tolist())
    return Dataset(name or folder.resolve().name, names, train, test, (shape[0], shape[1]), augmentation)


def _class_names(images: Path, labels: list[int]) -> tuple[str, ...]:
    """The labels, or the characters that EMNIST's mapping file gives them in lines such as "10 65"."""
    mapping = images.with_name(images.name.partition("-test-")[0] + "-mapping.txt")
    if not mapping.is_file():
        return tuple(map(str, labels))
    try:
        rows = [line.split() for line in mapping.read_text("ascii").splitlines() if line.strip()]
        characters = {int(label): chr(int(code)) for label, code, *_ in rows}
        return tuple(characters[label] for label in labels)
    except OSError, ValueError, OverflowError, KeyError:
        raise InputError(f"{mapping.name} must give a character's code for each label, as in “10 65”.") from None


def _read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def _find(folder: Path, prefixes: tuple[str, ...], content: str) -> Path:
    wanted = [f"{prefix}-{content}" for prefix in prefixes]
    files = [path for path in sorted(folder.iterdir()) if path.is_file()]
    # Hidden files are not data: macOS puts a "._" file beside each one that it copies.
    found = [path for path in files if not path.name.startswith(".") and any(w in path.name.lower() for w in wanted)]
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
