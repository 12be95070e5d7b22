"""The top of the Calculator: presets, Back, Next and Play, the diagram and the current step."""

import time
from dataclasses import dataclass
from functools import partial

import streamlit as st

from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.problem_file import Shown
from bpnn.teaching.calculator.steps import PHASE_NAMES, Step
from bpnn.ui.calculator.state import (
    CalculatorScreen,
    CalculatorState,
    apply_updates,
    load,
    open_update,
    shown_update,
)
from bpnn.ui.calculator.steps import Showing, neighbours, written
from bpnn.ui.framework.tab import held
from bpnn.ui.framework.turning import TURNS, turn_alone, with_neighbours
from bpnn.ui.runs.handover import tested_demo_problem

PLAY_SECONDS = 2.5
_EXAMPLES = {name: preset.title for name, preset in PRESETS.items()} | {"demo": "Your trained demo network"}


@dataclass
class Playback:
    playing: bool = False
    ticked: float = 0.0


def position(state: CalculatorState, steps: list[Step]) -> int:
    """The current step's place among all. A phase may have shrunk or gone since the state was set."""
    order = list(PHASE_NAMES)
    phase = next(step.phase for step in steps if order.index(step.phase) >= order.index(state.phase))
    places = [place for place, step in enumerate(steps) if step.phase == phase]
    return places[min(state.step, len(places) - 1)]


def _go(screen: CalculatorScreen, steps: list[Step], place: int) -> None:
    place = min(max(place, 0), len(steps) - 1)
    phase = steps[place].phase
    screen.change(phase=phase, step=sum(step.phase == phase for step in steps[:place]), focus="", revealed=False)


def _turn(screen: CalculatorScreen, by: int) -> None:
    steps = shown_update(screen.state).steps  # an edit just before may have changed them
    _go(screen, steps, position(screen.state, steps) + by)


def _choose_preset(screen: CalculatorScreen, name: str) -> None:
    if name in PRESETS:
        preset = PRESETS[name]
        shown = Shown(conventions=preset.conventions, updates_in_table=preset.table_updates)
        load(screen, preset.problem, shown, preset=name, view="repeat" if preset.table_updates else screen.state.view)
    elif name == "demo":
        load(screen, tested_demo_problem(), Shown(), preset=name)


def _acted(screen: CalculatorScreen, action: str, text: str) -> None:
    state = screen.state
    match action.split():
        case _ if action in TURNS:
            _turn(screen, TURNS[action])
        case [phase] if phase in PHASE_NAMES:
            steps = shown_update(state).steps
            _go(screen, steps, next((n for n, step in enumerate(steps) if step.phase == phase), 0))
        case ["play" | "stop"]:
            held(Playback).playing, held(Playback).ticked = action == "play", time.monotonic()
        case ["guessing"]:
            screen.change(guessing=bool(text))
        case ["reveal"]:
            screen.change(revealed=True)
        case ["again"]:
            apply_updates(screen, state.applied + 1)
        case ["update", "1" | "-1" as by]:
            open_update(screen, state.applied + 1 + int(by))
        case ["pattern", "1" | "-1" as by]:
            patterns = len(state.start.patterns)
            screen.change(pattern=(min(state.pattern, patterns - 1) + int(by)) % patterns, revealed=False)
        case ["close"]:
            screen.change(focus="", revealed=False)
        case _:
            screen.change(focus=action, revealed=False, weight=action if "→" in action else state.weight)


def _play(screen: CalculatorScreen) -> None:
    def tick() -> None:
        if not screen.sharing and time.monotonic() - held(Playback).ticked > 0.9 * PLAY_SECONDS:
            held(Playback).ticked = time.monotonic()
            if screen.state.guessing and not screen.state.revealed:
                screen.change(revealed=True)
            else:
                _turn(screen, 1)
            st.rerun()

    st.fragment(tick, run_every=PLAY_SECONDS / 2)()


def _show_step(screen: CalculatorScreen) -> None:
    state, update, playback = screen.state, shown_update(screen.state), held(Playback)
    place = position(state, update.steps)
    playback.playing &= place < len(update.steps) - 1 or (state.guessing and not state.revealed)
    showing = Showing(
        update,
        place,
        state.focus,
        state.guessing,
        state.revealed,
        playback.playing,
        state.in_table > 0,
        state.preset,
        screen.note.hidden,
    )
    html = with_neighbours(written(showing), neighbours(showing)) if screen.shows("stepper") else written(showing)
    screen.panel("stage", html, partial(_acted, screen))


def stage(screen: CalculatorScreen) -> None:
    state, playback = screen.state, held(Playback)
    with st.container(key="steps"):
        if screen.shows("presets"):
            screen.bound(
                st.selectbox,
                "preset",
                state.preset if state.preset in _EXAMPLES else None,
                partial(_choose_preset, screen),
                label="Example",
                label_visibility="collapsed",
                placeholder="Your own problem",
                options=list(_EXAMPLES),
                format_func=_EXAMPLES.get,
            )
        turn_alone(screen, partial(_show_step, screen), shows_elsewhere=playback.playing or state.view == "code")
        if playback.playing:
            _play(screen)
