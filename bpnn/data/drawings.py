"""Classes of a student's own, each with a few drawings."""

import base64
import json
from typing import Annotated, Self

import numpy as np
from PIL import Image
from pydantic import Field, model_validator

from bpnn.arrays import Array
from bpnn.data.augment import SIDE, distort
from bpnn.data.demo import ClassName
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset, Split
from bpnn.formats.checked import Checked
from bpnn.formats.json_files import read_json_file
from bpnn.formats.migrations import DRAWINGS_FILE
from bpnn.formats.text import plain, quoted

MAX_CLASSES, MAX_EACH = 5, 40
MAX_FILE_BYTES = 200_000
INK_SIDE = 22  # the rest is room for augmentation to move it in
TITLE = "Your drawings"

Bitmap = Annotated[str, Field(pattern="^[A-Za-z0-9+/]{131}=$")]  # 28×28 bits in base 64


def as_bitmap(drawing: Image.Image) -> str | None:
    """Dark ink, cropped, scaled to fit and centred. None if there is none."""
    ink = drawing.convert("L").point(lambda grey: 255 * (grey < 128))
    if (box := ink.getbbox()) is None:
        return None
    ink = ink.crop(box)
    width, height = (max(1, round(side * INK_SIDE / max(ink.size))) for side in ink.size)
    cells, bits = np.asarray(ink.resize((width, height), Image.Resampling.BOX)), np.zeros((SIDE, SIDE), bool)
    top, left = (SIDE - height) // 2, (SIDE - width) // 2
    bits[top : top + height, left : left + width] = cells > 0.3 * cells.max()
    return base64.b64encode(np.packbits(bits).tobytes()).decode()


def as_ink(bitmap: str) -> Array:
    return np.unpackbits(np.frombuffer(base64.b64decode(bitmap), np.uint8)).reshape(SIDE, SIDE).astype(np.float32)


def as_inputs(bitmap: str) -> Array:
    """Blurred, so that two lines a pixel apart still look alike to a network that has seen only a few."""
    steps = np.arange(SIDE)
    blur = np.exp(-((steps - steps[:, None]) ** 2) / 2) / np.sqrt(2 * np.pi)
    return np.minimum(1.5 * blur @ as_ink(bitmap) @ blur, 1).astype(np.float32).ravel()


class DrawnClass(Checked):
    name: ClassName = Field(title="Class name")
    pictures: tuple[Bitmap, ...] = Field((), max_length=MAX_EACH, title="A class")


class Drawings(Checked):
    classes: tuple[DrawnClass, ...] = Field(
        (DrawnClass(name="Cat"), DrawnClass(name="Not cat")),
        min_length=2,
        max_length=MAX_CLASSES,
        title="The list of classes",
    )

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len({plain(one.name) for one in self.classes}) < len(self.classes):
            raise InputError("The classes need different names.")
        return self

    def changing(self, number: int, **changes: object) -> Self:
        return self.but(classes=[one.but(**changes) if n == number else one for n, one in enumerate(self.classes)])

    def dataset(self) -> Dataset:
        if empty := [one.name for one in self.classes if not one.pictures]:
            raise InputError(f"Each class needs a drawing, and three or more are better. {quoted(empty[0])} has none.")
        x = np.array([as_inputs(picture) for one in self.classes for picture in one.pictures])
        examples = Split(x, np.array([label for label, one in enumerate(self.classes) for _ in one.pictures]))
        return Dataset(TITLE, tuple(one.name for one in self.classes), examples, examples[:0], (SIDE, SIDE), distort)


def write_drawings(drawings: Drawings) -> str:
    return json.dumps({"format": "bpnn drawings", "version": DRAWINGS_FILE.version, **drawings.model_dump()}, indent=1)


def read_drawings(content: bytes) -> Drawings:
    fields = read_json_file(content, "bpnn drawings", DRAWINGS_FILE, MAX_FILE_BYTES)
    return Drawings.checked({"classes": None, **fields})
