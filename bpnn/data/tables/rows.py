"""From the bytes of a text file or a workbook to rows of text. Rows come one at a time, which bounds the memory."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import charset_normalizer

from bpnn.data.tables.workbooks import fullest_sheet
from bpnn.errors import InputError
from bpnn.formats.archives import MB
from bpnn.formats.text import quoted

MAX_FILE_BYTES = 25 * MB
MAX_LINE_LETTERS = 500_000
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods are zip archives; .xls is older
HEAD_ROWS = 200  # the layout of a file is judged from so many rows
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # the first that fits: a table is too unlike prose to judge by
SEPARATORS = "\t;|,"  # the first wins a tie, so the commas of 5,1;3,5 stay decimal commas

Row = tuple[int, list[str]]  # its line in the file, and its cells


@dataclass(frozen=True)
class FileRows:
    rows: Iterator[Row]  # without the blank ones
    separator: str = ""  # a workbook has none
    notes: tuple[str, ...] = ()


def read_rows(content: bytes) -> FileRows:
    """The content decides how a file is read, because names are often wrong."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"The file is {len(content) / MB:,.1f} MB; the limit is {MAX_FILE_BYTES // MB} MB.")
    return _read_workbook(content) if content.startswith(WORKBOOK_STARTS) else _read_text(content)


def _read_text(content: bytes) -> FileRows:
    readings = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
    text = str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default="\0"))
    if "\0" in text:
        raise InputError("The file is neither text nor a workbook. Save the table as CSV in UTF-8.")
    utf8 = text.encode()  # a StringIO would take four bytes a letter
    agreeing = {separator: _rows_that_agree(utf8, separator) for separator in SEPARATORS + " "}
    separator = max(SEPARATORS, key=agreeing.__getitem__)
    if agreeing[separator] < agreeing[" "] / 2:  # spaces are a last resort, as they also stand between words
        separator = " "
    return FileRows(_split(utf8, separator), separator)


def _rows_that_agree(utf8: bytes, separator: str) -> int:
    """The right separator cuts most rows into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(InputError):
        for _, cells in islice(_split(utf8[:MB], separator, strict=False), HEAD_ROWS):
            widths[len(cells)] += len(cells) > 1
    return max(widths.values(), default=0)


def _split(utf8: bytes, separator: str, strict: bool = True) -> Iterator[Row]:
    lines: Iterable[str] = io.TextIOWrapper(io.BytesIO(utf8), "utf-8", errors="ignore")
    reader = csv.reader(map(_trimmed, lines), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            if any(cells := list(map(str.strip, row))):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Line {line:,} cannot be cut into cells ({error}). Check its quotation marks.") from None


def _trimmed(line: str) -> str:
    if len(line) > MAX_LINE_LETTERS:
        raise InputError(f"A line has more than {MAX_LINE_LETTERS:,} characters. Each example needs its own line.")
    return line.strip(" \n") + "\n"


def _read_workbook(content: bytes) -> FileRows:
    utf8, sheet, sheet_count = fullest_sheet(content)
    notes = [f"Read the sheet {quoted(sheet)}, the fullest of {sheet_count}."] if sheet_count > 1 else []
    return FileRows(_split(utf8, ","), notes=tuple(notes))
