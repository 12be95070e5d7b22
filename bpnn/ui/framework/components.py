"""Our own browser components, and the HTML views that they show."""

import gzip
from collections.abc import Callable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
from markupsafe import Markup

from bpnn.teaching.markup import environment, lesson_style
from bpnn.ui.framework.internals import serve_for_good

ASSETS = Path(__file__).parent / "assets"
_TEMPLATES = environment(Path(__file__).parents[1] / "templates")


def views(name: str) -> Any:
    """The macros of one template file, as functions that return HTML."""
    return _TEMPLATES.get_template(f"{name}.html").module


def _assets(*names: str) -> str:
    return "".join((ASSETS / name).read_text(encoding="utf-8") for name in names)


@st.cache_resource(show_spinner=False)
def component(name: str, html: str, *also: str) -> Callable[..., Any]:
    """`also` names the scripts that its own one needs."""
    return st.components.v2.component(f"bpnn_{name}", html=html, js=_assets(*also, f"{name}.js"), isolate_styles=False)


@st.cache_resource(show_spinner=False)
def _plotly() -> str:
    """The address of the plotly package's script. It is compressed once, where Streamlit would do it for each visit."""
    script = files("plotly") / "package_data" / "plotly.min.js"
    return serve_for_good(gzip.compress(script.read_bytes(), 5, mtime=0), "application/gzip")


@st.cache_resource(show_spinner=False)
def _style() -> str:
    shared = ("internals.css", "app.css")  # first, so that a page's own sheet can overrule them
    own = sorted(path.name for path in ASSETS.glob("*.css") if path.name not in shared)
    return f"<style>{lesson_style()}{_assets(*shared, *own)}</style>"


def add_styles() -> None:
    """And the script that makes every figure downloadable."""
    st.html(_style())
    component("figures", "<span></span>", "tracing.js")(key="figures")


def panel(key: str, html: Markup, handled: int = 0, refused: Mapping[str, str] = {}, **options: Any) -> None:
    """HTML that is updated in place. `Screen.panel` is one that also reports clicks and edits."""
    data = {"key": key, "html": str(html), "handled": handled, "refused": refused}
    component("panel", '<div class="panel"></div>')(key=key, data=data, **options)


def chart(key: str, figure: dict[str, Any], takes_points: bool = False) -> None:
    """One that takes points reports a click or a drag on it as the panel "points" would: as "x y x y…"."""
    data = {**figure, "library": _plotly(), "takes_points": takes_points}
    component("chart", '<div class="chart" role="img"></div>')(key=key, data=data)


def notice(text: str, kind: str = "info") -> None:
    """A message that stays plain text. Streamlit's own would read a user's words as Markdown."""
    st.html(views("shell").notice(text, kind))
