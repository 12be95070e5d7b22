"""A picture of a sheet, laid on a made-up desk and photographed again."""

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

DESKS = ("dark", "coloured", "light", "wood", "speckled", "checked", "cluttered")
POSES = ("straight", "tilted", "perspective", "cut", "far", "near")
SIZE = (750, 1000)


def on_desk(sheet, desk, pose, rng):
    corners = _corners(sheet.size, pose, rng)
    sheet = ImageOps.contain(sheet.convert("RGB"), (round(np.ptp(corners, axis=0).max()),) * 2).convert("RGBA")
    laid = sheet.transform(SIZE, Image.Transform.PERSPECTIVE, _view(corners, sheet.size), Image.Resampling.BILINEAR)
    picture = _desk(desk, rng)
    shadow = ImageChops.offset(laid.getchannel("A"), *rng.integers(-4, 5, 2).tolist()).filter(ImageFilter.BoxBlur(3))
    picture.paste("black", mask=shadow.point(np.round(np.arange(256) * rng.uniform(0, 0.5)).tolist()))
    picture.paste(laid, mask=laid)
    light = 1 - rng.uniform(0, 0.35) * _noise((3, 3), rng)
    pixels = np.asarray(picture.filter(ImageFilter.GaussianBlur(rng.uniform(0, 1.2)))) * light
    return Image.fromarray((pixels + rng.normal(0, rng.uniform(0, 4), light.shape)).clip(0, 255).astype(np.uint8))


def with_dark_edges(sheet, rng):
    """As from a scanner or a copier: bands along one to four sides, which need not be level."""
    sheet = ImageOps.contain(sheet.convert("RGB"), (800, 800))
    bands = rng.integers(6, 70, 4) * (rng.permutation(4) <= rng.integers(4))
    dark = (int(rng.integers(0, 70)),) * 3
    picture = ImageOps.expand(sheet, tuple(bands.tolist()), dark)
    return picture.rotate(rng.choice([0, rng.uniform(-2, 2)]), Image.Resampling.BILINEAR, fillcolor=dark)


def _corners(size, pose, rng):
    longest = rng.uniform(*{"far": (200, 330), "near": (720, 900), "cut": (550, 850)}.get(pose, (370, 650)))
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * np.array(size) / max(size) * longest / 2
    corners *= min(1, 0.98 * SIZE[0] / np.ptp(corners[:, 0]))
    if pose == "perspective":
        corners[:2, 0] *= rng.uniform(0.6, 0.9)
        corners[:, 1] *= rng.uniform(0.7, 1)
    angle = np.radians(rng.uniform(-1, 1) * {"straight": 0, "tilted": 35, "near": 5}.get(pose, 12))
    corners = corners @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    room = np.maximum(np.array(SIZE) - np.ptp(corners, axis=0), 0) / 2
    shift = rng.choice([-1, 1], 2) * (room + 0.08 * longest) if pose == "cut" else rng.uniform(-1, 1, 2) * room
    return corners + np.array(SIZE) / 2 + shift


def _view(corners, size):
    """Pillow's eight numbers for the perspective that puts a sheet's corners at these places."""
    own = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
    rows = [
        row
        for (x, y), (u, v) in zip(corners, own, strict=True)
        for row in ([x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y])
    ]
    return np.linalg.solve(rows, own.ravel()).tolist()


def _desk(desk, rng):
    wood = np.array([190, 140, 95]) * rng.uniform(0.35, 1.2)
    colours = {"dark": rng.uniform(10, 70, 3), "light": rng.uniform(205, 245) + rng.uniform(-10, 10, 3), "wood": wood}
    pixels = np.ones((*SIZE[::-1], 1)) * colours.get(desk, wood if desk == "cluttered" else rng.uniform(20, 220, 3))
    if desk in ("wood", "cluttered"):
        pixels *= 1 - rng.uniform(0.15, 0.55) * _noise(rng.permutation([5, rng.integers(40, 300)]), rng) ** 2
    elif desk == "speckled":
        pixels *= 1 - rng.uniform(0.2, 0.7) * _noise([rng.integers(60, 400)] * 2, rng)
    elif desk == "checked":
        y, x = np.mgrid[: SIZE[1], : SIZE[0]] // rng.integers(20, 120) % 2
        pixels *= 1 - rng.uniform(0.1, 0.35) * (x + y)[..., None]
    picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    for _ in range(3 * (desk == "cluttered")):  # pens and cups
        pen, (x, y), colour = ImageDraw.Draw(picture), rng.random(2) * SIZE, tuple(rng.integers(0, 255, 3).tolist())
        pen.line([x, y, *rng.normal((x, y), 200)], colour, int(rng.integers(6, 22)))
        pen.circle((rng.random(2) * SIZE).tolist(), rng.uniform(30, 90), colour[::-1])
    return picture


def _noise(counts, rng):
    coarse = Image.fromarray(rng.integers(0, 256, tuple(counts), np.uint8))
    return np.asarray(coarse.resize(SIZE, Image.Resampling.BICUBIC))[..., None] / 255
