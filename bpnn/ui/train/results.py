"""After a run: what it confuses with what, and its most confident mistakes. All of it is on the test split."""

from weakref import WeakKeyDictionary

import numpy as np
import streamlit as st

from bpnn.data.tables.encoding import TableDataset
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.run import Run
from bpnn.fitting.scores import Answers, outputs
from bpnn.pool.job import Job
from bpnn.ui.charts.rasters import ink_picture
from bpnn.ui.framework.components import views
from bpnn.ui.train.state import TrainScreen

MAX_EXAMPLES = 18
MAX_CLASSES = 30
_test_answers: WeakKeyDictionary[Run, Answers] = WeakKeyDictionary()


def _example(data: Dataset, answers: Answers, row: int) -> dict[str, object]:
    x = data.test[row : row + 1].inputs()[0]
    cells = data.encoding.describe(x) if isinstance(data, TableDataset) else [f"{value:.2f}" for value in x[:2]]
    return {
        "picture": ink_picture(x.reshape(data.image_shape)) if data.image_shape else "",
        "inputs": ", ".join([*cells[:6], "…"] if len(cells) > 6 else cells),
        "truth": data.classes[data.test.labels[row]],
        "answer": data.classes[answers.winners[row]],
        "level": float(answers.levels[row]),
    }


def results(screen: TrainScreen, job: Job | None) -> None:
    if job is None or job.running or not job.run.updates:
        st.caption("When the run stops or pauses, its answers on the test examples appear here.")
        return
    if job.run.stop == "diverged":
        st.caption("This run diverged, so its answers mean nothing.")
        return
    run, data = job.run, job.data.dataset
    if (answers := _test_answers.get(run)) is None:
        answers = _test_answers[run] = Answers.of(outputs(run.network, data.test))
    labels, cell = data.test.labels, screen.state.cell
    if cell and all(0 <= index < len(data.classes) for index in cell):
        rows = np.flatnonzero((labels == cell[0]) & (answers.winners == cell[1]))
        title = f"“{data.classes[cell[0]]}” answered as “{data.classes[cell[1]]}”: {len(rows):,} test examples"
    else:
        rows = answers.confident_mistakes(labels)
        title = (
            f"The most confident mistakes ({len(rows):,} in the test examples)"
            if len(rows)
            else "No mistakes on the test examples"
        )

    def clicked(action: str, _: str) -> None:
        chosen = tuple(map(int, action.split()))
        screen.change(cell=None if chosen == screen.state.cell else chosen)

    counts = answers.confusion(labels, len(data.classes)).tolist() if len(data.classes) <= MAX_CLASSES else []
    examples = [_example(data, answers, row) for row in rows[:MAX_EXAMPLES]]
    screen.panel("results", views("train").results(data.classes, counts, cell, title, examples), clicked)
