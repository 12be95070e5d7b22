"""The students' names in a pasted class list: lines, one line, or columns from a spreadsheet."""

import csv
import io
import re
from itertools import takewhile, zip_longest

from bpnn.errors import InputError
from bpnn.formats.text import listed, plain, quoted

MAX_STUDENTS, MAX_NAME = 300, 80

Row = list[str]

_HEADINGS = {
    "first": re.compile(r"(first|given|fore) ?names?|first|vorname|prénom|nombre"),
    "last": re.compile(r"(last|family|sur) ?names?|last|nachname|nom|apellidos?"),
    "whole": re.compile(r"(full )?names?|students?|pupils?"),
}
_TITLE = re.compile(r"\d|:$|\b(class|course|list|roster|students|group|section)\b", re.I)
_BULLET = re.compile(r"^\s*(?:\(?\d+[.):] *(?=[^\d\s])|\d+ +(?:[-–] +)?(?=[^\W\d])|[-–*•·◦▪] *)")
_ADDRESS_OR_ID = re.compile(r"(?:[-–] )?(?<!\S)\S*(?:@|\d{3})\S*")
_GRADE = re.compile(r"[A-F][-+−*]?")
_ADD_HEADINGS = "Paste the names alone, or add a first row that says Name, or First name and Last name, above them."


def read_names(text: str) -> list[str]:
    """In the order of the list. "Lee, Ada" stays as it is written."""
    delimiter = next((sign for sign in "\t;" if sign in text), ",")
    header, rows = _header_and_students(_rows(text, delimiter))
    if header and not rows:
        raise InputError("The list has a header, but no names beneath it.")
    if _width(header) > 1:
        if delimiter == "," and (longer := next((row for row in rows if any(row[_width(header) :])), None)):
            raise InputError(
                f"{quoted(', '.join(longer))} has more columns than the header. Is a comma part of a name?"
            )
        names = [_name(row, _headed_columns(header), " ") for row in rows]
    elif len(rows) == 1 and _is_a_line_of_names(rows[0], delimiter):
        names = [_name([cell], [0], " ") for cell in rows[0] if cell]
    else:
        joint = ", " if delimiter == "," and ", " in text else " "
        columns = _name_columns(rows, may_have_initials=joint == ", ")
        names = [_name(row, columns, joint) for row in rows]
    if len(names) > MAX_STUDENTS:
        raise InputError(f"The list has {len(names):,} names, and one set of worksheets can have {MAX_STUDENTS}.")
    if long := next((name for name in names if len(name) > MAX_NAME), None):
        raise InputError(f"{quoted(long)} is longer than {MAX_NAME} characters. Put each name on a line of its own.")
    return names


def _rows(text: str, delimiter: str) -> list[Row]:
    """All of one width, with no blank row, bullet or numbering."""
    lines = io.StringIO("\n".join(line.rstrip() for line in text.lstrip("\ufeff").splitlines()))
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError("A quotation mark in the list is not closed, or closes in the middle of a name.") from None
    rows = [[" ".join(_BULLET.sub("", cell).split()) for cell in row] for row in rows]
    columns = zip_longest(*filter(any, rows), fillvalue="")
    return [list(row) for row in zip(*columns, strict=True)]


def _words(cell: str) -> str:
    """The cell without e-mail addresses and IDs, or nothing if no word is left."""
    words = _ADDRESS_OR_ID.sub("", cell).split()
    has_a_word = any(re.search(r"[^\W\d_]", word) and not re.search(r"\d", word) for word in words)
    return " ".join(words) if has_a_word else ""


def _headed_columns(row: Row) -> list[int]:
    """The columns that hold the name, if this row is a header."""
    headings = [re.sub(r"^student(?:'s)? |\(s\)|:$", "", plain(re.sub("[_-]", " ", cell))) for cell in row]
    found = {
        part: column
        for column, heading in reversed(list(enumerate(headings)))
        for part, pattern in _HEADINGS.items()
        if pattern.fullmatch(heading)
    }
    if found.keys() == {"last"} and "Last" in row:  # alone, it is someone's surname
        return []
    # Beside a first or a last name, "Name" is the other half.
    return [found[part] for part in ("first", "whole", "last") if part in found and (part != "whole" or len(found) < 3)]


def _width(row: Row) -> int:
    return max((n for n, cell in enumerate(row, 1) if cell), default=0)


def _header_and_students(rows: list[Row]) -> tuple[Row, list[Row]]:
    """The header, if there is one, and the rows beneath it or beneath the title."""
    is_title = [any(_words(cell) and _TITLE.search(cell) for cell in row) for row in rows]
    for n, row in enumerate(rows):
        if _headed_columns(row):
            return row, [other for other in rows[n:] if other != row]
        if _width(row) > 1 and not is_title[n]:
            break
    # Where later rows look like titles too, as in Group 1 and Group 2, they are all names.
    titles = len(list(takewhile(bool, is_title)))
    return [], rows if titles == len(rows) or any(is_title[titles:]) else rows[titles:]


def _is_a_line_of_names(row: Row, delimiter: str) -> bool:
    """Rather than one student's row."""
    cells = [_words(cell) for cell in row if cell]
    if not all(cells):
        return False
    if delimiter != "," or len(cells) % 2 or all(" " in cell for cell in cells):
        return True
    if len(cells) > 2:
        raise InputError(
            "The commas could part the students, or their last and first names. Put each name on a line of its own."
        )
    return False


def _name_columns(rows: list[Row], may_have_initials: bool) -> list[int]:
    """With no header: those that hold mostly words, if they can only be a name or its two halves."""
    columns = {n: [cell for cell in column if cell] for n, column in enumerate(zip(*rows, strict=True))}
    worded = [n for n, cells in columns.items() if 2 * sum(bool(_words(cell)) for cell in cells) > len(cells)]
    if not may_have_initials:
        worded = worded[:1] + [n for n in worded[1:] if not all(map(_GRADE.fullmatch, columns[n]))]
    if len(worded) > 2 or (len(worded) == 2 and _has_whole_names(rows, worded)):
        examples = listed([columns[n][0] for n in worded], most=4)
        raise InputError(f"It is not clear which columns hold the name: {examples}. {_ADD_HEADINGS}")
    if worded and _stands_apart(rows):
        raise InputError(f"{quoted(' '.join(rows[0]))} looks like a title or a header. {_ADD_HEADINGS}")
    return worded


def _has_whole_names(rows: list[Row], columns: list[int]) -> bool:
    """Then the other column is something else, or more students."""
    is_full = all(row[n] for row in rows for n in columns)
    return is_full and any(all(" " in _words(row[n]) for row in rows) for n in columns)


def _stands_apart(rows: list[Row]) -> bool:
    """Whether the first row alone has no ID, address or mark."""
    has_data = [any(cell and not _words(cell) for cell in row) for row in rows]
    return len(rows) > 1 and not has_data[0] and all(has_data[1:])


def _name(row: Row, columns: list[int], joint: str) -> str:
    if name := joint.join(filter(None, (_words(row[n]) for n in columns))):
        return name
    raise InputError(f"No name was found in {quoted(' '.join(row))}. Each row needs one, beside any ID or address.")
