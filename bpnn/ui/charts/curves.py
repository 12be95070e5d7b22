"""Charts of a run's history."""

from collections.abc import Mapping, Sequence
from typing import Literal

from bpnn.fitting.history import Point
from bpnn.fitting.run import Run
from bpnn.ui.charts.figure import DASHES, SERIES, Figure, axis, figure, line, log_axis

Measure = Literal["loss", "accuracy"]
SplitName = Literal["train", "test"]
SPLIT_NAMES: dict[SplitName, str] = {"train": "training", "test": "test"}


def _curve(
    name: str, history: Sequence[Point], split: SplitName, measure: Measure, colour: str, dash: str, width: float = 2.5
) -> Figure:
    values = [getattr(point.on_curve(split), measure) for point in history]
    return line(name, [point.epoch for point in history], values, colour, dash, width)


def _axis(measure: Measure, traces: list[Figure], split: str = "") -> Figure:
    if measure == "loss":
        return log_axis(f"{split} loss E".strip(), traces)
    lowest = min(
        (y for trace in traces for y in trace["y"][1:]), default=0
    )  # the untrained start would squash the rest
    bottom = 0.75 if lowest >= 0.75 else 0
    return axis(f"{split} accuracy".strip(), tickformat=".0%", range=[bottom - 0.01, 1 + 0.04 * (1 - bottom)])


def _epochs(runs: Sequence[Run]) -> Figure:
    """Runs that will go all the way get their whole axis at once, so that the curve is seen to grow along it."""
    if any(run.tolerance or run.stop == "diverged" or run.updates < len(run.planned) / 50 for run in runs):
        return axis("epoch", range=[0, max(1.0, 1.03 * max(run.epoch for run in runs))])
    return axis("epoch", range=[0, max(run.planned.stop / run.updates_per_epoch for run in runs)])


def run_chart(
    run: Run, history: Sequence[Point], measure: Measure, ghost: Sequence[Point] = (), height: int = 215
) -> Figure:
    traces = [
        _curve("training", history, "train", measure, "train", "solid"),
        _curve("test", history, "test", measure, "test", "dash"),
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
    return figure(
        f"Training and test {measure} by epoch",
        traces,
        epochs,
        _axis(measure, traces),
        height,
        shapes=shapes,
        showlegend=measure == "loss",
    )


def _upright(epoch: float, text: str, anchor: str) -> Figure:
    label = {"text": text, "textposition": "end", "textangle": 0, "xanchor": anchor, "yanchor": "top"}
    style = {"color": "rgba(134,138,150,.9)", "width": 1.5}
    return {"type": "line", "x0": epoch, "x1": epoch, "yref": "paper", "y0": 0, "y1": 1, "line": style, "label": label}


def comparison_chart(runs: Mapping[str, Run], measure: Measure, height: int = 300, by_update: bool = False) -> Figure:
    """Each run's training loss, or its test accuracy."""
    split: SplitName = "train" if measure == "loss" else "test"
    traces = [
        _curve(name, run.history, split, measure, SERIES[n], DASHES[n]) for n, (name, run) in enumerate(runs.items())
    ]
    title, across = SPLIT_NAMES[split], _epochs(list(runs.values()))
    if by_update:
        across = axis("updates", range=[0, max(run.planned.stop for run in runs.values())])
        for trace, run in zip(traces, runs.values(), strict=True):
            trace["x"] = [point.updates for point in run.history]
    return figure(f"The {title} {measure} of each run", traces, across, _axis(measure, traces, title), height)


def layer_chart(run: Run, history: Sequence[Point], what: Literal["gradient", "stuck"], height: int = 280) -> Figure:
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
