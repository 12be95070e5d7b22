"""The Home page's state and views."""

import numpy as np
import streamlit as st
from pydantic import Field

from bpnn.data.defaults import default_recipe
from bpnn.data.demo import as_row, standard_demo, toggle
from bpnn.formats.checked import Checked
from bpnn.inference import ask
from bpnn.storage import Model
from bpnn.teaching.diagram import compact_diagram
from bpnn.teaching.sigmoid import Neuron, curve
from bpnn.training import train
from bpnn.ui.framework.components import panel, views
from bpnn.ui.framework.navigation import PAGES, page_file
from bpnn.ui.framework.screen import Screen


class HomeState(Checked):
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
    screen.panel("hero", views("home").hero(screen.state.pixels, shapes, diagram, answer), clicked)


def ideas() -> None:
    example = Neuron()
    y, _ = curve(np.array(example.u))
    panel("ideas", views("home").ideas(views("neuron").neuron(example, example.u, float(y))))


def path() -> None:
    entries = [(name, entry) for name, entry in PAGES.items() if entry.summary]
    with st.container(key="path"):
        for number, (name, entry) in enumerate(entries, 1):
            card = st.container(border=True, height="stretch", gap=None)
            card.page_link(page_file(name), label=f"**{number} · {entry.title}**", icon=entry.icon)
            card.caption(entry.summary)
