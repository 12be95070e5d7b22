from functools import partial

import streamlit as st

from bpnn.errors import InputError
from bpnn.ui.components import notice
from bpnn.ui.experiments import Experiment, cannot_travel
from bpnn.ui.frame import page
from bpnn.ui.live import live
from bpnn.ui.screen import lazy_tabs
from bpnn.ui.student import pool
from bpnn.ui.train import compare, controls, files, results, settings, watch
from bpnn.ui.train.state import TrainState, current, is_outdated, preview

VIEWS = {
    "results": "Results",
    "settings": "Settings",
    "layers": "Layers",
    "compare": "Compare",
    "demo": "Edit the demo",
    "files": "Save and load",
}
CONTROLS = {
    "data": "Choice of data",
    "stepping": "Stepping and rewind",
    "pace": "Pace",
    "rate": "Rate from now on",
    **VIEWS,
}

with page("train", TrainState, "Choose the data and press Start.", CONTROLS) as screen:
    pool()  # its workers start now, so that they are ready for Start
    source, ticket = screen.state.source, current(screen)
    running = bool(ticket and ticket.running)
    if ticket:
        screen.change(run=Experiment.of(ticket))
    screen.left_behind = " ".join(dict.fromkeys(map(cannot_travel, screen.state.sources))).strip()

    controls.main_controls(screen, ticket, running)
    with st.container():
        has_data = source.kind != "table" or files.own_table(screen, started=ticket is not None)
        shown = None
        try:
            shown = ticket or preview(screen)
        except InputError as error:
            if has_data:
                notice(str(error), "warning")
        if screen.state.run and not ticket:
            notice("This link holds a run. Rebuild it to see its curves and its network.")
        elif is_outdated(screen.state):
            notice("The run below has the earlier data or settings.")
    with st.container():
        if shown:
            live([shown], partial(watch.watch, shown), running)
            controls.fine_controls(screen, ticket)

    match lazy_tabs(screen, {view: name for view, name in VIEWS.items() if view != "demo" or source.demo}):
        case "results":
            results.results(screen, ticket)
        case "settings":
            settings.settings(screen)
        case "layers" if shown:
            live([shown], partial(watch.layers, shown), running)
        case "compare":
            compare.compare(screen, ticket)
        case "demo" if source.demo:
            settings.edit_demo(screen, source.demo)
        case "files":
            files.save_and_load(screen, ticket)
