"""Testing on digits: a drawing, a photo or a test picture, read by the student's network and the bundled one."""

from collections.abc import Callable

import streamlit as st
from PIL.Image import Image

from bpnn.arrays import Array
from bpnn.bundled import bundled_model
from bpnn.data.augment import perturb
from bpnn.data.digits import one_digit
from bpnn.data.pictures import MAX_BYTES, MAX_PIXELS, open_picture
from bpnn.errors import InputError
from bpnn.storage import Model
from bpnn.ui.charts.rasters import ink_picture
from bpnn.ui.framework.components import panel, views
from bpnn.ui.framework.screen import number_box
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.runs.student import student
from bpnn.ui.test import insight
from bpnn.ui.test.answers import answer_card
from bpnn.ui.test.canvas import canvas
from bpnn.ui.test.state import Disturbance, Picture, TestScreen, desk

SOURCES = {"draw": "Draw", "photo": "Photo", "example": "Test picture"}
_PROMPTS = {"draw": "Draw a digit in the box.", "photo": "Upload or take a photo of one digit.", "example": ""}


def _read(source: str, picture: Image) -> None:
    try:
        stages = one_digit(picture)
    except InputError as error:
        is_blank_canvas = source == "draw" and picture.convert("L").getextrema()[0] == 255
        desk().digits[source] = None, {}, "" if is_blank_canvas else str(error)
        return
    shown = {"Ink": stages.ink, "Cropped": stages.crop, "Scaled to 20": stages.scaled}
    desk().digits[source] = Picture.of(stages), {name: ink_picture(ink) for name, ink in shown.items()}, ""


def _read_photo(_: str, content: bytes) -> None:
    try:
        _read("photo", open_picture(content))
    except InputError as error:
        desk().digits["photo"] = None, {}, str(error)


def _input(screen: TestScreen) -> tuple[Array | None, str]:
    """The 28×28 pixels, if there are any, and the right answer, if it is known."""
    source = screen.state.digit_from
    if not desk().digits:  # a first visit, perhaps by a link
        desk().digits[source] = screen.state.picture, {}, ""
    truth, pixels = "", None
    if source == "draw":
        if drawn := canvas(screen, "digit", 18, lambda: desk().digits.update(draw=(None, {}, ""))):
            _read("draw", drawn)
    elif source == "photo":
        help = f"Up to {MAX_PIXELS // 10**6} megapixels. On a phone, this also offers the camera."
        screen.uploader("A picture of one digit", _read_photo, MAX_BYTES, help=help)
    else:
        screen.control(number_box, "example", width=280)
        data = student().data(DataChoice.standard("mnist")).dataset
        example = data.test[screen.state.example - 1 : screen.state.example]
        pixels, truth = example.inputs().reshape(28, 28), data.classes[example.labels[0]]
        st.html(views("test").large_picture(ink_picture(pixels)))
    screen.change(picture=desk().digits.get(source, (None,))[0])
    if screen.state.picture:
        pixels = screen.state.picture.pixels(screen.state.centring)
    if pixels is not None and screen.state.disturbance != Disturbance():
        pixels = perturb(pixels, **dict(screen.state.disturbance))
    return pixels, truth


def test_digits(screen: TestScreen, own: Model | None, origin: str, offer_training: Callable[[], None]) -> None:
    with st.container(horizontal=True, gap="medium", key="desk"):
        with st.container(width=280):
            pixels, truth = _input(screen)
        with st.container(key="answers"):
            _, stages, refusal = desk().digits.get(screen.state.digit_from, (None, {}, ""))
            original = own or bundled_model()
            asked = {"Your network": (own, origin)} if own else {}
            if (taught := desk().taught) and taught[0] is original.network:
                asked = {"Your network": (taught[1], "a copy that you corrected")}
                screen.not_in_link += " Your corrections cannot travel in a link: it opens the network without them."
            if screen.shows("bundled") or not asked:
                asked["Bundled network"] = bundled_model(), "ready trained"
            prompt = refusal or _PROMPTS[screen.state.digit_from]
            cards = [answer_card(title, about, model, pixels, prompt, truth) for title, (model, about) in asked.items()]
            panel("answer", views("test").side_by_side(cards, insight.alterations(screen.state, bool(stages))))
            with st.container():
                offer_training()
            title, (model, _) = next(iter(asked.items()))
            insight.show(screen, title, model, original, pixels, stages)
