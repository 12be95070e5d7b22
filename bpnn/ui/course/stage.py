"""A real page inside a lesson, on a copy of the state that the lesson gives it."""

import hashlib
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl

from cachetools import LRUCache, cached

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.formats.links import Note, decode
from bpnn.formats.text import quoted
from bpnn.teaching.course.checks import check_screen
from bpnn.teaching.course.facts import Facts
from bpnn.teaching.course.lesson import Lesson, LessonScreen, Shown
from bpnn.ui.course.facts import PAGE_FACTS, facts_of
from bpnn.ui.framework.navigation import page_file
from bpnn.ui.framework.screen import Screen
from bpnn.ui.framework.tab import MAX_STORED_CHARACTERS, held, hosting, private
from bpnn.ui.runs.experiments import Experiment
from bpnn.ui.runs.student import student
from bpnn.ui.test.state import TestState, take_in_link, work
from bpnn.ui.train.state import TrainState

WAYS_OUT = ("calculator", "onward", "files", "exercise")  # controls that lead to another page


class OnStage(Checked):
    """The open screen's page as the student has changed it, which outlasts a restart."""

    key: str = ""
    link: str = ""


@dataclass
class _Guests:
    by_key: LRUCache[str, Screen[Any]] = field(default_factory=lambda: LRUCache(30))
    open: str = ""


@cached(LRUCache(300), key=lambda shown: shown.model_dump_json(), lock=threading.Lock())
def _opening(shown: Shown) -> tuple[Checked, Facts]:
    if shown.page not in PAGE_FACTS:
        raise InputError(f"A lesson cannot show a page called {quoted(shown.page)}.")
    state = PAGE_FACTS[shown.page].model.checked(shown.state)
    return state, facts_of(shown.page, state)


def opening_facts(screen: LessonScreen) -> Facts:
    return _opening(screen.shown)[1] if screen.shown else {}


def trouble_with(screen: LessonScreen) -> str:
    try:
        check_screen(screen, opening_facts(screen))
    except InputError as error:
        return str(error)
    return ""


def check_lesson(lesson: Lesson) -> None:
    if not lesson.screens:
        raise InputError("This lesson has no screens yet.")
    for number, screen in enumerate(lesson.screens, 1):
        if trouble := trouble_with(screen):
            raise InputError(f"Screen {number} is not ready. {trouble}")


def guest_for(shown: Shown, owner: str) -> Screen[Any]:
    """`owner` tells apart the screens that show the same thing."""
    key = f"{owner} {hashlib.sha256(shown.model_dump_json().encode()).hexdigest()[:12]}"
    guests, stored = held(_Guests), private("stage", OnStage)
    if key not in guests.by_key:
        state = _opening(shown)[0]
        if stored.state.key == key:
            with suppress(InputError):
                state = decode(shown.page, type(state), dict(parse_qsl(stored.state.link)), MAX_STORED_CHARACTERS)[0]
        guests.by_key[key] = Screen(shown.page, state, Note(hidden=tuple({*shown.hidden, *WAYS_OUT})))
    if guests.open != key:
        guests.open = key
        _enter(guests.by_key[key])
    return guests.by_key[key]


def start_again() -> None:
    guests = held(_Guests)
    guests.by_key.pop(guests.open, None)
    guests.open = ""
    private("stage", OnStage).change(key="")


def _enter(guest: Screen[Any]) -> None:
    """As with a link, except that a run which the state names is rebuilt unasked."""
    state, guest.is_fresh_link = guest.state, True
    experiment = state.run if isinstance(state, TrainState) else state.network if isinstance(state, TestState) else None
    if experiment is None:
        return
    with suppress(InputError):  # such as a table that is not here; the page says so
        job = student().runs.get(experiment.data.kind)
        if job is None or Experiment.of(job) != experiment:
            student().adopt(experiment.data.kind, student().rebuild(experiment))
        student().newest = None
        if isinstance(state, TestState):
            take_in_link(guest)
            work().change(network_is_own=True)
            guest.is_fresh_link = False


def perform(host: Screen[Any], guest: Screen[Any]) -> None:
    """Draw the page here, by running its own script."""
    script = SourceFileLoader(f"page_{guest.name}", page_file(guest.name))
    with hosting(guest):
        script.exec_module(ModuleType(script.name))
    guest.is_fresh_link = False
    host.refusal, guest.refusal = host.refusal or guest.refusal, ""
    private("stage", OnStage).change(key=held(_Guests).open, link=guest.query())
