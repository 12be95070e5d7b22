"""The list of pages."""

from typing import NamedTuple

import streamlit as st

from bpnn.ui.framework.components import ASSETS
from bpnn.ui.framework.holdings import free_the_abandoned
from bpnn.ui.framework.server_tuning import keep_quick_and_small
from bpnn.ui.serve import app_folder


class PageEntry(NamedTuple):
    title: str
    icon: str
    summary: str


PAGES = {
    "home": PageEntry("Home", ":material/home:", ""),
    "perceptron": PageEntry("Perceptron", ":material/scatter_plot:", "One neuron draws a line. Drag it."),
    "sigmoid": PageEntry("Sigmoid", ":material/show_chart:", "How one neuron turns a sum into a signal."),
    "descent": PageEntry("Descent", ":material/downhill_skiing:", "Learning is going downhill on the loss."),
    "calculator": PageEntry("Calculator", ":material/calculate:", "Every number of one training step."),
    "train": PageEntry("Train", ":material/trending_down:", "Watch a network learn, live."),
    "test": PageEntry("Test", ":material/draw:", "Draw something that it has never seen."),
    "labs": PageEntry("Labs", ":material/science:", "Break training on purpose, and see why."),
    "practice": PageEntry("Practice", ":material/edit_note:", "Work a step by hand and get it checked."),
}


def page_file(name: str) -> str:
    return str(app_folder() / "pages" / f"{name}.py")


def go_to(name: str) -> None:
    st.switch_page(page_file(name))


def base_path() -> str:
    """Such as /class/bpnn, or empty."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".removesuffix("/")


def navigation() -> st.Page:
    keep_quick_and_small(free_the_abandoned)
    st.session_state["navigated"] = True
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide")
    pages = [
        st.Page(page_file(name), title=entry.title, icon=entry.icon, url_path=name, default=name == "home")
        for name, entry in PAGES.items()
    ]
    return st.navigation(pages, position="top")


def ensure_navigation() -> None:
    """On a cold server, a first visit straight to a page runs that page without `streamlit_app.py`."""
    if "navigated" not in st.session_state:
        navigation()
        st.rerun()
