"""Our scripts and styles, and Plotly, as files that a browser keeps for good. Each one's address holds its hash."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

from bpnn.teaching.markup import lesson_style

ASSETS = Path(__file__).parent / "assets"
_NEEDS = {"tab.js": "internals.js", "figures.js": "tracing.js", "panel.js": "unpack.js", "drag.js": "unpack.js"}
_FIRST_STYLES = ("internals.css", "app.css")  # so that a page's own sheet can overrule them
_ON_EVERY_PAGE = ("tab.js", "panel.js", "figures.js")


def _joined(*names: str) -> bytes:
    return b"".join((ASSETS / name).read_bytes() for name in names if name)


@cache
def _by_name() -> dict[str, tuple[str, bytes]]:
    styles = dict.fromkeys([*_FIRST_STYLES, *sorted(path.name for path in ASSETS.glob("*.css"))])
    contents = {path.name: _joined(_NEEDS.get(path.name, ""), path.name) for path in ASSETS.glob("*.js")} | {
        "style.css": lesson_style().encode() + _joined(*styles),
        "plotly.js": (files("plotly") / "package_data" / "plotly.min.js").read_bytes(),
    }
    return {name: (f"own/{hashlib.sha256(text).hexdigest()[:12]}/{name}", text) for name, text in contents.items()}


def address(name: str) -> str:
    """From the app's root."""
    return _by_name()[name][0]


def own_files() -> dict[str, bytes]:
    return dict(_by_name().values())


def head() -> str:
    """For the head of Streamlit's page, so that these come while its own script does."""
    scripts = (f'<link rel="modulepreload" href="./{address(name)}">' for name in _ON_EVERY_PAGE)
    return f'<link rel="stylesheet" href="./{address("style.css")}">{"".join(scripts)}'
