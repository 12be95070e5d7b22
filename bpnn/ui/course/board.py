"""The teacher's board. Only the view "students" has names, and only "settings" has the secret link."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Literal

import streamlit as st
from pydantic import Field

from bpnn.classroom.classes import Class
from bpnn.classroom.marks import marks_csv
from bpnn.classroom.store import StoreDownError
from bpnn.classroom.tallies import roll, tally
from bpnn.classroom.teacher import DAYS_KEPT, ClassGoneError, Teacher
from bpnn.formats.checked import Checked
from bpnn.teaching.course.facts import filled, value_of
from bpnn.teaching.course.lesson import MAX_SCREENS, Number, Task, Worked
from bpnn.teaching.course.marking import variant
from bpnn.teaching.practice.slips import SLIPS
from bpnn.ui.course import stage
from bpnn.ui.course.keys import ClassKey, keep_key, own_keys
from bpnn.ui.course.player import prose
from bpnn.ui.course.school import ANY_NEWS, school
from bpnn.ui.framework import library
from bpnn.ui.framework.components import notice, panel, views
from bpnn.ui.framework.frame import heading
from bpnn.ui.framework.screen import Screen, lazy_tabs, row
from bpnn.ui.framework.share import RoomHost, address_for_students, qr_code
from bpnn.ui.framework.tab import held, tab

POLL_SECONDS = 0.7
MAX_SLIPS = 4
VIEWS = {"code": "Code", "lesson": "Lesson", "students": "Students (with names)", "settings": "Marks and settings"}


class BoardState(Checked):
    code: str = Field("", max_length=6)
    view: Literal["code", "lesson", "students", "settings"] = "code"
    screen: int = Field(0, ge=0, le=MAX_SCREENS)  # the one on the board, while all go at their own pace


BoardScreen = Screen[BoardState]


@dataclass
class _Asking:
    to: str = ""  # an action that cannot be undone, and waits for a second click


def show(screen: BoardScreen) -> None:
    if not tab().greeted:  # the key is on its way
        return
    kept = own_keys().get(screen.state.code)
    if not (key := tab().secret or (kept.key if kept else "")):
        heading(screen, "Board", "", can_share=False)
        return notice(
            "This browser has no key to that class. Open the teacher's secret link, or start a class on Teach."
        )
    teacher = Teacher(school().store, key)
    try:
        found = teacher.own_class()
    except (StoreDownError, ClassGoneError) as error:
        heading(screen, "Board", "", can_share=False)
        notice(str(error), "warning")
        if isinstance(error, StoreDownError):
            school().watch(tab().holdings.session, screen.state.code, ANY_NEWS)
        else:
            _forget(screen)
        return
    tab().secret = ""
    screen.change(code=found.code)
    keep_key(found.code, ClassKey(key=key, title=found.lesson.name))
    school().doorkeeper.note_right(found.code, tab().address)
    school().watch(tab().holdings.session, found.code, found.edition)  # the teacher may have a second device
    with row(vertical_alignment="center"):
        st.html(views("shell").heading(found.lesson.name, f"Class {found.code}"))
        view = lazy_tabs(screen, VIEWS)
    {"code": _code, "lesson": _lesson, "students": _students, "settings": _settings}[view or "code"](
        screen, teacher, found
    )


def _forget(screen: BoardScreen) -> None:
    if not tab().secret:
        keep_key(screen.state.code, None)
    tab().secret = ""


def _live(draw: Callable[[], None]) -> None:
    def view() -> None:
        try:
            draw()
        except (StoreDownError, ClassGoneError) as error:
            notice(str(error), "warning")

    with st.container():
        st.fragment(view, run_every=POLL_SECONDS)()


def _code(screen: BoardScreen, teacher: Teacher, found: Class) -> None:
    address, hosts = address_for_students("join")
    picture = qr_code(f"{address}?code={found.code}")

    def acted(action: str, _: str) -> None:
        if action == "next host":
            held(RoomHost).number += 1
        else:
            screen.change(view=action)

    _live(
        lambda: screen.panel("code", views("classes").code(found, address, picture, hosts, len(roll(teacher))), acted)
    )


def _lesson(screen: BoardScreen, teacher: Teacher, found: Class) -> None:
    screens = found.lesson.screens
    place = min(screen.state.screen if found.led_to is None else found.led_to, len(screens))

    def acted(action: str, _: str) -> None:
        verb, _, number = action.partition(" ")
        if verb in ("reveal", "hide"):
            teacher.reveal(int(number), verb == "reveal")
        elif verb == "free" or verb == "lead" or found.led_to is not None:
            teacher.lead_to(None if verb == "free" else int(number))
        screen.change(screen=int(number))

    screen.panel("once-leading", views("classes").leading(found, place), acted)
    if place == len(screens):
        return notice("That is the end of the lesson. The marks are under “Marks and settings”.", "good")
    one = screens[place]
    facts, is_revealed = stage.opening_facts(one), place in found.revealed

    def results() -> None:
        counts, students = tally(teacher, place), roll(teacher)
        slips = [(count, _slip_text(one.task, slip)) for slip, count in counts.slips.most_common(MAX_SLIPS)]
        right = filled("[[right]]", {"right": value_of(one.task.answer, facts)}) if isinstance(one.task, Number) else ""
        here = sum(student.place == place for student in students)
        panel(
            "results-of-class",
            views("classes").results(one, prose(facts), counts, len(students), here, slips, right, is_revealed),
        )

    has_page = one.shown or isinstance(one.task, Worked)
    with st.container(horizontal=True, gap="medium", key="lesson" if has_page else "lesson-alone"):
        with st.container(key="lesson-side"):
            _live(results)
        with st.container(key="lesson-page"):
            if isinstance(one.task, Worked):
                panel("board-exercise", views("classes").exercise(variant(one.task).exercise, one.task))
            elif one.shown:
                stage.perform(screen, stage.guest_for(one.shown, f"board {found.code} {one.digest}"))


def _slip_text(task: Task | None, slip: str) -> str:
    return task.slips[int(slip)].reply if isinstance(task, Number) else SLIPS.get(slip, slip)


def _confirmed(action: str) -> bool:
    """The first click asks, and "sure …" goes ahead."""
    asking = held(_Asking)
    was_asked, asking.to = action == f"sure {asking.to}", action
    return was_asked


def _students(screen: BoardScreen, teacher: Teacher, found: Class) -> None:
    def acted(action: str, _: str) -> None:
        if _confirmed(action):
            teacher.remove(int(action.split()[-1]))

    _live(lambda: screen.panel("roll", views("classes").roll(found, roll(teacher), held(_Asking).to), acted))


def _settings(screen: BoardScreen, teacher: Teacher, found: Class) -> None:
    def acted(action: str, text: str) -> None:
        if action in ("joining", "answering"):
            teacher.allow(**{action: bool(text)})
        elif action == "renew":
            teacher.renew()
        elif _confirmed(action):
            if action == "sure delete":
                teacher.delete_class()
            _forget(screen)
            library.open_page("teach", lesson="")

    help = "A row for each student, with the first try and the best at each question."
    screen.download("Marks as CSV", partial(marks_csv, teacher), f"marks-{found.code}.csv", help)
    link = f"{address_for_students('board')[0]}#key={teacher.key}"
    last_day = datetime.fromtimestamp(found.expires - 1, UTC)
    screen.panel("class-settings", views("classes").settings(found, link, last_day, DAYS_KEPT, held(_Asking).to), acted)
