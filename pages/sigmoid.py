import streamlit as st

from bpnn.ui import sigmoid
from bpnn.ui.framework.frame import page
from bpnn.ui.framework.screen import lazy_tabs

VIEWS = {"derivation": "Where f′ comes from", "table": "Table for −10…10"}
CONTROLS = {"mover": "By hand or with a neuron", "beta": "Slope β", "others": "Other activations", **VIEWS}

with page("sigmoid", sigmoid.SigmoidState, "Slide u outwards, and watch the slope fade away.", CONTROLS) as screen:
    pictures, controls = st.columns([2, 1], gap="medium")
    with pictures:
        sigmoid.charts(screen)
    with controls:
        sigmoid.controls(screen)
    match lazy_tabs(screen, VIEWS):
        case "derivation":
            sigmoid.derivation()
        case "table":
            sigmoid.table(screen.state.beta)
