"""Arrays as small pictures for HTML."""

import base64
import io

import numpy as np
from PIL import Image, ImageColor

from bpnn.arrays import Array
from bpnn.teaching.markup import PALETTE

_SHADES = np.linspace(-1, 1, 31)[:, None]
_ENDS = np.where(_SHADES < 0, ImageColor.getrgb(PALETTE["negative"]), ImageColor.getrgb(PALETTE["positive"]))
_SIGNED_PALETTE = np.hstack([_ENDS, 255 * np.abs(_SHADES)]).astype(np.uint8).tobytes()  # zero is clear
CLASS_COLOURS = ("negative", "positive", "forward")
_STRENGTHS = 32
_CLASS_PALETTE = bytes(
    part
    for colour in CLASS_COLOURS
    for strength in range(_STRENGTHS)
    for part in (*ImageColor.getrgb(PALETTE[colour]), 256 * strength // _STRENGTHS)
)


def _address(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def ink_picture(ink: Array) -> str:
    """Dark ink on white, from values between 0 and 1."""
    return _address(Image.fromarray((255.5 - 255 * ink.clip(0, 1)).astype(np.uint8)))


@np.errstate(all="ignore")
def signed_picture(values: Array) -> str:
    """Positive and negative in their colours, from values between −1 and 1."""
    shades = np.round((np.nan_to_num(values).clip(-1, 1) + 1) * (len(_SHADES) // 2)).astype(np.uint8)
    image = Image.fromarray(shades)
    image.putpalette(_SIGNED_PALETTE, "RGBA")
    return _address(image)


def class_picture(labels: Array, strengths: Array) -> str:
    """Each pixel in its class's colour, at a strength from 0 to 1."""
    image = Image.fromarray((labels * _STRENGTHS + np.nan_to_num(strengths) * (_STRENGTHS - 1)).astype(np.uint8))
    image.putpalette(_CLASS_PALETTE, "RGBA")
    return _address(image)


def to_unit(values: Array, axis: int | None = None) -> Array:
    """Scaled so that the largest size is 1."""
    return values / np.maximum(np.abs(values).max(axis=axis, keepdims=True), 1e-30)


def mosaic(tiles: Array, columns: int) -> Array:
    """Pictures of one size as a grid, with a gap between them."""
    rows = -(-len(tiles) // columns)
    padded = np.pad(tiles, ((0, rows * columns - len(tiles)), (1, 1), (1, 1)))
    _, height, width = padded.shape
    return padded.reshape(rows, columns, height, width).swapaxes(1, 2).reshape(rows * height, columns * width)
