from functools import partial

import streamlit as st

from bpnn.errors import InputError
from bpnn.ui.charts.inside import show_blank
from bpnn.ui.framework.components import notice
from bpnn.ui.framework.frame import page
from bpnn.ui.framework.screen import lazy_tabs
from bpnn.ui.runs.experiments import cannot_travel
from bpnn.ui.runs.live import live
from bpnn.ui.runs.student import pool, student
from bpnn.ui.train import compare, controls, drawings, files, results, settings, table, watch
from bpnn.ui.train.state import TrainState, catch_up, is_outdated, preview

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
    choice, job = screen.state.data, catch_up(screen)
    running = bool(job and job.running)
    screen.not_in_link = " ".join(dict.fromkeys(map(cannot_travel, screen.state.data_choices))).strip()

    controls.main_controls(screen, job, running)
    with st.container():
        controls.data_controls(screen)
    with st.container():
        if choice.drawings:
            drawings.own_drawings(screen, started=job is not None)
        has_data = choice.kind != "table" or table.own_table(screen, started=job is not None)
        shown = None
        try:
            shown = job or preview(screen)
        except InputError as error:
            if choice.takes_points and choice.dots and not choice.dots.all:
                show_blank("blank", student().data(choice).dataset, 350)
            elif has_data:
                notice(str(error), "warning")
        if screen.state.run and not job:
            notice("This run is kept as its recipe. Rebuild it to see its curves and its network.")
        elif is_outdated(screen.state):
            notice("The run below has the earlier data or settings.")
    with st.container():
        if shown:
            live([shown], partial(watch.watch, shown), running)
            controls.fine_controls(screen, job)

    with st.container(key="views"):
        match lazy_tabs(screen, {view: name for view, name in VIEWS.items() if view != "demo" or choice.demo}):
            case "results":
                results.results(screen, job)
            case "settings":
                settings.settings(screen)
            case "layers" if shown:
                live([shown], partial(watch.layers, shown), running)
            case "compare":
                compare.compare(screen, job)
            case "demo" if choice.demo:
                settings.edit_demo(screen, choice.demo)
            case "files":
                files.save_and_load(screen, job)
