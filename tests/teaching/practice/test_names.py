import pytest

from bpnn.errors import InputError
from bpnn.teaching.practice.names import read_names

CLASS = ["Ada Lee", "Zoë O'Neil", "Bo van Dijk"]
SURNAMES_FIRST = ["Lee, Ada", "O'Neil, Zoë", "van Dijk, Bo"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffAda Lee\r\n\r\n  Zoë  O'Neil \r\nBo van Dijk\n\n",
        "Ada Lee, Zoë O'Neil, Bo van Dijk",
        "Ada Lee;Zoë O'Neil;Bo van Dijk;",
        "Ada Lee\tZoë O'Neil\tBo van Dijk",
        'Ada Lee <a@b.org>; "Zoë O\'Neil"; Bo van Dijk (20931)',
        "Ada Lee,\nZoë O'Neil,\nBo van Dijk",
        "1. Ada Lee\n2) Zoë O'Neil\n10 Bo van Dijk",
        "1.\tAda Lee\n2.\tZoë O'Neil\n3.\tBo van Dijk",
        "• Ada Lee\n- Zoë O'Neil\n* Bo van Dijk",
        "Name\nAda Lee\nZoë O'Neil\nBo van Dijk",
        "Neural networks\n\nStudent name\nAda Lee\nZoë O'Neil\nBo van Dijk",
        "Maths 101, autumn\nClass list\n\nAda Lee\nZoë O'Neil\nBo van Dijk",
        "Ada\tLee\nZoë\tO'Neil\n\t\nBo\tvan Dijk",
        "Ada,Lee\nZoë,O'Neil\nBo,van Dijk",
        "s1021\tAda\tLee\ta@b.org\t7,5\ns1022\tZoë\tO'Neil\t\t8\ns1023\tBo\tvan Dijk\tb@b.org\t",
        "Year 9\nAda Lee;A-;71\nZoë O'Neil;B;64\nBo van Dijk;C+;absent",
        "ID,Last name,First name,Tutor\n1,Lee,Ada,Dr Wu\n2,O'Neil,Zoë,Dr Wu\n,,,\n3,van Dijk,Bo,Dr Wu",
        "Week 3\t\nStudent ID\tFull Name\tHouse\n7\tAda Lee\tRed\n8\tZoë O'Neil\tBlue\n9\tBo van Dijk\tRed",
        "Name;Vorname;Note\nLee;Ada;1,3\nO'Neil;Zoë;2,0\nvan Dijk;Bo;1,7",
        "first_name,last_name,name\nAda,Lee,Ada Lee\nZoë,O'Neil,Zoë O'Neil\nBo,van Dijk,Bo van Dijk",
    ],
)
def test_the_names_alone_are_read(text):
    assert read_names(text) == CLASS


@pytest.mark.parametrize(
    "text",
    [
        "Lee, Ada\nO'Neil, Zoë\nvan Dijk, Bo",
        "Lee, Ada; O'Neil, Zoë; van Dijk, Bo",
        "Lee, Ada\t1021\nO'Neil, Zoë\t1022\nvan Dijk, Bo\t1023",
        "Lee, Ada, a@b.org\nO'Neil, Zoë, z@b.org\nvan Dijk, Bo, b@b.org",
        'Student,ID\n"Lee, Ada",1\n"O\'Neil, Zoë",2\n"van Dijk, Bo",3',
        "Name\nLee, Ada\nO'Neil, Zoë\nvan Dijk, Bo",
    ],
)
def test_last_comma_first_is_one_name(text):
    assert read_names(text) == SURNAMES_FIRST


@pytest.mark.parametrize(
    "names",
    [
        [],
        ["Lee, Ada"],
        ["Lee, A", "Kim, B"],
        ["Ada Lee", "Martin King, Jr."],
        ["Group 1", "Group 2"],
        ["Ada", "Ada", "李明", "=B"],
        ["Lee, Ada", "Last, James"],
        ["Lee, Ada", "Nom, Bo", "Kim, Cy"],
    ],
)
def test_nobody_is_dropped_or_split(names):
    assert read_names("\n".join(names)) == names


def test_a_single_row_of_a_table_is_one_student():
    assert read_names("1021\tAda\tLee\ta@b.org") == ["Ada Lee"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Lee, Ada, Kim, Bo", "commas"),
        ("Ada\tLee\tRed\nBo\tKim\tBlue", "which columns"),
        ("Ada Lee, Bo Kim\nCy Wu, Di Fox", "which columns"),
        ("Naam\tNummer\nAda Lee\t1021\nBo Kim\t1022\nCy Wu\t1023", "Naam Nummer.*header"),
        ("a@b.org\nb@b.org", "No name.*a@b.org"),
        ("Name\tID\nAda Lee\t1021\n\t1022", "No name.*1022"),
        ("Name\tID", "no names"),
        ("Name,ID\nLee, Ada,1021", "more columns than the header"),
        ('"Ada Lee\nBo Kim', "quotation mark"),
        ("A\n" * 301, "301 names"),
        ("A" * 81, "80 characters"),
    ],
)
def test_an_unclear_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_names(text)
