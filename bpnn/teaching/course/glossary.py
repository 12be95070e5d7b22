"""The course's terms. `glossary.json` has each one's definition, and any other forms that it takes."""

import json
import re
from pathlib import Path

_ENTRIES = json.loads(Path(__file__).with_name("glossary.json").read_text(encoding="utf-8"))
DEFINITIONS: dict[str, str] = {term: entry[0] for term, entry in sorted(_ENTRIES.items(), key=lambda e: e[0].lower())}
_TERMS = {form.lower(): term for term, entry in _ENTRIES.items() for form in (term, f"{term}s", *entry[1:])}
MENTION = re.compile(
    rf"(?<![\w-])({'|'.join(map(re.escape, sorted(_TERMS, key=len, reverse=True)))})(?![\w-])", re.I | re.A
)


def term_of(mention: str) -> str:
    return _TERMS[mention.lower()]
