"""Points that a student clicks onto the plane or draws as a curve, also while the run goes on."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial

import numpy as np
import streamlit as st

from bpnn.data.curves import SHAPES, Curve
from bpnn.data.dots import Dots
from bpnn.data.plane import POINT_CLASSES
from bpnn.errors import InputError
from bpnn.fitting.batches import Batches
from bpnn.fitting.run import Run
from bpnn.formats.numbers import ANY_NUMBER
from bpnn.pool.job import Job
from bpnn.pool.shared import SharedData
from bpnn.ui.charts.fits import other_examples
from bpnn.ui.framework.components import views
from bpnn.ui.framework.drag import Frame, draggable, pack
from bpnn.ui.framework.sliders import Slider
from bpnn.ui.runs.experiments import Experiment
from bpnn.ui.runs.student import pool, student
from bpnn.ui.train.state import TrainScreen, catch_up, is_outdated, reset, start, train_further

NOISE = Slider.of_field(Curve, "noise", 0.05)
ERASER = -1
_PENS = {**{label: f"{'●◆■'[label]} {name}" for label, name in enumerate(POINT_CLASSES)}, ERASER: "Erase"}


def curve_controls(screen: TrainScreen) -> None:
    def put(name: str, value: object) -> None:
        _afresh(screen, partial(screen.put, f"data.curve.{name}", value))

    shapes = {shape: shape.capitalize() for shape in SHAPES} | {"drawn": "Draw your own"}
    screen.control(st.pills, "data.curve.shape", partial(put, "shape"), shapes, label_visibility="collapsed", wrap=True)
    if (curve := screen.state.data.curve) and not screen.state.data.takes_points:
        _noise_slider(screen, curve, partial(put, "noise"))


@lru_cache(maxsize=64)
def noise_frames(curve: Curve) -> str:
    figures = np.array([other_examples(curve.but(noise=stop).dataset()) for stop in NOISE.stops.tolist()], object)
    return pack({NOISE.name: NOISE.handle(curve.noise, {("inside", "figure"): figures})})


def _noise_slider(screen: TrainScreen, curve: Curve, put: Callable[[float], None]) -> None:
    draggable(
        screen,
        "noise",
        views("scenes").slider(Frame(NOISE.tracks(curve.noise)), NOISE),
        noise_frames(curve),
        lambda _, values: put(values[0]) if values else None,
        lambda _, text: put(ANY_NUMBER.read(text, NOISE.label)),
        {NOISE.name: str(curve.noise)},
        width=328,
    )


def pen_controls(screen: TrainScreen) -> None:
    pens = {0: "Draw", ERASER: "Erase"} if screen.state.data.curve else _PENS
    if screen.state.pen not in pens:
        screen.change(pen=0)
    screen.control(st.segmented_control, "pen", names=pens, label_visibility="collapsed")
    clear = partial(_afresh, screen, partial(screen.put, "data.dots", Dots(all=())))
    screen.button("Clear", clear, "Take away all the points.", icon=":material/ink_eraser:", type="tertiary")
    st.caption("Click on the picture to place points, also while it trains.")
    screen.listen("points", lambda numbers, _: _place(screen, list(map(float, numbers.split()))), {})


def _afresh(screen: TrainScreen, change: Callable[[], None]) -> None:
    """Change the data. Any run that was under way or over starts again on them."""
    job = catch_up(screen)
    change()
    reset(screen)
    if job and (job.running or job.run.stop):
        with suppress(InputError):  # no point is left
            start(screen)


def _place(screen: TrainScreen, numbers: list[float]) -> None:
    places, pen, choice = list(zip(numbers[::2], numbers[1::2], strict=False)), screen.state.pen, screen.state.data
    if not (choice.dots and choice.takes_points):  # the click crossed a change of data
        return

    def edited(dots: Dots, update: int = 0) -> Dots:
        reach = (0.3, 0.25) if choice.curve else (0.2, 0.2)
        return dots.erasing(places, reach, update) if pen == ERASER else dots.adding(places, pen, update)

    job, dots = catch_up(screen), edited(choice.dots)
    if dots == choice.dots:
        return
    if job and job.run.updates and job.run.stop != "diverged" and not is_outdated(screen.state):
        with suppress(InputError):  # this run can take no more, or the points need another network
            _join(screen, job, edited)
            return screen.put("data.dots", dots)
    _afresh(screen, partial(screen.put, "data.dots", dots))


def _join(screen: TrainScreen, job: Job, edited: Callable[[Dots, int], Dots]) -> None:
    """The run goes on from the weights that it has."""

    def new_data(run: Run) -> SharedData:
        choice = Experiment.of(job).data
        assert choice.dots
        data = student().data(choice.but(dots=edited(choice.dots, run.updates)))
        if Batches(data.dataset, run.recipe, run.updates).outputs != run.network.sizes[-1]:
            raise InputError("The number of classes has changed.")
        return data

    pool().change_data(job, new_data)
    if job.run.stop:
        train_further(screen, job)
