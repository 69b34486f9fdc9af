"""Find the table among the cells: below any title, and above any totals."""

import re
from dataclasses import dataclass, field

from kmeans_lab.tables.cells import MOST_CELLS, MOST_COLUMNS, TOO_MANY, Cells, Row, is_blank
from kmeans_lab.tables.values import as_text, is_gap, is_number

TOP = 100  # rows among which the header is sought
TOTAL = re.compile(r"(?i)(grand )?(totals?|totaal|totale|sum|summe|gesamt|average|mean)\s*:?")


@dataclass
class Layout:
    """Rows of equal length. The units and the footer are no data, but are saved with it."""

    header: Row
    body: list[Row]
    units: list[Row] = field(default_factory=list)
    footer: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def find_table(cells: Cells, header: int | None) -> Layout:
    """`header` is the line that holds the column names, 0 for none, or None to find it."""
    rows, lines = cells.rows, cells.lines
    if header and header not in lines:
        raise ValueError(f"Line {header} is empty; give the line that holds the column names.")
    numeric = _numeric_columns(rows[:TOP])
    if header is None:
        header = _header_line(rows[:TOP], lines, numeric)
    first = lines.index(header) + 1 if header else 0
    if first == len(rows):
        raise ValueError("It has column names but no rows below them; export it again.")
    names = rows[first - 1] if header else []
    width = max(map(len, [names, *rows[first:]]))
    if width > MOST_COLUMNS or width * (len(rows) - first) > MOST_CELLS:
        raise ValueError(TOO_MANY)
    if header and cells.separator:
        names = _check_widths(names, rows[first:], lines[first:], cells.separator)
    for row in [names, *rows[first:]]:
        row += [""] * (width - len(row))

    table = Layout(names, rows[first:])
    if not header:
        table.notes.append("There are no column names, so the columns are numbered.")
    elif first > 1:
        table.notes.append(f"The column names are on line {header}; what is above was skipped.")
    if len(table.body) > 2 and _is_units(table.body[0], numeric):
        table.units.append(table.body.pop(0))
        table.notes.append(f"Line {lines[first]} holds units, not data, and was set aside.")
    for index in range(len(rows) - 1, max(first + 2, len(rows) - 10), -1):
        if not _is_footer(rows[index], numeric, table.body):
            break
        table.footer.insert(0, table.body.pop())
        label = next(as_text(cell) for cell in rows[index] if not is_blank(cell))
        table.notes.append(f"Line {lines[index]} ({label!r}) is no data row, and was set aside.")
    return table


def _texts(row: Row) -> list[str]:
    return [as_text(cell) for cell in row if not is_gap(cell)]


def _is_word(cell: object) -> bool:
    return not is_gap(cell) and not is_number(cell)


def _numeric_columns(rows: list[Row]) -> list[int]:
    """The columns that hold more numbers than words, judged well below any title."""
    votes = [0] * max(map(len, rows))
    for row in rows[len(rows) // 2 :]:
        for column, cell in enumerate(row):
            votes[column] += is_number(cell) - _is_word(cell)
    return [column for column, vote in enumerate(votes) if vote > 0]


def _header_line(rows: list[Row], lines: list[int], numeric: list[int]) -> int:
    """The fullest line of words above the first line of numbers."""

    def is_data(index: int) -> bool:
        row = rows[index]
        found = [is_number(row[column]) for column in numeric if column < len(row)]
        is_detail = re.match(r"#|.*:$", as_text(row[0])) and not is_gap(row[0])  # "Rows:", 272
        is_names = _counts_up(row) and all(len(_texts(above)) < 2 for above in rows[:index])
        return 2 * sum(found) > len(numeric) and not is_detail and not is_names

    start = next(filter(is_data, range(len(rows))), len(rows) // 2 + 1)
    if start == 0:
        words = [(column, cell) for column, cell in enumerate(rows[0]) if _is_word(cell)]
        if all(any(row[at : at + 1] == [word] for row in rows[1:]) for at, word in words):
            return 0
        raise ValueError(
            f"Line {lines[0]} holds both words and numbers, so it could be names or data; give "
            f"the line that names the columns, as in header={lines[0]}, or header=0 if none does."
        )

    width = max(map(len, rows[start:] or rows))

    def merit(index: int) -> tuple[int, ...]:
        row = rows[index]
        return (
            len(_texts(row)) <= width,  # commas can cut a title into many pieces
            len(set(_texts(row))),
            -sum(map(is_number, row)),
            not re.match(r"#|.*:$|sep=", as_text(row[0])),  # a remark
            lines[index] - index,  # how many empty lines lie above it
            -index,
        )

    return lines[max(range(min(start, len(rows))), key=merit)]


def _counts_up(row: Row) -> bool:
    """Whether a row's numbers are years in even steps, or pandas' 0, 1, 2: names, not data."""
    texts = [as_text(cell) for cell in row if is_number(cell)]
    if len(texts) < 2 or not all(text.isdecimal() and len(text) < 5 for text in texts):
        return False
    numbers = [int(text) for text in texts]
    steps = {after - before for before, after in zip(numbers, numbers[1:])}
    years = all(1800 < number < 2200 for number in numbers) and _is_word(row[0])
    return (years and min(steps) > 0) or (steps == {1} and numbers[0] == 0 and len(numbers) > 2)


def _check_widths(names: Row, rows: list[Row], lines: list[int], separator: str) -> Row:
    """Refuse a row with more values than names, which has slid out of its columns."""
    one_more = all(len(row) == len(names) + 1 and not is_blank(row[-1]) for row in rows)
    if one_more and separator != "," and len({row[0] for row in rows}) == len(rows):
        return ["", *names]  # R gives its column of row names no heading
    for row, line in zip(rows, lines):
        if len(row) > len(names) and not all(map(is_blank, row[len(names) :])):
            raise ValueError(
                f"Line {line} has {len(row)} values, but there are {len(names)} column names; "
                f"put quotation marks round any value that holds {separator!r}."
            )
    return names


def _is_units(row: Row, numeric: list[int]) -> bool:
    """Words where the numbers belong, and nothing elsewhere but perhaps the word "units"."""
    words = {column for column, cell in enumerate(row) if _is_word(cell)}
    beside = {as_text(row[column]).lower() for column in words - set(numeric)}
    return bool(words) and not any(map(is_number, row)) and beside <= {"unit", "units"}


def _is_footer(row: Row, numeric: list[int], body: list[Row]) -> bool:
    """A total that no other row is named like, or a remark alone on its line."""
    filled = [(column, cell) for column, cell in enumerate(row) if not is_blank(cell)]
    column, label = filled[0]
    if TOTAL.fullmatch(as_text(label)):
        return sum(other[column] == label for other in body) == 1
    is_remark = column in numeric or (len(row) > 2 and ":" in as_text(label))
    return len(filled) == 1 and _is_word(label) and is_remark
