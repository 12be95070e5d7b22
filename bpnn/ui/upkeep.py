"""Keeping a long-running server quick and small."""

import gc
import threading
import time

import streamlit as st
from threadpoolctl import threadpool_limits

SWEEP_SECONDS = 30


def _sweep() -> None:
    """A closed session is a tangle of cycles that holds its runs, and Python's own full collections are too rare."""
    while True:
        time.sleep(SWEEP_SECONDS)
        gc.collect()


@st.cache_resource(show_spinner=False)
def prepare_server() -> None:
    threadpool_limits(1)  # the workers have the cores, and one thread gives the same numbers as theirs
    gc.freeze()  # what is loaded by now stays for good, so no collection need look at it
    threading.Thread(target=_sweep, daemon=True).start()
