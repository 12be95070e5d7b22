"""One screen of a lesson as a student sees it, alone or in a class."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from markupsafe import Markup
from pydantic import Field

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.teaching.course.facts import Facts, filled, names_in, own_name, value_of
from bpnn.teaching.course.lesson import Choice, Goal, Lesson, LessonScreen, Number, Worked
from bpnn.teaching.course.marking import ONLY, Response, is_met, mark, variant
from bpnn.teaching.course.progress import Tried
from bpnn.teaching.course.prose import paragraphs, phrase
from bpnn.teaching.practice.state import MAX_ANSWER, Answers
from bpnn.ui.course import stage
from bpnn.ui.course.facts import facts_of
from bpnn.ui.framework.components import notice, views
from bpnn.ui.framework.screen import Screen
from bpnn.ui.framework.tab import private

MAX_HALF_TYPED = 20
TRIES_BEFORE_HELP = 2


class HalfTyped(Checked):
    by_screen: dict[str, Answers] = Field(default_factory=dict)


@dataclass
class Sitting:
    """A lesson in one student's hands. The course keeps it in the browser, and a class in the store."""

    id: str
    lesson: Lesson
    place: int
    tried: Mapping[int, Tried]
    respond: Callable[[int, Response], None]
    go: Callable[[int], None] | None  # None while a teacher leads
    give_up: Callable[[int], None] | None = None  # None where the answer is not the student's to ask for
    dice: str = ""
    unsent: Response | None = None  # on this screen, and not received yet
    awaits_reveal: bool = False
    is_given_away: bool = False
    remark: str = ""


def prose(facts: Facts) -> dict[str, Callable[[str], Markup]]:
    return {
        "paragraphs": lambda text: paragraphs(filled(text, facts)),
        "phrase": lambda text: phrase(filled(text, facts)),
    }


def play(host: Screen[Any], sitting: Sitting, ending: Callable[[], None]) -> None:
    """`ending` draws what comes after the last screen."""
    screens, place = sitting.lesson.screens, sitting.place
    has_page = place < len(screens) and (screens[place].shown or isinstance(screens[place].task, Worked))
    with st.container(horizontal=True, gap="medium", key="lesson" if has_page else "lesson-alone"):
        side, main = st.container(key="lesson-side"), st.container(key="lesson-page")
    if place >= len(screens):
        with side:
            _head(host, sitting, views("course").finished(sitting))
            ending()
        return
    if trouble := stage.trouble_with(screens[place]):
        with side:
            _head(host, sitting, Markup())
            notice(f"This screen is not ready. {trouble}", "warning")
            _bar(host, sitting, is_done=False)
        return
    with main:
        _page(host, sitting, screens[place])
    with side:
        _card(host, sitting, screens[place])


def _page(host: Screen[Any], sitting: Sitting, screen: LessonScreen) -> None:
    tried = sitting.tried.get(sitting.place)
    if isinstance(screen.task, Worked):
        typed, dealt = _typed(sitting, screen), variant(screen.task, sitting.dice)
        html = dealt.html(typed, tried.response.typed if tried else {}, views("course").check())
        _task_panel(host, sitting, screen, html, {box.id: typed.get(box.id, "") for box in dealt.mark({})})
    elif screen.shown:
        guest = stage.guest_for(screen.shown, f"{sitting.id} {screen.digest}")
        stage.perform(host, guest)
        if isinstance(screen.task, Goal) and not (tried or sitting.unsent):
            _look_at_goal(host, sitting, screen, screen.task, facts_of(guest.name, guest.state, live=True))


def _look_at_goal(host: Screen[Any], sitting: Sitting, screen: LessonScreen, goal: Goal, facts: Facts) -> None:
    """A goal that was met stays met, and its explanation keeps the numbers of that moment."""
    with suppress(InputError):  # the page has been changed so that it no longer has the goal's numbers
        if is_met(goal, facts):
            wanted = [*names_in(screen.explanation), *(own_name(text) for one in goal.conditions for _, text in one)]
            kept = {name: facts[name] for name in wanted if not math.isnan(facts.get(name, math.nan))}
            sitting.respond(
                sitting.place, Response(facts={name: min(max(v, -1e300), 1e300) for name, v in kept.items()})
            )
            st.rerun()


def _typed(sitting: Sitting, screen: LessonScreen) -> dict[str, str]:
    tried = sitting.tried.get(sitting.place)
    sent = sitting.unsent or (tried.response if tried else Response())
    return private("half typed", HalfTyped).state.by_screen.get(f"{sitting.id} {screen.digest}", sent.typed)


def _task_panel(host: Screen[Any], sitting: Sitting, screen: LessonScreen, html: Markup, boxes: dict[str, str]) -> None:
    def acted(name: str, text: str) -> None:
        if name in boxes:
            if len(text) > MAX_ANSWER:
                raise InputError(f"An answer can have at most {MAX_ANSWER} characters.")
            work, typed = private("half typed", HalfTyped), _typed(sitting, screen) | {name: text}
            others = [pair for pair in work.state.by_screen.items() if pair[0] != key][-MAX_HALF_TYPED:]
            work.change(by_screen={**dict(others), key: typed})
        elif name == "give up" and sitting.give_up:
            sitting.give_up(sitting.place)
        elif screen.task:
            host.require_mended(panel)
            typed = {box: text for box, text in _typed(sitting, screen).items() if text.strip() and box in boxes}
            response = Response.checked({"option": int(name)} if name.isdecimal() else {"typed": typed})
            mark(screen.task, response, stage.opening_facts(screen), sitting.dice)  # refuses one that says nothing
            sitting.respond(sitting.place, response)

    key, panel = f"{sitting.id} {screen.digest}", f"lesson-task-{sitting.place}-{screen.digest}"
    host.panel(panel, html, acted, boxes)


def _card(host: Screen[Any], sitting: Sitting, screen: LessonScreen) -> None:
    task, tried, facts = screen.task, sitting.tried.get(sitting.place), stage.opening_facts(screen)
    view, words = views("course"), prose(facts)
    _head(host, sitting, view.words(screen, words))
    is_told = bool(tried and not sitting.awaits_reveal)
    is_out = sitting.is_given_away or bool(tried and is_told and (tried.solved or tried.given_up))
    can_give_up = bool(sitting.give_up and tried and tried.tries >= TRIES_BEFORE_HELP and not is_out)
    if isinstance(task, Choice):
        chosen = (sitting.unsent or (tried.response if tried else Response())).option
        is_closed = sitting.is_given_away or (sitting.awaits_reveal and chosen is not None)
        html = view.choice(task, words, chosen, is_told and not sitting.unsent, is_out, is_closed)
        _task_panel(host, sitting, screen, html, {})
    elif isinstance(task, Number):
        typed = _typed(sitting, screen).get(ONLY, "")
        box = mark(task, tried.response, facts)[0] if tried and tried.response.typed.get(ONLY) == typed else None
        right = filled("[[right]]", {"right": value_of(task.answer, facts)}) if is_out else ""
        _task_panel(host, sitting, screen, view.number(task, words, typed, box, right, can_give_up), {ONLY: typed})
    elif isinstance(task, Goal):
        _task_panel(host, sitting, screen, view.goal(task, words, bool(tried or sitting.unsent)), {})
    is_done = is_out or task is None
    has_sheet = is_done and isinstance(task, Goal | Worked) and bool(screen.explanation.strip())
    if is_done:
        words = prose({**facts, **(tried.response.facts if tried else {})})
        html = view.explanation(words["paragraphs"](screen.explanation), sitting, has_sheet)
        host.panel("lesson-explanation", html, partial(_go, sitting))
    _bar(host, sitting, is_done, has_sheet)


def _go(sitting: Sitting, action: str, _: str) -> None:
    if action == "again":
        stage.start_again()
    elif sitting.go and action.startswith("go "):
        sitting.go(min(max(int(action.split()[1]), 0), len(sitting.lesson.screens)))


def _head(host: Screen[Any], sitting: Sitting, words: Markup) -> None:
    host.panel("lesson-head", views("course").head(sitting) + words, partial(_go, sitting))


def _bar(host: Screen[Any], sitting: Sitting, is_done: bool, has_sheet: bool = False) -> None:
    screen = sitting.lesson.screens[sitting.place]
    host.panel("once-lesson-bar", views("course").bar(sitting, screen, is_done, has_sheet), partial(_go, sitting))
