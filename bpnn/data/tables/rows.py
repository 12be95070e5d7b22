"""From the bytes of a text file or a workbook to rows of text. Rows come one at a time, which bounds the memory."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import charset_normalizer

from bpnn.data.tables.arff import ARFF_START, read_arff
from bpnn.data.tables.workbooks import fullest_sheet
from bpnn.errors import InputError
from bpnn.formats.archives import MB
from bpnn.formats.text import quoted

MAX_FILE_BYTES = 25 * MB
MAX_LINE_LETTERS = 500_000
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods are zip archives; .xls is older
HEAD_ROWS = 200  # the layout of a file is judged from so many rows
GUESSED = [
    "utf_8",
    "utf_16",
    "utf_32",
    "cp1252",
    "latin_1",
]  # the first that fits: a table is too unlike prose to judge
SEPARATORS = "\t;|,"  # the first wins a tie, so the commas of 5,1;3,5 stay decimal commas
# Between columns that were aligned by eye: tabs, wide gaps, or any gap. Each matches a quotation too, to skip it.
GAPS = {
    name: re.compile(rf'("[^"]*")|{gap}')
    for name, gap in (("tabs", r"(?<! ) *\t\s*"), ("gaps", r"\s\s+|\t"), (" ", r"\s+"))
}

Row = tuple[int, list[str]]  # its line in the file, and its cells


@dataclass(frozen=True)
class FileRows:
    rows: Iterator[Row]  # without the blank ones
    separator: str = ""  # a workbook has none
    encoding: str = ""  # nor this
    notes: tuple[str, ...] = ()
    types: tuple[str, ...] = ()  # of an ARFF file's columns
    if_empty: str = ""  # the refusal, should a column turn out empty


def read_rows(content: bytes, encoding: str | None) -> FileRows:
    """The content decides how a file is read, because names are often wrong."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"The file is {len(content) / MB:,.1f} MB; the limit is {MAX_FILE_BYTES // MB} MB.")
    return _read_workbook(content) if content.startswith(WORKBOOK_STARTS) else _read_text(content, encoding)


def _decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding is None:
        readings = charset_normalizer.from_bytes(
            content, cp_isolation=GUESSED, threshold=10, preemptive_behaviour=False
        )
        encoding = min((reading.encoding for reading in readings), key=GUESSED.index, default="utf_8")
    try:
        return content.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name
    except LookupError:
        raise InputError(f"{quoted(encoding)} is not an encoding. Try one such as cp1251 or gbk.") from None
    except ValueError:
        raise InputError(f"The file is not text in {quoted(encoding)}. Choose another encoding.") from None


def _read_text(content: bytes, chosen: str | None) -> FileRows:
    text, encoding = _decoded(content, chosen)
    if "\0" in text:
        raise InputError("The file is neither text nor a workbook: it has NUL bytes. Save the table as CSV in UTF-8.")
    warning = f"The file is not Unicode, and was read as {encoding}. If letters look wrong, choose another encoding."
    notes = () if chosen or encoding.startswith("utf") else (warning,)
    utf8 = text.encode(errors="replace")  # a StringIO would take four bytes a letter
    if ARFF_START.search(text, 0, MB):
        rows, types = read_arff(_lines(utf8))
        return FileRows(rows, ",", encoding, notes, types)
    separator = _find_separator(utf8[:MB])
    return FileRows(_split(utf8, separator), separator, encoding, notes)


def _find_separator(utf8: bytes) -> str:
    """The right one cuts most rows into the same number of cells."""
    widths = {separator: _widths(utf8, separator) for separator in (*SEPARATORS, *GAPS)}
    agreeing = {separator: max(counts.values(), default=0) for separator, counts in widths.items()}
    best = max(SEPARATORS, key=agreeing.__getitem__)
    has_wide_gaps = len(re.findall(rb"\S  +\S", utf8[:20_000])) > utf8[:20_000].count(b"\t") / 2
    for gap in reversed(GAPS) if has_wide_gaps else GAPS:
        is_better = agreeing[gap] > agreeing[best] or (has_wide_gaps and agreeing[gap] == agreeing[best])
        if best == "\t" and len(widths[gap]) == 1 and is_better:
            return gap
    return " " if agreeing[best] < agreeing[" "] / 2 else best  # a last resort, as spaces also stand between words


def _widths(utf8: bytes, separator: str) -> Counter[int]:
    widths: Counter[int] = Counter()
    with suppress(InputError):
        for _, cells in islice(_split(utf8, separator, strict=False), HEAD_ROWS):
            widths[len(cells)] += len(cells) > 1
    return +widths


def _lines(utf8: bytes) -> Iterator[str]:
    return map(_trimmed, io.TextIOWrapper(io.BytesIO(utf8), "utf-8", errors="ignore"))


def _split(utf8: bytes, separator: str, strict: bool = True) -> Iterator[Row]:
    lines = _lines(utf8)
    if gap := GAPS.get(separator):
        lines, separator = (gap.sub(lambda found: found[1] or "\t", line.strip()) + "\n" for line in lines), "\t"
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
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
    utf8, sheet, sheet_count, has_bare_formulas = fullest_sheet(content)
    notes = [f"Read the sheet {quoted(sheet)}, the fullest of {sheet_count}."] if sheet_count > 1 else []
    bare = "The workbook has formulas without stored values. Open it in a spreadsheet program, and save it again."
    notes += [f"{bare} Until then those cells count as empty."] if has_bare_formulas else []
    return FileRows(_split(utf8, ","), notes=tuple(notes), if_empty=bare if has_bare_formulas else "")
