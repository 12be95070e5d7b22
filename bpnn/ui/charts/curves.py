"""Charts of a run's history."""

from collections.abc import Mapping, Sequence
from typing import Literal

from bpnn.fitting.history import SPLIT_NAMES, Point, SplitName
from bpnn.fitting.run import Run
from bpnn.fitting.scores import Score
from bpnn.teaching.markup import PALETTE
from bpnn.ui.charts.figure import DASHES, SERIES, Figure, axis, figure, line, log_axis

Measure = Literal["loss", "merit"]
_DASHES = {"train": "solid", "validation": "dashdot", "test": "dash"}


def merit_name(run: Run) -> str:
    return "R²" if run.history[0].train.r2s else "accuracy"


def merit_text(score: Score) -> str:
    if score.accuracy is not None:
        return f"{score.accuracy:.{2 if score.rows > 1000 else 1}%}"
    return r2_text(score.merit)


def r2_text(r2: float) -> str:
    return f"{r2:.3f}".replace("-", "−") if r2 > -100 else "under −100"


def error_text(size: float) -> str:
    return f"{size:,.0f}" if 1000 <= size < 1e9 else f"{size:.4g}".replace("inf", "∞").replace("nan", "∞")


def _curve(
    name: str, history: Sequence[Point], split: SplitName, measure: Measure, colour: str, dash: str, width: float = 2.5
) -> Figure:
    points = [point.on_curve for point in history if split in point.scores]
    values = [getattr(point.scores[split], measure) for point in points]
    return line(name, [point.epoch for point in points], values, colour, dash, width)


def _axis(name: str, traces: list[Figure], split: str = "") -> Figure:
    if name == "loss":
        return log_axis(f"{split} loss E".strip(), traces)
    after_the_start = [y for trace in traces for y in trace["y"][1:] if y is not None]  # which would squash the rest
    bottom = 0.75 if min(after_the_start, default=0) >= 0.75 else 0
    ticks = ".0%" if name == "accuracy" else ""
    return axis(f"{split} {name}".strip(), tickformat=ticks, range=[bottom - 0.01, 1 + 0.04 * (1 - bottom)])


def _epochs(runs: Sequence[Run]) -> Figure:
    """Runs that will go all the way get their whole axis at once, so that the curve is seen to grow along it."""
    if any(run.tolerance or run.stop == "diverged" or run.updates < len(run.planned) / 50 for run in runs):
        return axis("epoch", range=[0, max(1.0, 1.03 * max(run.epoch for run in runs))])
    return axis("epoch", range=[0, max(run.planned.stop / run.updates_per_epoch for run in runs)])


def run_chart(
    run: Run,
    history: Sequence[Point],
    measure: Measure,
    ghost: Sequence[Point] = (),
    height: int = 215,
    baseline: float | None = None,
) -> Figure:
    name = "loss" if measure == "loss" else merit_name(run)
    traces = [
        _curve(SPLIT_NAMES[split], history, split, measure, split, _DASHES[split]) for split in history[-1].scores
    ]
    epochs, shapes = _epochs([run]), []
    if ghost:
        traces.append(_curve("before rewinding", ghost, "train", measure, "neutral", "solid", width=1))
        epochs["range"][1] = max(epochs["range"][1], ghost[-1].epoch)
    if measure == "loss":
        if run.recipe.tolerance:
            traces.append(line("tolerance", epochs["range"], [run.recipe.tolerance] * 2, "neutral", "dot", 2))
        shapes = [
            _upright(update / run.updates_per_epoch, f"rate {rate:g}", "left")
            for update, rate in run.recipe.rate_changes
        ]
        if run.stop == "diverged":
            shapes.append(_upright(run.epoch, "diverged", "right"))
    if run.best and run.stop != "diverged":
        best = run.best.updates // run.updates_per_epoch
        side = "left" if best < epochs["range"][1] / 2 else "right"
        shapes.append(_upright(best, f" best: {best:,} " if measure == "loss" else "", side, PALETTE["validation"]))
    if baseline is not None:
        guess = {"mode": "lines+text", "text": ["", "guessing"], "textposition": "bottom left"}
        traces.append(line("guessing", epochs["range"], [baseline] * 2, "neutral", "dot", 2, **guess))
    return figure(
        f"The {name} by epoch",
        traces,
        epochs,
        _axis(name, traces),
        height,
        shapes=shapes,
        showlegend=measure == "loss",
    )


def _upright(epoch: float, text: str, anchor: str, colour: str = "rgba(134,138,150,.9)") -> Figure:
    label = {"text": text, "textposition": "end", "textangle": 0, "xanchor": anchor, "yanchor": "top"}
    style = {"color": colour, "width": 1.5}
    return {"type": "line", "x0": epoch, "x1": epoch, "yref": "paper", "y0": 0, "y1": 1, "line": style, "label": label}


def comparison_chart(
    runs: Mapping[str, Run], split: SplitName, measure: Measure, height: int = 300, by_update: bool = False
) -> Figure:
    name = "loss" if measure == "loss" else " or ".join(dict.fromkeys(map(merit_name, runs.values())))
    traces = [
        _curve(name, run.history, split, measure, SERIES[n], DASHES[n]) for n, (name, run) in enumerate(runs.items())
    ]
    title, across = SPLIT_NAMES[split], _epochs(list(runs.values()))
    if by_update:
        across = axis("updates", range=[0, max(run.planned.stop for run in runs.values())])
        for trace, run in zip(traces, runs.values(), strict=True):
            trace["x"] = [point.on_curve.updates for point in run.history]
    return figure(f"The {title} {name} of each run", traces, across, _axis(name, traces, title), height)


def layer_chart(run: Run, history: Sequence[Point], what: Literal["gradient", "stuck"], height: int = 280) -> Figure:
    history = [point.on_curve for point in history]
    layers, epochs = len(run.network.weights), [point.epoch for point in history]
    traces = [
        line(
            "output" if layer == layers - 1 else f"hidden {layer + 1}",
            epochs,
            [getattr(point.layers[layer], what) for point in history],
            SERIES[layer % len(SERIES)],
            DASHES[(layer + layer // len(SERIES)) % len(DASHES)],
            2,
        )
        for layer in range(layers)
    ]
    if what == "gradient":
        return figure("Gradient size in each layer", traces, _epochs([run]), log_axis("gradient size", traces), height)
    share = axis("saturated or dead", tickformat=".0%", range=[-0.02, 1.04])
    return figure("Share of saturated or dead neurons in each layer", traces, _epochs([run]), share, height)
