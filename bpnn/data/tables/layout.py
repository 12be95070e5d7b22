"""Finding the table among a file's rows: past any titles, under its header, and without its footnotes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from statistics import mode

import numpy as np

from bpnn.arrays import Array
from bpnn.data.tables.encoding import MISSING
from bpnn.data.tables.rows import HEAD_ROWS, Row
from bpnn.data.tables.values import NO_NUMBER
from bpnn.errors import InputError, TooLargeError
from bpnn.formats.numbers import NumberStyle, symbols_in
from bpnn.formats.text import counted, plain, quoted

MAX_ROWS = 250_000
MAX_COLUMNS = 5_000
MAX_CELLS = 15_000_000
CELLS_AT_ONCE = 100_000
JUDGED_COLUMNS = 40  # enough to tell a header from an example
HEADER_WORDS = ("label", "class", "target")
TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.I)


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    columns: tuple[str, ...]  # each is one text, a cell a line: a string for each cell would take ten times the memory
    has_header: bool
    notes: tuple[str, ...] = ()


def whole_table(rows: Iterator[Row]) -> Layout:
    """For rows that are known to be a header and its examples."""
    _, header = next(_limited(rows))
    return Layout(_unique(header), tuple(_pack((cells for _, cells in rows), len(header))), True)


def find_table(rows: Iterator[Row], with_header: bool | None) -> Layout:
    head = list(_limited(islice(rows, HEAD_ROWS)))
    if not head:
        raise InputError("The file is empty.")
    full = [cells for _, cells in head if _filled(cells) > 1]
    if not full:
        raise InputError("The file has only one column. Put commas, semicolons or tabs between the columns.")
    width = mode(len(cells) for cells in reversed(full))
    start, has_header = _find_start([cells for _, cells in head])
    has_header = has_header if with_header is None else with_header
    header = head[start][1] if has_header else []
    below = [cells for _, cells in head[start + 1 :]]
    if len(header) == width - 1 and len({cells[0] for cells in below if cells[-1]}) == len(below):
        header = ["", *header]  # R writes no heading over its row names
    width = len(header) or width
    skipped = head[:start]
    body = _examples(chain(head[start + 1 if has_header else start :], rows), header, width, skipped)
    columns = _pack(body, width)
    header = header or [""] * width
    kept = [n for n in range(width) if header[n] or columns[n].strip()]
    notes = []
    if skipped:
        line, cells = skipped[0]
        notes.append(
            f"Skipped {counted(len(skipped), 'line')} of titles, totals or remarks, "
            f"beginning with line {line:,}: {quoted(' '.join(cells))}."
        )
    return Layout(_unique([header[n] for n in kept]), tuple(columns[n] for n in kept), has_header, tuple(notes))


def _limited(rows: Iterator[Row]) -> Iterator[Row]:
    for line, cells in rows:
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"Line {line:,} has {len(cells):,} columns; the limit is {MAX_COLUMNS:,}.")
        yield line, cells


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _find_start(head: list[list[str]]) -> tuple[int, bool]:
    """The table's first row, and whether that is a header."""
    usual = mode(_filled(cells) for cells in reversed(head) if _filled(cells) > 1)
    for start, cells in enumerate(head):
        below = [row for row in head[start + 1 :] if _filled(row) > 1]
        if not below:
            break
        if _filled(cells) == 1 or (_filled(cells) <= usual / 2 and not _is_number(cells[:1]).any()):
            continue
        if below[1:] and _filled(cells) < _filled(below[0]) and _is_header(below[0], below[1:]):
            continue  # a title with separators in it
        return start, _is_header(cells, below)
    raise InputError("The table has no rows under its header.")


def _is_number(cells: Sequence[str]) -> Array:
    lines = [cell.replace("\n", " ") for cell in cells]
    return ~np.isnan(NumberStyle(thousands=",", units=symbols_in(lines)).read_all(lines))


def _is_header(cells: list[str], below: list[list[str]]) -> bool:
    """Each cell has a vote: does it look like the cells under it?"""
    if len(cells) > 3 and cells[:-1] == [str(n) for n in range(len(cells) - 1)]:
        return True  # pandas numbers the columns that have no names
    below = [row for row in below if row != cells]  # files that were joined repeat their header
    votes = 0
    for n, cell in enumerate(cells):
        if JUDGED_COLUMNS / 2 <= n < len(cells) - JUDGED_COLUMNS / 2 or plain(cell) in NO_NUMBER:
            continue
        under = [plain(row[n]) for row in below if n < len(row) and plain(row[n]) not in MISSING]
        if plain(cell) in under or _is_number([cell]).all():
            votes -= 1
        elif plain(cell) in HEADER_WORDS:
            return True
        elif under and (_is_number(under).mean() > 0.5 or len(set(under)) < len(under)):
            votes += 1
    return votes >= 0


def _examples(rows: Iterator[Row], header: list[str], width: int, skipped: list[Row]) -> Iterator[list[str]]:
    """The rows that are examples, all of one width. The others are added to `skipped`."""
    for (line, cells), following in pairwise(chain(rows, [(0, [])])):
        is_remark = _filled(cells) == 1 and (width > 2 or len(cells) == 1)
        is_comment = cells[0].startswith("#") and len(cells) < width
        is_total = not following[1] and TOTAL.fullmatch(cells[0])
        if is_remark or is_comment or is_total or cells == header:
            skipped.append((line, cells[:3]))
        elif any(cells[width:]):
            raise InputError(
                f"Line {line:,} has {len(cells):,} cells, but the table has {width:,} columns. "
                "A cell that holds the separator, such as a decimal comma, needs quotation marks."
            )
        else:
            yield cells[:width] + [""] * (width - len(cells))


def _pack(rows: Iterator[list[str]], width: int) -> list[str]:
    pieces: list[list[str]] = [[] for _ in range(width)]
    most, count = min(MAX_ROWS, MAX_CELLS // width), 0
    while block := list(islice(rows, max(100, CELLS_AT_ONCE // width))):
        if (count := count + len(block)) > most:
            raise TooLargeError(f"The table has more than {most:,} rows, which is the limit for {width:,} columns.")
        for column, cells in zip(pieces, zip(*block, strict=True), strict=True):
            column.append("\0".join(cells).replace("\n", " ").replace("\0", "\n"))
    if not pieces[0]:
        raise InputError("The table has no rows under its header.")
    return ["\n".join(column) for column in pieces]


def _unique(header: list[str]) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for number, heading in enumerate(header, start=1):
        name = " ".join(heading.split()) or f"column {number}"
        while plain(name) in names:
            name += f" ({number})"
        names[plain(name)] = name
    return tuple(names.values())
