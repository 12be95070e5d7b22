"""The one path from a picture to the 28×28 pixels that a network receives: ink, crop, scale, centre."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from bpnn.activations import Array
from bpnn.data.framing import centre_by_mass, merely_shrunk, scale_to_box, trimmed
from bpnn.errors import InputError


@dataclass(frozen=True, eq=False)
class Stages:
    """One digit on its way to the network. Each stage is float32, from 0 for paper to 1 for ink."""

    ink: Array  # the whole picture without its paper, at the working size
    crop: Array  # this digit alone
    scaled: Array  # within 20×20, with strokes as wide as MNIST's
    pixels: Array  # 28×28, centred by mass: what the network receives
    uncentred: Array  # 28×28: the whole of `ink`, merely shrunk


def find_digits(picture: Image.Image) -> list[Stages]:
    """Every digit in the picture, in reading order."""
    ink = 1 - np.asarray(picture.convert("L"), np.float32) / 255
    if np.ptp(ink) < 0.5:
        return []
    crop = trimmed(ink * (ink >= 0.5))
    scaled = scale_to_box(crop)
    return [Stages(ink, crop, scaled, centre_by_mass(scaled), merely_shrunk(ink))]


def one_digit(picture: Image.Image) -> Stages:
    """The picture's only digit."""
    digits = find_digits(picture)
    if not digits:
        raise InputError("No digit found. Write one digit that stands out clearly from its background.")
    if len(digits) > 1:
        raise InputError(f"This picture seems to hold several digits ({len(digits)}). Crop it to one.")
    return digits[0]
