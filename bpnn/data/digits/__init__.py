"""The one path from a picture to the 28×28 pixels that a network receives: ink, crop, scale, centre."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from bpnn.arrays import Array
from bpnn.data.digits.clutter import pen_patches
from bpnn.data.digits.framing import centre_by_mass, merely_shrunk, scale_to_box
from bpnn.data.digits.grouping import group_into_digits
from bpnn.data.digits.ink import above_grain, ink_contrast
from bpnn.data.digits.morphology import highest
from bpnn.data.digits.ruling import without_ruling
from bpnn.data.pictures import working_copy
from bpnn.errors import InputError

SMALLEST_DIGIT = 6  # pixels high
SMALLEST_SIDE = 140  # smaller pictures are enlarged
STEEPNESS = 900  # an edge of ink, if it went on across the whole picture, would change by at least so many grey levels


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
    picture = working_copy(picture)
    if max(picture.size) < SMALLEST_DIGIT or min(picture.size) < 2:
        return []
    zoom = -(-SMALLEST_SIDE // max(picture.size))  # in a tiny picture, strokes are too thin to measure
    picture = picture.resize((picture.width * zoom, picture.height * zoom), Image.Resampling.BICUBIC)
    contrast, faintest = above_grain(ink_contrast(picture))
    gentlest = STEEPNESS / max(*picture.size, SMALLEST_SIDE * zoom)
    ink, patches = pen_patches(without_ruling(contrast, faintest), faintest, gentlest)
    digits = group_into_digits(patches, smallest=max(SMALLEST_DIGIT * zoom, max(ink.shape) / 50))
    if not digits:
        return []

    clean = np.zeros_like(ink)
    for digit in digits:
        clean[digit.rows, digit.columns] = 1
    ink = ink * highest(clean > 0, 1)  # with the soft edges of the strokes
    uncentred, found = merely_shrunk(ink), []
    for digit in digits:
        crop = digit.cut_out(ink[digit.rows, digit.columns])
        scaled = scale_to_box(crop)
        found.append(Stages(ink, crop, scaled, centre_by_mass(scaled), uncentred))
    return found


def one_digit(picture: Image.Image) -> Stages:
    """The picture's only digit."""
    digits = find_digits(picture)
    if not digits:
        raise InputError("No digit found. Write one digit that stands out clearly from its background.")
    if len(digits) > 1:
        raise InputError(f"This picture seems to hold several digits ({len(digits)}). Crop it to one.")
    return digits[0]
