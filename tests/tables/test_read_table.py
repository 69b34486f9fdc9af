"""However a table was saved, it gives the clean file's result or a message naming the cause."""

import datetime
import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_lab import read_table
from kmeans_lab.tables import grid, layout, sources, workbooks

CLEAN = "code,town,mass,count\n007,Zürich,1234.5,3\n012,São Paulo,-2.25,\n020,Malmö,0.5,12\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
EXPECTED = pd.DataFrame(
    {
        "code": ["007", "012", "020"],
        "town": ["Zürich", "São Paulo", "Malmö"],
        "mass": [1234.5, -2.25, 0.5],
        "count": [3, np.nan, 12],
    }
)
ROWS = [list(EXPECTED), *EXPECTED.astype(object).where(EXPECTED.notna(), "").to_numpy().tolist()]
FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\u202f234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Masses, by town\n\n" + GERMAN,
    "title with commas": "Masses, counts, codes, towns, and more\n" + CLEAN,
    "padded title": "Masses,,,\n,,,\n" + CLEAN,
    "details": "# Exported: today\nRows:,3\n" + CLEAN,
    "sep line": "sep=;\n" + GERMAN,
    "group names": "Place,,Amounts,\n" + CLEAN,
    "units row": CLEAN.replace("count\n", "count\n,,kg,pieces\n"),
    "totals and source": CLEAN + "Total,,1232.75,15\nSource: a survey\n",
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , "),
    "short row": CLEAN.replace("-2.25,", "-2.25"),
    "minus sign": CLEAN.replace("-", "−"),
    "brackets": CLEAN.replace("-2.25", "(2.25)"),
    "trailing minus": CLEAN.replace("-2.25", "2.25-"),
    "units": CLEAN.replace("5,", "5 kg,"),
    "exponent": CLEAN.replace("1234.5", "1.2345E+03"),
    "split accents": CLEAN.replace("ü", "u\u0308"),
}


def read(text, encoding="utf-8", **options):
    return read_table(io.BytesIO(text.encode(encoding)), **options)


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for line, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(line, 1, row)
    return file


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(form):
    pd.testing.assert_frame_equal(read(FORMS[form]), EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_each_encoding_gives_the_clean_table(encoding):
    pd.testing.assert_frame_equal(read(GERMAN, encoding), EXPECTED)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("€", "utf-8"), ("😀", "utf-8"), ("£", "cp1252"), ("µm °C", "cp1252"), ("é", "cp1252")],
)
def test_one_word_among_numbers_keeps_its_letters(word, encoding):
    assert list(read(f"x;{word}\n" + "1,5;22,1\n" * 30, encoding)) == ["x", word]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize("price", ["£{}.50", "€{}.50", "{}.50 °C"])
def test_a_symbol_on_every_line_does_not_mislead(price, encoding):
    text = "x\tprice\n" + "".join(f"{n}\t{price.format(n)}\n" for n in range(50))
    assert read(text, encoding).price.tolist() == [n + 0.5 for n in range(50)]


def test_utf16_with_no_mark_is_read_once_it_is_named():
    with pytest.raises(ValueError, match='encoding="utf-16-le"'):
        read(GERMAN, "utf-16-le")
    named = read_table(io.BytesIO(GERMAN.encode("utf-16-le")), encoding="utf-16-le")
    pd.testing.assert_frame_equal(named, EXPECTED)


def test_a_guessed_encoding_is_noted_and_can_be_overruled():
    text = "town,x\nŁódź,1\nKraków,2\n"
    assert "encoding=" in read(text, "cp1250").attrs["origin"].notes[0]
    named = read_table(io.BytesIO(text.encode("cp1250")), encoding="cp1250")
    assert named.town.tolist() == ["Łódź", "Kraków"]


@pytest.mark.parametrize("gap", ["NA", "n/a", "NaN", "null", "-", "?", ".", "#DIV/0!", "None"])
def test_the_usual_spellings_of_a_gap_are_gaps(gap):
    pd.testing.assert_frame_equal(read(CLEAN.replace("-2.25,", f"-2.25,{gap}")), EXPECTED)


def test_none_is_an_answer_among_words():
    assert read("pet,x\nNone,1\ncat,2\n").pet.tolist() == ["None", "cat"]


@pytest.mark.parametrize(
    "column",
    [["12345678901234567891", "1"], ["$1", "€2"], ["1 kg", "2"], ["1,5", "2.5"], ["1_0", "2"]]
    + [["09.2024", "10.2024"], ["+491701234567", "+491707654321"]],
)
def test_what_would_change_as_a_number_stays_text(column):
    assert read("a;b\n" + "".join(f"{cell};1\n" for cell in column)).a.tolist() == column


def test_a_single_column_of_decimal_commas_is_not_split():
    assert read("height\n1,5\n2\n2,25\n").to_dict("list") == {"height": [1.5, 2, 2.25]}


def test_a_mark_that_could_be_either_is_settled_by_other_columns_or_asked_about():
    assert read("a;b\n1.234;0,5\n567;1\n").a.tolist() == [1234, 567]
    assert read("a,b\n1.234,1\n567,1\n").a.tolist() == [1.234, 567]
    doubtful = "a;b\n1.234;1\n567;1\n"
    with pytest.raises(ValueError, match="column 'a', 1.234 could .* decimal="):
        read(doubtful)
    assert [read(doubtful, decimal=mark).a[0] for mark in ".,"] == [1.234, 1234]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1.5,2\n3,4\n", ["column 1", "column 2"], 2),
        ("5.1,3,iris\n4.9,3,iris\n", ["column 1", "column 2", "column 3"], 2),
        ("land,2019,2020\nUK,1.5,2\nEire,3,4\n", ["land", "2019", "2020"], 2),
        (",0,1,2\n0,1.5,2,1\n1,3,4,1\n", ["column 1", "0", "1", "2"], 2),
        (",x,x\n0,1,2\n1,3,4\n", ["column 1", "x", "x_2"], 2),
        ("x\ty\nAnn\t1\t2\nBo\t3\t4\n", ["column 1", "x", "y"], 2),
        ("name,x\nBo,2\nAnn,tall\nCy,3\nDi,4\n", ["name", "x"], 4),
        ("name,x,y\nAnn,ill,1\nBo,2,2\nCy,3,3\nDi,4,4\n", ["name", "x", "y"], 4),
        ("name,x\nAnn,\nBo,2\nCy,3\nDi,\n", ["name", "x"], 4),
        ("name,pet\nAnn,cat\nBo,dog\n", ["name", "pet"], 2),
        ("kind,x\nmean,1\nkind,2\nmean,3\nkind,4\nmean,5\n", ["kind", "x"], 5),
    ],
)
def test_the_header_is_found_and_no_row_is_lost(text, names, rows):
    table = read(text)
    assert (list(table), len(table)) == (names, rows)


def test_a_first_line_that_could_be_data_is_asked_about():
    text = "Ann,1.5\nBo,2\nCy,3\n"
    with pytest.raises(ValueError, match="header=1, or header=0"):
        read(text)
    assert [len(read(text, header=line)) for line in (0, 1)] == [3, 2]


def test_a_workbook_gives_the_clean_table_from_its_largest_sheet():
    file = workbook(Notes=[["about"], ["this"]], Empty=[], Data=[[], ["Masses"], [], *ROWS])
    table = read_table(file)
    pd.testing.assert_frame_equal(table, EXPECTED)
    assert "'Data'" in table.attrs["origin"].notes[0]
    assert list(read_table(file, sheet="Notes")) == ["about"]
    with pytest.raises(ValueError, match="no sheet 'X'; choose from"):
        read_table(file, sheet="X")


def test_a_workbook_may_mix_numbers_with_numbers_stored_as_text():
    day = datetime.date(2024, 1, 31)
    table = read_table(workbook(S=[["x", "day"], [1.125, day], ["2,5", day]]))
    assert table.to_dict("list") == {"x": [1.125, 2.5], "day": ["2024-01-31"] * 2}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\n,,\n", "nothing in it"),
        (b"a,b\n", "no rows"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 values"),
        (b"a,b\n1,5,2\n3,5,4\n", "Row 2 has 3 values"),
        (b'a,b\n1,2\n"3,4\n5,6\n', 'From row 3 .* stray "'),
        (b"PK\x03\x04 broken", "cannot be opened as a workbook"),
        (np.random.default_rng(0).bytes(5000), "neither a workbook nor text"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_table_is_refused_with_the_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(io.BytesIO(data))


def test_exporting_one_row_does_not_give_away_the_others():
    first = read(CLEAN)[["mass"]].head(1)
    assert b"Paulo" not in pickle.dumps(first)
    assert json.dumps(first.attrs) == '{"origin": "upload"}'


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file .*absent.csv"):
        read_table(tmp_path / "absent.csv")


def test_files_past_the_limits_are_refused(monkeypatch):
    with pytest.raises(ValueError, match="reaches cell AE1000000"):
        read_table(workbook(S={0: ["a"], 999_999: [1] * 30}))
    for module in (grid, layout, workbooks):
        monkeypatch.setattr(module, "MOST_CELLS", 8)
    for file in (io.StringIO(CLEAN), workbook(S=ROWS)):
        with pytest.raises(ValueError, match="past the limit"):
            read_table(file)
    monkeypatch.setattr(sources, "MOST_BYTES", 10)
    with pytest.raises(ValueError, match="larger than the limit"):
        read(CLEAN)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(*[st.floats(-1e15, 1e15)] * 2), min_size=1, max_size=6),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ",")]),
)
def test_numbers_come_back_to_the_last_bit(rows, marks):
    table = pd.DataFrame([*rows, (0.5, 0.5)], columns=["x", "y"])
    assert read(table.to_csv(index=False, sep=marks[0], decimal=marks[1])).equals(table)
