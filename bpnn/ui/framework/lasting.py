"""What the browser keeps for good, and shares among its tabs: progress, lessons, and the keys to classes."""

from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import ValidationError

from bpnn.formats.checked import Checked


@dataclass(repr=False)
class Lasting:
    """The server's copy. An empty text is no value."""

    texts: dict[str, str] = field(default_factory=dict)
    unconfirmed: dict[str, tuple[int, str]] = field(default_factory=dict)  # numbered, and sent until they are written
    writes: int = 0

    def put(self, name: str, text: str) -> None:
        if text != self.texts.get(name, ""):
            self.writes += 1
            self.texts[name], self.unconfirmed[name] = text, (self.writes, text)

    def confirm(self, written: int) -> None:
        self.unconfirmed = {name: write for name, write in self.unconfirmed.items() if write[0] > written}

    def changed_elsewhere(self, name: str, text: str) -> None:
        self.texts[name] = text

    def ids(self, kind: str) -> list[str]:
        """Of the values named "kind id"."""
        return sorted(
            name.removeprefix(f"{kind} ") for name, text in self.texts.items() if text and name.startswith(f"{kind} ")
        )

    def read[Value: Checked](self, name: str, model: type[Value]) -> Value | None:
        with suppress(ValidationError):  # there is none, or a newer server wrote it
            return model.model_validate_json(self.texts.get(name, ""))
        return None

    def write(self, name: str, value: Checked) -> None:
        self.put(name, value.model_dump_json())
