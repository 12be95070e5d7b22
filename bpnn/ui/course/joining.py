"""The page on which a student joins a class, and then takes its lesson."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from pydantic import Field

from bpnn.classroom import seats
from bpnn.classroom.classes import find_class
from bpnn.classroom.codes import new_secret, read_code
from bpnn.classroom.store import StoreDownError
from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.teaching.course.marking import Response
from bpnn.ui.course import stage
from bpnn.ui.course.player import Sitting, play
from bpnn.ui.course.school import ANY_NEWS, school
from bpnn.ui.framework.components import notice, views
from bpnn.ui.framework.frame import heading
from bpnn.ui.framework.screen import Screen
from bpnn.ui.framework.tab import held, tab

MAX_UNSENT = 200


class JoinState(Checked):
    code: str = Field("", max_length=30)


JoinScreen = Screen[JoinState]


class Ticket(Checked):
    """What a student's browser keeps of a class."""

    version: Literal[1] = 1
    token: str
    name: str
    title: str
    unsent: tuple[tuple[int, Response], ...] = Field((), max_length=MAX_UNSENT, title="The list of unsent answers")


@dataclass
class _Visit:
    code: str | None = None  # as it is being typed
    name: str = ""
    token: str = field(default_factory=new_secret, repr=False)  # made beforehand, so that a double click joins once
    seat: seats.Seat | None = None  # as last read, for while the store is down
    leaving: bool = False


def _ticket(code: str) -> Ticket | None:
    return tab().lasting.read(f"ticket {code}", Ticket)


def show(screen: JoinScreen) -> None:
    if not tab().greeted:  # what the browser has kept is on its way
        return
    if scanned := tab().arrived_with.pop("code", ""):
        screen.change(code=scanned.strip().upper()[:30])
    if (ticket := _ticket(screen.state.code)) is None:
        return _door(screen)
    code, visit = screen.state.code, held(_Visit)
    try:
        ticket = _send(screen, code, ticket)
        visit.seat = seats.find_seat(school().store, code, ticket.token)
    except StoreDownError as error:
        school().watch(tab().holdings.session, code, ANY_NEWS)
        if visit.seat is None or visit.seat.of.code != code:
            heading(screen, ticket.title, "", can_share=False)
            return notice(f"{error} This page goes on by itself when it can. Your answers are kept.", "warning")
    else:
        if visit.seat is None:
            tab().lasting.put(f"ticket {code}", "")
            screen.link_refusal = f"“{ticket.title}” has ended, or your teacher has removed you from it."
            return _door(screen)
        school().watch(tab().holdings.session, code, visit.seat.of.edition)
    _lesson(screen, visit.seat, _ticket(code) or ticket)


def _send(screen: JoinScreen, code: str, ticket: Ticket) -> Ticket:
    """An answer leaves the browser's list only once the store has it, or has refused it."""
    while ticket.unsent:
        try:
            seats.answer(school().store, code, ticket.token, *ticket.unsent[0], stage.opening_facts)
        except StoreDownError:
            raise
        except InputError as error:
            screen.refusal = str(error)
        tab().lasting.write(f"ticket {code}", ticket := ticket.but(unsent=ticket.unsent[1:]))
    return ticket


def _lesson(screen: JoinScreen, seat: seats.Seat, ticket: Ticket) -> None:
    code, visit, place = seat.of.code, held(_Visit), seat.place

    def respond(at: int, response: Response) -> None:
        if not seat.of.answering:
            raise InputError("Your teacher has closed this class, so it takes no more answers.")
        if (now := _ticket(code)) and now.unsent[-1:] != ((at, response),):
            tab().lasting.write(f"ticket {code}", now.but(unsent=[*now.unsent, (at, response)]))

    def go(to: int) -> None:
        visit.seat = replace(seat, own_place=to)
        with suppress(StoreDownError):  # the page goes on without it
            seats.move(school().store, ticket.token, to)

    def acted(action: str, _: str) -> None:
        visit.leaving = action == "ask"
        if action == "leave":
            tab().lasting.put(f"ticket {code}", "")
            visit.name, visit.token, visit.seat = "", new_secret(), None
        elif action == "other":
            screen.change(code="")
            visit.code = None

    is_question = place < len(seat.of.lesson.screens)
    sitting = Sitting(
        seat.dice,
        seat.of.lesson,
        place,
        seat.tried,
        respond,
        go if seat.of.led_to is None else None,
        dice=seat.dice,
        unsent=dict(ticket.unsent).get(place),
        awaits_reveal=is_question and seat.awaits_reveal(place),
        is_given_away=is_question and seat.is_given_away(place),
        remark=_remark(seat, ticket),
    )
    screen.panel("seat", views("classes").seat(seat, visit.leaving), acted)
    play(screen, sitting, partial(notice, sitting.remark if ticket.unsent else "Your teacher has your answers."))


def _remark(seat: seats.Seat, ticket: Ticket) -> str:
    if ticket.unsent:
        return "Not received yet. It is kept here, and will be sent again."
    if not seat.of.answering:
        return "This class takes no more answers."
    return "✓ Received." if seat.place in seat.tried else ""


def _door(screen: JoinScreen) -> None:
    visit = held(_Visit)

    def acted(name: str, text: str) -> None:
        if name in ("code", "name"):
            setattr(visit, name, text[:200])
        elif name == "join":
            _join(screen, visit)
        else:
            screen.change(code=name.removeprefix("return "))

    heading(screen, "Join a class", "", can_share=False)
    typed = {"code": screen.state.code if visit.code is None else visit.code, "name": visit.name}
    tickets = {code: ticket for code in tab().lasting.ids("ticket") if (ticket := _ticket(code))}
    screen.panel("door", views("classes").door(typed, tickets), acted, typed)


def _join(screen: JoinScreen, visit: _Visit) -> None:
    code = read_code(screen.state.code if visit.code is None else visit.code)
    if not _ticket(code):
        name = seats.read_name(visit.name)
        school().doorkeeper.let_try(code, tab().address, tab().holdings.token)
        if (found := find_class(school().store, code)) is None:
            raise InputError(seats.NO_CLASS)
        school().doorkeeper.note_right(code, tab().address)
        seats.join(school().store, code, visit.token, name)
        tab().lasting.write(f"ticket {code}", Ticket(token=visit.token, name=name, title=found.lesson.name))
        visit.token = new_secret()
    screen.change(code=code)
    visit.code = None
