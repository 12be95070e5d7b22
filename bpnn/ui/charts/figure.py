"""Plotly figures as plain data, in the app's style. Building them this way takes microseconds."""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from bpnn.arrays import Array
from bpnn.teaching.markup import PALETTE

Figure = dict[str, Any]
Numbers = Sequence[float] | Array
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
SERIES = ("#7470ea", "#0f9d80", "#e2711d", "#cb4fa0", "#2b83d6", "#868a96")  # for lines that are merely different


def _plain(values: Numbers) -> list[float | None]:
    """Six significant digits keep messages short. JSON has no infinity, so that becomes a gap."""
    return [float(f"{v:.6g}") if abs(v) < 1e300 else None for v in np.asarray(values, float).tolist()]


def line(
    name: str, x: Numbers, y: Numbers, colour: str, dash: str = "solid", width: float = 2.5, **more: Any
) -> Figure:
    style = {"color": PALETTE.get(colour, colour), "dash": dash, "width": width}
    if np.isfinite(y).sum() == 1:  # a lone point makes no line
        more |= {"mode": "lines+markers", "cliponaxis": False}
    return {"type": "scatter", "name": name, "x": _plain(x), "y": _plain(y), "mode": "lines", "line": style, **more}


def dots(
    name: str, x: Numbers, y: Numbers, colour: str, symbol: str = "circle", size: float = 13, **more: Any
) -> Figure:
    marker = {"color": PALETTE.get(colour, colour), "symbol": symbol, "size": size}
    if "open" not in symbol:
        marker["line"] = {"color": "white", "width": 1}
    return {
        "type": "scatter",
        "name": name,
        "x": _plain(x),
        "y": _plain(y),
        "mode": "markers",
        "marker": marker,
        **more,
    }


def axis(title: str, **more: Any) -> Figure:
    style = {"gridcolor": "rgba(134,138,150,.18)", "zerolinecolor": "rgba(134,138,150,.55)", "automargin": True}
    return {"title": {"text": title, "standoff": 4, "font": {"size": 14}}, **style, **more}


def log_axis(title: str, traces: Sequence[Figure]) -> Figure:
    """It spans whole powers of ten, so that it seldom moves while a curve grows."""
    values = [y for trace in traces for y in trace["y"] if y and y > 0] or [1]
    high = math.ceil(math.log10(max(values)))
    low = min(high - 1, max(high - 30, math.floor(math.log10(min(values)))))
    ticks = "D2" if high - low == 1 else math.ceil((high - low) / 5)
    return axis(f"{title} (log)", type="log", range=[low - 0.05, high + 0.05], dtick=ticks, tickformat="~g")


def _in_words(trace: Figure, x_name: str) -> str:
    points = [(x, y) for x, y in zip(trace["x"], trace["y"], strict=True) if x is not None and y is not None]
    if not points:
        return ""
    name, (xs, ys) = html.unescape(trace["name"]), zip(*points, strict=True)
    if trace["mode"] == "markers" or None in trace["x"]:  # gaps part separate strokes
        count = f"{len(xs)} points" if trace["mode"] == "markers" else f"{trace['x'].count(None)} lines"
        return f"{name}: {count}, {min(xs):.3g} to {max(xs):.3g} across and {min(ys):.3g} to {max(ys):.3g} up."
    stops = sorted({0, ys.index(min(ys)), ys.index(max(ys)), len(ys) - 1})
    return f"{name}: {', then '.join(f'{ys[n]:.3g} at {x_name} {xs[n]:.4g}' for n in stops)}."


def figure(description: str, traces: list[Figure], x: Figure, y: Figure, height: int = 280, **more: Any) -> Figure:
    layout = {
        "xaxis": x,
        "yaxis": y,
        "height": height,
        "margin": {"l": 62, "r": 10, "t": 26 if more.get("showlegend", True) else 8, "b": 40},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "uirevision": description,
    }
    x_name, y_name = (html.unescape(one["title"]["text"]) for one in (x, y))
    sentences = [f"{y_name} against {x_name}.", *(_in_words(trace, x_name.partition("  ")[0]) for trace in traces)]
    return {
        "description": description,
        "in_words": " ".join(filter(None, sentences)),
        "traces": traces,
        "layout": layout | more,
    }
