"""A trained network as a file: an .npz of plain arrays, one of which is JSON text. Loading one runs no code."""

import io
import json
import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, Self
from zipfile import ZipFile

import numpy as np
from pydantic import PositiveInt, model_validator

from bpnn.arrays import Array
from bpnn.data.tables.encoding import Encoding, TableDataset
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset, Quantity
from bpnn.fitting.recipe import Recipe
from bpnn.fitting.run import Run
from bpnn.formats.archives import MB, open_archive
from bpnn.formats.checked import Checked
from bpnn.formats.migrations import SAVED_NETWORK
from bpnn.network import Network

MAX_MODEL_BYTES = 64 * MB  # both as a file and unpacked
MAX_ABOUT_BYTES = 2 * MB
FOREIGN = "The file is not a network saved by bpnn."


@dataclass(frozen=True, eq=False)
class Model:
    """A network with all that is needed to ask it about a new example."""

    network: Network
    recipe: Recipe
    data_name: str
    classes: tuple[str, ...]
    image_shape: tuple[int, int] | None = None
    encoding: Encoding | None = None  # for a network that was trained on a table
    quantities: tuple[Quantity, ...] = ()  # in place of classes

    @classmethod
    def of(cls, run: Run, data: Dataset) -> Self:
        encoding = data.encoding if isinstance(data, TableDataset) else None
        return cls(run.network, run.recipe, data.name, data.classes, data.image_shape, encoding, data.quantities)

    @property
    def output_names(self) -> tuple[str, ...]:
        return tuple(one.name for one in self.quantities) or self.classes[-self.network.sizes[-1] :]


class About(Checked):
    """The JSON part of a file."""

    format: Literal["bpnn"]
    version: PositiveInt
    recipe: Recipe
    data_name: str
    classes: tuple[str, ...]
    quantities: tuple[Quantity, ...]
    inputs: PositiveInt
    image_shape: tuple[PositiveInt, PositiveInt] | None
    encoding: Encoding | None

    @model_validator(mode="after")
    def _has_outputs(self) -> Self:
        if bool(self.classes) == bool(self.quantities) or len(self.classes) == 1:
            raise InputError("It must have either several classes or numbers to predict.")
        if self.recipe.one_output and len(self.classes) != 2:
            raise InputError("One output needs two classes.")
        return self

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The arrays that go with it, in the order of `Network.parameters`."""
        outputs = 1 if self.recipe.one_output else len(self.classes or self.quantities)
        layers = list(enumerate(pairwise((self.inputs, *self.recipe.hidden, outputs)), start=1))
        weights = {f"weights_{layer}": shape for layer, shape in layers}
        biases = {f"biases_{layer}": shape[1:] for layer, shape in layers if self.recipe.biases}
        return {**weights, **biases}


def save_model(model: Model) -> bytes:
    """The same model always gives the same bytes. One that `load_model` would refuse is refused here."""
    try:
        about = About.checked(
            {
                "format": "bpnn",
                "version": SAVED_NETWORK.version,
                "recipe": model.recipe,
                "data_name": model.data_name,
                "classes": model.classes,
                "quantities": model.quantities,
                "inputs": model.network.sizes[0],
                "image_shape": model.image_shape,
                "encoding": model.encoding,
            }
        )
        parameters = model.network.parameters
        if model.network.activations != model.recipe.activations or len(parameters) != len(about.shapes):
            raise InputError("Its layers are not those of its settings.")
        _check_size(sum(parameter.nbytes for parameter in parameters), "Its weights take")
        arrays: dict[str, Any] = dict(zip(about.shapes, parameters, strict=True))
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, about=np.bytes_(json.dumps(about.model_dump())), **arrays)
        load_model(file.getvalue())
    except InputError as error:
        raise InputError(f"This network cannot be saved. {error}") from None
    return file.getvalue()


def load_model(content: bytes) -> Model:
    _check_size(len(content), "The file is")
    if not content.startswith(b"PK"):
        raise InputError(FOREIGN)
    try:
        with open_archive(content, MAX_MODEL_BYTES) as archive:
            about = _read_about(archive)
            if sorted(archive.namelist()) != sorted(f"{name}.npy" for name in ["about", *about.shapes]):
                raise InputError("The file's arrays are not those of the layers in its settings.")
            parameters = [_read_array(archive, name, shape, "f") for name, shape in about.shapes.items()]
    except InputError:
        raise
    except Exception:  # zipfile, zlib, NumPy and json have a dozen kinds of error for broken bytes
        raise InputError("The file is damaged or cut off.") from None
    layers = len(about.recipe.activations)
    network = Network(parameters[:layers], parameters[layers:] or None, about.recipe.activations)
    if not network.is_finite():
        raise InputError("Some of the weights are not finite numbers.")
    return Model(
        network, about.recipe, about.data_name, about.classes, about.image_shape, about.encoding, about.quantities
    )


def _check_size(size: int, subject: str) -> None:
    if size > MAX_MODEL_BYTES:
        raise InputError(f"{subject} {size / MB:,.1f} MB; the limit is {MAX_MODEL_BYTES // MB} MB.")


def _read_about(archive: ZipFile) -> About:
    if "about.npy" not in archive.namelist():
        raise InputError(FOREIGN)
    if archive.getinfo("about.npy").file_size > MAX_ABOUT_BYTES:
        raise InputError(f"The settings and names take more than {MAX_ABOUT_BYTES // MB} MB.")
    fields = json.loads(_read_array(archive, "about", (), "S").item())
    if not isinstance(fields, dict) or fields.get("format") != "bpnn":
        raise InputError(FOREIGN)
    fields = SAVED_NETWORK.upgraded(fields, fields.get("version"))
    try:
        about = About.checked(fields)
    except InputError as error:
        raise InputError(f"The file's settings are not valid: {' '.join(str(error).split())[:200]}") from None
    if about.image_shape and math.prod(about.image_shape) != about.inputs:
        raise InputError("The picture size does not match the number of inputs.")
    if about.encoding and len(about.encoding.input_names) != about.inputs:
        raise InputError("The table's columns do not match the number of inputs.")
    return about


def _read_array(archive: ZipFile, name: str, shape: tuple[int, ...], kind: str) -> Array:
    """NumPy sets aside all the memory that an array's header asks for, so the header is checked first."""
    member = archive.getinfo(f"{name}.npy")
    with archive.open(member) as file:
        if np.lib.format.read_magic(file) != (1, 0):
            raise InputError(FOREIGN)
        its_shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        if dtype.kind != kind or (kind == "f" and dtype != np.float32):
            raise InputError(f"The array {name} holds the wrong type of value ({dtype.name}).")
        if its_shape != shape:
            raise InputError(f"The array {name} does not have the shape {shape} that the settings call for.")
        if file.tell() + math.prod(shape) * dtype.itemsize != member.file_size:
            raise InputError(f"The array {name} is not as long as its header says.")
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False)
