"""A page's state for one student, and the widgets that change it.

The state is one checked value. Widgets only show it and ask for changes, so it survives a visit to another page and
a link can carry it whole.
"""

import math
import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Generic

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bpnn.errors import InputError
from bpnn.formats.checked import Checked, choices_of
from bpnn.formats.links import Note, State, encode

_LARGE_FILE = threading.Lock()  # large files are read one at a time, which bounds the server's memory


class Screen(Generic[State]):
    def __init__(self, page: str, state: State, note: Note) -> None:
        self.page, self.state, self.note = page, state, note
        self.refusal = ""  # why the last action was refused
        self.link_refusal = ""  # why the link was refused; shown until the student does something
        self.sharing = False
        self.not_in_link = ""  # what a link cannot carry
        self._generations: dict[str, int] = {}

    def shows(self, control: str) -> bool:
        return control not in self.note.hidden

    def change(self, **fields: Any) -> None:
        self.state = self.state.but(**fields)

    def query(self) -> dict[str, str]:
        return encode(self.page, self.state, self.note)

    def guarded(self, action: Callable[..., Any]) -> Callable[..., None]:
        """An action whose refusal is shown as a message, with the state left as it was."""

        def attempt(*arguments: Any) -> None:
            self.link_refusal = ""
            try:
                action(*arguments)
            except InputError as error:
                self.refusal = str(error)

        return attempt

    def button(self, label: str, action: Callable[[], Any], help: str, **options: Any) -> None:
        st.button(label, on_click=self.guarded(action), help=help, **options)

    def uploader(self, label: str, take: Callable[[str, bytes], Any], max_bytes: int, **options: Any) -> None:
        """Hands over a file's name and content once, and frees it: Streamlit would keep it for the whole session."""
        generation = self._generations.get(label, 0)
        name = f"{self.page}-{label}-{generation}"

        def received() -> None:
            if file := st.session_state[name]:
                self._generations[label] = generation + 1
                content = file.getvalue()
                if (context := get_script_run_ctx()) and isinstance(
                    context.uploaded_file_mgr, MemoryUploadedFileManager
                ):
                    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
                with _LARGE_FILE if len(content) > 2**20 else nullcontext():
                    take(file.name, content)

        st.file_uploader(
            label, key=name, on_change=self.guarded(received), max_upload_size=-(-max_bytes // 2**20), **options
        )

    def bound(
        self, widget: Callable[..., Any], key: str, value: Any, on_change: Callable[[Any], Any], **options: Any
    ) -> None:
        """A widget that shows `value` and reports a new one."""
        generation = self._generations.get(key, 0)
        if st.session_state.get(f"{self.page}-{key}-{generation}", value) != value:
            # A new key, or the old value in a message already on its way from the browser would count as an edit.
            generation = self._generations[key] = generation + 1
        name = f"{self.page}-{key}-{generation}"
        st.session_state.setdefault(name, value)
        if widget in (st.segmented_control, st.pills):
            options.setdefault("required", True)
        widget(key=name, on_change=self.guarded(lambda: on_change(st.session_state[name])), **options)

    def control(
        self,
        widget: Callable[..., Any],
        path: str,
        on_change: Callable[[Any], Any] | None = None,
        names: Mapping[Any, str] | None = None,
        **options: Any,
    ) -> None:
        """A widget for a field of the state, such as "recipe.rate". Its label, help and bounds are the field's."""
        *owners, name = path.split(".")
        owner: Checked = self.state
        for part in owners:
            owner = getattr(owner, part)

        def put(value: Any) -> None:
            self.state = _with(self.state, path, value)

        declared = declared_options(type(owner), name)
        if names:
            declared |= {"options": list(names), "format_func": names.get}
        self.bound(widget, path, getattr(owner, name), on_change or put, **declared | options)


def declared_options(model: type[Checked], name: str) -> dict[str, Any]:
    field = model.model_fields[name]
    options: dict[str, Any] = {"label": field.title, "help": field.description}
    if choices := choices_of(field):
        options["options"] = choices
    for limit in field.metadata:
        if field.annotation in (int, float):
            bounds = {
                "min_value": getattr(limit, "ge", None),
                "max_value": getattr(limit, "le", None),
            }
            options |= {option: field.annotation(bound) for option, bound in bounds.items() if bound is not None}
        elif field.annotation is str and hasattr(limit, "max_length"):
            options["max_chars"] = limit.max_length
    return options


def _with(settings: State, path: str, value: Any) -> State:
    name, _, rest = path.partition(".")
    return settings.but(**{name: _with(getattr(settings, name), rest, value) if rest else value})


def row(**options: Any) -> AbstractContextManager[Any]:
    """Controls side by side, which wrap on a phone."""
    return st.container(**{"horizontal": True, "vertical_alignment": "bottom", **options})


def lazy_tabs(screen: Screen[Any], labels: Mapping[str, str]) -> str | None:
    """The state's `view` as a strip of tabs, less those that the teacher hid. Only the open one is computed."""
    shown = {view: label for view, label in labels.items() if screen.shows(view)}
    if not shown:
        return None
    view = screen.state.view if screen.state.view in shown else next(iter(shown))
    screen.bound(
        st.pills,
        "view",
        view,
        lambda chosen: screen.change(view=chosen),
        label="View",
        label_visibility="collapsed",
        options=list(shown),
        format_func=shown.get,
        wrap=True,
    )
    return view


def number_box(width: int = 140, **options: Any) -> None:
    """A number input that shows all of a decimal's digits, where Streamlit's own would round it to two."""
    if isinstance(options["min_value"], float):
        size = st.session_state[options["key"]] or 0.01  # the steps suit the number: 0.001 for a rate of 0.003
        options |= {"format": "%g", "step": 10.0 ** math.floor(math.log10(max(0.99 * size, 1e-9)))}
    st.number_input(width=width, **options)


def screens() -> dict[str, Screen[Any]]:
    """This student's screens, for the pages that they have opened."""
    return st.session_state.setdefault("screens", {})


def is_sharing() -> bool:
    """While Share is open, nothing may redraw the whole page: that would drop what is being typed there."""
    return any(screen.sharing for screen in screens().values())
