"""The one path from a picture to the 28×28 pixels that a network receives: ink, crop, scale, centre."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from bpnn.arrays import Array
from bpnn.data.digits.clutter import may_be_a_blot, pen_patches
from bpnn.data.digits.framing import centre_by_mass, merely_shrunk, scale_to_box
from bpnn.data.digits.grouping import group_into_digits
from bpnn.data.digits.ink import above_grain, ink_contrast, with_paper_around
from bpnn.data.digits.morphology import highest
from bpnn.data.digits.pair_spotter import chance_of_a_pair
from bpnn.data.digits.patch import Patch
from bpnn.data.digits.ruling import without_ruling
from bpnn.data.digits.sheet import find_sheet
from bpnn.data.doubts import Doubt
from bpnn.data.pictures import open_picture, working_copy
from bpnn.errors import InputError

MAX_DIGITS = 100
SMALLEST_DIGIT = 6  # pixels high
SMALLEST_SIDE = 140  # smaller pictures are enlarged
PAIR_CHANCE = 0.15  # from which a mark is doubted; a needless doubt costs less than a wrong answer
STEEPNESS = 900  # an edge of ink, if it went on across the whole picture, would change by at least so many grey levels


@dataclass(frozen=True, eq=False)
class Stages:
    """One digit on its way to the network. Each stage is float32, from 0 for paper to 1 for ink."""

    ink: Array  # the whole picture without its paper, at the working size
    crop: Array  # this digit alone
    scaled: Array  # within 20×20, with strokes as wide as MNIST's
    pixels: Array  # 28×28, centred by mass: what the network receives
    uncentred: Array  # 28×28: the whole of `ink`, merely shrunk
    doubt: Doubt  # why this may not be one digit, however sure a network is of it


def find_digits(picture: Image.Image) -> list[Stages]:
    """Every digit in the picture, in reading order."""
    picture = working_copy(picture)
    if max(picture.size) < SMALLEST_DIGIT or min(picture.size) < 2:
        return []
    picture = working_copy(with_paper_around(picture))
    zoom = -(-SMALLEST_SIDE // max(picture.size))  # in a tiny picture, strokes are too thin to measure
    picture = picture.resize((picture.width * zoom, picture.height * zoom), Image.Resampling.BICUBIC)
    gentlest = STEEPNESS / max(*picture.size, SMALLEST_SIDE * zoom)
    picture, on_sheet = find_sheet(picture) or (picture, True)
    contrast, faintest = above_grain(ink_contrast(picture))
    ink, patches = pen_patches(without_ruling(contrast, faintest) * on_sheet, faintest, gentlest)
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
        pixels = centre_by_mass(scaled)
        found.append(Stages(ink, crop, scaled, pixels, uncentred, _doubt(digit, pixels, contrast)))
    return found


def _doubt(digit: Patch, pixels: Array, contrast: Array) -> Doubt:
    if may_be_a_blot(digit, contrast):
        return "blot"
    return "touching" if digit.was_cut_off or chance_of_a_pair(pixels) > PAIR_CHANCE else ""


def all_digits(picture: Image.Image) -> list[Stages]:
    """As `find_digits`, but a picture with none or too many is refused."""
    if not (digits := find_digits(picture)):
        raise InputError("No digit found. Write one that stands out clearly from its background.")
    if len(digits) > MAX_DIGITS:
        raise InputError(f"This picture seems to hold {len(digits)} digits; the limit is {MAX_DIGITS}. Crop it.")
    return digits


def digits_in_file(content: bytes) -> list[Stages]:
    return all_digits(open_picture(content))


def one_digit(picture: Image.Image) -> Stages:
    """The picture's only digit."""
    digits = all_digits(picture)
    if len(digits) > 1:
        raise InputError(f"This picture seems to hold several digits ({len(digits)}). Crop it to one.")
    return digits[0]
