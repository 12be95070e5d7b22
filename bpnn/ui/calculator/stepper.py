"""The top of the Calculator: presets, Back, Next and Play, the diagram and the current step."""

import inspect
import textwrap
import time
from dataclasses import dataclass

import streamlit as st

from bpnn.teaching.calculator.conventions import stated
from bpnn.teaching.calculator.loops import nested_loops
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.problem_file import Shown
from bpnn.teaching.calculator.scene import scene
from bpnn.teaching.calculator.steps import PHASE_NAMES, Step, inspection, phase_names
from bpnn.teaching.calculator.working import Working
from bpnn.ui.calculator.state import CalculatorScreen, CalculatorState, apply_updates, load, open_update
from bpnn.ui.framework.components import views
from bpnn.ui.framework.internals import poll
from bpnn.ui.framework.screen import row
from bpnn.ui.framework.tab import held
from bpnn.ui.runs.handover import tested_demo_problem

PLAY_SECONDS = 2.5
_LOOPS = textwrap.dedent("".join(inspect.getsourcelines(nested_loops)[0][1:]))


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


def _choose_preset(screen: CalculatorScreen, name: str) -> None:
    if name in PRESETS:
        preset = PRESETS[name]
        shown = Shown(conventions=preset.conventions, updates_in_table=preset.table_updates)
        load(screen, preset.problem, shown, preset=name, view="repeat" if preset.table_updates else screen.state.view)
    elif name == "demo":
        load(screen, tested_demo_problem(), Shown(), preset=name)


def controls(screen: CalculatorScreen, steps: list[Step]) -> None:
    state, place = screen.state, position(screen.state, steps)
    at_end, hidden = place == len(steps) - 1, state.guessing and not state.revealed
    held(Playback).playing &= not at_end or hidden

    def move(by: int) -> None:
        _go(screen, steps, position(screen.state, steps) + by)

    def toggle_play() -> None:
        held(Playback).playing, held(Playback).ticked = not held(Playback).playing, time.monotonic()

    def back_next_and_play() -> None:
        with row(width="content", key="stepper"):
            screen.button(
                "Back", lambda: move(-1), "The step before.", icon=":material/chevron_left:", disabled=not place
            )
            screen.button(
                "Next",
                lambda: move(1),
                "The next step.",
                type="primary",
                icon=":material/chevron_right:",
                icon_position="right",
                disabled=at_end,
            )
            label, icon = ("Stop", ":material/pause:") if held(Playback).playing else ("Play", ":material/play_arrow:")
            screen.button(
                label, toggle_play, "Go through the steps by itself.", icon=icon, disabled=at_end, key="once-play"
            )

    with row(vertical_alignment="center"):
        if screen.shows("stepper"):
            back_next_and_play()
        with row(width="content", vertical_alignment="center"):
            if screen.shows("guessing"):
                screen.control(st.toggle, "guessing")
            if state.guessing:
                screen.button(
                    "Reveal", lambda: screen.change(revealed=True), "Show this step's result.", disabled=not hidden
                )
            if at_end and screen.shows("repeat"):
                screen.button(
                    "Apply and go again",
                    lambda: apply_updates(screen, screen.state.applied + 1),
                    "Keep the new weights.",
                    key="once-again",
                )
        if screen.shows("presets"):
            st.space("stretch")
            names = {name: preset.title for name, preset in PRESETS.items()} | {"demo": "Your trained demo network"}
            screen.bound(
                st.selectbox,
                "preset",
                state.preset if state.preset in names else None,
                lambda name: _choose_preset(screen, name),
                label="Example",
                label_visibility="collapsed",
                placeholder="Your own problem",
                options=list(names),
                format_func=names.get,
                width=290,
            )

    def play() -> None:
        if not screen.sharing and time.monotonic() - held(Playback).ticked > 0.9 * PLAY_SECONDS:
            held(Playback).ticked = time.monotonic()
            if hidden:
                screen.change(revealed=True)
            else:
                move(1)
            st.rerun()

    with st.container():
        if held(Playback).playing:
            poll(play, PLAY_SECONDS / 2)


def stage(screen: CalculatorScreen, working: Working, steps: list[Step]) -> None:
    state, place, problem = screen.state, position(screen.state, steps), working.problem
    hidden = state.guessing and not state.revealed
    shown = inspection(working, state.focus) if state.focus else steps[place]

    def clicked(action: str, _: str) -> None:
        if action in PHASE_NAMES:
            _go(screen, steps, next((n for n, step in enumerate(steps) if step.phase == action), 0))
        elif action.startswith("update "):
            open_update(screen, screen.state.applied + 1 + int(action.split()[1]))
        elif action.startswith("pattern "):
            patterns = len(screen.state.start.patterns)
            screen.change(
                pattern=(min(screen.state.pattern, patterns - 1) + int(action.split()[1])) % patterns, revealed=False
            )
        elif action == "close":
            screen.change(focus="", revealed=False)
        else:
            screen.change(focus=action, revealed=False, weight=action if "→" in action else screen.state.weight)

    is_course_network = problem.biases is None and problem.activations == ("sigmoid", "linear")
    with_loops = is_course_network and not state.focus and shown.phase in ("forward", "loss")
    preset = PRESETS.get(state.preset)
    html = views("calculator").stage(
        phases={
            phase: name for phase, name in phase_names(problem).items() if any(step.phase == phase for step in steps)
        },
        current=steps[place].phase,
        diagram=scene(
            working,
            shown,
            steps[: place + (not state.guessing or (state.revealed and not state.focus))],
            state.guessing,
        ),
        sizes=problem.sizes,
        solution=working.solution if len(problem.patterns) > 1 or state.in_table else None,
        step=shown,
        count="" if state.focus else f"Step {place + 1} of {len(steps)}",
        hidden=hidden,
        loops=_LOOPS if with_loops else "",
        conventions=stated(problem, state.conventions, state.applied),
        credit=preset.note if preset else "",
    )
    screen.panel("stage", html, clicked)
