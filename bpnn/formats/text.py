"""People's words: comparing them, and putting them into a message."""

import unicodedata
from collections.abc import Iterable, Sequence


def plain(text: str) -> str:
    """The form in which texts are compared, so that "Red  wine " and "red wine" are one."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def quoted(text: str) -> str:
    """Someone's text, short enough for a one-line message."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= 40 else f'"{text[:39]}…"'


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"


def listed(names: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(map(quoted, names[:most]))
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def dashed(sizes: Iterable[int]) -> str:
    """Layer sizes as 4-6-8."""
    return "-".join(map(str, sizes))


def as_cell(name: str) -> str:
    """An apostrophe stops a spreadsheet from taking =…, +…, @… or 007 for a formula or a number."""
    return name if not name or name[0].isalpha() else f"'{name}"
