"""Pictures from files and from pen strokes."""

import io
import warnings
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from pi_heif import register_heif_opener  # type: ignore[import-untyped]
from PIL import Image, ImageDraw, ImageOps, UnidentifiedImageError
from PIL.TiffImagePlugin import SAMPLEFORMAT, TiffImageFile

from bpnn.arrays import Array
from bpnn.errors import InputError

MAX_BYTES = 30 * 2**20
MAX_PIXELS = 52_000_000  # a "50-megapixel" camera gives a little over 50 million
MAX_PIXELS_BY_FORMAT = {"WEBP": 13_000_000, "TIFF": 13_000_000}  # their decoders hold several copies of the picture
MAX_SIDE = 30_000
FORMATS = ("JPEG", "HEIF", "PNG", "WEBP", "GIF", "BMP", "TIFF")
WORKING_SIDE = 1000  # enough for a fine pen on a whole page

Stroke = Sequence[tuple[float, float]]

_DIM = 32  # of 255; all that is left of 12-bit colours in a 16-bit file
register_heif_opener()  # HEIC, as iPhones take
warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd metadata, and sizes that we refuse in our own words


def open_picture(content: bytes) -> Image.Image:
    """The picture in a file: upright, opaque, in RGB, and shrunk to the working size if it is larger."""
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is {len(content) / 2**20:.1f} MB; the limit is {MAX_BYTES // 2**20} MB.")
    try:
        picture = Image.open(io.BytesIO(content), formats=FORMATS)  # reads only the header
        _check_size(picture)
        small = _decode_small(picture)
    except InputError:
        raise
    except UnidentifiedImageError:
        raise InputError(_why_unknown(content)) from None
    except Image.DecompressionBombError, Image.DecompressionBombWarning:
        raise InputError(f"The picture is far over the limit of {MAX_PIXELS / 1e6:g} megapixels.") from None
    except Exception:  # each decoder has its own kinds of error for broken bytes
        raise InputError("The picture is damaged or cut off.") from None
    return working_copy(small)


def working_copy(picture: Image.Image) -> Image.Image:
    """Any picture as opaque RGB, no larger than the working size, and brightened if it is all but black."""
    picture = _opaque(_reduced(picture))
    picture.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.HAMMING)
    brightest = int(np.asarray(picture).max(initial=0))
    return picture.point(lambda level: level * 255 // brightest) if 0 < brightest < _DIM else picture


def draw_strokes(strokes: Sequence[Stroke], pen_width: float, size: int = 280) -> Image.Image:
    """Black ink on a white square, from a round pen that follows each stroke's (x, y) points."""
    fine = 2  # Pillow draws jagged edges, so we draw larger and then shrink
    picture = Image.new("L", (size * fine, size * fine), 255)
    pen, radius = ImageDraw.Draw(picture), max(pen_width * fine - 1, 0) / 2
    for stroke in filter(len, strokes):
        points = [(x * fine, y * fine) for x, y in stroke]
        pen.line(points, fill=0, width=max(1, round(pen_width * fine)))
        for x, y in points:
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), fill=0)
    return picture.reduce(fine)


def _why_unknown(content: bytes) -> str:
    if not content:
        return "The file is empty."
    if content[4:8] == b"ftyp" and content[8:11] == b"avi":
        return "AVIF pictures cannot be read. Save it as JPEG or PNG, or take a screenshot of it."
    names = ", ".join(FORMATS).replace("HEIF", "HEIC")
    return f"The file is damaged, or is not a picture in one of these formats: {names}."


def _check_size(picture: Image.Image) -> None:
    pixels, limit = picture.width * picture.height, MAX_PIXELS_BY_FORMAT.get(picture.format or "", MAX_PIXELS)
    if pixels > limit:
        raise InputError(
            f"The picture has {pixels / 1e6:.1f} megapixels; the limit for {picture.format} is {limit / 1e6:g}."
        )
    if max(picture.size) > MAX_SIDE:
        raise InputError(f"The picture is {max(picture.size):,} pixels long; the limit is {MAX_SIDE:,}.")


def _decode_small(picture: Image.Image) -> Image.Image:
    try:
        shrink = max(1, max(picture.size) // WORKING_SIDE)
        picture.draft(None, (-(-picture.width // shrink), -(-picture.height // shrink)))  # JPEG can skip the detail
        picture.load()
        small = _reduced(picture)
        small.info = dict(picture.info)  # it holds the note of which way is up
    finally:
        picture.close()  # frees the full-size pixels
    with suppress(Exception):  # a garbled note is no reason to refuse the picture
        ImageOps.exif_transpose(small, in_place=True)
    return small


def _reduced(picture: Image.Image) -> Image.Image:
    """In RGB or RGBA at under twice the working size. It goes a strip at a time, to make no full-size copy."""
    shrink = max(1, max(picture.size) // WORKING_SIDE)
    is_deep = picture.mode.startswith(("I", "F"))  # greys of 16 or 32 bits, which Pillow would cut off at 255
    mode = "F" if is_deep else "RGBA" if picture.has_transparency_data else "RGB"
    small = Image.new(mode, (-(-picture.width // shrink), -(-picture.height // shrink)))
    for row in range(0, small.height, 64):
        strip = picture.crop((0, row * shrink, picture.width, min((row + 64) * shrink, picture.height)))
        if is_deep:
            strip = Image.fromarray(_deep_greys(strip, picture))
        small.paste(strip.convert(mode).reduce(shrink), (0, row))
    return _stretched(small) if is_deep else small


def _deep_greys(strip: Image.Image, picture: Image.Image) -> Array:
    greys = np.asarray(strip)
    if isinstance(picture, TiffImageFile) and picture.mode == "I" and 2 not in picture.tag_v2.get(SAMPLEFORMAT, ()):
        greys = greys.view(np.uint32)  # the file's numbers have no sign, but Pillow gives them one
    return np.nan_to_num(greys.astype(np.float32), posinf=0, neginf=0)


def _stretched(deep: Image.Image) -> Image.Image:
    """From black to white. A file does not say how much of its range the camera uses: often 8 or 12 bits of the 16."""
    greys = np.nan_to_num(np.asarray(deep)).astype(float)
    return Image.fromarray(np.interp(greys, (greys.min(), greys.max()), (0, 255)).astype(np.uint8)).convert("RGB")


def _opaque(picture: Image.Image) -> Image.Image:
    """With a background behind the transparent parts, chosen so that the ink shows."""
    if picture.mode == "RGB":
        return picture
    pixels = np.asarray(picture)
    alpha = pixels[..., 3]
    solid = pixels[alpha > alpha.max() // 2][:, :3]
    if not len(solid):
        return Image.new("RGB", picture.size, "white")
    usual = np.median(solid, axis=0).astype(int)
    has_own_paper = len(solid) > alpha.size / 2 and np.ptp(solid, axis=0).max() > 40
    background = Image.new(
        "RGB", picture.size, tuple(usual) if has_own_paper else "black" if usual.mean() > 127 else "white"
    )
    background.paste(picture, mask=picture)
    return background
