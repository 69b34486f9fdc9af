"""Account for every row of a file: it is the header, or data, or set aside."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import islice, pairwise, takewhile
from statistics import mode

from kmeans_lab.tables.grid import MOST_CELLS, MOST_COLUMNS, TOO_MANY, Grid, Row, cell_at, filled
from kmeans_lab.tables.numerals import as_text, is_number, is_word
from kmeans_lab.wording import numbered, unused

TOP = 200  # rows among which the header is sought


@dataclass
class Layout:
    """Rows are known by their numbers in the file."""

    header: int  # 0 for none
    body: list[int]
    aside: dict[int, str]  # with what each seems to be
    names: dict[int, str] = field(default_factory=dict)  # of the columns, by their places
    width: int = 0
    lacks_corner: bool = False  # R writes no heading for its column of row names

    def set_aside(self, rows: dict[int, str]) -> None:
        self.aside = dict(sorted((self.aside | rows).items()))
        self.body = [number for number in self.body if number not in rows]
        if not self.body:
            raise ValueError("It has column names but no rows below them; export it again.")


def find_layout(grid: Grid, header: int | None, aside: Collection[int] | None) -> Layout:
    """`header` and `aside` are found from the shape of the rows, unless they are given."""
    rows = grid.rows
    if not rows:
        raise ValueError("There is nothing in it; save or export it again.")
    if header and header not in rows:
        raise ValueError(f"Row {header} is empty; give the row that holds the column names.")
    below = (item for item in rows.items() if item[0] > (header or 0))
    top = dict(islice(below, TOP))
    numeric = _numeric_columns(list(top.values()))
    if header is None:
        header = _header(top, numeric)
    body = [number for number in rows if number > header]
    above = {number: "above the column names" for number in rows if number < header}
    layout = Layout(header, body, above)
    if aside is None:
        layout.set_aside(_not_data(grid, header, body, numeric))
    elif strays := [number for number in aside if number == header or number not in rows]:
        raise ValueError(f"aside= cannot list the header or an empty row: {numbered(strays)}.")
    else:
        layout.set_aside({number: "as you chose" for number in aside if number > header})
    _measure(grid, layout)
    _name(grid, layout)
    return layout


def _numeric_columns(rows: list[Row]) -> list[int]:
    """The columns that hold more numbers than words, judged well below any title."""
    votes: Counter[int] = Counter()
    for row in rows[len(rows) // 2 :]:
        if len(filled(row)) > 1 or len(row) == 1 and is_number(row[0]):  # no footnote has a vote
            for place, cell in enumerate(row[:MOST_COLUMNS]):
                votes[place] += is_number(cell) - is_word(cell)
    return sorted(place for place, vote in votes.items() if vote > 0)


def _numbers(row: Row, numeric: list[int]) -> list[str]:
    return [as_text(row[place]) for place in numeric if is_number(cell_at(row, place))]


def _words(row: Row, numeric: list[int]) -> list[str]:
    return [as_text(row[place]) for place in numeric if is_word(cell_at(row, place))]


def _could_be_names(row: Row, numeric: list[int]) -> bool:
    return len(filled(row)) > 1 and bool(_words(row, numeric)) and not any(map(is_number, row))


def _is_remark(row: Row) -> bool:
    """Such as "# Exported today", or "Rows:" beside 272."""
    first = filled(row)[0]
    return is_word(first) and bool(re.match(r"#|.*:$|sep=", as_text(first)))


def _header(rows: dict[int, Row], numeric: list[int]) -> int:
    """The fullest row of words above the first row of numbers, or that row itself, or none."""

    def is_data(row: Row) -> bool:
        numbers = len(_numbers(row, numeric))
        is_whole = len(filled(row)) > 2 or 2 * numbers > len(numeric)  # no title, nor "Year", 2024
        return numbers > len(_words(row, numeric)) and is_whole and not _is_remark(row)

    order = list(rows)
    past_middle = order[len(order) // 2] + 1  # with no row of numbers, search the upper half
    first = next((number for number in order if is_data(rows[number])), past_middle)
    width = max(len(rows[number]) for number in order if number >= min(first, order[-1]))

    def merit(number: int) -> tuple[int, ...]:
        """The first entry counts most, and each later one only breaks a tie."""
        row = rows[number]
        return (
            len(filled(row)) <= width,  # commas can cut a title into many pieces
            len(set(map(as_text, filled(row)))),  # how many different names
            -sum(map(is_number, row)),
            not _is_remark(row),
            number - order.index(number),  # how many empty rows lie above it
            -number,
        )

    best = max((number for number in order if number < first), key=merit, default=0)
    if first not in rows or not numeric:
        return best
    names = rows.get(best, [])
    shift = 1 if 1 < len(names) == len(rows[first]) - 1 else 0  # R's row names have no heading
    named = [as_text(cell_at(names, place - shift)) for place in numeric if place >= shift]
    is_title = len(filled(names)) == 1 and len(filled(rows[first])) > 2
    if 2 * len(filled(named)) <= len(named) or is_title:
        return _header_of_numbers(rows, first, best, numeric)
    is_one_heading = len(named) > 1 and len(set(named)) == 1  # such as Sales, above each year
    return first if is_one_heading and _series(rows[first], numeric) == "years" else best


def _series(row: Row, numeric: list[int]) -> str:
    """What a row's numbers are: "years", "places" as pandas counts them, or even "steps"."""
    texts = [text.removesuffix(".0") for text in _numbers(row, numeric)]
    if len(texts) < 2 or not all(text.isdecimal() and len(text) < 9 for text in texts):
        return ""
    if all(1800 < int(text) < 2200 for text in texts):
        return "years"
    steps = {int(after) - int(before) for before, after in pairwise(texts)}
    if len(texts) == 2 or len(steps) > 1 or steps == {0}:
        return ""
    return "places" if texts[0] == "0" and steps == {1} else "steps"


def _header_of_numbers(rows: dict[int, Row], first: int, best: int, numeric: list[int]) -> int:
    """No row of words names most of the columns. Perhaps the first row of numbers does."""
    row, below = rows[first], [rows[number] for number in rows if number > first]
    series = _series(row, numeric)
    stands_out = series and not any(_series(other, numeric) == series for other in below[:5])
    if stands_out and series != "steps":
        return first

    def is_usual(place: int) -> bool:
        """A word that recurs, or one of many labels to the right of the numbers."""
        column = [cell_at(other, place) for other in below]
        is_label = place > numeric[-1] and 2 * len(set(column)) > len(column)
        return row[place] in column or is_label

    is_data = all(is_usual(place) for place in range(len(row)) if place not in numeric)
    has_names = 2 * len(filled(rows.get(best, []))) >= max(3, len(row))
    if is_data and not (stands_out or has_names or _words(row, numeric)):
        return 0
    options = f"header={first}" + (f" or header={best}" if best else "")
    raise ValueError(
        f"Row {first} holds numbers, but could be the column names; give the row that names the "
        f"columns, as in {options}, or header=0 if none does."
    )


def _not_data(grid: Grid, header: int, body: list[int], numeric: list[int]) -> dict[int, str]:
    """Rows of words at the top or the bottom, and headings among the data. Totals come later."""
    rows = grid.rows
    width = mode([len(rows[number]) for number in body[:TOP]] or [0])
    # With no numbers, a row of questions shows by being unlike the few answers below it.
    lower = [rows[number] for number in body[2:TOP] if not numeric]
    columns = {at: {cell_at(row, at) for row in lower} for at in range(min(width, MOST_COLUMNS))}
    answers = {at: cells for at, cells in columns.items() if 1 < len(cells) <= len(lower) / 3}

    def is_words(number: int) -> bool:
        row, count = rows[number], len(filled(rows[number]))
        if _is_remark(row) and count <= 2 and width > 2:
            return True
        if number in body[:2] and len(answers) > 1:
            return not any(cell_at(row, at) in answers[at] for at in answers)
        is_phrase = count == 1 and width > 1 and " " in as_text(filled(row)[0])
        is_note = is_phrase and not (header and number < body[len(body) // 2])  # else a row of gaps
        return not _numbers(row, numeric) and (is_note or bool(_words(row, numeric)))

    def is_words_or_gaps(number: int) -> bool:
        return is_words(number) or bool(numeric) and not _numbers(rows[number], numeric)

    found = dict.fromkeys(takewhile(is_words, body), "words above the data")
    ending = takewhile(is_words_or_gaps, reversed(body))
    found |= dict.fromkeys(filter(is_words, ending), "words below the data")
    for number in body:
        row, above = rows[number], rows.get(number - 1, [])
        follows_break = len(above) - above.count("") < 2  # an empty row, or a title
        is_one_cell = width > 1 and len(row) - row.count("") == 1
        is_uncut = len(row) == 1 and not is_number(row[0])
        if numeric and row == rows.get(header):
            found[number] = "the column names again"
        elif is_one_cell and (_words(row, numeric) or is_uncut):
            found.setdefault(number, "words among the data")
        elif follows_break and number not in found and _could_be_names(row, numeric):
            raise ValueError(
                f"Row {number} has words where other rows have numbers, so a second table may "
                f"begin there. Give header={number} for that one, or copy the one above it to a "
                f"new file. If it is all one table, give aside={sorted(found)}."
            )
    return found


def _measure(grid: Grid, layout: Layout) -> None:
    """Refuse a row whose values may have slid out of their columns."""
    rows = {number: grid.rows[number] for number in layout.body}
    names = grid.rows.get(layout.header, [])
    lengths = Counter(map(len, rows.values()))
    layout.width = max(len(names), *lengths)
    if layout.width > MOST_COLUMNS or layout.width * len(rows) > MOST_CELLS:
        raise ValueError(TOO_MANY)
    if not grid.separator:
        return
    if names and set(lengths) == {len(names) + 1} and any(row[-1] for row in rows.values()):
        firsts = [row[0] for row in rows.values()]
        # Unquoted decimal commas would look the same, but for words or R's own count from 1.
        are_names = all(map(is_word, firsts)) or firsts == [str(n + 1) for n in range(len(rows))]
        is_split = grid.separator == "," and not are_names
        layout.lacks_corner = len(set(firsts)) == len(firsts) and not is_split
    usual = len(names) + int(layout.lacks_corner) if names else lengths.most_common(1)[0][0]
    for number, row in rows.items():
        if filled(row[usual:]) or grid.is_aligned and len(row) < usual:
            expected = f"there are {usual} column names" if names else f"most rows have {usual}"
            remedy = f"put quotation marks round any value that holds {grid.separator!r}"
            if len(row) < usual:
                remedy = "write NA for each value that is missing"
            elif grid.separator == "\t":
                remedy = "leave one tab between each value and the next"
            raise ValueError(
                f"Row {number} has {len(row)} values, but {expected}. If it is data, {remedy}. "
                f"If not, give aside={sorted({*layout.aside, number} - {*range(layout.header)})}, "
                "or name the right header= or separator=."
            )
    if short := [number for number, row in rows.items() if len(row) < len(filled(names))]:
        grid.notes.append(f"Counted the missing ends of {numbered(short)} as gaps.")


def _name(grid: Grid, layout: Layout) -> None:
    """A different name for each column that has a heading or a value."""
    names = ([""] if layout.lacks_corner else []) + grid.rows.get(layout.header, [])
    above = grid.rows.get(layout.header - 1, [])
    above = above if len(filled(above)) > 1 and len(above) == len(names) else []  # a merged heading
    taken: set[str] = set()
    for place in range(layout.width):
        name = as_text(cell_at(names, place))
        if name or any(as_text(cell_at(grid.rows[number], place)) for number in layout.body):
            name = " ".join((name or as_text(cell_at(above, place))).split())
            name = name or f"column {len(taken) + 1}"
            layout.names[place] = unused(name, taken) if name in taken else name
            taken.add(layout.names[place])
