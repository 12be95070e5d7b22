"""`bpnn worksheets`"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bpnn.cli.common import check_writable, json_flag, read_file
from bpnn.errors import InputError
from bpnn.formats.text import counted, quoted
from bpnn.teaching.practice.names import MAX_STUDENTS

if TYPE_CHECKING:
    from bpnn.teaching.practice.assignment import Assignment

_FILE = click.Path(dir_okay=False, path_type=Path)


def _level(name: str) -> Assignment:
    from bpnn.teaching.practice.assignment import Assignment
    from bpnn.teaching.practice.levels import LEVELS

    ids = {key: level for n, level in enumerate(LEVELS, 1) for key in (level, str(n))}
    if name.lower() not in ids:
        raise InputError(f"There is no level {quoted(name)}. Choose 1 to {len(LEVELS)}, or {', '.join(LEVELS)}.")
    return Assignment(level=ids[name.lower()])


def _own(file: Path, ask: tuple[str, ...], updates: int | None, varied: bool) -> Assignment:
    from bpnn.teaching.calculator.cells import check_fits_the_page
    from bpnn.teaching.calculator.conventions import Conventions
    from bpnn.teaching.calculator.problem_file import read_problem
    from bpnn.teaching.practice.asking import named_values, usual_updates, usual_values
    from bpnn.teaching.practice.assignment import Assignment
    from bpnn.teaching.practice.own import OwnProblem

    problem, shown = read_problem(read_file(file))
    check_fits_the_page(problem)
    updates = updates or usual_updates(problem)
    asked = named_values(problem, ask) if ask else usual_values(problem, updates)
    choices = {"conventions": shown.conventions or Conventions(), "asked": asked, "updates": updates, "varied": varied}
    return Assignment(level="own", own=OwnProblem.checked({"problem": problem, **choices}))


def _write(path: Path, content: str | bytes) -> None:
    try:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


@click.command()
@click.option("--level", metavar="ID", help="A Practice level: its number, or a name such as hidden-delta.")
@click.option("--problem", type=_FILE, help="A problem file, to make an exercise of.")
@click.option("--count", default=30, show_default=True, type=click.IntRange(1, MAX_STUDENTS), help="How many students.")
@click.option(
    "--seed",
    default=1,
    show_default=True,
    type=click.IntRange(0, 2**32 - 1),
    help="The same seed gives the same variants.",
)
@click.option("--moodle", type=_FILE, help="Write Moodle XML, with a question for each variant.")
@click.option("--html", type=_FILE, help="Write the worksheets, to print.")
@click.option("--key", type=_FILE, help="Write the answer key, to print.")
@click.option("--csv", type=_FILE, help="Write the answer key for a spreadsheet.")
@click.option("--address", default="", metavar="URL", help="The app's address, for a QR code on each worksheet.")
@click.option(
    "--ask", multiple=True, metavar="VALUE", help='With --problem: a value such as "y o1", or a kind such as y.'
)
@click.option("--updates", type=click.IntRange(1), help="With --problem: how many updates the student makes.")
@click.option("--same-numbers", is_flag=True, help="With --problem: everyone gets the file's own numbers.")
@json_flag
def worksheets(
    level: str | None,
    problem: Path | None,
    count: int,
    seed: int,
    address: str,
    ask: tuple[str, ...],
    updates: int | None,
    same_numbers: bool,
    as_json: bool,
    **files: Path | None,
) -> None:
    """Deal each student a variant of a level, or of your own problem."""
    from bpnn.teaching.notation import as_text
    from bpnn.teaching.practice.fairness import caution
    from bpnn.teaching.practice.qr_codes import checked_address
    from bpnn.teaching.practice.worksheets import Worksheets

    if (level is None) == (problem is None):
        raise InputError("Give either --level or --problem.")
    if level and (ask or updates or same_numbers):
        raise InputError("--ask, --updates and --same-numbers go with --problem, not with --level.")
    wanted = {kind: path for kind, path in files.items() if path}
    paths = [path.resolve() for path in (problem, *wanted.values()) if path]
    if len(set(paths)) < len(paths):
        raise InputError("One file is named twice, so it would be overwritten.")
    for path in wanted.values():
        check_writable(path)
    if not (wanted or as_json):
        raise InputError("Say what to make: --html, --key, --csv, --moodle or --json.")
    assignment = _own(problem, ask, updates, not same_numbers) if problem else _level(level or "")
    remarks = [caution(assignment.deal(0).exercise.questions)]  # it also refuses a problem that cannot be marked
    sheets = Worksheets(assignment, seed, [""] * count, checked_address(address))
    writers: dict[str, Callable[[], str | bytes]] = {
        "moodle": sheets.moodle_xml,
        "html": sheets.sheets,
        "key": sheets.key,
        "csv": sheets.key_csv,
    }
    for path, content in [(path, writers[kind]()) for kind, path in wanted.items()]:
        _write(path, content)
    if "html" in wanted and not sheets.address:
        remarks.append("The worksheets have no QR codes. For those, give the app's --address.")
    for remark in filter(None, remarks):
        click.echo(remark, err=True)
    if not as_json:
        return click.echo(f"Wrote {counted(count, 'variant')} to {', '.join(map(str, wanted.values()))}.")
    variants = [
        {"answers": [float(one.value) + 0.0 for one in exercise.questions], "problem": exercise.problem.model_dump()}
        for _, exercise in sheets.variants
    ]
    blanks = [{"id": one.name, "label": as_text(one.label)} for one in sheets.variants[0][1].questions]
    click.echo(json.dumps({"blanks": blanks, "variants": variants}))
