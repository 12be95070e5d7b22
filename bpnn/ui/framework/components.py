"""Our own browser components, and the HTML views that they show."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from markupsafe import Markup

from bpnn.teaching.markup import environment
from bpnn.ui.framework.internals import show_component
from bpnn.ui.framework.static import address

_FOLDER = Path(__file__).parents[1] / "templates"
_TEMPLATES = environment(_FOLDER)


def views(name: str) -> Any:
    """The macros of one template file, as functions that return HTML."""
    return _TEMPLATES.get_template(f"{name}.html").module


def load_views() -> None:
    for path in _FOLDER.glob("*.html"):
        views(path.stem)


@cache
def _script(name: str) -> str:
    """Streamlit repeats a component's script in every message, so that one only fetches the real one."""
    return f'const own = await import(new URL("{address(f"{name}.js")}", location));\nexport default own.default;'


def mount(name: str, key: str, data: Mapping[str, Any] = {}, html: str = "<span></span>", **options: Any) -> None:
    """The component whose script has this name. What it has to say goes through the tab."""
    show_component(name, html, _script(name), key, data, **options)


def add_styles() -> None:
    """And the script that makes every figure downloadable."""
    st.html(f'<style>@import "{address("style.css")}";</style>')
    mount("figures", "figures")


def panel(key: str, html: Markup, handled: int = 0, refused: Mapping[str, str] = {}, **options: Any) -> None:
    """HTML that is updated in place. `Screen.panel` is one that also reports clicks and edits."""
    data = {"key": key, "html": str(html), "handled": handled, "refused": refused}
    mount("panel", key, data, '<div class="panel"></div>', **options)


def chart(key: str, figure: dict[str, Any], takes_points: bool = False) -> None:
    """One that takes points reports a click or a drag on it as the panel "points" would: as "x y x y…"."""
    data = {**figure, "key": key, "library": address("plotly.js"), "takes_points": takes_points}
    mount("chart", key, data, '<div class="chart" role="img"></div>')


def notice(text: str, kind: str = "info") -> None:
    """A message that stays plain text. Streamlit's own would read a user's words as Markdown."""
    st.html(views("shell").notice(text, kind))
