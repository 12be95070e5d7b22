"""The Teach page: a teacher's classes and lessons, and the editor."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urlsplit

import streamlit as st
from pydantic import Field

from bpnn.classroom.location import may_be_wiped
from bpnn.classroom.teacher import DAYS_KEPT, Teacher
from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.teaching.course.catalogue import FILES
from bpnn.teaching.course.lesson import MAX_FILE_BYTES, MAX_SCREENS, Lesson, LessonScreen, read_lesson, write_lesson
from bpnn.teaching.course.progress import Progress
from bpnn.ui.course import editor, stage
from bpnn.ui.course.keys import ClassKey, keep_key, own_keys
from bpnn.ui.course.player import prose
from bpnn.ui.course.school import school
from bpnn.ui.framework import library
from bpnn.ui.framework.components import views
from bpnn.ui.framework.frame import heading
from bpnn.ui.framework.navigation import PAGES
from bpnn.ui.framework.screen import Screen, row
from bpnn.ui.framework.tab import held, tab

MAX_UNDO = 50


class TeachState(Checked):
    lesson: str = Field("", max_length=30)  # the one that is being edited, or started
    screen: int = Field(0, ge=0, le=MAX_SCREENS)
    starting: bool = False


TeachScreen = Screen[TeachState]


@dataclass
class _Undo:
    earlier: list[tuple[str, Lesson, int]] = field(default_factory=list)  # an id, its lesson, and the open screen


def _keep(screen: TeachScreen, id: str, new: Lesson | None) -> None:
    if (old := library.lesson(id)) != new:
        library.keep(new, id)
        held(_Undo).earlier = [*held(_Undo).earlier[-MAX_UNDO:], (id, old, screen.state.screen)]


def _undo(screen: TeachScreen) -> None:
    if held(_Undo).earlier:
        id, lesson, place = held(_Undo).earlier.pop()
        screen.change(lesson=library.keep(lesson, id), screen=place)
        screen.refused.clear()


def show(screen: TeachScreen) -> None:
    if not tab().greeted:  # what the browser has kept is on its way
        return
    id = screen.state.lesson
    if id in library.own_names():
        _edit(screen, id, library.lesson(id))
    else:
        _overview(screen)
    if screen.state.starting and (id in FILES or id in library.own_names()):
        _offer_start(screen, library.lesson(id))


def _ask_to_start(screen: TeachScreen, id: str) -> None:
    screen.require_mended("editor")
    stage.check_lesson(library.lesson(id))
    screen.change(lesson=id, starting=True)


def _offer_start(screen: TeachScreen, lesson: Lesson) -> None:
    def acted(action: str, _: str) -> None:
        if not screen.state.starting:
            return
        screen.change(starting=False)
        if action != "close":
            stage.check_lesson(lesson)
            school().new_classes.spend(tab().address, "Many classes have just been started from this network.")
            teacher = Teacher.of_a_new_class(school().store, lesson)
            code = teacher.own_class().code
            keep_key(code, ClassKey(key=teacher.key, title=lesson.name))
            if action == "lead":
                teacher.lead_to(0)
            library.open_page("board", code=code, view="code", screen=0)

    is_passing = may_be_wiped(urlsplit(st.context.url or "").hostname or "")
    contents = views("classes").starting(lesson, DAYS_KEPT, is_passing)
    screen.panel("starting", views("shell").dialog("Start a class", contents), acted)


def _overview(screen: TeachScreen) -> None:
    def acted(action: str, _: str) -> None:
        verb, _, id = action.partition(" ")
        if verb == "board":
            library.open_page("board", code=id)
        elif verb == "start":
            _ask_to_start(screen, id)
        elif verb == "look":
            library.open_page("course", lesson=id, place=0, previewing=False)
        else:
            screen.change(lesson=id if verb == "edit" else library.keep(library.lesson(id)), screen=0)

    def begin(lesson: Lesson) -> None:
        screen.change(lesson=library.keep(lesson), screen=0)

    heading(screen, "Teach", "Start a class on a lesson, and the answers come back to you.", can_share=False)
    lessons = [{id: library.lesson(id) for id in ids} for ids in (library.own_names(), FILES)]
    screen.panel("teaching", views("teach").overview(own_keys(), *lessons), acted)
    with row():
        new = Lesson(screens=(LessonScreen(title="New screen"),))
        screen.button(
            "New lesson", partial(begin, new), "Then add screens from any page's Share.", icon=":material/add:"
        )
        with st.popover("Load a lesson file", icon=":material/upload:"):
            screen.uploader("A saved lesson", lambda _, content: begin(read_lesson(content)), MAX_FILE_BYTES)
        if held(_Undo).earlier and held(_Undo).earlier[-1][0] not in library.own_ids():
            screen.button("Bring back the deleted lesson", partial(_undo, screen), "Undo.", icon=":material/undo:")


def _edit(screen: TeachScreen, id: str, lesson: Lesson) -> None:
    place = max(0, min(screen.state.screen, len(lesson.screens) - 1))

    def acted(name: str, text: str) -> None:
        """A box's name begins with its screen's place, so a late edit cannot land on the screen that is open now."""
        now, (owner, _, rest) = library.lesson(id), name.partition(" ")
        if owner == "lesson":
            _keep(screen, id, now.but(**{rest: text}))
        elif owner == "open":
            screen.require_mended("editor")
            screen.change(screen=int(rest))
        elif owner == "screens":
            screen.require_mended("editor")
            new, to = editor.rearranged(now, max(0, min(screen.state.screen, len(now.screens) - 1)), rest)
            _keep(screen, id, new)
            screen.change(screen=to)
        else:
            screens = [editor.edited(one, rest, text) if n == int(owner) else one for n, one in enumerate(now.screens)]
            _keep(screen, id, now.but(screens=screens))

    _editor_buttons(screen, id, lesson)
    open_screen, facts = lesson.screens[place] if lesson.screens else None, {}
    texts = {"lesson title": lesson.title}
    if open_screen:
        texts |= {f"{place} {path}": text for path, text in editor.boxes_of(open_screen.model_dump(mode="json"))}
        with suppress(InputError):  # it is shown as the screen's trouble
            facts = dict(stage.opening_facts(open_screen))
    troubles = list(map(stage.trouble_with, lesson.screens))
    titles = {name: entry.title for name, entry in PAGES.items()}
    html = views("teach").editor(lesson, place, troubles, list(facts)[:600], prose(facts), titles)
    screen.panel("editor", html, acted, texts)


def _editor_buttons(screen: TeachScreen, id: str, lesson: Lesson) -> None:
    def preview() -> None:
        screen.require_mended("editor")
        library.keep_progress(id, Progress())
        library.open_page("course", lesson=id, place=screen.state.screen, previewing=True)

    def file() -> str:
        screen.require_mended("editor")
        return write_lesson(library.lesson(id))

    name = re.sub(r"\W+", "-", lesson.name.lower()).strip("-") or "lesson"
    with row(vertical_alignment="center"):
        screen.button(
            "All lessons",
            lambda: screen.change(lesson=""),
            "This one stays in this browser.",
            icon=":material/arrow_back:",
            type="tertiary",
        )
        screen.button(
            "Start a class", partial(_ask_to_start, screen, id), "Get a code for your students.", type="primary"
        )
        screen.button("Preview", preview, "See the open screen as a student does.", icon=":material/visibility:")
        screen.download("Save as a file", file, f"{name}.lesson.json", "To keep it safe, or to send it to someone.")
        can_undo = bool(held(_Undo).earlier) and held(_Undo).earlier[-1][0] == id
        screen.button(
            "Undo", partial(_undo, screen), "Take back the last change.", icon=":material/undo:", disabled=not can_undo
        )
        screen.button("Delete the lesson", partial(_keep, screen, id, None), "Classes on it go on.", type="tertiary")
