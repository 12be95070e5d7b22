"""The list of pages."""

from typing import NamedTuple

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from bpnn.serve import app_folder
from bpnn.ui.components import ASSETS
from bpnn.ui.upkeep import prepare_server


class Lesson(NamedTuple):
    title: str
    icon: str
    summary: str


LESSONS = {
    "home": Lesson("Home", ":material/home:", ""),
    "sigmoid": Lesson("Sigmoid", ":material/show_chart:", "How one neuron turns a sum into a signal."),
    "calculator": Lesson("Calculator", ":material/calculate:", "Every number of one training step."),
    "train": Lesson("Train", ":material/trending_down:", "Watch a network learn, live."),
    "test": Lesson("Test", ":material/draw:", "Draw something that it has never seen."),
    "labs": Lesson("Labs", ":material/science:", "Break training on purpose, and see why."),
    "practice": Lesson("Practice", ":material/edit_note:", "Work a step by hand and get it checked."),
}


def page_file(name: str) -> str:
    return str(app_folder() / "pages" / f"{name}.py")


def navigation() -> StreamlitPage:
    prepare_server()
    st.session_state["navigated"] = True
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide")
    pages = [
        st.Page(page_file(name), title=lesson.title, icon=lesson.icon, url_path=name, default=name == "home")
        for name, lesson in LESSONS.items()
    ]
    return st.navigation(pages, position="top")


def ensure_navigation() -> None:
    """On a cold server, a first visit straight to a page runs that page without `streamlit_app.py`."""
    if "navigated" not in st.session_state:
        navigation()
        st.rerun()
