"""The Home page's state and views."""

from functools import partial

import numpy as np
import streamlit as st
from pydantic import Field

from bpnn.data.defaults import default_recipe
from bpnn.data.demo import as_row, standard_demo, toggle
from bpnn.formats.checked import Checked
from bpnn.inference import Answer, ask
from bpnn.storage import Model
from bpnn.teaching.course.catalogue import FILES
from bpnn.teaching.course.progress import Progress
from bpnn.teaching.diagram import compact_diagram
from bpnn.teaching.sigmoid import Neuron, curve
from bpnn.training import train
from bpnn.ui.charts.neuron import inputs_and_weights, sum_and_output
from bpnn.ui.framework import library
from bpnn.ui.framework.components import panel, views
from bpnn.ui.framework.drag import Frame
from bpnn.ui.framework.navigation import PAGES, go_to, page_file
from bpnn.ui.framework.screen import Screen, row


class HomeState(Checked):
    pixels: str = Field("101010101", pattern="^[01]{9}$")


@st.cache_resource(show_spinner=False)
def _trained_demo() -> Model:
    data = standard_demo().dataset()
    return Model.of(train(data, default_recipe("demo")), data)


def answer_to(pixels: str) -> Answer:
    return ask(_trained_demo(), as_row(pixels))


def way_in(screen: Screen[HomeState]) -> None:
    id = library.next_lesson()
    has_begun = any(library.progress(one) != Progress() for one in FILES)

    def go() -> None:
        library.open_page("course", lesson=id or "", place=library.progress(id or "").place, previewing=False)

    with row(vertical_alignment="center"):
        label = "Start the course" if not has_begun else "Continue" if id else "See the course again"
        screen.button(label, go, "Eight lessons of about ten minutes.", type="primary", icon=":material/school:")
        if id:
            st.caption(
                f"Lesson {list(FILES).index(id) + 1} of {len(FILES)}: {library.lesson(id).title}", width="stretch"
            )
        screen.button(
            "I have a class code",
            partial(go_to, "join"),
            "Join your teacher's class.",
            type="tertiary",
            icon=PAGES["join"].icon,
        )


def live_network(screen: Screen[HomeState]) -> None:
    def clicked(action: str, _: str) -> None:
        pixels = toggle(screen.state.pixels, int(action)) if action.isdecimal() else action.removeprefix("show ")
        screen.change(pixels=pixels)

    model, x, demo = _trained_demo(), as_row(screen.state.pixels), standard_demo()
    answer = answer_to(screen.state.pixels)
    outputs = [f"{name} {y:.2f}" for name, y in zip(model.classes, answer.outputs, strict=True)]
    diagram = compact_diagram(model.network.weights, [x, *(y[0] for y in answer.trace.y)], outputs, 270)
    shapes = dict(zip(demo.names, demo.images[::3], strict=True))
    screen.panel("hero", views("home").hero(screen.state.pixels, shapes, diagram, answer), clicked)


def ideas() -> None:
    example = Neuron()
    y, _ = curve(np.array(example.u))
    now = Frame(inputs_and_weights(dict(example)) | sum_and_output(example.u, y))
    panel("ideas", views("home").ideas(views("sigmoid").neuron(now)))


def path() -> None:
    entries = [(name, entry) for name, entry in PAGES.items() if entry.summary]
    with st.container(key="path"):
        for name, entry in entries:
            card = st.container(border=True, height="stretch", gap=None)
            card.page_link(page_file(name), label=f"**{entry.title}**", icon=entry.icon)
            card.caption(entry.summary)
