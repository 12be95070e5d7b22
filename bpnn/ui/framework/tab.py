"""One browser tab: its work, which outlasts any connection, and its actions, which are taken in order.

The work is a few checked values, each under a name. The tab keeps them in its own storage, packed as links. A new
session draws the page from the address at once; the browser then says hello with what it has stored. `tab.js` is the
other half.
"""

import base64
import gzip
import secrets
import threading
from collections import deque
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st
from pydantic import Field

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.formats.links import MAX_CHARACTERS, Note, decode, encode
from bpnn.ui.framework.components import mount
from bpnn.ui.framework.holdings import Holdings, exchange
from bpnn.ui.framework.internals import said_by, session_id
from bpnn.ui.framework.lasting import Lasting
from bpnn.ui.framework.navigation import PAGES, base_path
from bpnn.ui.framework.turns import giving_way
from bpnn.ui.framework.waiting import Waiting

MAX_STORED_CHARACTERS = 200_000  # of one value
LISTENERS = ("tab", "turns")  # a message to the first draws the page; to the second, only the panel that turns
_this_thread = threading.local()


class _Hello(Checked):
    id: str
    token: str
    values: dict[str, str] = Field(max_length=100)
    handled: int
    opens_link: bool
    embedding: str = Field(max_length=500)
    lasting: dict[str, str] = Field(default_factory=dict)
    secret: str = ""


class Event(Checked):
    number: int
    page: str
    panel: str
    name: str
    text: str | None  # None for a click


class _Message(Checked):
    id: str
    events: tuple[Event, ...]
    ping: int
    downloaded: int
    written: int = 0


class Work[State: Checked]:
    """A value that the tab stores."""

    def __init__(self, name: str, state: State, note: Note) -> None:
        self.name, self.state, self.note = name, state, note
        self._packed: tuple[object, str] = None, ""

    def query(self) -> str:
        if self._packed[0] != (self.state, self.note):
            self._packed = (self.state, self.note), urlencode(encode(self.name, self.state, self.note))
        return self._packed[1]

    def link_query(self) -> str:
        """Empty for work that is too large for an address. The tab's storage keeps it all the same."""
        return self.query() if len(self.query()) <= MAX_CHARACTERS else ""

    def change(self, **fields: Any) -> None:
        self.state = self.state.but(**fields)


@dataclass
class Tab:
    holdings: Holdings
    link: tuple[str, dict[str, str]] | None  # the page that the session began on, and the link in its address
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    greeted: bool = False
    is_listening: bool = False  # once the greeted work is drawn, and its handlers known; the browser then repeats
    embedding: str = ""  # the address's ?embed=…, which Streamlit keeps from us
    stored: dict[str, str] = field(default_factory=dict)  # as it came from the browser
    open: dict[str, Work[Any]] = field(default_factory=dict)
    handlers: dict[tuple[str, str], Callable[[Event], None]] = field(default_factory=dict)  # by page and panel
    events: deque[Event] = field(default_factory=deque)
    actions: deque[tuple[str, Callable[..., None]]] = field(default_factory=deque)  # each after any widget's key
    handled: int = 0  # the number of the last event
    ping: int = 0
    runs: int = 0
    download: dict[str, Any] | None = None
    lasting: Lasting = field(default_factory=Lasting)
    secret: str = field(default="", repr=False)  # what followed the # in the address, which no server is sent
    arrived_with: dict[str, str] = field(default_factory=dict)  # the first address's parameters
    address: str = ""  # of the student's network
    page: str = ""
    waiting: Waiting | None = None  # while a whole page is being drawn
    destination: tuple[str, dict[str, Any]] | None = None  # a page that is being gone to, and fields for its state

    def restored[State: Checked](self, name: str, model: type[State]) -> tuple[State, Note]:
        if name in self.stored:
            with suppress(InputError):  # such as work stored by a newer server
                return decode(name, model, dict(parse_qsl(self.stored[name])), MAX_STORED_CHARACTERS)
        return model(), Note()

    def take_link(self, page: str) -> dict[str, str]:
        """The link that this page has been opened with, if any."""
        link, self.link = self.link, None if self.greeted else self.link
        if link and link[0] == page:
            return link[1]
        return {} if page in self.stored else _link_in_address()  # Back, in a browser that forbids storage

    def receive(self) -> None:
        self.runs += 1
        sent = [said_by("tab", key) for key in LISTENERS]
        with suppress(InputError):  # no browser of ours sends such a thing
            for said in sent:
                if said.get("hello") and not self.greeted:
                    return self._greet(_Hello.checked(said["hello"]))
                if self.is_listening and said.get("message"):
                    self._hear(_Message.checked(said["message"]))

    def _hear(self, message: _Message) -> None:
        """Each listener keeps its last message, so an older one can follow a newer."""
        if message.id != self.id:
            return
        self.ping = max(self.ping, message.ping)
        last = self.events[-1].number if self.events else self.handled
        self.events.extend(event for event in message.events if event.number > last)
        self.lasting.confirm(message.written)
        if self.download and message.downloaded == self.download["number"]:
            self.download = None

    def waits_only_for(self, names: Container[str]) -> bool:
        return not self.actions and all(event.name in names for event in self.events)

    def _greet(self, hello: _Hello) -> None:
        if hello.id != self.id:
            return
        self.greeted, self.handled = True, hello.handled
        self.lasting, self.secret = Lasting(hello.lasting), hello.secret
        self.embedding = urlencode([pair for pair in parse_qsl(hello.embedding) if pair[0].startswith("embed")])
        if hello.values:
            self.stored, self.open, self.holdings = hello.values, {}, exchange(self.holdings, hello.token)
        if not (hello.values and hello.opens_link):  # else the page opens with it once more, over what was stored
            self.link = None

    def act(self) -> None:
        """Edits first, then clicks: whoever types and clicks at once means the click to see the edit.

        Streamlit may break off a run wherever it is called, so nothing leaves its queue until no call is left to make.
        """
        while self.events:
            event = self.events.popleft()
            self.handled = event.number
            if event.panel == "lasting":
                self.lasting.changed_elsewhere(event.name, event.text or "")
            elif handler := self.handlers.get((event.page, event.panel)):
                handler(event)
        while self.actions:
            key, action = self.actions[0]
            values = [st.session_state[key]] if key and key in st.session_state else []
            self.actions.popleft()
            if values or not key:
                action(*values)

    def hand_out(self, name: str, content: bytes) -> None:
        self.download = {
            "number": self.runs,
            "name": name,
            "gzipped": base64.b64encode(gzip.compress(content, 3)).decode(),
        }

    def send(self, page: str, key: str = "tab") -> None:
        data = {name: getattr(self, name) for name in ("id", "greeted", "handled", "ping", "runs", "download")}
        data |= {"page": page, "pages": list(PAGES), "base": base_path(), "has_link": bool(self.link)}
        link = self.open[page].link_query()
        if self.greeted:
            self.is_listening = True
            values = self.stored | {name: work.query() for name, work in self.open.items()}
            data |= {
                "token": self.holdings.token,
                "values": values,
                "writes": self.lasting.unconfirmed,
                "query": "&".join(filter(None, [link, self.embedding])),
            }
        listen(key, data)
        query = dict(parse_qsl(link))
        if self.greeted and st.query_params.to_dict() != query:  # a host that shows the app in a frame learns it so
            st.query_params.from_dict(query)


def listen(key: str, data: object = None) -> None:
    """One of the components through which the browser speaks, and hears how the tab stands."""
    mount("tab", key, {"listener": key, "tab": data})


def _link_in_address() -> dict[str, str]:
    return {name: st.query_params[name] for name in ("v", "s") if name in st.query_params}


def begin_run(page: str) -> Tab:
    known: Tab | None = st.session_state.get("this tab")
    if known is None or known.holdings.session != session_id():  # the latter after Back to a page kept frozen
        query = _link_in_address()
        known = st.session_state["this tab"] = Tab(Holdings(session_id()), (page, query) if query else None)
        known.arrived_with, known.address = st.query_params.to_dict(), str(st.context.ip_address or "")
    _this_thread.tab, known.page = known, page
    known.receive()
    return known


def tab() -> Tab:
    """A thread serves one session. It remembers the tab, so that an action need not call Streamlit to find it."""
    if not hasattr(_this_thread, "tab"):
        _this_thread.tab = st.session_state["this tab"]
    return _this_thread.tab


@contextmanager
def while_waiting(is_long: bool = False) -> Iterator[Callable[..., None]]:
    """Other pages are drawn meanwhile. It gives the function by which to tell the student how things stand."""
    with giving_way(is_long):
        yield _tell_progress


def _tell_progress(text: str = "", share: float | None = None) -> None:
    if (own := getattr(_this_thread, "tab", None)) and own.waiting:
        own.waiting.tell(text, share)


def guest_screen() -> Any:
    return getattr(_this_thread, "guest", None)


@contextmanager
def hosting(guest: Any) -> Iterator[None]:
    """Meanwhile a page's script draws this screen, without its frame, inside the page that is running."""
    _this_thread.guest = guest
    try:
        yield
    finally:
        _this_thread.guest = None


def held[Held](kind: type[Held]) -> Held:
    """The server's one value of this class for this tab. It outlasts a refresh, but not a restart."""
    return tab().holdings.get(kind, PAGES[tab().page].has_lessons)


def private[State: Checked](name: str, model: type[State]) -> Work[State]:
    """Work that the tab stores but that no link carries."""
    name = f"in a lesson: {name}" if PAGES[tab().page].has_lessons else name
    if name not in tab().open:
        tab().open[name] = Work(name, *tab().restored(name, model))
    return tab().open[name]
