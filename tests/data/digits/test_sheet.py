import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from bpnn.data.digits import find_digits, one_digit
from bpnn.data.digits.sheet import find_sheet
from bpnn.data.idx import load_mnist
from bpnn.data.pictures import draw_strokes
from tests.support.desks import DESKS, POSES, on_desk, with_dark_edges
from tests.support.photos import read

SEVEN = draw_strokes([[(110, 90), (260, 85), (170, 310)], [(160, 200), (260, 195)]], 7, 400).crop((30, 0, 330, 400))
SHEET = ImageOps.colorize(SEVEN, "#223", "#dcd8cc")


def laid(sheet, degrees=0):
    desk, turned = Image.new("RGB", (750, 1000), (60, 45, 40)), sheet.convert("RGBA").rotate(degrees, expand=True)
    desk.paste(turned, (150, 250), turned)
    return desk


@pytest.mark.parametrize("desk", DESKS)
def test_a_sheet_on_a_desk_in_every_pose(desk):
    rng = np.random.default_rng(DESKS.index(desk))
    assert [read(on_desk(SHEET, desk, pose, rng)) for pose in POSES] == ["7"] * len(POSES)


@pytest.mark.parametrize("degrees", [0, 12, -35])
def test_the_sheet_comes_out_upright(degrees):
    sheet, on_sheet = find_sheet(laid(SHEET, degrees))
    assert sheet.size == pytest.approx(SHEET.size, abs=25)
    assert on_sheet.mean() > 0.95
    assert np.corrcoef(one_digit(laid(SHEET, degrees)).pixels.ravel(), one_digit(SHEET).pixels.ravel())[0, 1] > 0.95


def test_a_shadow_across_the_digit_does_not_end_the_sheet():
    light = np.repeat([1, 0.55], 200)[:, None, None]
    sheet, _ = find_sheet(laid(Image.fromarray((np.asarray(SHEET) * light).astype(np.uint8))))
    assert sheet.size == pytest.approx(SHEET.size, abs=25)


def test_a_thumb_on_the_sheet():
    picture = laid(SHEET)
    ImageDraw.Draw(picture).ellipse((100, 560, 230, 700), "#b07860")
    assert read(picture) == "7"


@pytest.mark.parametrize("desk", ["dark", "wood", "speckled"])
def test_a_blank_sheet_is_not_a_light_digit(desk):
    assert find_digits(on_desk(Image.new("RGB", (300, 400), "#ddd"), desk, "tilted", np.random.default_rng(0))) == []


def test_dark_edges():
    rng = np.random.default_rng(0)
    assert [read(with_dark_edges(SHEET, rng)) for _ in range(6)] == ["7"] * 6
    assert read(ImageOps.expand(ImageOps.expand(SEVEN, (100, 0), 255), (6, 0), 0)) == "7"  # thin and pure black


@pytest.mark.parametrize("is_tight", [False, True])
def test_no_part_of_a_bare_digit_is_taken_for_a_sheet(is_tight):
    for x in load_mnist().test.x[:60]:
        light = Image.fromarray(x.reshape(28, 28)).resize((280, 280))
        light = (light.crop(light.getbbox()) if is_tight else light).convert("RGB")
        assert find_sheet(light) is find_sheet(ImageOps.invert(light)) is None
