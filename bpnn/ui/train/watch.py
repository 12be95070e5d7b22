"""The live part of the Train page: progress, figures, curves and the look inside."""

import streamlit as st

from bpnn.dataset import Dataset
from bpnn.history import SAMPLE_ROWS, Point
from bpnn.runs.ticket import Ticket
from bpnn.training import Run, why_it_stopped
from bpnn.ui.components import chart, panel, views
from bpnn.ui.curves import layer_chart, run_chart
from bpnn.ui.inside import show_inside
from bpnn.ui.live import current_history, share_done, waiting_note
from bpnn.ui.train.state import bench


def _status(run: Run, ticket: Ticket) -> str:
    if run.stop:
        return why_it_stopped(run)
    if not run.updates and not ticket.running:
        return "These are random first weights: the network knows nothing yet."
    where = f"Epoch {run.epoch:,.1f} of {run.leg.stop // run.updates_per_epoch:,}, update {run.updates:,}."
    return ticket.failure or (f"{where} {waiting_note(ticket)}" if ticket.running else f"Paused. {where}")


def _measured_on(point: Point, data: Dataset) -> str:
    is_sample = point.test.rows < len(data.test) or point.train.rows == SAMPLE_ROWS < len(data.train)
    counts = f"{point.train.rows:,} training and {point.test.rows:,} test examples"
    return f"Measured on a sample of {counts}; at the end, on all." if is_sample else f"Measured on {counts}."


def watch(ticket: Ticket) -> None:
    run, data = ticket.run, ticket.data.dataset
    history = current_history(run, ticket)
    html = views("train").status(
        share_done(run), _status(run, ticket), run.stop, history[-1], run.network.sizes, _measured_on(history[-1], data)
    )
    panel("status", html)
    curves, inside = st.columns([9, 11], gap="medium")
    with curves:
        chart("loss", run_chart(run, history, "loss", bench().before_rewind, height=200))
        chart("accuracy", run_chart(run, history, "accuracy", bench().before_rewind, height=140))
    with inside:
        show_inside("inside", run, data, 350)


def layers(ticket: Ticket) -> None:
    run = ticket.run
    history = current_history(run, ticket)
    gradients, stuck = st.columns(2, gap="medium")
    with gradients:
        chart("gradients", layer_chart(run, history, "gradient"))
        st.caption(
            "The root mean square of each layer's ∂E/∂w, on training examples. With tiny gradients it hardly learns."
        )
    with stuck:
        chart("stuck", layer_chart(run, history, "stuck"))
        st.caption(
            "Saturated: the slope is under a tenth of its peak. Dead: a ReLU that is off for every example measured."
        )
