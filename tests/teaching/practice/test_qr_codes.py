from urllib.parse import parse_qsl

import pytest

from bpnn.errors import InputError
from bpnn.formats.links import decode
from bpnn.teaching.practice.assignment import Assignment
from bpnn.teaching.practice.qr_codes import checked_address, qr_code
from bpnn.teaching.practice.state import PracticeState
from bpnn.teaching.practice.worksheets import Worksheets
from tests.teaching.practice.test_own import large, own

ADDRESS = "https://school.example/bpnn"


@pytest.mark.parametrize(
    "assignment", [Assignment(level="momentum"), own("hagan", varied=True), own("negnevitsky_and")]
)
def test_each_sheet_has_a_code_for_its_own_variant_and_no_name_is_in_it(assignment):
    named = Worksheets(assignment, 0, ["Ada", "Bo", "Cy"], ADDRESS)
    assert named.links() == Worksheets(assignment, 0, [""] * 3, ADDRESS).links()
    pages = named.sheets().split('<section class="student')[1:]
    for link, page, (_, exercise) in zip(named.links(), pages, named.variants, strict=True):
        where, query = link.split("?")
        state, _ = decode("practice", PracticeState, dict(parse_qsl(query)))
        assert where == f"{ADDRESS}/practice"
        assert [one.value for one in state.variant.exercise.questions] == [one.value for one in exercise.questions]
        assert qr_code(link) in page
    assert "QR code" not in named.key() + Worksheets(assignment, 0, ["Ada"]).sheets()


@pytest.mark.parametrize("typed", [f" {ADDRESS}/ ", f"{ADDRESS}/practice?v=2&s=abc"])
def test_the_address_may_be_pasted_from_the_browser(typed):
    assert checked_address(typed) == ADDRESS


@pytest.mark.parametrize(
    "typed", ["school.example", "ftp://a.b", "http://", "http://[", "http://me:pw@a.b", "http://a b"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(InputError, match="must look like"):
        checked_address(typed)


def test_too_much_for_a_code_or_for_one_class_is_refused():
    largest = own(large((12,) * 5, 1), varied=True)
    with pytest.raises(InputError, match="too many numbers for a QR code"):
        Worksheets(largest, 1, [""], ADDRESS).sheets()
    with pytest.raises(InputError, match="86 students at a time"):
        Worksheets(largest, 1, [""] * 87)
