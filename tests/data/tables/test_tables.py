import io
import pickle
import re
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bpnn.data import tables
from bpnn.data.defaults import default_recipe
from bpnn.data.tables import layout, read_table, rows, stratified_split, table_dataset
from bpnn.data.tables.encoding import MAX_SPREADS
from bpnn.errors import InputError
from bpnn.formats.numbers import NumberStyle, symbols_in
from bpnn.training import train

HEADER = ["größe", "mass", "colour", "fruit"]
FRUIT = [
    [f"{1 + n % 3 + n / 64:.2f}", str(900 + n * 37 % 300), ("red", "grün")[n % 2], ("apple", "pear", "pêche")[n % 3]]
    for n in range(30)
]


def text_of(cells, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in cells)


def workbook(**sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for row in cells:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def load(content, label=None):
    return table_dataset(read_table(content.encode() if isinstance(content, str) else content, "t.csv"), label)


def with_column(name, cells):
    return text_of([[name, *HEADER]] + [[cell, *row] for cell, row in zip(cells, FRUIT, strict=True)])


def assert_same(data, expected):
    assert data.classes == expected.classes
    for split, expected_split in ((data.train, expected.train), (data.test, expected.test)):
        np.testing.assert_array_equal(split.x, expected_split.x)
        np.testing.assert_array_equal(split.labels, expected_split.labels)


CSV = text_of([HEADER, *FRUIT])
SPELLINGS = {
    "bom": lambda cells: text_of(cells).encode("utf-8-sig"),
    "windows": lambda cells: text_of(cells).replace("\n", "\r\n").encode("cp1252"),
    "utf-16 and tabs": lambda cells: text_of(cells, "\t").encode("utf-16"),
    "old mac": lambda cells: text_of(cells).replace("\n", "\r"),
    "bars": lambda cells: text_of(cells, " | "),
    "spaces": lambda cells: text_of([[cell.replace(" ", "_") for cell in row] for row in cells], "   "),
    "decimal commas": lambda cells: text_of(cells, ";").replace(".", ","),
    "quoted decimal commas": lambda cells: text_of([[f'"{c}"' for c in row] for row in cells]).replace(".", ","),
    "runs of tabs": lambda cells: "".join(text_of([row], "\t" * (1 + n % 7 // 6)) for n, row in enumerate(cells)),
    "blank rows": lambda cells: "\n" + text_of(cells).replace("\n", "\n\n,,,\n"),
    "trailing separators": lambda cells: text_of(cells).replace("\n", ",\n"),
    "title": lambda cells: "My measurements\n" + text_of(cells),
    "title with a comma": lambda cells: "Measurements, spring\n\n" + text_of(cells),
    "padded title": lambda cells: text_of([["Survey"] + [""] * (len(cells[0]) - 1), *cells], ";"),
    "separator line": lambda cells: "sep=;\n" + text_of(cells, ";"),
    "footnote": lambda cells: text_of(cells) + "Source: our garden\n",
    "workbook": lambda cells: workbook(notes=[["Read", "me"]], data=[["Survey"], [], *[[None, *r] for r in cells]]),
}


def test_a_plain_table():
    table = read_table(CSV.encode(), "garden/fruit.csv")
    assert (table.names, table.row_count, table.likely_label) == (tuple(HEADER), 30, "fruit")
    assert table.preview(2)["colour"] == ["red", "grün"]
    data = table_dataset(table)
    assert (data.name, data.classes, data.notes) == ("fruit.csv", ("apple", "pear", "pêche"), ())
    assert data.encoding.input_names == ("größe", "mass", "colour = grün", "colour = red")
    assert data.train.x.dtype == np.float32
    assert np.bincount(data.train.labels).tolist() == [8, 8, 8]
    assert np.bincount(data.test.labels).tolist() == [2, 2, 2]
    assert pickle.loads(pickle.dumps(data)).encoding == data.encoding


@pytest.mark.parametrize("header", [[HEADER], []], ids=["header", "no header"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_same_table_written_another_way(spelling, header):
    assert_same(load(SPELLINGS[spelling](header + FRUIT)), load(CSV))


@pytest.mark.parametrize(
    "content",
    [
        CSV.replace("apple", " APPLE ", 2).replace("pêche", "pe\u0302che", 1),
        CSV + ",".join(HEADER) + "\n",
        CSV + "Total,31000,,x\n",
        text_of([range(4), *FRUIT]),
        text_of([HEADER] + [[f"r{n}", *row] for n, row in enumerate(FRUIT)]),
        text_of([HEADER] + [[a, f"{b} g", *rest] for a, b, *rest in FRUIT]),
        text_of([HEADER] + [[a, f'"${int(b):,}"', *rest] for a, b, *rest in FRUIT]),
        workbook(data=[HEADER] + [[float(a), int(b), *rest] for a, b, *rest in FRUIT]),
    ],
    ids=["label spelling", "header twice", "total", "pandas", "R", "units", "money", "number cells"],
)
def test_the_habits_of_people_and_programs(content):
    assert_same(load(content), load(CSV))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("word", ["é", "à", "€", "°C", "niño", "œuf"])
def test_accents_in_a_short_file(word, encoding):
    assert read_table(f"x;y\n1;{word}\n".encode(encoding), "t").preview(1) == {"x": ["1"], "y": [word]}


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "1,234", ".5", "−2e3"], [1234.5, 1234, 0.5, -2000]),
        (["1.234,5", "1.234", "1 234,5"], [1234.5, 1234, 1234.5]),
        (["1,234", "0,250"], [1.234, 0.25]),
        (["40%", "(3)", "12 €"], [40, -3, 12]),
        (["1 2", "1_2", "01.02.2024", "inf", ""], [np.nan] * 5),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    np.testing.assert_array_equal(NumberStyle(thousands=",", units=symbols_in(cells)).read_all(cells), numbers)


@pytest.mark.parametrize(
    "text",
    [
        '18.0   8\t"ford torino"\n9.5    12\t"vw"\n',
        "18.0\t8\t\tford torino\n9.5\t12\tvw\n",
        "18.0   8    ford torino\n9.5    12   vw\n",
    ],
)
def test_aligned_columns(text):
    columns = read_table(text.encode() * 3, "t").preview(2)
    assert list(columns.values()) == [["18.0", "9.5"], ["8", "12"], ["ford torino", "vw"]]


def test_an_empty_cell_between_tabs_keeps_its_place():
    assert read_table(b"a\tb\tc\n1\t\tx y\n\t2\tz w\n", "t").preview(2)["b"] == ["", "2"]


ARFF = """% 1. Title: a, b, c
@RELATION 'a b'
@attribute 'leaf size'\tREAL [0, 9] % in cm
@Attribute shade{1, 2,3}
@attribute "it's" { 'no, never', NA}
@DATA
"""


@pytest.mark.parametrize(
    "rows",
    [
        "1.5,2,NA\n% remark\n\n0, 1, 'no, never'\n?,3,NA % remark\n",
        '1.5 2 NA\n0\t1\t"no, never", {0.5}\n? 3 NA\n',
        "{0 1.5, 1 2, 2 NA}\n{}\n{0 ?,1 3,2 'NA'}, {2}\n",
    ],
    ids=["commas", "spaces and a weight", "sparse"],
)
def test_arff(rows):
    table = read_table((ARFF + rows).encode(), "t")
    assert table.preview(9) == {"leaf size": ["1.5", "0", "?"], "shade": list("213"), "it's": ["NA", "no, never", "NA"]}
    data = table_dataset(table, keep=["shade"])
    assert (data.classes, data.encoding.columns[1].categories) == (("NA", "no, never"), ("1", "2", "3"))


@pytest.mark.parametrize(("encoding", "word"), [("gbk", "是"), ("cp1251", "груша"), ("cp932", "りんご。")])
def test_an_encoding_that_is_not_unicode_is_named_and_can_be_chosen(encoding, word):
    content = f"x;y\n1;{word}\n".encode(encoding)
    guessed = read_table(content, "t")
    assert f"read as {guessed.text_encoding}" in guessed.notes[0]
    assert read_table(content, "t", encoding=encoding).preview(1)["y"] == [word]
    for wrong, cause in (("utf-8", 'not text in "utf-8"'), ("klingon", "not an encoding"), ("hex", "not an encoding")):
        with pytest.raises(InputError, match=cause):
            read_table(content, "t", encoding=wrong)


def test_the_header_can_be_overruled():
    assert read_table(b"1990,2000\n1,2\n3,4\n", "t", header=True).names == ("1990", "2000")
    assert read_table(b"a,b\n1,2\n3,4\n", "t", header=False).row_count == 3


def test_full_width_digits():
    assert_same(load(CSV.replace("937", "\uff19\uff13\uff17")), load(CSV))


def test_a_strict_workbook_with_escaped_line_ends():
    cells, file = [HEADER] + [[*row[:3], row[3] + "_x000D_" * (n % 2)] for n, row in enumerate(FRUIT)], io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(data=cells))) as usual, zipfile.ZipFile(file, "w") as strict:
        for name in usual.namelist():
            part = re.sub(
                rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006",
                rb"purl.oclc.org/ooxml/\1",
                usual.read(name),
            )
            strict.writestr(name, part)
    assert_same(load(file.getvalue()), load(CSV))


def test_names_are_unique():
    assert read_table(b"a,A,,b\n1,2,3,x\n4,5,6,x\n", "t").names == ("a", "A (2)", "column 3", "b")


@pytest.mark.parametrize("label", ["colour", " COLOUR", "3"])
def test_choosing_the_label(label):
    data = load(CSV, label)
    assert (data.label, data.classes) == ("colour", ("grün", "red"))


def test_the_likely_label():
    assert load(with_column("Survived", [0, 1] * 15)).label == "Survived"
    assert load(with_column("sex", ["m", "f"] * 15)).label == "fruit"
    assert load(text_of([n // 10, n / 7, n * 1.5] for n in range(30))).label == "column 1"


def test_number_classes_are_in_order():
    assert load(with_column("label", ["10", "2", "2.0"] * 10)).classes == ("2", "10")


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("", range(30), "row counters"),
        ("CustomerId", [n * n + 7 for n in range(30)], "identifiers"),
        ("remark", [f"seen by number {n} today" for n in range(30)], "free text"),
        ("year", [2024] * 30, "the same"),
    ],
)
def test_useless_columns_are_left_out_and_named(name, cells, reason):
    data = load(with_column(name, cells))
    assert_same(data, load(CSV))
    assert re.search(f'{reason}.*"{name or "column 1"}"', data.notes[0])


def test_missing_cells_are_filled_and_counted():
    data = load(with_column("age", ["", "NA", "#DIV/0!", *[n % 9 for n in range(27)]]) + "1,2,3,red,\n")
    assert len(data.train) + len(data.test) == 30
    assert np.isfinite(data.train.x).all()
    assert re.search('1 row without a label.*3 missing cells.*"age".*#DIV/0!', " ".join(data.notes))


def test_the_test_rows_do_not_shape_the_encoding():
    _, test_rows = stratified_split(np.arange(30) % 3)
    changed = [["1e6", "", "mauve", row[3]] if n in test_rows else row for n, row in enumerate(FRUIT)]
    data = load(text_of([HEADER, *changed]))
    assert data.encoding == load(CSV).encoding
    assert data.test.x[0, [0, 2, 3]].tolist() == [MAX_SPREADS, 0, 0]


def test_a_typed_row_is_encoded_like_the_table():
    data = load(CSV)
    train_rows, _ = stratified_split(np.arange(30) % 3)
    typed = [data.encoding.encode_row(dict(zip(HEADER, FRUIT[n], strict=True))) for n in train_rows]
    np.testing.assert_array_equal(np.vstack(typed), data.train.x)


def test_one_wild_value_does_not_squash_the_rest():
    data = load(text_of([99999 if n in (5, 6) else n % 10, "ab"[n % 2]] for n in range(500)))
    assert 0.8 < data.train.x[data.train.x < MAX_SPREADS].std() < 1.2


@pytest.mark.parametrize(
    ("content", "label", "cause"),
    [
        (with_column("kind", ["a"] * 30), "kind", '"kind" has only one class'),
        (with_column("who", [f"p{n}q{n}" for n in range(30)]), "who", '"who" has 30 different values'),
        (CSV, "5", 'no column "5"'),
        (ARFF + "1,2\n", None, "Line 7 has 2 values for 3"),
        (ARFF + "{7 1}\n", None, "Line 7 has 4 values for 3"),
        (ARFF.replace("REAL", "relational"), None, '"leaf size" is relational'),
        (ARFF, None, "no rows"),
        (workbook(data=[HEADER] + [[*row[:3], "=A2>2"] for row in FRUIT]), None, "formulas without stored values"),
        ("", None, "empty"),
        ("a,b\n", None, "no rows"),
        ("a\n1\n2\n", None, "one column"),
        ("a,b\n" + "1,x\n1,y\n" * 3, None, "no column is left"),
        (CSV + "1,5,900,red,pear\n", None, "Line 32 has 5 cells"),
        (CSV.replace(".", ","), None, "Line 2 has 5 cells"),
        (CSV.replace("red", '"red', 1), None, "Line 2 .* quotation marks"),
        ("a;b\n" + "1,234;x\n950;y\n" * 3, None, '"a", "1,234" could have a decimal comma'),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "neither text nor"),
        (b"\xd0\xcf\x11\xe0", None, "damaged"),
        (workbook(data=FRUIT)[:900], None, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_refusal_names_its_cause(content, label, cause):
    with pytest.raises(InputError, match=cause):
        load(content, label)


@pytest.mark.parametrize(
    ("module", "limit", "value", "cause"),
    [
        (rows, "MAX_FILE_BYTES", 100, "the limit is"),
        (rows, "MAX_LINE_LETTERS", 10, "more than 10 characters"),
        (layout, "MAX_ROWS", 29, "more than 29 rows"),
        (layout, "MAX_CELLS", 100, "more than 25 rows"),
        (layout, "MAX_COLUMNS", 3, "has 4 columns"),
        (tables, "MAX_ENCODED", 90, "more than 3 inputs"),
    ],
)
def test_limits(monkeypatch, module, limit, value, cause):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(InputError, match=cause):
        load(CSV)


@pytest.mark.parametrize("stray", ["Z1000000", "XFD1000000"])
def test_a_small_workbook_that_asks_for_too_much_memory(stray):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active[stray] = 1
    book.save(file)
    with pytest.raises(InputError, match="stray cell"):
        load(file.getvalue())


def test_an_opendocument_workbook():
    def cell(text):
        return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'

    sheet = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in [HEADER, *FRUIT])
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="a">{sheet}</table:table></office:body>')
    assert_same(load(file.getvalue()), load(CSV))


@pytest.mark.parametrize(
    ("cells", "typed", "number"),
    [
        ('"{},000"', "85,000", 85_000),
        ('"{}.000,50"', "85.000", 85_000),
        ('"{},125"', "85,125", 85_125),
        ('"{},5"', "85,125", 85.125),
        ('"{},5"', "85.125", 85.125),
        ('"${},000"', "$85,000", 85_000),
        ("{}%", "40 %", 40),
        ("{} mm", "181 MM", 181),
        ("{} m²", "7m²", 7),
        ("5'{}", "5'9\"", 5.75),
        ("5'{}", "6'", 6),
        ("{}", "85,000", "could have a decimal comma"),
        ("0.{}", "40%", "needs a number"),
        ("{} mm", "18 cm", "needs a number"),
    ],
)
def test_a_typed_number_is_read_as_its_column_writes_them(cells, typed, number):
    data = load(with_column("size", [cells.format(1 + n % 11) for n in range(30)]))
    column = data.encoding.columns[0]
    assert column.read(column.typical_cell) == pytest.approx(float(column.typical))
    if isinstance(number, str):
        with pytest.raises(InputError, match=number):
            column.read(typed)
    else:
        assert column.read(typed) == number


def test_heights_in_feet_and_inches_keep_their_order():
    table = read_table(with_column("height", ["5'9", "5'10", "6'0"] * 10).encode(), "t.csv")
    assert table.values("height").numbers[:3] == pytest.approx([69 / 12, 70 / 12, 6])


def test_a_hundred_thousand_rows():
    data = load(text_of([n % 97 / 10, "ab"[n % 2]] for n in range(100_000)))
    assert (len(data.train), len(data.test)) == (80_000, 20_000)


CELLS = st.sampled_from(["", "1", "2", "0", "2,5", "1,234", "1e308", "-1e308", "5e-324", "a", "b", "NA", '"', "#", "€"])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.lists(CELLS, min_size=1, max_size=4), max_size=12), st.sampled_from(",;\t "))
def test_any_text_is_read_or_refused(cells, separator):
    try:
        data = load(text_of(cells, separator))
    except InputError as error:
        refusal = str(error)
    else:
        refusal = ""
        assert np.isfinite(data.train.labels).all()
        assert np.isfinite(np.vstack([data.train.x, data.test.x])).all()
    assert "\n" not in refusal


@pytest.mark.parametrize(
    ("name", "label", "row_count", "class_count"),
    [
        ("iris.data", "column 5", 150, 3),
        ("wine.data", "column 1", 178, 3),
        ("penguins.csv", "species", 344, 3),
        ("winequality-red.csv", "quality", 1599, 6),
        ("mnist_train_100.csv", "column 1", 100, 10),
    ],
)
def test_published_tables(cases, name, label, row_count, class_count):
    text = (cases / "tables" / name).read_text()
    data = load(text)
    assert (data.label, len(data.train) + len(data.test), len(data.classes)) == (label, row_count, class_count)
    cells = [re.split("[,;]", line.replace('"', "")) for line in text.split("\n") if line]
    for spelling in SPELLINGS.values():
        assert_same(load(spelling(cells)), data)


@pytest.mark.parametrize("name", ["iris.data", "wine.data", "penguins.csv"])
def test_the_defaults_reach_ninety_percent(cases, name):
    data = load((cases / "tables" / name).read_bytes())
    for seed in range(5):
        assert train(data, default_recipe("table", data, seed=seed)).history[-1].scores["test"].accuracy >= 0.9
