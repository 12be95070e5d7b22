from functools import partial

import streamlit as st

from bpnn.ui.framework.frame import page
from bpnn.ui.framework.screen import row
from bpnn.ui.runs.student import student
from bpnn.ui.test import handwriting, insight, network, small
from bpnn.ui.test.state import TestState

CONTROLS = {
    "task": "Choice of data",
    "source": "Choice of input",
    "bundled": "The bundled network",
    "training": "Training a network here",
    **insight.VIEWS,
}
OF_PICTURES = {"mnist": handwriting.test_digits, "demo": small.test_demo, "drawings": small.test_drawing}

with page("test", TestState, "Show it something new.", CONTROLS) as screen:
    with row():
        network.choose_task(screen)
        task = screen.state.task
        if task == "mnist" and screen.shows("source"):
            screen.control(
                st.segmented_control,
                "digit_from",
                names=handwriting.SOURCES,
                label="Input",
                label_visibility="collapsed",
            )
        elif task == "demo" and screen.shows("source"):
            screen.control(
                st.segmented_control, "shape_from", names=small.SOURCES, label="Input", label_visibility="collapsed"
            )
    running = task in student().runs and student().runs[task].running
    model, origin = network.own_model(screen)
    show = OF_PICTURES.get(task, small.test_row)
    show(screen, model, origin, partial(network.offer_training, screen, model is not None, running))
