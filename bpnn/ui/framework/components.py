"""Our own browser components, and the HTML views that they show."""

import gzip
from collections.abc import Callable
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from markupsafe import Markup
from streamlit.components.v1 import declare_component

from bpnn.teaching.markup import environment, lesson_style

ASSETS = Path(__file__).parent / "assets"
_TEMPLATES = environment(Path(__file__).parents[1] / "templates")


def views(name: str) -> Any:
    """The macros of one template file, as functions that return HTML."""
    return _TEMPLATES.get_template(f"{name}.html").module


@st.cache_resource(show_spinner=False)
def _component(name: str, html: str) -> Callable[..., Any]:
    script = (ASSETS / f"{name}.js").read_text(encoding="utf-8")
    return st.components.v2.component(f"bpnn_{name}", html=html, js=script, isolate_styles=False)


@st.cache_resource(show_spinner=False)
def _plotly() -> tuple[str, TemporaryDirectory[str]]:
    """The address of the plotly package's script, and the folder that Streamlit serves it from.

    It is compressed here, once. Streamlit would do that for each student, and hold 6 MB while each download lasts.
    """
    folder = TemporaryDirectory(prefix="bpnn-", ignore_cleanup_errors=True)
    script, name = files("plotly") / "package_data" / "plotly.min.js", f"plotly-{version('plotly')}.gz"
    Path(folder.name, name).write_bytes(gzip.compress(script.read_bytes(), 5))
    return f"component/{declare_component('plotly', path=folder.name).name}/{name}", folder


@st.cache_resource(show_spinner=False)
def _style() -> str:
    return f"<style>{lesson_style()}{(ASSETS / 'app.css').read_text(encoding='utf-8')}</style>"


def add_styles() -> None:
    st.html(_style())


def show_address(page: str, pages: list[str], query: dict[str, str]) -> None:
    _component("address", "<span></span>")(
        key="address", data={"page": page, "pages": pages, "query": urlencode(query)}
    )
    if st.query_params.to_dict() != query:  # a host that shows the app in a frame learns the address this way
        st.query_params.from_dict(query)


def panel(key: str, html: Markup, on_event: Callable[[str, str], None] | None = None) -> None:
    """`on_event` gets a clicked element's data-action, or an edited input's name and text."""
    handled = st.session_state.setdefault("handled events", {})

    def dispatch() -> None:
        for event in st.session_state[key].get("events") or []:
            if on_event and event["number"] > handled.get(key, 0):
                handled[key] = event["number"]
                on_event(str(event["name"]), str(event["text"]))

    shown = _component("panel", '<div class="panel"></div>')(
        key=key, data={"html": str(html), "handled": handled.get(key, 0)}, on_events_change=dispatch
    )
    if key not in handled:  # after a server restart, the browser still holds events that the link already includes
        handled[key] = max((event["number"] for event in shown.get("events") or []), default=0)


def chart(key: str, figure: dict[str, Any]) -> None:
    _component("chart", '<div class="chart" role="img"></div>')(key=key, data={**figure, "library": _plotly()[0]})


def notice(text: str, kind: str = "info") -> None:
    """A message that stays plain text. Streamlit's own would read a user's words as Markdown."""
    st.html(views("shell").notice(text, kind))
