"""From the bytes of a text file or a workbook to rows of text. Rows come one at a time, which bounds the memory."""

import csv
import io
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import charset_normalizer

from bpnn.archives import MB, open_archive
from bpnn.data.columns import quoted
from bpnn.errors import InputError

MAX_FILE_BYTES = 25 * MB
MAX_UNPACKED_BYTES = 200 * MB
MAX_PART_BYTES = {"sharedStrings.xml": 32 * MB, "styles.xml": 4 * MB}  # openpyxl holds these parts in memory whole
MAX_LINE_LETTERS = 500_000
EXCEL_ROWS = 2**20
HEAD_ROWS = 200  # the layout of a file is judged from so many rows
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # the first that fits: a table is too unlike prose to judge by
SEPARATORS = "\t;|,"  # the first wins a tie, so the commas of 5,1;3,5 stay decimal commas

Row = tuple[int, list[str]]  # its line in the file, and its cells


@dataclass(frozen=True)
class Source:
    rows: Iterator[Row]  # without the blank ones
    separator: str = ""  # a workbook has none
    notes: tuple[str, ...] = ()


def read_rows(content: bytes) -> Source:
    """The content decides how a file is read, because names are often wrong."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"The file is {len(content) / MB:,.1f} MB; the limit is {MAX_FILE_BYTES // MB} MB.")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("The file is an old .xls workbook, or has a password. Save it as .xlsx or CSV.")
    return _read_workbook(content) if content.startswith(b"PK\x03\x04") else _read_text(content)


def _read_text(content: bytes) -> Source:
    readings = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
    text = str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default="\0"))
    if "\0" in text:
        raise InputError("The file is neither text nor an .xlsx workbook. Save the table as CSV in UTF-8.")
    utf8 = text.encode()  # a StringIO would take four bytes a letter
    agreeing = {separator: _rows_that_agree(utf8, separator) for separator in SEPARATORS + " "}
    separator = max(SEPARATORS, key=agreeing.__getitem__)
    if agreeing[separator] < agreeing[" "] / 2:  # spaces are a last resort, as they also stand between words
        separator = " "
    return Source(_split(utf8, separator), separator)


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


def _read_workbook(content: bytes) -> Source:
    import openpyxl  # slow to load, and text files have no need of it

    try:
        for part in open_archive(content, MAX_UNPACKED_BYTES).infolist():
            if part.file_size > MAX_PART_BYTES.get(part.filename.rpartition("/")[2], MAX_UNPACKED_BYTES):
                raise InputError("The workbook holds too much text or formatting. Save the table as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles and such, which we do not read
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        heads = {sheet: [cells for _, cells in islice(_sheet_rows(sheet), HEAD_ROWS)] for sheet in sheets}
        sheet = max(sheets, key=lambda sheet: sum(map(len, heads[sheet])))
    except InputError:
        raise
    except Exception:  # zipfile, zlib, the XML parser and openpyxl have a dozen kinds of error for broken bytes
        raise InputError("The file is damaged, or is not an .xlsx workbook. Save the table as .xlsx or CSV.") from None
    width = max(map(len, heads[sheet]), default=0)
    rows = ((line, cells + [""] * (width - len(cells))) for line, cells in _sheet_rows(sheet))
    notes = [f"Read the sheet {quoted(sheet.title)}, the fullest of {len(sheets)}."] if len(sheets) > 1 else []
    return Source(rows, notes=tuple(notes))


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record a wrong size
    try:
        for line, values in enumerate(islice(sheet.values, EXCEL_ROWS), start=1):
            cells = ["" if value is None else str(value).strip() for value in values]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
    except Exception:
        raise InputError(f"The sheet {quoted(sheet.title)} is damaged.") from None
