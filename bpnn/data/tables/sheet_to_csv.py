"""The program behind `workbooks.py`: a workbook comes in, and a line of JSON and the fullest sheet go out.

It imports nothing of bpnn, so that it starts at once.
"""

import csv
import io
import json
import re
import sys
import zipfile
from itertools import islice
from typing import TextIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, PasswordError
from python_calamine import SheetTypeEnum as Type
from python_calamine import SheetVisibleEnum as Visibility

JUDGED_ROWS = 200
MAX_LETTERS = 100_000_000  # cells can share one long text, so the output can be far larger than the workbook
BARE_FORMULA = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(<v ?/>|<v></v>|</c>)')


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return value.value if isinstance(value, CellError) else str(value)


def _fullness(sheet: CalamineSheet) -> int:
    filled_rows = (row for row in sheet.iter_rows() if any(cell != "" for cell in row)) if sheet.height else ()
    return sum(len(row) - row.count("") for row in islice(filled_rows, JUDGED_ROWS))


def _has_bare_formulas(content: bytes) -> bool:
    """A program that writes a formula seldom works it out, and calamine reads such a cell as empty."""
    if not content.startswith(b"PK"):
        return False
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        return any(BARE_FORMULA.search(book.read(name)) for name in book.namelist() if "worksheets/" in name)


def convert(content: bytes, out: TextIO) -> dict[str, object]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    names = [one.name for one in book.sheets_metadata if (one.typ, one.visible) == (Type.WorkSheet, Visibility.Visible)]
    sheet = max((book.get_sheet_by_name(name, load_merged_cells=False) for name in names), key=_fullness)
    table, letters = csv.writer(out, lineterminator="\n"), 0
    for row in sheet.iter_rows(preserve_errors=True) if sheet.height else ():
        letters += table.writerow(map(_text, row))
        if letters > MAX_LETTERS:
            return {"refusal": "large"}
    return {"sheet": sheet.name, "sheets": len(names), "bare_formulas": _has_bare_formulas(content)}


if __name__ == "__main__":
    written = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    try:
        report = convert(sys.stdin.buffer.read(), written)
    except PasswordError:
        report = {"refusal": "password"}
    except CalamineError as error:
        report = {"refusal": "large" if "limit" in str(error) else "damaged"}
    written.flush()
    sys.stdout.buffer.writelines([json.dumps(report).encode(), b"\n", written.buffer.getbuffer()])
