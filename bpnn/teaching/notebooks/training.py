"""A run as a notebook: the same examples, first weights, order and recipe, in PyTorch."""

import base64
import io
import zipfile
from typing import Any

import numpy as np

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array
from bpnn.data import augment
from bpnn.fitting.batches import VALIDATION_SHARE
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.history import SPLIT_NAMES
from bpnn.fitting.run import Run
from bpnn.formats.archives import MB
from bpnn.teaching.notebooks.cells import notebook

NAME = "network.ipynb"
MAX_WRITTEN_OUT = 2000  # numbers; more are packed
MAX_INSIDE = 2 * MB  # of arrays; a notebook's editor labours under more


def _arrays(data: Dataset) -> dict[str, Array]:
    arrays = {"x": data.train.x, "answers": data.train.labels}
    if len(data.test):
        arrays |= {"test_x": data.test.x, "test_answers": data.test.labels}
    return arrays if data.stays is None else arrays | {"stays": data.stays}


def fits_inside(data: Dataset) -> bool:
    return sum(array.nbytes for array in _arrays(data).values()) <= MAX_INSIDE


def data_file(data: Dataset) -> bytes:
    """An .npz file. NumPy's own writer takes several times as long, to save a tenth."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in _arrays(data).items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return file.getvalue()


def data_file_name(notebook_name: str) -> str:
    return notebook_name.removesuffix(".ipynb") + "-data.npz"


def training_notebook(run: Run, data: Dataset, name: str = NAME) -> str:
    """Unless the examples fit inside, it reads the `data_file` that lies beside it under its `data_file_name`."""
    arrays = _arrays(data)
    if not fits_inside(data):
        return _written(run, data, file=data_file_name(name))
    if sum(array.size for array in arrays.values()) > MAX_WRITTEN_OUT:
        return _written(run, data, packed=base64.b64encode(data_file(data)).decode())
    return _written(run, data, arrays=arrays)


def zipped_with_data(run: Run, data: Dataset) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(NAME, training_notebook(run, data))
        archive.writestr(data_file_name(NAME), data_file(data))
    return file.getvalue()


def mnist_notebook(run: Run, data: Dataset) -> str:
    """It fetches MNIST itself, so `data` need not hold the pictures."""
    return _written(run, data, fetches_mnist=True)


def _written(run: Run, data: Dataset, **source: Any) -> str:
    recipe, scores = run.recipe, run.history[-1].scores
    return notebook(
        "training.ipynb.txt",
        source=source,
        data=data,
        recipe=recipe,
        run=run,
        sizes=run.network.sizes,
        has_bytes=data.train.x.dtype == np.uint8,
        has_test="test" in scores,
        validates=recipe.validation and (data.stays is not None or "validation" in scores),
        validation_share=VALIDATION_SHARE,
        off=ACTIVATIONS[recipe.output].off,
        gains=[2 if ACTIVATIONS[name].is_one_sided else 1 for name in recipe.activations],
        rates={update: recipe.rate_after(update) for update in (0, *dict(recipe.rate_changes))},
        augment=augment,
        ours={SPLIT_NAMES[split]: score for split, score in scores.items()},
    )
