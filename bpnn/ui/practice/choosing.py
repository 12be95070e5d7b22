"""Which problem is open, and the ones that were begun before it."""

import secrets

import streamlit as st
from pydantic import Field

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.formats.links import Note
from bpnn.teaching.practice.assignment import Assignment
from bpnn.teaching.practice.levels import LEVELS
from bpnn.teaching.practice.own import AS_TYPED
from bpnn.teaching.practice.qr_codes import MAX_ADDRESS
from bpnn.teaching.practice.state import PracticeState
from bpnn.ui.framework.boxes import number_field
from bpnn.ui.framework.screen import Screen, row
from bpnn.ui.framework.tab import Work, held, private
from bpnn.ui.runs.setting import NewExercise

MAX_REMEMBERED, MAX_OWN_REMEMBERED = 50, 5  # an own exercise can be large

PracticeScreen = Screen[PracticeState]


class PracticeWork(Checked):
    """The class list never enters a link."""

    begun: tuple[PracticeState, ...] = Field((), max_length=MAX_REMEMBERED)  # other problems that have answers
    own: PracticeState | None = None  # the own exercise that was open last
    names: str = Field("", max_length=100_000, title="The list")
    address: str | None = Field(None, max_length=MAX_ADDRESS)  # for the QR codes; None is this server's


def work() -> Work[PracticeWork]:
    return private("practice work", PracticeWork)


def _open(screen: PracticeScreen, fresh: PracticeState) -> None:
    """With any answers that were typed into it before."""
    state = screen.state
    begun = {
        (other.assignment, other.seed, other.problem): other for other in (*work().state.begun, state) if other.answers
    }
    screen.state = begun.pop((fresh.assignment, fresh.seed, fresh.problem), fresh).but(
        view=state.view, count=state.count
    )
    levels, own = ([other for other in begun.values() if bool(other.own) == is_own] for is_own in (False, True))
    kept = [*levels, *own[-MAX_OWN_REMEMBERED:]][-MAX_REMEMBERED:]
    work().change(begun=kept, own=state if state.own else work().state.own)


def _deal(screen: PracticeScreen, seed: int) -> None:
    _open(screen, PracticeState.of(screen.state.assignment, seed))


def _go_to_level(screen: PracticeScreen, level: str) -> None:
    if level != "own":
        _open(screen, PracticeState.of(Assignment.checked({"level": level}), screen.state.seed))
    elif not screen.state.own and (last := work().state.own):
        _open(screen, last)


def is_for_handing_out(state: PracticeState) -> bool:
    """Whether these are the teacher's numbers, in an exercise where each student is to have others."""
    return bool(state.own and state.own.varied and state.seed == AS_TYPED)


def arrive(screen: PracticeScreen) -> None:
    """Take an exercise from the Calculator, and give whoever opens a link to one their own numbers."""
    if sent := held(NewExercise).waiting:
        held(NewExercise).waiting = None
        _open(screen, sent)
        screen.change(view="solve")
        screen.note = Note()  # an earlier link's instructions and hidden controls were for another problem
    if screen.is_fresh_link and screen.state.own:
        try:
            screen.state.own.deal(AS_TYPED)
            screen.state.own.exercise(screen.state.problem)
        except InputError as error:
            screen.state, screen.link_refusal = PracticeState(), f"{error} The page has opened without it."
        if is_for_handing_out(screen.state):
            screen.state = PracticeState.of(screen.state.assignment, 1 + secrets.randbelow(999_999))


def choose(screen: PracticeScreen) -> None:
    with row():
        if screen.shows("levels"):
            names = {name: f"{n} · {level.title}" for n, (name, level) in enumerate(LEVELS.items(), 1)}
            own = {"own": "Own"} if screen.state.own or work().state.own else {}
            screen.control(st.pills, "level", lambda level: _go_to_level(screen, level), names | own, wrap=True)
        if screen.shows("seed") and screen.state.is_varied:
            number_field(screen, "seed", lambda seed: _deal(screen, seed), width=130)
            screen.button(
                "New problem",
                lambda: _deal(screen, (screen.state.seed + 1) % 2**32),
                "The same task with other numbers.",
                icon=":material/casino:",
            )
    if is_for_handing_out(screen.state):
        st.caption("Seed 0 has the numbers as you typed them. Share it, and each student gets different ones.")
