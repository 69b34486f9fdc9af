"""Decide what a cell means: a gap, a number or text."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

GAPS = {"", "-", "--", "–", "—", "?", ".", "..", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n"}
GAPS |= {
    "missing",
    "#n/a",
    "#na",
    "#nv",
    "#div/0!",
    "#value!",
    "#ref!",
    "#num!",
    "#name?",
    "#null!",
}
NUMBER_GAPS = GAPS | {"none", "unknown", "n.d.", "k.a."}  # among words, these may be real answers

# These patterns work on a whole column at once, with one cell on each line.
NUMBER = {
    mark: r"[+-]?(?:(?:\d++(?:{0}\d*+)?|{0}\d++)(?:[eE][+-]?\d+)?|(?i:inf(?:inity)?)"
    r"|[1-9]\d?\d?(?:(?:{1}\d\d)*(?:{1}\d\d\d)+)(?:{0}\d*)?)".format(re.escape(mark), between)
    for mark, between in {".": "[, '’]", ",": "[. '’]"}.items()  # decimal mark: thousands marks
}
UNIT = re.compile(
    r"[$€£¥₹] ?|(?<=\d) ?(?:[%$€£¥₹]|°[CF]?)|(?<=\d) [^\W\d][\w/]{0,5}$|(?<=\d)[kmc]?[gm]$"
)
NEGATIVE = re.compile(r"^\((\d.*)\)$|^(\d.*)-$", re.MULTILINE)  # as accountants write it
CODE = re.compile(r"^(?:0\d+|-?\d{16,})$", re.MULTILINE)  # as a number it would lose digits
LOOSE = re.compile(r"[-+−(]?[$€£¥₹]? ?-?[.,]?\d[\d.,'’\s]*(?:[eE][+-]?\d+)?[-)]? ?[%$€£¥₹]?")


def as_text(cell: Any) -> str:
    """A cell without the spaces around it, and a workbook's 12.0 as the 12 that it shows."""
    if isinstance(cell, float):
        return repr(float(cell)).removesuffix(".0")
    return unicodedata.normalize("NFC", str(cell)).strip()


def is_gap(cell: Any) -> bool:
    return isinstance(cell, str) and cell.strip().lower() in NUMBER_GAPS


def is_number(cell: Any) -> bool:
    """Whether one cell looks like a number in any country's spelling."""
    return bool(LOOSE.fullmatch(as_text(cell)))


@dataclass
class Numbers:
    """A column that can be read as numbers, and the decimal marks that would allow it."""

    stored: NDArray[np.floating]  # a workbook's true numbers; NaN elsewhere
    written: NDArray[np.intp]  # the places of numbers that are written as text
    text: str  # those numbers, one on each line
    marks: list[str]

    def doubtful(self) -> str | None:
        """A value such as 1,234, if nothing else in the column shows what its mark means."""
        found = len(self.marks) > 1 and re.search(r"^.*[.,].*$", self.text, re.MULTILINE)
        return found[0] if found else None

    def read(self, mark: str) -> NDArray[Any]:
        values = self.stored.copy()
        if self.text:
            plain = self.text.translate(str.maketrans(mark, ".", ".,'’ ".replace(mark, "")))
            values[self.written] = np.array(plain.split("\n"), dtype=float)
        whole = np.all((values == np.floor(values)) & (np.abs(values) < 2**53))
        return values.astype(np.int64) if whole else values


def as_numbers(cells: Sequence[Any]) -> Numbers | None:
    """None unless every cell is a gap or a number, all with the same unit and decimal mark.

    >>> as_numbers(["1.234,5 €", "n/a", "(2,5 €)"]).read(",").tolist()
    [1234.5, nan, -2.5]
    """
    stored = np.array([cell if type(cell) in (float, int) else np.nan for cell in cells], float)
    rest = {place: str(cells[place]).strip() for place in np.flatnonzero(np.isnan(stored)).tolist()}
    written = [place for place, cell in rest.items() if cell.lower() not in NUMBER_GAPS]
    if not written:
        return Numbers(stored, np.array([], int), "", list(NUMBER))
    text = "\n".join(rest[place] for place in written)
    if text.count("\n") >= len(written):
        return None
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    if unit := UNIT.search(text.partition("\n")[0]):
        if text.count(unit[0]) != len(written) or not np.isnan(stored).all():
            return None
        text = text.replace(unit[0], "")
    if "(" in text or "-\n" in text + "\n":
        text = NEGATIVE.sub(r"-\1\2", text)
    marks = [m for m in NUMBER if re.fullmatch(rf"(?:{NUMBER[m]}\n)*+", text + "\n", re.ASCII)]
    if not marks or CODE.search(text):
        return None
    return Numbers(stored, np.array(written), text, marks)
