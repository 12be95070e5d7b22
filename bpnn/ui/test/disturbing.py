"""Sliders that shift, turn and speckle a digit, while the answers above them follow."""

import threading
import weakref
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache, cached
from markupsafe import Markup

from bpnn.arrays import Array
from bpnn.data.augment import perturb
from bpnn.data.doubts import Doubt
from bpnn.formats.numbers import ANY_NUMBER
from bpnn.storage import Model
from bpnn.ui.framework.components import views
from bpnn.ui.framework.drag import Frame, draggable, pack
from bpnn.ui.framework.sliders import Slider
from bpnn.ui.test.answers import answer_card
from bpnn.ui.test.state import Disturbance, TestScreen

_STEPS = {"shift_x": 1, "shift_y": 1, "degrees": 10, "noise": 0.05}
SLIDERS = {name: Slider.of_field(Disturbance, name, step) for name, step in _STEPS.items()}


@dataclass(frozen=True)
class Question:
    """A digit before any disturbance, and the networks that are asked about it."""

    pixels: Array | None
    asked: Mapping[str, tuple[Model, str]]  # by title, each with its origin
    prompt: str
    truth: str
    doubt: Doubt

    def received(self, disturbance: Disturbance) -> Array | None:
        if self.pixels is None or disturbance == Disturbance():
            return self.pixels
        return perturb(self.pixels, **dict(disturbance))

    def cards(self, disturbance: Disturbance) -> list[Markup]:
        pixels = self.received(disturbance)
        return [
            answer_card(title, origin, model, pixels, self.prompt, self.truth, self.doubt)
            for title, (model, origin) in self.asked.items()
        ]


def _key(question: Question, disturbance: Disturbance) -> Hashable:
    networks = tuple((title, weakref.ref(model), origin) for title, (model, origin) in question.asked.items())
    pixels = None if question.pixels is None else question.pixels.tobytes()
    return networks, pixels, question.truth, question.doubt, disturbance


@cached(LRUCache(3_000_000, getsizeof=len), key=_key, condition=threading.Condition())
def frames(question: Question, disturbance: Disturbance) -> str:
    handles = {}
    for name, slider in SLIDERS.items():
        stops = [] if question.pixels is None else slider.stops.tolist()
        cards = zip(*(question.cards(disturbance.but(**{name: stop})) for stop in stops), strict=True)
        tracks = {(f"answer {n}", "html"): np.array(card, object) for n, card in enumerate(cards)}
        handles[name] = slider.handle(getattr(disturbance, name), tracks)
    return pack(handles)


def offer(screen: TestScreen, question: Question) -> None:
    def released(name: str, values: list[float]) -> None:
        if name in SLIDERS and values:
            screen.put(f"disturbance.{name}", values[0])

    def acted(name: str, text: str) -> None:
        if name in SLIDERS:
            released(name, [ANY_NUMBER.read(text, SLIDERS[name].label)])
        else:
            screen.change(disturbance=Disturbance())

    disturbance = screen.state.disturbance
    now = Frame({key: track for name, value in disturbance for key, track in SLIDERS[name].tracks(value).items()})
    html, texts = views("scenes").sliders(now, SLIDERS.values()), {name: str(value) for name, value in disturbance}
    html += views("scenes").button("reset", "Put it back", "Set all four sliders to 0.")
    draggable(screen, "disturb", html, frames(question, disturbance), released, acted, texts)
