"""Our own browser components, and the HTML views that they show."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import streamlit as st
from markupsafe import Markup

from bpnn.teaching.markup import environment
from bpnn.ui.framework.static import address

_FOLDER = Path(__file__).parents[1] / "templates"
_TEMPLATES = environment(_FOLDER)


def views(name: str) -> Any:
    """The macros of one template file, as functions that return HTML."""
    return _TEMPLATES.get_template(f"{name}.html").module


def load_views() -> None:
    for path in _FOLDER.glob("*.html"):
        views(path.stem)


@st.cache_resource(show_spinner=False)
def component(name: str, html: str) -> Callable[..., Any]:
    """Streamlit repeats a component's script in every message, so that one only fetches the real one."""
    script = f'const own = await import(new URL("{address(f"{name}.js")}", location));\nexport default own.default;'
    return st.components.v2.component(f"bpnn_{name}", html=html, js=script, isolate_styles=False)


def add_styles() -> None:
    """And the script that makes every figure downloadable."""
    st.html(f'<style>@import "{address("style.css")}";</style>')
    component("figures", "<span></span>")(key="figures")


def panel(key: str, html: Markup, handled: int = 0, refused: Mapping[str, str] = {}, **options: Any) -> None:
    """HTML that is updated in place. `Screen.panel` is one that also reports clicks and edits."""
    data = {"key": key, "html": str(html), "handled": handled, "refused": refused}
    component("panel", '<div class="panel"></div>')(key=key, data=data, **options)


def chart(key: str, figure: dict[str, Any], takes_points: bool = False) -> None:
    """One that takes points reports a click or a drag on it as the panel "points" would: as "x y x y…"."""
    data = {**figure, "library": address("plotly.js"), "takes_points": takes_points}
    component("chart", '<div class="chart" role="img"></div>')(key=key, data=data)


def notice(text: str, kind: str = "info") -> None:
    """A message that stays plain text. Streamlit's own would read a user's words as Markdown."""
    st.html(views("shell").notice(text, kind))
