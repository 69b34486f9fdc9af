"""Every row of a file is the header, or data, or set aside and reported."""

import io

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_lab.tables import prepare, read_table
from kmeans_lab.tables.totals import find_totals

BODY = [[f"Shop {n}", 11.5 + n * n, 40 + 7 * n % 13] for n in range(8)]
SUMS = [sum(row[place] for row in BODY) for place in (1, 2)]
NAMES = ["shop", "sales", "staff"]


def as_csv(rows):
    return io.StringIO("".join(",".join(map(str, row)) + "\n" for row in rows))


def as_workbook(rows):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for line, row in enumerate(rows):
            sheet.write_row(line, 0, row)
    return file


def read(text, **options):
    return read_table(io.StringIO(text), **options)


def subtotal(rows):
    return ["Zw.", *(sum(row[place] for row in rows) for place in (1, 2))]


both_kinds = pytest.mark.parametrize("save", [as_csv, as_workbook])
LAYOUTS = {
    "total": [NAMES, *BODY, ["Ergebnis", *SUMS]],
    "total with no label": [NAMES, *BODY, ["", *SUMS]],
    "total of one column": [NAMES, *BODY, ["合計", SUMS[0], ""]],
    "total and footnote": [NAMES, *BODY, ["Total 2024", *SUMS], [], ["* provisoire"]],
    "total on top": [NAMES, ["All", *SUMS], *BODY],
    "total among the rows": [NAMES, *BODY[:3], ["EU", *SUMS], *BODY[3:]],
    "total and mean": [NAMES, *BODY, ["Σ", *SUMS], ["Ø", *(round(s / 8, 2) for s in SUMS)]],
    "subtotals": [NAMES, *BODY[:3], subtotal(BODY[:3]), *BODY[3:], subtotal(BODY[3:]), ["", *SUMS]],
    "subtotals above": [NAMES, subtotal(BODY[:3]), *BODY[:3], subtotal(BODY[3:]), *BODY[3:]],
    "three header rows": [NAMES, ["Who?", "How much?", "How many?"], ["{a}", "{b}", "{c}"], *BODY],
    "header again": [NAMES, *BODY[:4], NAMES, *BODY[4:]],
    "details": [["Shops"], ["Year", 2024], [], NAMES, *BODY, ["Rows:", 8]],
}


@both_kinds
@pytest.mark.parametrize("layout", LAYOUTS)
def test_what_is_no_data_is_set_aside_by_its_shape_and_reported(layout, save):
    rows = LAYOUTS[layout]
    table = read_table(save(rows))
    assert (list(table), table.to_numpy().tolist()) == (NAMES, BODY)
    others = [n for n, row in enumerate(rows, 1) if row and row not in BODY]
    others.remove(rows.index(NAMES) + 1)
    assert list(table.attrs["origin"].origin.layout.aside) == others
    assert all(str(n) in " ".join(prepare(table).notes) for n in others)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 10**6), st.integers(12, 60), st.integers(1, 5))
def test_no_row_of_a_survey_is_taken_for_a_total_but_its_total_is(seed, n, d):
    answers = np.random.default_rng(seed).integers(1, 6, (n, d))
    rows = [[f"q{place}" for place in range(d)], *answers.tolist()]
    assert len(read_table(as_csv(rows))) == n
    assert len(read_table(as_csv([*rows, answers.sum(axis=0)]))) == n


def test_a_row_that_is_nearly_a_total_is_asked_about_and_either_answer_works():
    rows = [NAMES, *BODY[1:], ["Total", *SUMS]]
    with pytest.raises(ValueError, match=r"Row 9 is close to the sum.*aside=\[9\].*aside=\[\]"):
        read_table(as_csv(rows))
    assert [len(read_table(as_csv(rows), aside=aside)) for aside in ([9], [])] == [7, 8]


@both_kinds
@pytest.mark.parametrize(
    "top",
    [
        [["Source", "A bank"], [], ["Updated", "2024-06-28"], [], ["Land", "Code", 1960, 1961]],
        [["Output"], ["Land", "Code", 2021, 2020]],
        [["", "", "Sales", "Sales"], ["Land", "Code", 2019, 2020]],
        [["", "", 2019, 2020]],
    ],
)
def test_years_name_the_columns(top, save):
    table = read_table(save([*top, *([row[0], f"S{row[2]}", *row[1:]] for row in BODY)]))
    assert list(table)[2:] == [str(year) for year in top[-1][2:]]
    assert len(table) == len(BODY)


def test_other_numbers_that_could_name_the_columns_are_asked_about():
    with pytest.raises(ValueError, match="header=1, or header=0"):
        read("400,450,500\n3,9,4\n2,8,1\n")


@pytest.mark.parametrize(
    "text",
    [
        "a\tb\tc\n1.5\t\t2\t3\n4\t5\t6\n",
        "  a    b  c\n1.5    2  3\n  4    5\t6\n",
        '"a" "b" "c"\n"1" 1.5 2 3\n"2" 4 5 6\n',
        '"a","b","c"\n"1",1.5,2,3\n"2",4,5,6\n',
    ],
)
def test_lined_up_columns_and_row_names_without_a_heading_stay_in_place(text):
    assert read(text)[["a", "b", "c"]].to_numpy().tolist() == [[1.5, 2, 3], [4, 5, 6]]


def test_a_column_of_sentences_is_not_cut():
    sentences = ["Good; very good", "Slow, but 2 staff helped", "Fine", "No, no, no", "Came at 5"]
    assert read("\n".join(["review", *sentences])).review.tolist() == sentences


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["20 ", ": ", "46 p", ": c"], [20, np.nan, 46, np.nan]),
        ([" - € ", "1.200,50 €", "-3,00 €"], [0, 1200.5, -3]),
        (["$-", "$(1,200.50)", "$3.00"], [0, -1200.5, 3]),
        (["#WERT!", "1,5", "#¡VALOR!"], [np.nan, 1.5, np.nan]),
        (["CHF 4'317.44", "CHF 12.-"], [4317.44, 12]),
        (["2.688,58 kr.", "5,00 kr."], [2688.58, 5]),
        (["R$ 1.200,50", "R$ 3,00"], [1200.5, 3]),
    ],
)
def test_amounts_as_accountants_and_statisticians_write_them_are_numbers(cells, numbers):
    np.testing.assert_equal(read("n;a\n" + "".join(f"x;{c}\n" for c in cells)).a.tolist(), numbers)


def test_a_list_of_ticked_boxes_is_no_number_and_decides_no_decimal_mark():
    text = 'pay,ticks,kg\n"45,000","1,2",{}\n900,3,2\n'
    assert read(text.format("0.5")).iloc[0].tolist() == [45000, "1,2", 0.5]
    with pytest.raises(ValueError, match="decimal="):
        read(text.format("1"))
    assert read(text.format("1"), decimal=".").iloc[0].tolist() == [45000, "1,2", 1]


def test_a_gap_in_text_is_a_gap_and_a_long_cell_is_read():
    table = read(f"note,x\n,1\n{'long ' * 30_000},2\n")
    assert table.note.isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b'n,t,x\nA,Ayr,1\nB,",2\nC,",3\n', {}, "in row 3 and another in row 4"),
        ("n,x\nMüller,1\n".encode("cp850"), {}, 'encoding="cp850"'),
        (b"a,b\n1,2\n", {"encoding": "latin-99"}, "no encoding='latin-99'"),
        (b"a,b\n1,2\n", {"separator": "tab"}, "must be one character"),
        (b"a,b\n1,2\n", {"separator": ";"}, "cuts no row; give ','"),
        (b"a,b\n1,2\n", {"encoding": "utf-16"}, "nor utf-16 text"),
        (b"%PDF-1.7\n", {}, "a PDF"),
        (b"% pots\n@RELATION pots\n", {}, "ARFF"),
        (b"a b c\n1 2 3\n4 5\n6 7 8\n9 1 2\n", {}, "Row 3 has 2 values.*write NA"),
    ],
    ids=range(9),
)
def test_an_error_names_the_true_cause(data, options, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(io.BytesIO(data), **options)


def test_a_far_cell_with_only_a_format_does_not_count_towards_the_limit():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["a", 1.5, 2])
        sheet.write_blank(1_048_575, 30, None, book.add_format({"bold": True}))
    assert read_table(file).a.tolist() == [1.5, 2]


def test_notes_number_rows_as_the_spreadsheet_does_even_after_a_sort():
    table = read_table(as_workbook([["Shops"], [], NAMES, *BODY[:2], ["Odd", "", 3], *BODY[2:]]))
    for form in (table, table.sort_values("staff").reset_index(drop=True)):
        assert "in sales: row 6." in " ".join(prepare(form).notes)


def test_a_row_of_questions_above_answers_in_words_is_set_aside():
    assert len(read("Q1,Q2\nTea?,Rain?\n" + "Agree,Disagree\nDisagree,Agree\n" * 5)) == 10


def test_a_countrys_total_above_its_regions_is_set_aside_though_its_rates_are_no_sums():
    regions = [[f"R{n}", 100 + n * n, 1.5 + n % 3, 20 + n % 4] for n in range(12)]
    rows = [["Continent", 99_000, 2.4, 22], ["Land", sum(row[1] for row in regions), 2.5, 21]]
    table = read_table(as_csv([["area", "people", "rate", "age"], *rows, *regions]))
    assert table.area.tolist()[:2] == ["Continent", "R0"]


@pytest.mark.parametrize("lowest", [0, -2])
def test_small_counts_that_add_up_by_chance_are_no_totals(lowest):
    rng = np.random.default_rng(0)
    tables = [rng.integers(lowest, 3, (n, d)) for n in (12, 40) for d in (1, 2, 5) * 8]
    assert not any(find_totals(table.astype(float)) for table in tables)


def test_real_rows_of_short_tables_are_not_taken_for_totals():
    rng = np.random.default_rng(0)
    for low, high in [(0, 2), (1, 6), (-9, 10), (0, 100)]:
        for shape in [(5, 2), (5, 6), (8, 3), (8, 6)] * 25:
            assert not find_totals(rng.integers(low, high, shape).astype(float))


def test_rows_just_below_a_total_are_asked_about():
    rows = [NAMES, *BODY, ["Σ", *SUMS], ["Höchst", 60.5, 52], ["Tiefst", 11.5, 40]]
    with pytest.raises(ValueError, match=r"below a total.*aside=\[10, 11, 12\].*aside=\[10\]"):
        read_table(as_csv(rows))
    assert read_table(as_csv(rows), aside=[10, 11, 12]).to_numpy().tolist() == BODY


def test_a_total_that_no_longer_adds_up_is_known_by_its_label():
    assert read_table(as_csv([NAMES, *BODY, ["Total", 99.5, 70]])).to_numpy().tolist() == BODY


def test_subtotals_are_found_though_a_group_has_one_row_or_the_last_has_none():
    groups = [BODY[:3], BODY[3:4], BODY[4:7]]
    rows = [row for group in groups for row in [*group, subtotal(group)]]
    assert read_table(as_csv([NAMES, *rows, BODY[7]])).to_numpy().tolist() == BODY


def test_a_last_row_with_only_its_name_is_data():
    assert read_table(as_csv([NAMES, *BODY, ["Ayr", "", ""]])).shop.iloc[-1] == "Ayr"


def test_a_total_of_many_deleted_rows_is_asked_about_but_the_end_of_a_sorted_table_is_not():
    last = ["Ergebnis", 10 * SUMS[0], 10 * SUMS[1]]
    with pytest.raises(ValueError, match=r"Row 10 is close to the sum.*aside=\[10\]"):
        read_table(as_csv([NAMES, *BODY[::-1], last]))
    assert len(read_table(as_csv([NAMES, *BODY, last]))) == 9


@both_kinds
@pytest.mark.parametrize("title", [[], [["Regions"]]])
@pytest.mark.parametrize("width", [3, 4])
def test_a_second_table_is_named_as_the_cause_and_the_remedy_reads_it(save, title, width):
    names, regions = ["region", "a", "b", "c"][:width], [[f"R{n}", n, 7, 9 - n] for n in range(5)]
    rows = [NAMES, *BODY, [], *title, names, *(row[:width] for row in regions)]
    start = rows.index(names) + 1
    with pytest.raises(ValueError, match=f"second table.*header={start}"):
        read_table(save(rows))
    assert read_table(save(rows), header=start).a.tolist() == list(range(5))
