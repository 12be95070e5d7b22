import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps
from scipy import ndimage

from bpnn.data.digits import find_digits, morphology, one_digit
from bpnn.data.digits.framing import resized, trimmed
from bpnn.data.digits.make_pair_spotter import pushed_together
from bpnn.data.idx import load_mnist
from bpnn.data.pictures import draw_strokes, open_picture
from bpnn.errors import InputError
from tests.support.photos import SCENES, photo, read

# Strokes in a box of 100×100.
RING = [(35 + 30 * np.sin(angle), 50 - 50 * np.cos(angle)) for angle in np.linspace(0, 2 * np.pi, 30)]
STROKES = {
    "0": [RING],
    "1": [[(30, 0), (28, 100)]],
    "4": [[(5, 0), (0, 55), (45, 55)], [(60, 5), (58, 100)]],  # the two strokes do not touch
    "5": [[(10, 12), (6, 45), (40, 42), (58, 62), (50, 92), (25, 100), (0, 90)], [(24, 2), (70, 0)]],  # nor these
    "7": [[(0, 2), (65, 0), (30, 100)], [(18, 52), (72, 50)]],
}


def placed(digit, size=160, left=70, top=60):
    return [[(left + x * size / 100, top + y * size / 100) for x, y in stroke] for stroke in STROKES[digit]]


def drawn(digit, pen=10, **place):
    return draw_strokes(placed(digit, **place), pen)


def likeness(picture, digit="7"):
    return np.corrcoef(one_digit(picture).pixels.ravel(), one_digit(drawn(digit)).pixels.ravel())[0, 1]


def ruled(picture, squared, shade):
    lines = Image.new("L", picture.size, 255)
    for place in range(-10, 300, 30):
        ImageDraw.Draw(lines).line([(0, place), (280, place + 12)], shade, 2)
        if squared:
            ImageDraw.Draw(lines).line([(place, 0), (place - 12, 280)], shade, 2)
    return Image.fromarray(np.minimum(picture, lines))


def test_stages():
    stages = one_digit(drawn("7", size=80, left=10, top=10))
    assert not stages.doubt
    for stage in (stages.ink, stages.crop, stages.scaled, stages.pixels, stages.uncentred):
        assert stage.dtype == np.float32
        assert 0 <= stage.min() < stage.max() <= 1
    assert stages.ink.shape == (280, 280)
    assert stages.crop.shape[0] == pytest.approx(90, abs=2)
    assert max(stages.scaled.shape) == 20
    assert stages.pixels.shape == stages.uncentred.shape == (28, 28)
    assert ndimage.center_of_mass(stages.pixels) == pytest.approx((14, 14), abs=0.5)
    assert max(ndimage.center_of_mass(stages.uncentred)) < 6


@pytest.mark.parametrize(("size", "left", "top", "pen"), [(40, 230, 5, 3), (270, 5, 5, 1), (200, 40, 40, 40)])
def test_size_place_and_pen_make_little_difference(size, left, top, pen):
    assert likeness(drawn("7", pen, size=size, left=left, top=top)) > 0.8


@pytest.mark.parametrize(
    ("ink", "paper"),
    [("white", "black"), ("yellow", "white"), ("red", "#008200"), ("#777", "#999"), ("white", "navy")],
)
def test_colours_make_no_difference(ink, paper):
    assert likeness(ImageOps.colorize(drawn("7"), ink, paper)) > 0.97


@pytest.mark.parametrize("light", [np.linspace(0.3, 1, 280), np.repeat([0.45, 1], 140)], ids=["fading", "sharp"])
def test_shadows(light):
    assert likeness(Image.fromarray((np.maximum(drawn("7"), 70) * light).astype(np.uint8))) > 0.95


@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize("shade", [0, 100, 190])
def test_ruling_is_not_ink(squared, shade):
    assert likeness(ruled(drawn("7"), squared, shade)) > 0.9
    assert find_digits(ruled(draw_strokes([], 1), squared, shade)) == []


@pytest.mark.parametrize("is_ruled", [False, True])
@pytest.mark.parametrize("place", [30, 90], ids=["beside", "through"])
def test_a_margin_line_is_not_a_one(is_ruled, place):
    def with_margin(picture):
        page = (ruled(picture, False, 190) if is_ruled else picture).convert("RGB")
        margin = Image.new("RGB", page.size, "white")
        ImageDraw.Draw(margin).line([(place, 0), (place + 4, 280)], "#c02030", 3)
        return ImageChops.darker(page, margin)

    assert likeness(with_margin(drawn("7"))) > 0.9
    assert find_digits(with_margin(draw_strokes([], 1))) == []


@pytest.mark.parametrize(("ink", "paper"), [("black", "white"), ("white", "black"), ("navy", "#ccb")])
@pytest.mark.parametrize("margin", [0, 4])
@pytest.mark.parametrize("pen", [25, 60])
def test_a_thick_one_cropped_tight(ink, paper, margin, pen):
    picture = drawn("1", pen)
    tight = ImageOps.expand(picture.crop(ImageOps.invert(picture).getbbox()), margin, 255)
    assert read(ImageOps.colorize(tight, ink, paper)) == "1"


def test_digits_that_touch_are_doubted_and_single_ones_are_not():
    examples, rng = load_mnist().test[:120], np.random.default_rng(0)  # the spotter learned from none of these
    inks = [trimmed(resized(x.reshape(28, 28) / 255, 112) > 0.5) for x in examples.x]
    pairs = [pushed_together(*two, 0, int(rng.integers(1, 8))) for two in zip(inks[::2], inks[1::2], strict=True)]

    def doubted(inks):
        return sum(any(digit.doubt for digit in find_digits(Image.fromarray(~np.pad(ink, 30)))) for ink in inks)

    assert doubted(pairs) >= 57
    assert doubted(inks) <= 2


def test_a_shadow_on_blank_paper_is_never_a_digit_beyond_doubt():
    rng = np.random.default_rng(0)
    for _ in range(30):
        shade, corner = Image.new("L", (400, 300), 230), rng.uniform(-30, 220, 2)
        ImageDraw.Draw(shade).ellipse([*corner, *(corner + rng.uniform(30, 200, 2))], int(rng.integers(110, 190)))
        assert all(digit.doubt for digit in find_digits(shade.filter(ImageFilter.GaussianBlur(rng.uniform(0, 5)))))


def test_specks_and_a_box_around_the_digit_are_left_out():
    box = [(15, 15), (265, 15), (265, 265), (15, 265), (15, 15)]
    assert likeness(draw_strokes([*placed("7"), box, [(240, 240)], [(40, 200)]], 8)) > 0.95


@pytest.mark.parametrize("digit", STROKES)
def test_separate_strokes_are_one_digit_even_when_cropped_tight(digit):
    picture = drawn(digit)
    assert read(picture) == digit
    box = ImageOps.invert(picture).getbbox()
    assert read(ImageOps.expand(picture.crop(box), 3 * (digit == "1"), 255)) == digit


@pytest.mark.parametrize("zoom", [1, 10])
def test_mnist_pictures_survive_the_path(zoom):
    examples = load_mnist().train[:30]
    answers = [read(Image.fromarray(x.reshape(28, 28)).resize((28 * zoom, 28 * zoom))) for x in examples.x]
    assert sum(answer == str(label) for answer, label in zip(answers, examples.labels, strict=True)) >= 29


def test_several_digits_come_in_reading_order():
    places = {"7": (20, 30), "1": (100, 22), "0": (170, 14), "4": (30, 160), "5": (130, 150)}
    picture = draw_strokes([line for digit, place in places.items() for line in placed(digit, 90, *place)], 6)
    assert read(picture) == "71045"
    with pytest.raises(InputError, match=r"several digits \(5\)"):
        one_digit(picture)


@pytest.mark.parametrize(("text", "pitch"), [("11", 25), ("10", 45), ("00", 80), ("00", 72)])
def test_close_digits_are_not_given_as_one(text, pitch):
    assert len(find_digits(draw_strokes(placed(text[0], 110, 40) + placed(text[1], 110, 40 + pitch), 7))) == 2


def test_a_wide_zero_is_not_cut_in_two():
    assert read(draw_strokes([[(20 + 3.4 * x, 70 + 1.3 * y) for x, y in RING]], 8)) == "0"


NOISE = np.random.default_rng(0).random((300, 300))
NOT_DIGITS = {
    **{colour: Image.new("RGB", (200, 150), colour) for colour in ("white", "grey", "black")},
    "transparent": Image.new("RGBA", (50, 50)),
    "one pixel": Image.new("L", (1, 1)),
    "one row": Image.fromarray(NOISE[:1] > 0.5),
    "gradient": Image.linear_gradient("L"),
    "vignette": ImageOps.invert(Image.radial_gradient("L")),
    "grain": Image.fromarray((120 + 30 * NOISE).astype(np.uint8)),
    "static": Image.fromarray((255 * NOISE).astype(np.uint8)),
    "small static": Image.fromarray((255 * NOISE[:28, :28]).astype(np.uint8)),
    "black and white static": Image.fromarray(NOISE > 0.5),
    "dust": Image.fromarray(NOISE > 0.01),
    "dot": draw_strokes([[(100, 100)]], 18),
    "dash": draw_strokes([[(60, 100), (200, 104)]], 12),
}


@pytest.mark.parametrize("name", NOT_DIGITS)
def test_no_digit(name):
    with pytest.raises(InputError, match="No digit found"):
        one_digit(NOT_DIGITS[name])


@pytest.mark.parametrize("scene", SCENES)
def test_made_up_photos(scene):
    assert read(open_picture(photo("3", scene, np.random.default_rng(SCENES.index(scene))))) == "3"


@pytest.mark.parametrize("reach", [(0, 1), (2, 5), (40, 13)])
def test_sliding_windows_agree_with_scipy(reach):
    values, window = (255 * NOISE[:30, :50]).astype(np.uint8), [2 * side + 1 for side in reach]
    assert np.array_equal(
        morphology.without_valleys(values, reach), ndimage.grey_closing(values, window, mode="nearest")
    )
    assert np.array_equal(
        morphology.without_ridges(values, reach), ndimage.grey_opening(values, window, mode="nearest")
    )
