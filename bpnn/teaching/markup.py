"""HTML from templates, with everything escaped unless marked safe, and the one palette."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bpnn.teaching.notation import as_html

TEMPLATES = Path(__file__).parent / "templates"

# Mid-tones that read on light and dark. The colours of each pair also differ for colour-blind eyes.
PALETTE = {
    "positive": "#2b83d6",
    "negative": "#e2711d",
    "forward": "#0f9d80",
    "backward": "#cb4fa0",
    "train": "#7470ea",
    "validation": "#1a9bb8",
    "test": "#c99700",
    "neutral": "#868a96",
}


def environment(*folders: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters["math"] = as_html
    return templates


def lesson_style() -> Markup:
    """The style of diagrams and working, on screen and on paper alike."""
    colours = "".join(f"--{name}:{colour};" for name, colour in PALETTE.items())
    return Markup(f":root{{{colours}}}" + (TEMPLATES / "lesson.css").read_text(encoding="utf-8"))
