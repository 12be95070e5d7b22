"""Files that bpnn writes as JSON, with the name of their format and its version."""

import json

from bpnn.errors import InputError
from bpnn.formats.migrations import Format, Json


def read_json_file(content: bytes, marker: str, stored: Format, most_bytes: int) -> Json:
    """The other fields, as today's version would have stored them."""
    if len(content) > most_bytes:
        raise InputError(
            f"The file has {len(content) / 1000:,.0f} KB; a {stored.name} may have {most_bytes // 1000:,}."
        )
    try:
        fields = json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(f"This is no {stored.name}, or it is damaged at line {error.lineno:,}.") from None
    except ValueError, RecursionError:
        fields = None
    if not isinstance(fields, dict) or fields.pop("format", None) != marker:
        raise InputError(f"This is no {stored.name} of bpnn.")
    return stored.upgraded(fields, fields.pop("version", None))
