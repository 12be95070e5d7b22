"""From a template to a notebook. In a template, each cell begins with a line `%% text`, `%% code` or `%% folded`."""

import re
import textwrap
from typing import Any

import numpy as np

from bpnn.arrays import Array
from bpnn.teaching.markup import environment

LINE = 100
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # for Jupyter, and for Colab


def as_string(text: str) -> str:
    """The only form in which users' text enters a notebook. Colab would read "#@markdown" as an order."""
    return repr(text).replace("@", r"\x40")


def as_numbers(array: Array) -> str:
    """Nested lists, with the fewest digits that give the same numbers back."""

    def nested(values: Array) -> str:
        return f"[{', '.join(map(nested, values))}]" if values.ndim else str(values).removesuffix(".0")

    rows = [nested(row) for row in np.asarray(array)]
    if len(line := f"[{', '.join(rows)}]") <= LINE - 30:
        return line
    if array.ndim == 1 or max(map(len, rows)) < LINE / 3:
        rows = [", ".join(row.replace(" ", "\N{NO-BREAK SPACE}") for row in rows)]  # short rows share a line, whole
    lines = [line for row in rows for line in textwrap.wrap(f"{row},", LINE, break_on_hyphens=False)]
    return "\n    ".join(["[", *lines]).replace("\N{NO-BREAK SPACE}", " ") + "\n]"


_TEMPLATES = environment().overlay(autoescape=False)
_TEMPLATES.filters |= {"quoted": as_string, "numbers": as_numbers}


def notebook(template: str, **fields: Any) -> str:
    import nbformat  # it takes a while, and only a worker needs it

    v4: Any = nbformat.v4
    _, *parts = re.split("^%% (text|code|folded)\n", _TEMPLATES.get_template(template).render(fields), flags=re.M)
    cells = [
        (v4.new_markdown_cell if kind == "text" else v4.new_code_cell)(
            source.strip(), id=f"cell-{number}", metadata=_FOLDED if kind == "folded" else {}
        )
        for number, (kind, source) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1)
    ]
    return v4.writes(v4.new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})) + "\n"
