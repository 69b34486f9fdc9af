"""`read_table`: from a file, as people really save it, to a DataFrame."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from kmeans_lab.tables.grid import Grid, Row, filled
from kmeans_lab.tables.layout import Layout, find_layout
from kmeans_lab.tables.numerals import GAPS, Numerals, as_numerals, as_text, is_number
from kmeans_lab.tables.origin import Origin, attach, read_grid
from kmeans_lab.tables.sources import read_file
from kmeans_lab.tables.totals import find_totals, is_nearly_total
from kmeans_lab.tables.waiting import waiting
from kmeans_lab.wording import listed, numbered, short

USUAL_MARK = {",": ".", ";": ","}  # the decimal mark that goes with a separator
SUMMARY = re.compile(r"(?i)(grand )?(totals?|totaal|totale|sum|summe|gesamt|average|mean) ?:?")
LAST = 4  # rows that may be a block of summaries


def read_table(
    source: Any,
    *,
    sheet: str | None = None,
    header: int | None = None,
    aside: Collection[int] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    r"""Read a CSV, TSV or xlsx file, given by its path or as an open file.

    Each column comes back as numbers or as text, with NaN for its gaps. The options overrule what
    is found. Rows are numbered as in a spreadsheet: `header` is the row of column names, or 0 for
    none, and `aside` lists all the rows below it that are no data.

    >>> from io import StringIO
    >>> read_table(StringIO("Heights\n\ncode;metres\n007;1,85\n012;n/a\n"))
      code  metres
    0  007    1.85
    1  012     NaN
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal={decimal!r} is no decimal mark; give "." or ",".')
    if header is not None and (type(header) is not int or header < 0):
        raise ValueError(f"header={header!r} is no row; count from 1, or give 0 for no names.")
    name, data = read_file(source)
    with waiting(f"Reading {name}", len(data) > 10**6):
        try:
            grid = read_grid(data, sheet, separator, encoding)
            return _table_from(name, data, grid, header, aside, decimal)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None


def _table_from(
    name: str,
    data: bytes,
    grid: Grid,
    header: int | None,
    aside: Collection[int] | None,
    decimal: str | None,
) -> pd.DataFrame:
    """The table among a file's cells, with its `Origin` attached."""
    layout = find_layout(grid, header, aside)
    numerals = _numerals(grid, layout)
    if aside is None and (totals := _totals(grid, layout, numerals, decimal)):
        layout.set_aside(totals)
        numerals = _numerals(grid, layout)
    marks = _decimal_marks(numerals, grid.separator, decimal)

    columns = {}
    for place, column in layout.names.items():
        if column in marks:
            columns[column] = numerals[column].read(marks[column])
        else:
            texts = map(as_text, _column(grid, layout, place))
            columns[column] = pd.Series([np.nan if t.lower() in GAPS else t for t in texts])
    table = pd.DataFrame(columns)

    notes = grid.notes + _account(grid, layout)
    if flagged := [column for column in marks if numerals[column].had_flags]:
        notes.append(f"Ignored the flag letters after some numbers in {listed(flagged)}.")
    shown = [marks[column] for column in marks if marks[column] in numerals[column].text]
    mark = shown[0] if shown else decimal or USUAL_MARK.get(grid.separator, ".")
    others = {number: grid.rows[number] for number in [layout.header, *layout.aside] if number}
    attach(Origin(name, data, replace(grid, rows=others), layout, mark, table.copy(), notes), table)
    return table


def _column(grid: Grid, layout: Layout, place: int) -> Row:
    rows = map(grid.rows.__getitem__, layout.body)
    return [row[place] if place < len(row) else "" for row in rows]  # `cell_at`, without the calls


def _numerals(grid: Grid, layout: Layout) -> dict[str, Numerals]:
    found = {name: as_numerals(_column(grid, layout, at)) for at, name in layout.names.items()}
    return {name: column for name, column in found.items() if column}


def _totals(
    grid: Grid, layout: Layout, numerals: dict[str, Numerals], decimal: str | None
) -> dict[int, str]:
    marks = _decimal_marks(numerals, grid.separator, decimal)
    if not marks:
        return {}
    amounts = np.column_stack([numerals[name].read(mark) for name, mark in marks.items()])
    amounts = np.where(np.abs(amounts) < 1e50, amounts, 0.0)
    totals = {layout.body[place]: what for place, what in find_totals(amounts).items()}
    last = [number for number in layout.body[-LAST:] if number not in totals]
    if not totals and is_nearly_total(amounts):
        _ask(layout, totals, last[-1:], "close to the sum of the rows above it, or larger")
    # A total of rows that were since deleted has nothing but its label to show what it is.
    labels = [as_text(filled(grid.rows[number])[0]) for number in layout.body[-50:]]
    for number, label in zip(layout.body[-LAST:], labels[-LAST:]):
        if SUMMARY.fullmatch(label) and labels.count(label) == 1:
            totals.setdefault(number, "labelled as a summary")
    if totals and min(totals) in layout.body[LAST:][-LAST - 1 :]:
        below = [number for number in last if number > min(totals) and number not in totals]
        _ask(layout, totals, below, "below a total")
    return totals


def _ask(layout: Layout, totals: Collection[int], doubtful: list[int], why: str) -> None:
    if doubtful:
        others = sorted(number for number in {*layout.aside, *totals} if number > layout.header)
        rows = f"{numbered(doubtful).capitalize()} {'are' if doubtful[1:] else 'is'}"
        raise ValueError(
            f"{rows} {why}. Give aside={sorted(others + doubtful)} if that is no data, or "
            f"aside={others} if it is."
        )


def _decimal_marks(
    numerals: dict[str, Numerals], separator: str, decimal: str | None
) -> dict[str, str]:
    """The mark for each column that really holds numbers.

    A column decides for itself if it can. 1,234 cannot, and nor can 1,2, which may be a list of
    ticked boxes. For those the learner decides, or else the file's other columns do.
    """
    decided = [column for column in numerals.values() if len(column.marks) == 1]
    shown = {column.marks[0] for column in decided if not column.could_be_lists()}
    hinted = {column.marks[0] for column in decided}
    if not shown and (USUAL_MARK.get(separator) in hinted or not separator and hinted == {"."}):
        shown = {USUAL_MARK.get(separator, ".")}
    mark = decimal or (shown.pop() if len(shown) == 1 else None)

    marks = {}
    for name, column in numerals.items():
        value = column.marked()
        is_list = column.marks == [","] and column.could_be_lists()
        if is_list and mark == "." and separator != ";":
            continue
        if not value or len(column.marks) == 1 and not (is_list and separator == ","):
            marks[name] = column.marks[0]
        elif mark:
            marks[name] = mark
        elif "." in value and _is_decimal_point(column, separator):
            marks[name] = "."
        else:
            other = "a list" if is_list else "a thousands mark"
            raise ValueError(
                f"In column {name!r}, {value} could hold a decimal mark or {other}; "
                'give decimal="." if this file writes a half as 0.5, or decimal="," if as 0,5.'
            )
    return marks


def _is_decimal_point(column: Numerals, separator: str) -> bool:
    throughout = column.text.count(".") == len(column.written)
    return separator == "," or (throughout and separator != ";")


def _account(grid: Grid, layout: Layout) -> list[str]:
    """Say what became of each row that is not in the table."""
    notes = [] if layout.header else ["There are no column names, so the columns are numbered."]
    for why in dict.fromkeys(layout.aside.values()):
        rows = [number for number, reason in layout.aside.items() if reason == why]
        cells = filled(grid.rows[rows[0]])
        start = short(next((cell for cell in cells if not is_number(cell)), as_text(cells[0])))
        notes.append(f"Set aside {numbered(rows)}, with {start!r}: {why}.")
    return notes
