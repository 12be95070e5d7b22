"""Made-up photos of handwriting: paper, ruling, pen, light and camera, each chosen at random."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from bpnn.arrays import Array
from bpnn.backprop import forward
from bpnn.bundled import bundled_model
from bpnn.data.digits import find_digits
from bpnn.data.digits.forms import FORMS, write
from bpnn.data.pictures import draw_strokes

SCENES = ("plain", "shadow", "ruled", "squared", "coloured", "chalk", "pencil", "table", "tight", "small", "margin")
WIDTH, HEIGHT = 900, 700

_RING = [(60 + 30 * np.sin(angle), 140 - 50 * np.cos(angle)) for angle in np.linspace(0, 2 * np.pi, 30)]
SEVERAL = draw_strokes([_RING, [(120, 92), (185, 90), (150, 190)], [(232, 90), (230, 190)]], 7)  # 071
TOUCHING = draw_strokes([_RING, [(96, 90), (94, 190)]], 7)  # 01


def photo(digits: str, scene: str, rng: np.random.Generator) -> bytes:
    """A JPEG file of the digits in a row; with no digits, of the bare scene."""
    paper = rng.uniform(190, 245) + rng.uniform(-10, 10, 3)
    pen = np.array([(25, 25, 30), (30, 45, 150), (180, 35, 40), (30, 110, 60)][rng.integers(4)], float)
    if scene == "coloured":
        paper, pen = rng.uniform(0, 255, (2, 3))
        while np.linalg.norm(paper - pen) < 130:
            pen = rng.uniform(0, 255, 3)
    elif scene == "chalk":
        paper, pen = rng.uniform(15, 80, 3), rng.uniform(190, 250, 3)
    elif scene == "pencil":
        pen = paper * rng.uniform(0.55, 0.75)

    pixels = np.ones((HEIGHT, WIDTH, 1)) * paper
    if scene in ("ruled", "squared"):
        colour = np.array([(140, 170, 215), (150, 150, 150), (100, 100, 115)][rng.integers(3)]) * paper / 255
        pixels += _ruling(scene == "squared", rng) * (colour - pixels)
    elif scene == "margin":
        pixels += _ruling(False, rng) * rng.uniform(0, 1) * (np.array([140, 170, 215]) * paper / 255 - pixels)
        colour = np.array([(215, 70, 80), (235, 140, 160), (70, 90, 170), (60, 60, 60)][rng.integers(4)]) * paper / 255
        pixels += _margin(rng) * (colour - pixels)
    ink = _handwriting(digits, scene, rng)
    pixels += ink * (1 - rng.uniform(0, 0.6 if scene == "pencil" else 0.3) * _clouds(90, rng)) * (pen - pixels)
    if scene == "table":
        sheet = Image.new("L", (WIDTH, HEIGHT))
        corners = np.array([(0.1, 0.05), (0.9, 0.05), (0.9, 0.95), (0.1, 0.95)]) + rng.uniform(-0.09, 0.09, (4, 2))
        ImageDraw.Draw(sheet).polygon((corners * (WIDTH, HEIGHT)).ravel().tolist(), fill=255)
        wood = np.array([120, 85, 55]) * rng.uniform(0.3, 1.3) * (0.8 + 0.3 * _clouds(60, rng))
        pixels = wood + _share(sheet) * (pixels - wood)

    pixels *= 1 - rng.uniform(0.05, 0.3) * _clouds(3, rng)
    if scene == "shadow" or rng.random() < 0.3:
        shade = Image.fromarray(np.uint8(255) * (_clouds(3, rng)[..., 0] > 0.55))
        pixels *= 1 - rng.uniform(0.25, 0.55) * _share(shade.filter(ImageFilter.GaussianBlur(rng.uniform(2, 30))))
    picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).filter(ImageFilter.GaussianBlur(rng.uniform(0, 1)))
    grain = rng.normal(0, rng.uniform(1, 6), (HEIGHT, WIDTH, 1))
    picture = Image.fromarray((np.asarray(picture) + grain).clip(0, 255).astype(np.uint8))
    if scene == "tight" and digits:
        picture = picture.crop(Image.fromarray(ink[..., 0] > 0.5).getbbox())
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=int(rng.integers(60, 95)))
    return file.getvalue()


def _handwriting(digits: str, scene: str, rng: np.random.Generator) -> Array:
    size = rng.uniform(35, 80) if scene == "small" else rng.uniform(130, 450) / max(1, len(digits)) ** 0.8
    pen = max(2.5, size * rng.uniform(0.01, 0.03 if scene == "pencil" else rng.choice([0.04, 0.16])))
    strokes, right = [np.zeros((0, 2))], 0.0
    for digit in digits:
        strokes += [stroke * size + (right, 0) for stroke in write(rng.choice(list(FORMS[int(digit)].values())), rng)]
        right = np.vstack(strokes)[:, 0].max() + pen + size * rng.uniform(0.08, 0.5)
    corner = np.maximum((WIDTH - right, HEIGHT - size), 0) * rng.uniform(0.3, 0.7, 2)
    drawn = draw_strokes([(stroke + corner).tolist() for stroke in strokes], pen, WIDTH)
    return 1 - _share(drawn)[:HEIGHT]


def _ruling(squared: bool, rng: np.random.Generator) -> Array:
    """Lines that are tilted, converge a little and bend a little."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    tilt, spacing, thickness = rng.normal(0, 0.08), rng.uniform(35, 170), rng.uniform(1, 4)
    across = (y + tilt * x) * (1 + x * rng.normal(0, 4e-5)) + rng.uniform(0, 5) * np.sin(x / 200)
    places = [across, x - tilt * y] if squared else [across]
    distance = np.min([np.abs((place + rng.uniform(0, spacing)) % spacing - spacing / 2) for place in places], axis=0)
    return np.clip(thickness / 2 + 0.5 - distance, 0, 1)[..., None]


def _margin(rng: np.random.Generator) -> Array:
    """One line from top to bottom, or two close together."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    beside = x - rng.normal(0, 0.04) * (y - HEIGHT / 2) - WIDTH * rng.choice([rng.uniform(0.07, 0.35), 0.88])
    distance = np.minimum(abs(beside), abs(beside - rng.choice([0, 0, 10])))
    return np.clip(rng.uniform(1.5, 5) / 2 + 0.5 - distance, 0, 1)[..., None]


def _clouds(count: int, rng: np.random.Generator) -> Array:
    """Smooth random values from 0 to 1, with so many rises and falls across the picture."""
    coarse = Image.fromarray(rng.integers(0, 256, (count, count), np.uint8))
    return _share(coarse.resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC))


def _share(grey: Image.Image) -> Array:
    return np.asarray(grey)[..., None] / 255


def read(picture: Image.Image) -> str:
    """The digits that the bundled network finds in a picture."""
    network = bundled_model().network
    return "".join(str(forward(network, digit.pixels.reshape(1, -1)).y[-1].argmax()) for digit in find_digits(picture))
