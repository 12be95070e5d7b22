"""After a run: what it confuses with what, or how far off its numbers are. On the test split, if there is one."""

from weakref import WeakKeyDictionary

import numpy as np
import streamlit as st

from bpnn.data.tables.encoding import TableDataset
from bpnn.fitting.dataset import Dataset, Split
from bpnn.fitting.history import SPLIT_NAMES
from bpnn.fitting.run import Run
from bpnn.fitting.scores import Answers
from bpnn.formats.text import counted
from bpnn.pool.job import Job
from bpnn.ui.charts.curves import error_text, r2_text
from bpnn.ui.charts.fits import predicted_against_true
from bpnn.ui.charts.rasters import ink_picture
from bpnn.ui.framework.components import chart, views
from bpnn.ui.runs.live import latest_point
from bpnn.ui.train.state import TrainScreen

MAX_EXAMPLES = 18
MAX_CLASSES = 30
MAX_CHARTS = 6
_test_answers: WeakKeyDictionary[Run, Answers] = WeakKeyDictionary()


def _example(data: Dataset, examples: Split, answers: Answers, row: int) -> dict[str, object]:
    x = examples[row : row + 1].inputs()[0]
    cells = data.encoding.describe(x) if isinstance(data, TableDataset) else [f"{value:.2f}" for value in x]
    return {
        "picture": ink_picture(x.reshape(data.image_shape)) if data.image_shape else "",
        "inputs": ", ".join([*cells[:6], "…"] if len(cells) > 6 else cells),
        "truth": data.classes[examples.labels[row]],
        "answer": data.classes[answers.winners[row]],
        "level": float(answers.levels[row]),
    }


def results(screen: TrainScreen, job: Job | None) -> None:
    if job is None or job.running or not job.run.updates:
        st.caption("When the run stops or pauses, its answers appear here.")
        return
    if job.run.stop == "diverged":
        st.caption("This run diverged, so its answers mean nothing.")
        return
    run, data = job.run, job.data.dataset.at(job.run.updates)
    if data.quantities:
        _errors(run, job, data)
    else:
        _confusions(screen, run, data)


def _errors(run: Run, job: Job, data: Dataset) -> None:
    split, score = list(latest_point(run, job).scores.items())[-1]
    each = zip(data.quantities, score.r2s, score.rmses, strict=True)
    rows = [(one.name, r2_text(r2), error_text(rmse)) for one, r2, rmse in each]
    st.html(views("shell").table((f"On {score.rows:,} {SPLIT_NAMES[split]} examples", "R²", "RMSE"), rows))
    st.caption(
        "RMSE is the usual size of an error, in the number's own units. "
        "R² is 1 if all is right, and 0 for always saying the mean."
    )
    shown = range(min(len(data.quantities), MAX_CHARTS))
    for first in shown[::3]:
        for target, column in zip(shown[first:], st.columns(max(2, min(3, len(shown))), gap="medium"), strict=False):
            with column:
                chart(
                    f"predicted-{target}",
                    predicted_against_true(run.network, data, "test" if len(data.test) else "train", target, 300),
                )


def _confusions(screen: TrainScreen, run: Run, data: Dataset) -> None:
    split, judged = ("test", data.test) if len(data.test) else ("training", data.train)
    if (answers := _test_answers.get(run)) is None:
        answers = _test_answers[run] = Answers.of(run.network, judged)
    labels, cell = judged.labels, screen.state.cell
    if cell and all(0 <= index < len(data.classes) for index in cell):
        rows = np.flatnonzero((labels == cell[0]) & (answers.winners == cell[1]))
        count = counted(len(rows), f"{split} example")
        title = f"“{data.classes[cell[0]]}” answered as “{data.classes[cell[1]]}”: {count}"
    else:
        rows = answers.confident_mistakes(labels)
        title = (
            f"The most confident mistakes ({len(rows):,} in the {split} examples)"
            if len(rows)
            else f"No mistakes on the {split} examples"
        )

    def clicked(action: str, _: str) -> None:
        chosen = tuple(map(int, action.split()))
        screen.change(cell=None if chosen == screen.state.cell else chosen)

    counts = answers.confusion(labels, len(data.classes)).tolist() if len(data.classes) <= MAX_CLASSES else []
    examples = [_example(data, judged, answers, row) for row in rows[:MAX_EXAMPLES].tolist()]
    screen.panel("results", views("train").results(split, data.classes, counts, cell, title, examples), clicked)
