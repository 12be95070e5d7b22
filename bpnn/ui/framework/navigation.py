"""The list of pages."""

from functools import cache
from typing import NamedTuple
from urllib.parse import quote

import streamlit as st

from bpnn.ui.framework.static import ASSETS
from bpnn.ui.serve import app_folder

_ICON = "data:image/svg+xml," + quote((ASSETS / "icon.svg").read_bytes())


class PageEntry(NamedTuple):
    title: str
    icon: str
    group: str = ""  # in the menu
    summary: str = ""  # for the pages that Home lists
    has_lessons: bool = False
    is_listed: bool = True


PAGES = {
    "home": PageEntry("Home", ":material/home:"),
    "course": PageEntry("Course", ":material/school:", has_lessons=True),
    "perceptron": PageEntry("Perceptron", ":material/scatter_plot:", "Ideas", "One neuron draws a line. Drag it."),
    "sigmoid": PageEntry("Sigmoid", ":material/show_chart:", "Ideas", "How one neuron turns a sum into a signal."),
    "descent": PageEntry("Descent", ":material/downhill_skiing:", "Ideas", "Learning is going downhill on the loss."),
    "calculator": PageEntry("Calculator", ":material/calculate:", "By hand", "Every number of one training step."),
    "practice": PageEntry("Practice", ":material/edit_note:", "By hand", "Work a step by hand and get it checked."),
    "train": PageEntry("Train", ":material/trending_down:", "Networks", "Watch a network learn, live."),
    "test": PageEntry("Test", ":material/draw:", "Networks", "Draw something that it has never seen."),
    "labs": PageEntry("Labs", ":material/science:", "Networks", "Break training on purpose, and see why."),
    "join": PageEntry("Join a class", ":material/group_add:", "Class", has_lessons=True),
    "teach": PageEntry("Teach", ":material/co_present:", "Class", has_lessons=True),
    "board": PageEntry("Board", ":material/leaderboard:", "Class", has_lessons=True, is_listed=False),
}


@cache
def page_file(name: str) -> str:
    return str(app_folder() / "pages" / f"{name}.py")


def go_to(name: str) -> None:
    st.switch_page(page_file(name))


def base_path() -> str:
    """Such as /class/bpnn, or empty."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".removesuffix("/")


def navigation() -> st.Page:
    st.set_page_config(page_icon=_ICON, layout="wide")
    if "menu" not in st.session_state:
        st.session_state["menu"] = _menu()
    return st.navigation(st.session_state["menu"], position="top")


def _menu() -> dict[str, list[st.Page]]:
    pages: dict[str, list[st.Page]] = {}
    for name, entry in PAGES.items():
        pages.setdefault(entry.group, []).append(
            st.Page(
                page_file(name),
                title=entry.title,
                icon=entry.icon,
                url_path=name,
                default=name == "home",
                visibility="visible" if entry.is_listed else "hidden",
            )
        )
    return pages
