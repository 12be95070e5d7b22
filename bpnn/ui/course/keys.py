"""The keys to a teacher's classes, which their browser keeps."""

from typing import Literal

from bpnn.formats.checked import Checked
from bpnn.ui.framework.tab import tab


class ClassKey(Checked):
    version: Literal[1] = 1
    key: str
    title: str


def own_keys() -> dict[str, ClassKey]:
    """By code."""
    return {code: key for code in tab().lasting.ids("key") if (key := tab().lasting.read(f"key {code}", ClassKey))}


def keep_key(code: str, key: ClassKey | None) -> None:
    tab().lasting.put(f"key {code}", key.model_dump_json() if key else "")
