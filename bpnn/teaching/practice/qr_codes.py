"""The link from a printed worksheet to its variant on Practice. It never holds a name."""

from urllib.parse import urlencode, urlsplit

import segno
from markupsafe import Markup

from bpnn.errors import InputError
from bpnn.formats.links import Note, encode
from bpnn.formats.text import quoted
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.practice.assignment import Assignment
from bpnn.teaching.practice.state import PracticeState

MAX_ADDRESS, MAX_LINK = 200, 2000  # characters
MILLIMETRES = 0.4  # of one square, which a phone reads from an office printer's page


def checked_address(text: str) -> str:
    """The app's address, from that or from any link to its Practice page. An empty one stays so."""
    if not (text := text.strip()):
        return ""
    refusal = InputError(f"The app's address must look like https://bpnn.example.org, not {quoted(text)}.")
    try:
        parts = urlsplit(text)
    except ValueError:
        raise refusal from None
    address = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/practice')}"
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc or len(address.split()) > 1:
        raise refusal
    if len(address) > MAX_ADDRESS:
        raise InputError(f"The app's address can have at most {MAX_ADDRESS} characters.")
    return address


def link_to(address: str, assignment: Assignment, seed: int, problem: Problem, variant: int) -> str:
    own = assignment.own and assignment.own.but(problem=problem, varied=False)  # the same numbers twice pack well
    state = PracticeState(level=assignment.level, own=own, seed=seed, problem=problem)
    note = Note(title=f"Variant {variant}", hidden=("levels", "seed", "worksheets"))
    return f"{address}/practice?{urlencode(encode('practice', state, note))}"


def qr_code(link: str) -> Markup:
    if len(link) > MAX_LINK:
        raise InputError("This problem has too many numbers for a QR code. Leave the app's address out to print it.")
    # Trying all eight masks takes most of the time, and gains nothing on packed data, which is as good as random.
    code = segno.make_qr(link, error="l", mask=0)
    side = f"{MILLIMETRES * code.symbol_size()[0]:.1f}mm"
    svg = code.svg_inline(omitsize=True, light="#fff", title="QR code of this variant")
    return Markup(svg.replace("<svg ", f'<svg width="{side}" height="{side}" ', 1))
