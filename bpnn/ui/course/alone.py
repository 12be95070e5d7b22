"""The Course page: the list of lessons, and a lesson at one's own pace. Nothing of it leaves the browser's care."""

from functools import partial

import streamlit as st
from pydantic import Field

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.teaching.course.catalogue import FILES
from bpnn.teaching.course.glossary import DEFINITIONS
from bpnn.teaching.course.lesson import MAX_FILE_BYTES, MAX_SCREENS, Lesson, read_lesson
from bpnn.teaching.course.marking import Response, is_solved, mark
from bpnn.teaching.course.progress import Progress, Tried
from bpnn.ui.course import stage
from bpnn.ui.course.player import Sitting, play
from bpnn.ui.framework import library
from bpnn.ui.framework.components import notice, panel, views
from bpnn.ui.framework.frame import heading
from bpnn.ui.framework.screen import Screen, row
from bpnn.ui.framework.tab import held, tab


class CourseState(Checked):
    lesson: str = Field("", max_length=30)  # empty for the list
    place: int = Field(0, ge=0, le=MAX_SCREENS)
    previewing: bool = False


CourseScreen = Screen[CourseState]


class _Cleared(dict[str, Progress]):
    """Until the tab is closed, clearing can be undone."""


def _open(screen: CourseScreen, id: str) -> None:
    progress = library.progress(id)
    screen.change(lesson=id, place=0 if progress.finished else progress.place, previewing=False)


def show(screen: CourseScreen) -> None:
    if not tab().greeted:  # what the browser has kept is on its way
        return
    screen.not_in_link = ""
    try:
        lesson = library.lesson(screen.state.lesson) if screen.state.lesson else None
    except InputError as error:
        lesson, screen.link_refusal = None, str(error)
        screen.change(lesson="")
    if lesson is None:
        return _list(screen)
    if screen.state.lesson not in FILES:
        screen.not_in_link = "A lesson of your own cannot travel in a link. Start a class on it, or send its file."
    _tools(screen, lesson)
    play(screen, _sitting(screen, lesson), partial(_ending, screen))


def _sitting(screen: CourseScreen, lesson: Lesson) -> Sitting:
    id = screen.state.lesson

    def put(place: int, tried: Tried) -> None:
        progress, digests = library.progress(id), [one.digest for one in lesson.screens]
        others = {digest: old for digest, old in progress.tried.items() if digest in digests}
        library.keep_progress(id, progress.but(place=place, tried=others | {digests[place]: tried}))

    def respond(place: int, response: Response) -> None:
        one = lesson.screens[place]
        assert one.task
        solved, earlier = (
            is_solved(mark(one.task, response, stage.opening_facts(one))),
            library.progress(id).tried.get(one.digest),
        )
        earlier = earlier or Tried(response=Response(), tries=0, solved=False)
        put(place, earlier.but(response=response, tries=earlier.tries + 1, solved=solved or earlier.solved))

    def give_up(place: int) -> None:
        if earlier := library.progress(id).tried.get(lesson.screens[place].digest):
            put(place, earlier.but(given_up=True))

    def go(place: int) -> None:
        screen.change(place=place)
        progress = library.progress(id)
        library.keep_progress(id, progress.but(place=place, finished=progress.finished or place == len(lesson.screens)))

    kept = library.progress(id).tried
    tried = {place: kept[one.digest] for place, one in enumerate(lesson.screens) if one.digest in kept}
    return Sitting(id, lesson, min(screen.state.place, len(lesson.screens)), tried, respond, go, give_up)


def _tools(screen: CourseScreen, lesson: Lesson) -> None:
    state = screen.state

    def keep_the_page() -> None:
        one = lesson.screens[state.place]
        assert one.shown
        guest = stage.guest_for(one.shown, f"{state.lesson} {one.digest}")
        new = one.but(shown=one.shown.but(state=guest.state.model_dump(mode="json")))
        library.keep(
            lesson.but(screens=[new if n == state.place else old for n, old in enumerate(lesson.screens)]), state.lesson
        )
        back()

    def back() -> None:
        library.keep_progress(state.lesson, Progress())
        screen.change(lesson="", previewing=False)
        library.open_page("teach", lesson=state.lesson, screen=state.place)

    with row(vertical_alignment="center", key="lesson-tools"):
        if state.previewing and state.lesson not in FILES:
            screen.button("Back to the editor", back, "End the preview.", icon=":material/edit:", type="tertiary")
            if state.place < len(lesson.screens) and lesson.screens[state.place].shown:
                help = "The screen will open with the page as it is now."
                screen.button(
                    "Keep the page like this", keep_the_page, help, icon=":material/push_pin:", type="tertiary"
                )
        else:
            to_the_list = partial(screen.change, lesson="", place=0)
            screen.button(
                "All lessons", to_the_list, "Your progress is kept.", icon=":material/arrow_back:", type="tertiary"
            )
            share = partial(setattr, screen, "sharing", True)
            screen.button(
                "Share", share, "A link to this screen of the lesson.", icon=":material/qr_code_2:", type="tertiary"
            )


def _ending(screen: CourseScreen) -> None:
    ids = list(FILES)
    if screen.state.lesson in ids[:-1]:
        following = ids[ids.index(screen.state.lesson) + 1]
        screen.button(
            "Next lesson", partial(_open, screen, following), library.lesson(following).summary, type="primary"
        )
    elif screen.state.lesson in ids:
        notice(
            "That was the last lesson. The menu has every page that you met, free to explore. Try the Labs next.",
            "good",
        )


def _list(screen: CourseScreen) -> None:
    def take(_: str, content: bytes) -> None:
        lesson = read_lesson(content)
        stage.check_lesson(lesson)
        same = [id for id in library.own_names() if library.lesson(id) == lesson]
        _open(screen, same[0] if same else library.keep(lesson))

    def clear() -> None:
        held(_Cleared).update({id: library.progress(id) for id in tab().lasting.ids("progress")})
        for id in held(_Cleared):
            library.keep_progress(id, Progress())

    def bring_back() -> None:
        while held(_Cleared):
            library.keep_progress(*held(_Cleared).popitem())

    heading(screen, "The course", "From one neuron to reading handwriting. A lesson takes about ten minutes.")
    lessons = {id: (library.lesson(id), library.progress(id)) for id in [*FILES, *library.own_names()]}
    screen.panel(
        "lessons", views("course").lessons(lessons, len(FILES), library.next_lesson()), lambda id, _: _open(screen, id)
    )
    with row(vertical_alignment="center"):
        with st.popover("Open a lesson file", icon=":material/upload:"):
            screen.uploader("A lesson that a teacher has saved", take, MAX_FILE_BYTES)
        if tab().lasting.ids("progress"):
            screen.button("Clear my progress", clear, "It is kept in this browser, and nowhere else.")
        elif held(_Cleared):
            screen.button("Bring my progress back", bring_back, "Undo the clearing.")
    with st.expander("Glossary"):
        panel("glossary", views("course").glossary(DEFINITIONS))
