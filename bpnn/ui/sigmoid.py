"""The Sigmoid page's state and views."""

from typing import Annotated, Literal

import numpy as np
import streamlit as st
from pydantic import Field

from bpnn.activations import HIDDEN_ACTIVATIONS
from bpnn.formats.checked import Checked, OneOf
from bpnn.teaching.notation import as_html, number
from bpnn.teaching.sigmoid import DERIVATION, Neuron, curve, saturation_edge
from bpnn.ui.charts.figure import DASHES, SERIES, axis, dots, figure, line
from bpnn.ui.framework.components import chart, panel, views
from bpnn.ui.framework.screen import Screen, declared_options

OTHERS = [name for name in HIDDEN_ACTIVATIONS if name != "sigmoid"]
_OTHER_COLOURS = (SERIES[0], SERIES[2], SERIES[4], SERIES[5])  # the rest mean forward and backward


class SigmoidState(Checked):
    mover: Literal["point", "neuron"] = Field(
        "point", title="Move the point", description="By hand, or through a neuron's inputs, weights and bias."
    )
    u: float = Field(1.0, ge=-10, le=10, title="Sum u", description="The neuron's internal signal, before the sigmoid.")
    beta: float = Field(1.0, ge=0.2, le=5, title="Slope β", description="Larger makes the curve steeper. Usually 1.")
    others: tuple[Annotated[str, OneOf(OTHERS)], ...] = Field(
        (), max_length=len(OTHERS), title="Compare with", description="Lay other activation functions over the sigmoid."
    )
    neuron: Neuron = Neuron()
    view: Literal["derivation", "table"] = "derivation"

    @property
    def point(self) -> float:
        return self.u if self.mover == "point" else self.neuron.u


def charts(screen: Screen[SigmoidState]) -> None:
    state = screen.state
    u, point, edge = np.linspace(-10, 10, 201), np.array([state.point]), min(10.0, saturation_edge(state.beta))
    (f, slope), (y, tangent), near = curve(u, state.beta), curve(point, state.beta), np.array([-2.0, 2.0])
    values = [
        line("sigmoid", u, f, "forward", width=3.5),
        line("tangent", point + near, y + tangent * near, "backward", width=2),
    ]
    slopes = [line("sigmoid", u, slope, "backward", width=3.5)]
    for name in state.others:
        style = OTHERS.index(name)
        for traces, other in zip((values, slopes), curve(u, name=name), strict=True):
            traces.append(line(name, u, other, _OTHER_COLOURS[style % 4], DASHES[1 + style % 5], 2))
    values.append(dots("point", point, y, "forward", size=16, showlegend=False))
    slopes.append(dots("point", point, tangent, "backward", size=14))
    zone = {
        "type": "rect",
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "fillcolor": "rgba(134,138,150,.16)",
        "line": {"width": 0},
        "layer": "below",
    }
    zones = [{**zone, "x0": side * edge, "x1": side * 10} for side in (-1, 1)]
    labels = [
        {"x": side * (edge + 10) / 2, "y": 0.5, "yref": "paper", "text": "saturated", "showarrow": False}
        for side in (-1, 1)
        if edge < 7
    ]
    across, heights = (
        axis("sum u", range=[-10.3, 10.3]),
        axis("output f(u)", range=[-1.15, 1.6] if state.others else [-0.08, 1.08]),
    )
    figures = [("u", point, 2, ""), ("f(u)", y, 4, "forward"), ("f′(u) = β·f·(1 − f)", tangent, 4, "backward")]
    st.html(
        views("shell").figures(
            [(label, as_html(number(at[0], decimals)), kind) for label, at, decimals, kind in figures]
        )
    )
    with st.container():
        if state.mover == "point":
            screen.control(st.slider, "u", step=0.1, format="%.1f")
    chart(
        "values",
        figure(
            "The sigmoid and its tangent",
            values,
            across,
            heights,
            270,
            shapes=zones,
            annotations=labels,
            uirevision=bool(state.others),
        ),
    )
    chart(
        "slopes",
        figure(
            "The sigmoid's slope",
            slopes,
            across,
            axis("slope f′(u)", rangemode="tozero"),
            160,
            shapes=zones,
            showlegend=False,
        ),
    )


def controls(screen: Screen[SigmoidState]) -> None:
    state = screen.state
    if screen.shows("mover"):
        screen.control(st.segmented_control, "mover", names={"point": "By hand", "neuron": "With a neuron"})
    if state.mover == "neuron":
        y = float(curve(np.array(state.point), state.beta)[0])
        panel("neuron", views("neuron").neuron(state.neuron, state.point, y))
        for pair in (("x1", "w1"), ("x2", "w2")):
            for column, name in zip(st.columns(2, wrap=False), pair, strict=True):
                with column:
                    screen.control(st.slider, f"neuron.{name}", step=0.1, format="%.1f")
        screen.control(st.slider, "neuron.b", step=0.1, format="%.1f")
    if screen.shows("beta"):
        screen.control(st.slider, "beta", step=0.1, format="%.1f")
    if screen.shows("others"):
        screen.bound(
            st.pills,
            "others",
            list(state.others),
            lambda names: screen.change(others=names),
            **declared_options(SigmoidState, "others"),
            options=OTHERS,
            selection_mode="multi",
            required=False,
        )
    st.caption("In the shaded zones the slope is under a tenth of its peak, so a neuron there learns very slowly.")


def derivation() -> None:
    for formula, reason in DERIVATION:
        mathematics, words = st.columns(2, vertical_alignment="center")
        mathematics.latex(formula)
        words.write(reason)


def table(beta: float) -> None:
    u = np.arange(-10, 11)
    rows = [(f"{n}", f"{y:.9f}", f"{slope:.9f}") for n, y, slope in zip(u, *curve(u, beta), strict=True)]
    st.caption(f"With β = {beta:g}. MATLAB calls these two functions logsig and dlogsig.")
    st.html(views("shell").table(("u", "f(u)", "f′(u)"), rows))
