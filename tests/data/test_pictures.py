import io
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps
from PIL.TiffImagePlugin import SAMPLEFORMAT

from bpnn.data.pictures import MAX_BYTES, WORKING_SIDE, draw_strokes, open_picture
from bpnn.errors import InputError

SEVEN = draw_strokes([[(70, 60), (200, 55), (130, 230)]], 16)


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def difference(picture, expected=SEVEN):
    return np.abs(np.asarray(picture.convert("L"), float) - np.asarray(expected)).mean()


def png_claiming(width, height):
    content = saved(SEVEN)
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize(
    ("mode", "kind"),
    [(mode, "PNG") for mode in ("1", "L", "LA", "P", "RGB", "RGBA")]
    + [("CMYK", "JPEG"), ("L", "JPEG"), ("RGB", "WEBP"), ("P", "GIF"), ("RGB", "BMP"), ("CMYK", "TIFF")],
)
def test_modes_and_formats(mode, kind):
    picture = open_picture(saved(SEVEN.convert(mode), kind))
    assert picture.mode == "RGB"
    assert difference(picture) < 2


@pytest.mark.parametrize(
    ("kind", "dtype", "black", "white"),
    [(kind, np.uint16, *ends) for kind in ("PNG", "TIFF") for ends in [(0, 65535), (0, 255), (0, 4095), (900, 1500)]]
    + [("TIFF", np.int32, *ends) for ends in [(0, 255), (0, 2**31 - 1), (-1000, 3000)]]
    + [("TIFF", np.float32, 0, white) for white in (1, 255, 65535)],
)
def test_deep_greys_of_any_range(kind, dtype, black, white):
    greys = (black + np.asarray(SEVEN) / 255 * (white - black)).astype(dtype)
    assert difference(open_picture(saved(Image.fromarray(greys), kind))) < 1


def test_a_tiff_of_32_bits_without_a_sign():
    greys = (np.asarray(SEVEN).astype(np.uint32) * 0x01010101).view(np.int32)
    signed, unsigned = (struct.pack("<HHIH", SAMPLEFORMAT, 3, 1, form) for form in (2, 1))
    content = saved(Image.fromarray(greys), "TIFF")
    assert content.count(signed) == 1
    assert difference(open_picture(content.replace(signed, unsigned))) < 1


def test_a_picture_that_is_all_but_black_is_brightened():
    assert difference(open_picture(saved(SEVEN.point(lambda grey: grey // 16).convert("RGB")))) < 1


def test_heic_comes_upright():
    content = (Path(__file__).parent / "seven_on_its_side.heic").read_bytes()  # with a note to turn it, as iPhones add
    assert difference(open_picture(content), SEVEN.crop((40, 0, 240, 280))) < 2
    with pytest.raises(InputError, match="damaged"):
        open_picture(content[:-300])


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize(("orientation", "turn"), [(3, 180), (6, 90), (8, 270)])
def test_exif_rotation(kind, orientation, turn):
    upright = SEVEN.crop((40, 0, 240, 280))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    assert difference(open_picture(saved(upright.rotate(turn, expand=True), kind, exif=exif)), upright) < 2


@pytest.mark.parametrize(("ink", "expected"), [("black", SEVEN), ("white", ImageOps.invert(SEVEN))])
def test_ink_on_a_transparent_background_shows(ink, expected):
    picture = Image.new("RGBA", SEVEN.size, ink)
    picture.putalpha(ImageOps.invert(SEVEN))
    assert difference(open_picture(saved(picture)), expected) < 1


def test_transparent_margins_take_the_colour_of_the_paper():
    picture = Image.new("RGBA", SEVEN.size)
    picture.paste(SEVEN.crop((20, 20, 260, 260)), (20, 20))
    assert difference(open_picture(saved(picture))) < 1


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_large_picture_comes_back_small(kind):
    picture = open_picture(saved(SEVEN.resize((4001, 3001)), kind))
    assert picture.width == WORKING_SIDE
    assert difference(picture.resize(SEVEN.size)) < 2


def test_fifty_megapixels_are_accepted():
    assert open_picture(saved(Image.new("L", (8160, 6144), 200), "JPEG")).getpixel((5, 5)) == (200, 200, 200)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7 and so on", "not a picture"),
        (saved(SEVEN, "PPM"), "not a picture"),
        (b"\0\0\0\x18ftypheic" + bytes(40), "damaged"),
        (b"\0\0\0\x18ftypavif" + bytes(40), "AVIF"),
        (saved(SEVEN)[:600], "cut off"),
        (saved(SEVEN, "JPEG")[:1500], "cut off"),
        (png_claiming(8000, 8000), "64.0 megapixels"),
        (png_claiming(10_000, 10_000), "megapixels"),
        (png_claiming(60_000, 60_000), "megapixels"),
        (png_claiming(1, 1_000_000), "pixels long"),
        (bytes(MAX_BYTES + 1), "MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause_in_one_line(content, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        open_picture(content)
    assert "\n" not in str(refusal.value)


def test_a_stroke_has_the_width_of_the_pen_and_round_ends():
    ink = 1 - np.asarray(draw_strokes([[(40, 100), (240, 100)]], 20)) / 255
    assert ink.sum() == pytest.approx(200 * 20 + np.pi * 10**2, rel=0.02)
    assert (ink[100, 32], ink[91, 31]) == (1, 0)


def test_one_point_is_a_dot_and_no_point_is_nothing():
    assert (1 - np.asarray(draw_strokes([[(50, 50)]], 20)) / 255).sum() == pytest.approx(np.pi * 10**2, rel=0.05)
    assert draw_strokes([[]], 20, size=64).getextrema() == (255, 255)


def test_drawing_and_the_bundled_network_do_not_load_the_picture_path():
    code = "import sys, bpnn.bundled, bpnn.data.pictures; print('scipy.ndimage' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
