"""Pictures from files and from pen strokes."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageOps

from bpnn.errors import InputError

MAX_PIXELS = 52_000_000  # a "50-megapixel" camera gives a little over 50 million
MAX_BYTES = 30 * 2**20
WORKING_SIDE = 900  # enough for a fine pen on a whole page; larger pictures are shrunk to this

Stroke = Sequence[tuple[float, float]]


def open_picture(content: bytes) -> Image.Image:
    try:
        picture = ImageOps.exif_transpose(Image.open(io.BytesIO(content))).convert("RGB")
    except OSError:
        raise InputError("This file is not a picture.") from None
    picture.thumbnail((WORKING_SIDE, WORKING_SIDE))
    return picture


def draw_strokes(strokes: Sequence[Stroke], pen_width: float, size: int = 280) -> Image.Image:
    """Black ink on a white square, from a round pen that follows each stroke's (x, y) points."""
    fine = 2  # Pillow draws jagged edges, so we draw larger and then shrink
    picture = Image.new("L", (size * fine, size * fine), 255)
    pen, radius = ImageDraw.Draw(picture), max(pen_width * fine - 1, 0) / 2
    for stroke in strokes:
        points = [(x * fine, y * fine) for x, y in stroke]
        pen.line(points, fill=0, width=max(1, round(pen_width * fine)))
        for x, y in points:
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), fill=0)
    return picture.reduce(fine)
