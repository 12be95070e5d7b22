"""A page's state for one student, and the widgets that change it.

The state is one checked value. Widgets only show it and ask for changes, so it survives a visit to another page and
a link can carry it whole.
"""

import secrets
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, NamedTuple

import streamlit as st
from markupsafe import Markup

from bpnn.errors import InputError
from bpnn.formats.checked import Checked, choices_of
from bpnn.formats.links import Note
from bpnn.ui.framework.components import panel, views
from bpnn.ui.framework.internals import take_upload
from bpnn.ui.framework.tab import Event, Work, tab


class RefusedText(NamedTuple):
    text: str
    message: str
    typed_over: str | None  # what the box showed; once that changes, the refusal is out of date


class Screen[State: Checked](Work[State]):
    def __init__(self, page: str, state: State, note: Note) -> None:
        super().__init__(page, state, note)
        self.id = secrets.token_hex(4)
        self.refusal = ""  # why the last action was refused
        self.link_refusal = ""  # shown until the student does something
        self.refused: dict[tuple[str, str], RefusedText] = {}  # by panel and box, until each is mended
        self.is_fresh_link = False  # during the first run after a link was opened
        self.sharing = False
        self.not_in_link = ""  # what a link cannot carry
        self._handled: dict[str, int] = {}
        self._generations: dict[str, tuple[int, object]] = {}

    def shows(self, control: str) -> bool:
        return control not in self.note.hidden

    def require_mended(self, *panels: str) -> None:
        """For an action that would otherwise go ahead with a value other than the one on screen.

        `panels` are the beginnings of their keys.
        """
        for (where, _), refused in self.refused.items():
            if where.startswith(panels):
                raise InputError(f"{refused.message} Mend that first.")

    def attempt(self, action: Callable[..., Any], *arguments: Any) -> None:
        """A refusal is shown as a message, with the state left as it was."""
        try:
            action(*arguments)
        except InputError as error:
            self.refusal = str(error)

    def _queue(self, action: Callable[..., Any], widget_key: str = "") -> Callable[[], None]:
        return partial(tab().actions.append, (widget_key, partial(self.attempt, action)))

    def button(self, label: str, action: Callable[[], Any], help: str, **options: Any) -> None:
        st.button(label, on_click=self._queue(action), help=help, **options)

    def download(self, label: str, make: Callable[[], str | bytes], file_name: str, help: str) -> None:
        """The file is made after the click, so it has every edit. Streamlit's own button would make it as drawn."""

        def hand_out() -> None:
            content = make()
            tab().hand_out(file_name, content.encode() if isinstance(content, str) else content)

        self.button(label, hand_out, help, icon=":material/download:", key=f"download-{label}")

    def uploader(self, label: str, take: Callable[[str, bytes], Any], max_bytes: int, **options: Any) -> None:
        """Hands over a file's name and content, and is then empty again."""
        generation, _ = self._generations.get(label, (0, None))
        key = f"{self.id}-{label}-{generation}"

        def received(file: Any) -> None:
            if (content := take_upload(file)) is not None:
                self._generations[label] = generation + 1, None
                take(file.name, content)

        megabytes = -(-max_bytes // 2**20)
        st.file_uploader(label, key=key, on_change=self._queue(received, key), max_upload_size=megabytes, **options)

    def panel(
        self,
        key: str,
        html: Markup,
        on_event: Callable[[str, str], Any],
        texts: Mapping[str, str] = {},
        **options: Any,
    ) -> None:
        """`on_event` gets a clicked element's data-action, or an edited box's name and text.

        `texts` is what each box shows. A text that is refused stays in its box, with the reason underneath.
        """
        self.listen(key, on_event, texts)
        self.refused = {
            (where, box): refused
            for (where, box), refused in self.refused.items()
            if where != key or refused.typed_over == texts.get(box)
        }
        own = {box: refused for (where, box), refused in self.refused.items() if where == key}
        if own:
            html += views("shell").refusals([refused.message for refused in own.values()])
        handled = self._handled.setdefault(key, tab().handled)
        panel(key, html, handled, {box: refused.text for box, refused in own.items()}, **options)

    def listen(self, key: str, on_event: Callable[[str, str], Any], texts: Mapping[str, str]) -> None:
        def handle(event: Event) -> None:
            self._handled[key] = event.number
            if event.text is None:
                return self.attempt(on_event, event.name, "")
            try:
                on_event(event.name, event.text)
                self.refused.pop((key, event.name), None)
            except InputError as error:
                self.refused[key, event.name] = RefusedText(event.text, str(error), texts.get(event.name))

        tab().handlers[tab().page, key] = handle

    def bound(
        self, widget: Callable[..., Any], key: str, value: Any, on_change: Callable[[Any], Any], **options: Any
    ) -> None:
        """A widget that shows `value` and reports a new one."""
        choices = list(map(options.get("format_func", str), options.get("options", ())))
        generation, old_choices = self._generations.get(key, (0, choices))
        if choices != old_choices or st.session_state.get(f"{self.id}-{key}-{generation}", value) != value:
            generation += 1  # or the old value, in a message already on its way, would count as an edit
        self._generations[key], name = (generation, choices), f"{self.id}-{key}-{generation}"
        # As its default: a value put into the session's state reaches the browser once, and that run may be cut short.
        if widget in (st.selectbox, st.radio):
            options["index"] = None if value is None else list(options["options"]).index(value)
        elif widget in (st.segmented_control, st.pills):
            options = {"required": True, "default": value} | options
        else:
            options["value"] = value

        def changed(new: Any) -> None:
            """Streamlit also calls it a change when a message on its way repeats a widget that has since gone."""
            nonlocal value
            if new != value:
                value = new
                on_change(new)

        widget(key=name, on_change=self._queue(changed, name), **options)

    def field(self, path: str) -> tuple[Any, dict[str, Any]]:
        """The value of a field of the state, such as "recipe.rate", and its label, help and bounds."""
        *owners, name = path.split(".")
        owner: Checked = self.state
        for part in owners:
            owner = getattr(owner, part)
        return getattr(owner, name), declared_options(type(owner), name)

    def put(self, path: str, value: Any) -> None:
        self.state = _with(self.state, path, value)

    def control(
        self,
        widget: Callable[..., Any],
        path: str,
        on_change: Callable[[Any], Any] | None = None,
        names: Mapping[Any, str] | None = None,
        **options: Any,
    ) -> None:
        """One of Streamlit's widgets for a field of the state."""
        value, declared = self.field(path)
        if names:
            declared |= {"options": list(names), "format_func": names.get}
        self.bound(widget, path, value, on_change or partial(self.put, path), **declared | options)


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
    return options


def _with[State: Checked](settings: State, path: str, value: Any) -> State:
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
