"""The pictures that follow a drag: the server's time for a new state, and drags as the browser sees them."""

import math
import time
from statistics import median
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.timing import open_page
from bpnn.bundled import bundled_model
from bpnn.data.defaults import default_recipe
from bpnn.data.pictures import draw_strokes
from bpnn.formats.links import Note, encode
from bpnn.teaching.descent.landscapes import LANDSCAPES
from bpnn.teaching.descent.race import RACERS
from bpnn.teaching.perceptron.neurons import MAX_POINTS, Point
from bpnn.teaching.perceptron.rule import MAX_UPDATES, history
from bpnn.ui.descent import scene as descent
from bpnn.ui.descent.state import DescentState
from bpnn.ui.descent.terrain import terrain
from bpnn.ui.perceptron import scene as perceptron
from bpnn.ui.perceptron.state import PerceptronState
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.sigmoid import scene as sigmoid
from bpnn.ui.sigmoid.state import OTHERS, SigmoidState
from bpnn.ui.test import disturbing
from bpnn.ui.test.state import Disturbance, TestState
from bpnn.ui.train.sketching import noise_frames
from bpnn.ui.train.state import TrainState
from tests.support.browser import DIGITS, Server, launch, settle
from tests.support.dragging import Pointer, handle, middle, watch_traffic

RING = [Point(x1=round(2 * math.cos(n), 2), x2=round(2 * math.sin(n), 2), target=n % 2) for n in range(MAX_POINTS)]
CURVE = DataChoice.standard("curve")
EVERYONE = {"racers": list(RACERS)}
CASES = {  # the page, its state, and the handle to drag
    "Sigmoid, u": ("sigmoid", SigmoidState(), "u"),
    "Sigmoid, β, a neuron and four other curves": ("sigmoid", SigmoidState(mover="neuron", others=OTHERS), "beta"),
    "Perceptron, AND": ("perceptron", PerceptronState(), "arrow w"),
    "Perceptron, 12 points": ("perceptron", PerceptronState(points=RING, table=True), "weight w b"),
    "Hidden layer, 12 points": (
        "perceptron",
        PerceptronState(network="layer", points=RING, table=True),
        "arrow h2",
    ),
    "Descent, bowl": ("descent", DescentState(), "rate"),
    "Descent, two minima, four racers": ("descent", DescentState(**EVERYONE).moved_to("minima", 2), "rate"),
    "Descent, one weight, four racers": ("descent", DescentState().moved_to("minima", 1).but(**EVERYONE), "start"),
    "Test, a disturbed digit": ("test", TestState(digit_from="example", view="disturb"), "degrees"),
    "Train, a curve's noise": ("train", TrainState(data=CURVE, recipe=default_recipe("curve")), "noise"),
}
SEVEN = 1 - np.asarray(draw_strokes(DIGITS["7"], 20).resize((28, 28)), np.float32) / 255
QUESTION = disturbing.Question(SEVEN, {"Bundled network": (bundled_model(), "")}, "", "", "")
DRAWING = {  # each page's HTML and frames, for a state that is new with each n
    "sigmoid": lambda state, n: sigmoid.drawn(state.but(beta=1 + n / 1000), ()),
    "perceptron": lambda state, n: perceptron.drawn(state.but(rate=state.rate + n / 1000), (), None),
    "descent": lambda state, n: descent.drawn(state.but(rate=state.rate + n / 1000), ()),
    "test": lambda _, n: (QUESTION.cards(Disturbance())[0], disturbing.frames(QUESTION, Disturbance(degrees=n))),
    "train": lambda _, n: ("", noise_frames(CURVE.curve.but(noise=n / 100))),
}
# A pointer that moves in every frame, as a real one does. Playwright's own waits for a reply between moves.
_SWEEP = """async ([x, y, by]) => {
  const [scene, began, frames] = [document.querySelector(".scene"), performance.now(), 60];
  const pictures = new Set();
  for (let frame = 1; frame <= frames; frame++) {
    dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX: x + (by * frame) / frames, clientY: y }));
    await new Promise(requestAnimationFrame);
    pictures.add([...scene.querySelectorAll("[style]")].map((shape) => shape.style.cssText).join());
  }
  return [frames, pictures.size].map((count) => (1000 * count) / (performance.now() - began));
}"""
# From the release to the frame in which the server's picture has replaced the browser's.
_WATCH = """() => {
  window.answered = new Promise((resolve) => addEventListener("pointerup", ({ timeStamp }) => {
    const isWaiting = () => document.querySelector(".scene[data-moving]");
    const tick = () => isWaiting() ? requestAnimationFrame(tick) : resolve(performance.now() - timeStamp);
    requestAnimationFrame(tick);
  }, { once: true }));
}"""


def timed(function, *arguments):
    began = time.process_time()
    result = function(*arguments)
    return 1000 * (time.process_time() - began), result


def on_the_server():
    print(
        f"Each landscape's contours, once: at most {max(timed(terrain, one)[0] for one in LANDSCAPES.values()):.0f} ms"
    )
    for title, (page, state, *_) in CASES.items():
        runs = [timed(DRAWING[page], state, n) for n in range(21)]
        html, frames = runs[0][1]
        print(
            f"{title}: {median(ms for ms, _ in runs):.1f} ms for a new state; HTML {len(html) / 1000:.0f} KB, "
            f"frames {len(frames) / 1000:.0f} KB"
        )
    taken, _ = timed(history, PerceptronState(points=RING).problem, MAX_UPDATES)
    print(f"{MAX_UPDATES:,} updates of the rule, in a worker: {taken:.0f} ms")


def in_the_browser(browser, url):
    for title, (name, state, dragged) in CASES.items():
        page = open_page(browser, f"{url}/{name}?{urlencode(encode(name, state, Note()))}")
        traffic, pointer, results = watch_traffic(page), Pointer(page), []
        settle(page)
        for turn in range(7):
            page.wait_for_timeout(2500 if turn == 0 else 300)
            (x, y), before = middle(handle(page, dragged)), len(traffic)
            pointer.press((x, y))
            shown, moved = page.evaluate(_SWEEP, [x, y, -120 if turn % 2 else 120])
            during = len(traffic) - before
            page.evaluate(_WATCH)
            pointer.release()
            taken = page.evaluate("window.answered")
            settle(page)
            results.append((shown, moved, during, taken, sum(traffic[before:]) / 1000))
        shown, moved, _, taken, size = map(median, zip(*results, strict=True))
        print(
            f"{title}: {moved:.0f} of {shown:.0f} frames a second are new pictures, with "
            f"{sum(result[2] for result in results)} messages; exact {taken:.0f} ms after release, for {size:.0f} KB"
        )
        page.close()


if __name__ == "__main__":
    on_the_server()
    with sync_playwright() as playwright, Server() as server:
        in_the_browser(launch(playwright), server.url)
