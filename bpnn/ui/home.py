"""The Home page's state and views."""

import numpy as np
import streamlit as st
from pydantic import Field

from bpnn.data.defaults import default_recipe
from bpnn.data.demo import as_row, standard_demo, toggle
from bpnn.reading import ask
from bpnn.settings import Settings
from bpnn.storage import Model
from bpnn.teaching.diagram import compact_diagram
from bpnn.teaching.sigmoid import curve
from bpnn.training import train
from bpnn.ui.components import panel, views
from bpnn.ui.navigation import LESSONS, page_file
from bpnn.ui.screen import Screen
from bpnn.ui.sigmoid import SigmoidState


class HomeState(Settings):
    pixels: str = Field("101010101", pattern="^[01]{9}$")


@st.cache_resource(show_spinner=False)
def _trained_demo() -> Model:
    data = standard_demo().dataset()
    return Model.of(train(data, default_recipe("demo")), data)


def live_network(screen: Screen[HomeState]) -> None:
    def clicked(action: str, _: str) -> None:
        pixels = toggle(screen.state.pixels, int(action)) if action.isdecimal() else action.removeprefix("show ")
        screen.change(pixels=pixels)

    model, x, demo = _trained_demo(), as_row(screen.state.pixels), standard_demo()
    answer = ask(model, x)
    outputs = [f"{name} {y:.2f}" for name, y in zip(model.classes, answer.outputs, strict=True)]
    diagram = compact_diagram(model.network.weights, [x, *(y[0] for y in answer.trace.y)], outputs, 270)
    shapes = dict(zip(demo.names, demo.images[::3], strict=True))
    panel("hero", views("home").hero(screen.state.pixels, shapes, diagram, answer), screen.guarded(clicked))


def ideas() -> None:
    example = SigmoidState(mover="neuron")
    y, _ = curve(np.array(example.point))
    panel("ideas", views("home").ideas(views("neuron").neuron(example.neuron, example.point, float(y))))


def path() -> None:
    lessons = [(name, lesson) for name, lesson in LESSONS.items() if lesson.summary]
    for number, (column, (name, lesson)) in enumerate(
        zip(st.columns(len(lessons), border=True), lessons, strict=True), 1
    ):
        column.page_link(page_file(name), label=f"**{number} · {lesson.title}**", icon=lesson.icon)
        column.caption(lesson.summary)
