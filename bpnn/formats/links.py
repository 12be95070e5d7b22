"""A screen as a link: ?v=2&s=…, where s is JSON, compressed with zlib and written in URL-safe base 64.

A link spells out every field, so no default can change its meaning. zlib's checksum catches one that was cut or edited.
"""

import base64
import json
import math
import struct
import zlib
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.formats.migrations import LINK

MAX_CHARACTERS = 16_000
BYTES_A_CHARACTER = 10  # so a link unpacks to 160 KB at most


class Note(Checked):
    """What a teacher adds to a link."""

    title: str = Field("", max_length=80, title="Title", description="Shown at the top of the students' page.")
    instructions: str = Field(
        "", max_length=500, title="Instructions", description="Shown under the title, as plain text."
    )
    hidden: tuple[Annotated[str, Field(max_length=30)], ...] = Field(
        (), max_length=20, title="Hide these controls", description="It tidies the page. It is not a lock."
    )


def _contents(page: str, state: Checked, note: Note) -> dict[str, object]:
    return {"page": page, "state": state.model_dump(mode="json"), "note": note.model_dump(mode="json")}


def pack(contents: object) -> str:
    """A long decimal is shorter as its eight bytes, so it follows the JSON, where NaN holds its place."""
    set_aside: list[float] = []

    def shorten(decimal: str) -> float:
        if len(decimal) < 10:
            return float(decimal)
        set_aside.append(float(decimal))
        return math.nan

    text = json.dumps(json.loads(json.dumps(contents), parse_float=shorten), ensure_ascii=False, separators=(",", ":"))
    content = text.encode() + b"\0" + struct.pack(f"<{len(set_aside)}d", *set_aside)
    return base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")


def _unpack(packed: str, most_bytes: int) -> Any:
    unpacker = zlib.decompressobj()
    text, _, tail = unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), most_bytes).partition(b"\0")
    if not unpacker.eof:
        raise ValueError("It ends early, or unpacks to too much.")
    set_aside = struct.iter_unpack("<d", tail)
    return json.loads(text, parse_constant=lambda _: next(set_aside)[0])


def encode(page: str, state: Checked, note: Note) -> dict[str, str]:
    return {"v": str(LINK.version), "s": pack(_contents(page, state, note))}


def decode[State: Checked](
    page: str, model: type[State], query: Mapping[str, str], most_characters: int = MAX_CHARACTERS
) -> tuple[State, Note]:
    """All of the link, or an InputError."""
    version, packed = query.get("v", ""), query.get("s", "")
    if len(packed) > most_characters:
        raise InputError("This link is longer than any that bpnn makes.")
    damaged = InputError("This link is cut off or was changed. Ask for the whole link again.")
    try:
        contents, number = _unpack(packed, BYTES_A_CHARACTER * most_characters), int(version)
        linked_page = contents["page"]
    except ValueError, zlib.error, struct.error, StopIteration, KeyError, TypeError, RecursionError:
        raise damaged from None
    if linked_page != page:
        raise InputError("This link belongs to another page.")
    contents = LINK.upgraded(contents, number)
    try:
        state, note = model.checked(contents.get("state")), Note.checked(contents.get("note"))
    except InputError as error:
        raise InputError(f"This link asks for something that the page does not allow. {error}") from None
    if _contents(page, state, note) != contents:  # a default filled a gap
        raise damaged
    return state, note
