"""Testing on digits: a drawing, a photo or a test picture, read by the student's network and the bundled one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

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
from bpnn.ui.framework.boxes import number_field
from bpnn.ui.framework.components import panel, views
from bpnn.ui.framework.tab import held
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.runs.student import student
from bpnn.ui.test import corrections, insight
from bpnn.ui.test.answers import answer_card
from bpnn.ui.test.canvas import canvas, drawing
from bpnn.ui.test.state import Disturbance, Picture, TestScreen, work

SOURCES = {"draw": "Draw", "photo": "Photo", "example": "Test picture"}
_PROMPTS = {"draw": "Draw a digit in the box.", "photo": "Upload or take a photo of one digit.", "example": ""}


@dataclass(frozen=True)
class _Found:
    """What became of a drawing or a photo on its way to 28×28."""

    picture: Picture | None = None
    stages: dict[str, str] = field(default_factory=dict)
    refusal: str = ""


class _FoundByInput(dict[str, _Found]):
    pass


def _read(source: str, image: Callable[[], Image] | None) -> None:
    found = _Found()
    try:
        if image:
            stages = one_digit(image())
            shown = {"Ink": stages.ink, "Cropped": stages.crop, "Scaled to 20": stages.scaled}
            found = _Found(Picture.of(stages), {name: ink_picture(ink) for name, ink in shown.items()})
    except InputError as error:
        found = _Found(refusal=str(error))
    held(_FoundByInput)[source] = found
    work().change(pictures={**work().state.pictures, source: found.picture})


def _read_drawing() -> None:
    _read("draw", partial(drawing, "digit") if work().state.strokes.get("digit") else None)


def _input(screen: TestScreen) -> tuple[Array | None, str]:
    """The 28×28 pixels, if there are any, and the right answer, if it is known."""
    source = screen.state.digit_from
    truth, pixels = "", None
    if source == "draw":
        if work().state.strokes.get("digit") and "draw" not in held(_FoundByInput):  # after a restart
            _read_drawing()
        canvas(screen, "digit", _read_drawing)
    elif source == "photo":
        help = f"Up to {MAX_PIXELS // 10**6} megapixels. On a phone, this also offers the camera."
        screen.uploader(
            "A picture of one digit",
            lambda _, content: _read("photo", partial(open_picture, content)),
            MAX_BYTES,
            help=help,
        )
    else:
        number_field(screen, "example", width=280)
        data = student().data(DataChoice.standard("mnist")).dataset
        example = data.test[screen.state.example - 1 : screen.state.example]
        pixels, truth = example.inputs().reshape(28, 28), data.classes[example.labels[0]]
        st.html(views("test").large_picture(ink_picture(pixels)))
    screen.change(picture=None if source == "example" else work().state.pictures.get(source))
    if screen.state.picture:
        pixels = screen.state.picture.pixels(screen.state.centring)
    if pixels is not None and screen.state.disturbance != Disturbance():
        pixels = perturb(pixels, **dict(screen.state.disturbance))
    return pixels, truth


def test_digits(screen: TestScreen, own: Model | None, origin: str, offer_training: Callable[[], None]) -> None:
    with st.container(horizontal=True, gap="medium", key="input-and-answers"):
        with st.container(width=280):
            pixels, truth = _input(screen)
        with st.container(key="answers"):
            found = held(_FoundByInput).get(screen.state.digit_from, _Found())
            if found.picture != screen.state.picture:  # a link has replaced it
                found = _Found()
            original = own or bundled_model()
            asked = {"Your network": (own, origin)} if own else {}
            if corrected := corrections.so_far(original)[1:]:
                about = f"a copy that you corrected, {corrected[-1].accuracy:.1%} on test data"
                asked = {"Your network": (corrected[-1].model, about)}
                screen.not_in_link += " Your corrections cannot travel in a link: it opens the network without them."
            if screen.shows("bundled") or not asked:
                asked["Bundled network"] = bundled_model(), "ready trained"
            prompt = found.refusal or _PROMPTS[screen.state.digit_from]
            cards = [answer_card(title, about, model, pixels, prompt, truth) for title, (model, about) in asked.items()]
            panel("answer", views("test").side_by_side(cards, insight.alterations(screen.state, bool(found.stages))))
            with st.container():
                offer_training()
            title, (model, _) = next(iter(asked.items()))
            insight.show(screen, title, model, original, pixels, found.stages)
