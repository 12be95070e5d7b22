"""Testing on digits: a drawing, a photo or a test picture, read by the student's network and the bundled one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import streamlit as st

from bpnn.arrays import Array
from bpnn.bundled import bundled_model
from bpnn.data.digits import Stages, all_digits, digits_in_file
from bpnn.data.pictures import MAX_BYTES, MAX_PIXELS
from bpnn.errors import InputError
from bpnn.inference import ask
from bpnn.storage import Model
from bpnn.ui.charts.rasters import ink_picture
from bpnn.ui.framework.boxes import number_field
from bpnn.ui.framework.components import panel, views
from bpnn.ui.framework.tab import held
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.runs.student import in_a_worker, pool, student
from bpnn.ui.test import corrections, insight
from bpnn.ui.test.canvas import canvas, drawing
from bpnn.ui.test.disturbing import Question
from bpnn.ui.test.state import Picture, TestScreen, work

SOURCES = {"draw": "Draw", "photo": "Photo", "example": "Test picture"}
_PROMPTS = {"draw": "Draw a digit in the box.", "photo": "Upload or take a photo of handwritten digits.", "example": ""}


@dataclass(frozen=True)
class _Found:
    """What became of a drawing or a photo on its way to 28×28."""

    pictures: tuple[Picture, ...] = ()  # one for each digit, in reading order
    stages: tuple[dict[str, str], ...] = ()
    refusal: str = ""


class _FoundByInput(dict[str, _Found]):
    pass


def _read(source: str, find: Callable[[], list[Stages]]) -> None:
    try:
        digits = find()
        ink = ink_picture(digits[0].ink) if digits else ""
        stages = ({"Ink": ink, "Cropped": ink_picture(d.crop), "Scaled to 20": ink_picture(d.scaled)} for d in digits)
        found = _Found(tuple(map(Picture.of, digits)), tuple(stages))
    except InputError as error:
        found = _Found(refusal=str(error))
    held(_FoundByInput)[source] = found
    _choose(source, next(iter(found.pictures), None))


def _choose(source: str, picture: Picture | None) -> None:
    work().change(pictures={**work().state.pictures, source: picture})


def _read_drawing() -> None:
    _read("draw", lambda: in_a_worker(all_digits, drawing("digit")) if work().state.strokes.get("digit") else [])


def _show_all(screen: TestScreen, model: Model, pictures: tuple[Picture, ...]) -> None:
    """Several digits as the network reads them. The rest of the page is about the one that is chosen."""
    with suppress(InputError):  # the answer's card says why
        answers = [ask(model, picture.pixels(centring=True), picture.doubt) for picture in pictures]
        html = views("digits").several(answers, [picture == screen.state.picture for picture in pictures])
        screen.panel("digits", html, lambda number, _: _choose(screen.state.digit_from, pictures[int(number)]))


def _input(screen: TestScreen) -> tuple[Array | None, str]:
    """The 28×28 pixels, if there are any, and the right answer, if it is known."""
    source = screen.state.digit_from
    truth, pixels = "", None
    pool()  # the workers start while the student draws, or looks for a file
    if source == "draw":
        if work().state.strokes.get("digit") and "draw" not in held(_FoundByInput):  # after a restart
            _read_drawing()
        canvas(screen, "digit", _read_drawing)
    elif source == "photo":
        help = f"Up to {MAX_PIXELS // 10**6} megapixels. On a phone, this also offers the camera."
        screen.uploader(
            "A picture of one digit or several",
            lambda _, content: _read("photo", partial(in_a_worker, digits_in_file, content)),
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
    return pixels, truth


def test_digits(screen: TestScreen, own: Model | None, origin: str, offer_training: Callable[[], None]) -> None:
    with st.container(horizontal=True, gap="medium", key="input-and-answers"):
        with st.container(width=280):
            pixels, truth = _input(screen)
        with st.container(key="answers"):
            found = held(_FoundByInput).get(screen.state.digit_from, _Found())
            picture = screen.state.picture
            if picture not in (found.pictures or (None,)):  # a link has replaced it
                found = _Found()
            stages = dict(zip(found.pictures, found.stages, strict=True))[picture] if picture and found.stages else {}
            original = own or bundled_model()
            asked = {"Your network": (own, origin)} if own else {}
            if corrected := corrections.so_far(original)[1:]:
                about = f"a copy that you corrected, {corrected[-1].accuracy:.1%} on test data"
                asked = {"Your network": (corrected[-1].model, about)}
                screen.not_in_link += " Your corrections cannot travel in a link: it opens the network without them."
            if screen.shows("bundled") or not asked:
                asked["Bundled network"] = bundled_model(), "ready trained"
            prompt = found.refusal or _PROMPTS[screen.state.digit_from]
            model, _ = next(iter(asked.values()))
            if len(found.pictures) > 1:
                _show_all(screen, model, found.pictures)
            question = Question(pixels, asked, prompt, truth, picture.doubt if picture else "")
            cards = question.cards(screen.state.disturbance)
            panel("answer", views("test").side_by_side(cards, insight.alterations(screen.state, bool(stages))))
            with st.container():
                offer_training()
            insight.show(screen, question, original, stages)
