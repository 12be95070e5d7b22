"""The demo: three classes of three tiny pictures, small enough to watch every weight learn."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, StringConstraints, model_validator

from bpnn.arrays import Array
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset, Split
from bpnn.formats.checked import Checked

GridSize = Literal[3, 5, 8]
Pixels = Annotated[str, Field(pattern="^[01]*$", max_length=64)]  # row by row, 1 for ink
ClassName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=16)]

# Each row is a class: its clean shape, then two with a slip of the pen.
_PICTURES = (
    ("101 010 101", "101 010 100", "101 110 101"),
    ("010 111 010", "010 111 000", "011 111 010"),
    ("111 101 111", "011 101 111", "111 101 101"),
)


class Demo(Checked):
    size: GridSize = Field(title="Grid", description="Pixels along each side. Every pixel is one input.")
    names: tuple[ClassName, ClassName, ClassName] = Field(title="Class name")
    images: tuple[Pixels, ...] = Field(min_length=9, max_length=9)

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if any(len(image) != self.size**2 for image in self.images):
            raise InputError(f"Each picture needs {self.size**2} pixels.")
        if len(set(self.names)) < 3:
            raise InputError("The three classes need different names.")
        return self

    def toggled(self, image: int, pixel: int) -> Demo:
        return self.but(images=[toggle(old, pixel) if n == image else old for n, old in enumerate(self.images)])

    def dataset(self) -> Dataset:
        x, labels = np.array([as_row(image) for image in self.images]), np.repeat(np.arange(3), 3)
        unseen: list[Array] = []
        for row in range(9):
            unseen.append(_smudged(x[row], rivals=x[labels != labels[row]], taken=[*x, *unseen], first=row))
        return Dataset("Demo", self.names, Split(x, labels), Split(np.array(unseen), labels), (self.size, self.size))


def toggle(pixels: str, pixel: int) -> str:
    return "".join("10"[int(ink)] if n == pixel else ink for n, ink in enumerate(pixels))


def as_row(pixels: str) -> Array:
    return np.array(list(pixels), np.float32)


def as_pixels(row: Array) -> str:
    return "".join("1" if ink > 0.5 else "0" for ink in row.ravel())


def _flipped(row: Array, first: int, count: int) -> Array:
    changed = row.copy()
    pixels = (first + 11 * np.arange(count)) % len(row)
    changed[pixels] = 1 - changed[pixels]
    return changed


def _smudged(row: Array, rivals: Array, taken: list[Array], first: int) -> Array:
    """A test picture: a training picture with a few pixels flipped, new, and still unlike the other classes."""
    count = len(row) // 9

    def merit(candidate: Array) -> tuple[bool, float]:
        is_new = not any(np.array_equal(candidate, other) for other in taken)
        return is_new, min(float(np.abs(rivals - candidate).sum(axis=1).min()), 4 * count)

    candidates = [_flipped(row, first + start, flips) for flips in (count, count + 1) for start in range(len(row))]
    return max(candidates, key=merit)


def standard_demo(size: GridSize = 3) -> Demo:
    if size == 3:
        images = [picture.replace(" ", "") for row in _PICTURES for picture in row]
    else:
        down, across = np.abs(np.mgrid[:size, :size] - (size - 1) / 2)
        shapes = (down == across, np.minimum(down, across) < 1, np.abs(np.hypot(down, across) - size / 2 + 0.6) < 0.6)
        images = [
            as_pixels(_flipped(shape.ravel().astype(float), 5 * slips + 2 * n, slips))
            for n, shape in enumerate(shapes)
            for slips in range(3)
        ]
    return Demo.checked({"size": size, "names": ("Cross", "Plus", "Ring"), "images": images})
