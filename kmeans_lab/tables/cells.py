"""Turn a file into rows of cells, each exactly as it was written."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import python_calamine as calamine
from bs4 import UnicodeDammit

MOST_CELLS = 4_000_000
MOST_COLUMNS = 2_000
MOST_UNPACKED = 300_000_000  # bytes; a workbook is a zip file
TOO_MANY = (
    f"The table is past the limit of {MOST_CELLS:,} cells or {MOST_COLUMNS:,} columns; "
    "copy the columns that you need, or a sample of the rows, to a new file."
)
SEPARATORS = "\t;|,"  # the comma comes last, because it also turns up inside numbers
WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .xls files begin

Row = list[Any]  # text; from a workbook, also numbers, dates and booleans


@dataclass
class Cells:
    """The rows that hold something, where each stood, and what is needed to write them again."""

    separator: str = ""  # none for a workbook
    encoding: str = ""
    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # counted from 1
    notes: list[str] = field(default_factory=list)

    def fill(self, rows: Iterable[Row]) -> None:
        count = 0
        for line, row in enumerate(rows, start=1):
            count += len(row) or 1
            if count > MOST_CELLS + len(row):  # the header is free
                raise ValueError(TOO_MANY)
            if not all(map(is_blank, row)):
                self.rows.append(row)
                self.lines.append(line)
        if not self.rows:
            raise ValueError("There is nothing in it; save or export it again.")


def is_blank(cell: Any) -> bool:
    return isinstance(cell, str) and not cell.strip()


def read_cells(
    data: bytes, sheet: str | None, separator: str | None, encoding: str | None
) -> Cells:
    """The contents decide the format, whatever the file is called."""
    if not data.startswith(WORKBOOK):
        return _read_text(data, separator, encoding or _encoding(data))
    try:
        return _read_workbook(data, sheet)
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"It cannot be opened as a workbook ({error}); open it in a spreadsheet, and save it "
            "again as .xlsx or CSV with no password."
        ) from None


def _encoding(data: bytes) -> str:
    """What a byte order mark says; else UTF-8; else Windows' western code page.

    A table has too few words for a statistical guess, which takes £12.50 for Japanese.
    """
    found = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    if "\0" in (found.unicode_markup or ""):
        raise ValueError(
            "It is neither a workbook nor text in a known encoding; save it from a spreadsheet "
            'as .xlsx or "CSV UTF-8", or name its encoding, as in encoding="utf-16-le".'
        )
    name = found.original_encoding or "utf-8"
    marked = "utf-8-sig" if name == "utf-8" else name[:6]  # the codecs that read and write the mark
    return marked if found.detector.sniffed_encoding else name


def _read_text(data: bytes, separator: str | None, encoding: str) -> Cells:
    text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")

    def split(separator: str, strict: bool = False) -> Iterator[Row]:
        text.seek(0)
        return csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)

    def fit(separator: str) -> float:
        """How many of the first lines it cuts into the same number of pieces."""
        try:
            rows = [row for row in islice(split(separator), 200) if row]
        except csv.Error:
            return 0
        widths = Counter(len(row) for row in rows if len(row) > 1)
        worded = [row for row in rows if re.search(r"[^\W\deE]", "".join(row))]
        if not widths or (worded and all(len(row) == 1 for row in worded)):
            return 0  # it cuts no heading, so it is part of the numbers in a single column
        return max(widths.values()) + len(rows) * SEPARATORS[::-1].index(separator) / 100

    try:
        separator = separator or max(SEPARATORS, key=fit)
        cells = Cells(separator, encoding)
        cells.fill(split(separator, strict=True))
    except UnicodeError:
        raise ValueError(f"It is not {encoding} text; give another encoding, or none.") from None
    except csv.Error as error:
        raise ValueError(
            f"From line {max(cells.lines, default=0) + 1} on, it cannot be read ({error}); "
            'look there for a stray " mark.'
        ) from None
    if not encoding.lower().startswith("utf"):
        cells.notes.append(
            f"Read as {encoding} text. If letters look wrong, name another encoding, such as "
            'encoding="cp1250" (Central European) or "cp1251" (Cyrillic).'
        )
    return cells


def _read_workbook(data: bytes, name: str | None) -> Cells:
    if data.startswith(b"PK"):
        _refuse_large(zipfile.ZipFile(io.BytesIO(data)))
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == calamine.SheetVisibleEnum.Visible
    ]
    if name is not None and name not in book.sheet_names:
        raise ValueError(f"There is no sheet {name!r}; choose from {names}.")
    wanted = [name] if name else names or book.sheet_names
    sheets = (book.get_sheet_by_name(each, load_merged_cells=False) for each in wanted)
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    cells = Cells()
    if sheet.height * sheet.width > MOST_CELLS + sheet.width:
        raise ValueError(TOO_MANY)
    cells.fill(
        [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]
        for row in (sheet.iter_rows(preserve_errors=True) if sheet.height else [])
    )
    if name is None and len(names) > 1:
        cells.notes.append(
            f'Read {sheet.name!r}, the largest of the sheets {names}; sheet="..." picks another.'
        )
    return cells


def _refuse_large(archive: zipfile.ZipFile) -> None:
    """Judge before loading: one stray cell far from the table would fill the memory with blanks."""
    if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
        raise ValueError(TOO_MANY)
    for part in archive.infolist():
        if part.filename.startswith("xl/worksheets/"):
            start = archive.open(part).read(4096)
            if corner := re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', start):
                letters = enumerate(reversed(corner[1]))
                width = sum((letter - ord("@")) * 26**place for place, letter in letters)
                if width * int(corner[2]) > 4 * MOST_CELLS:
                    cell = (corner[1] + corner[2]).decode()
                    raise ValueError(f"One sheet reaches cell {cell}. {TOO_MANY}")
