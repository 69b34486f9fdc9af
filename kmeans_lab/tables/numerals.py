"""Decide what a cell means: a gap, a number or text."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

GAPS = {"", "-", "--", "–", "—", "?", ".", "..", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n"}
GAPS |= {"#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
GAPS |= {"missing"}
NUMBER_GAPS = GAPS | {"none", "unknown", "n.d.", "k.a."}  # among words, these may be real answers
CURRENCY = "[$¢-¥\u20a0-\u20c0]"
FLAG = " [bcdefnprsuz]{1,3}"  # Eurostat's letters, such as p for provisional
# Among numbers, also mere punctuation, or a spreadsheet's error in any language.
NO_VALUE = re.compile(rf"(?:(?!{CURRENCY})\W)*|:{FLAG}|#\D\S*[!?]|#[A-Z/.]+")

# These patterns work on a whole column at once, with one cell on each line.
NUMBER = {
    mark: r"[+-]?(?:(?:\d++(?:{0}\d*+)?|{0}\d++)(?:[eE][+-]?\d+)?|(?i:inf(?:inity)?)"
    r"|[1-9]\d?\d?(?:(?:{1}\d\d)*(?:{1}\d\d\d)+)(?:{0}\d*)?)".format(re.escape(mark), between)
    for mark, between in {".": "[, '’]", ",": "[. '’]"}.items()  # decimal mark: thousands marks
}
UNIT = re.compile(
    rf"[A-Z]{{0,2}}{CURRENCY} ?|(?<=\d) ?(?:%|{CURRENCY}|°[CF]?)"
    r"|(?<=\d) [^\W\d][\w/]{0,5}\.?$|(?<=\d)(?:[kmc]?[gm]|[円元원])$"
)
MONEY = re.compile(r"^-?([^\W\d]{1,3}\.? )(?=.*\d[.,'’]\d)")  # CHF 4'317.44, but not Lot 7
ZERO = re.compile(r"^ *- *$|(?<=\d)[.,]--?$", re.MULTILINE)  # - € and 12.-
NEGATIVE = re.compile(r"^\((\d.*)\)$|^(\d.*)-$", re.MULTILINE)  # as accountants write it
# As numbers these would lose something: 007, the month 01.2024, a telephone's +49, a 16th digit.
CODE = re.compile(r"^(?:0\d+|0\d\.(?:19|20)\d\d|\+\d{11,}|-?\d{16,})$", re.MULTILINE)
NO_LIST = re.compile(r"-|(?<!\d)0|\d{3}")  # unlike 1,2 or 3.11, which may be ticks or sections
LOOSE = re.compile(
    rf"[-+−(]?{CURRENCY}? ?-?[.,]?\d[\d.,'’\u00a0\u202f]*(?: \d\d\d(?:[.,]\d+)?)*"
    rf"(?:[eE][+-]?\d+)?[-)]?\s?(?:%|{CURRENCY})?(?:{FLAG})?"
    rf"|-\s*{CURRENCY}|{CURRENCY}\s*-"  # an accountant's 0
)


def as_text(cell: Any) -> str:
    """A cell without the spaces around it, and a workbook's 12.0 as the 12 that it shows."""
    if isinstance(cell, float):
        return repr(float(cell)).removesuffix(".0")
    return unicodedata.normalize("NFC", str(cell)).strip()


def is_gap(cell: Any) -> bool:
    """Whether a cell would be a gap in a column of numbers."""
    if not isinstance(cell, str):
        return False
    return cell.strip().lower() in NUMBER_GAPS or bool(NO_VALUE.fullmatch(cell.strip()))


def is_number(cell: Any) -> bool:
    """Whether one cell looks like a number in any country's spelling."""
    return bool(LOOSE.fullmatch(as_text(cell)))


def is_word(cell: Any) -> bool:
    return not is_number(cell) and not is_gap(cell)


@dataclass
class Numerals:
    """A column that can be read as numbers, and the decimal marks that would allow it."""

    stored: NDArray[np.floating]  # a workbook's true numbers; NaN elsewhere
    written: NDArray[np.intp]  # the places of numbers that are written as text
    text: str  # those numbers, one on each line
    marks: list[str]
    had_flags: bool = False

    def marked(self) -> str | None:
        """The first value with a point or a comma."""
        found = re.search(r"^.*[.,].*$", self.text, re.MULTILINE)
        return found[0] if found else None

    def could_be_lists(self) -> bool:
        return not NO_LIST.search(self.text)

    def read(self, mark: str) -> NDArray[Any]:
        values = self.stored.copy()
        if self.text:
            plain = self.text.translate(str.maketrans(mark, ".", ".,'’ ".replace(mark, "")))
            values[self.written] = np.fromiter(map(float, plain.split("\n")), float)
        whole = np.all((values == np.floor(values)) & (np.abs(values) < 2**53))
        return values.astype(np.int64) if whole else values


def as_numerals(cells: Sequence[Any]) -> Numerals | None:
    """None unless every cell is a gap or a number, all with the same unit and decimal mark.

    >>> as_numerals(["1.234,5 €", "n/a", "(2,5 €)", " - € "]).read(",").tolist()
    [1234.5, nan, -2.5, 0.0]
    """
    if set(map(type, cells)) == {str}:  # most columns of a text file need no look at single cells
        text = "\n".join(cells)
        if text.count("\n") < len(cells) and (marks := _marks(text)) and not CODE.search(text):
            return Numerals(np.full(len(cells), np.nan), np.arange(len(cells)), text, marks)
    stored = np.array([cell if type(cell) in (float, int) else np.nan for cell in cells], float)
    rest = {place: str(cells[place]).strip() for place in np.flatnonzero(np.isnan(stored)).tolist()}
    written = [place for place, cell in rest.items() if cell[-1:].isdecimal() or not is_gap(cell)]
    if not written:
        is_empty = np.isnan(stored).all() and not GAPS.issuperset(map(str.lower, rest.values()))
        return None if is_empty else Numerals(stored, np.array([], int), "", list(NUMBER))
    text = "\n".join(rest[place] for place in written)
    if text.count("\n") >= len(written):
        return None
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    flags = 0
    if not (marks := _marks(text)):
        if unit := _unit(text, len(written)):
            if not np.isnan(stored).all():
                return None
            text = re.sub(rf" *{re.escape(unit)} *", "", text)
        else:
            text, flags = re.subn(rf"(?<=\d){FLAG}$", "", text, flags=re.MULTILINE)
        text = ZERO.sub(lambda dash: "0" if dash[0].strip() == "-" else "", text)
        text = NEGATIVE.sub(r"-\1\2", text)
        marks = _marks(text)
    if not marks or CODE.search(text) or flags == len(cells):
        return None
    return Numerals(stored, np.array(written), text, marks, flags > 0)


def _marks(text: str) -> list[str]:
    return [m for m in NUMBER if re.fullmatch(rf"(?:{NUMBER[m]}\n)*+", text + "\n", re.ASCII)]


def _unit(text: str, count: int) -> str:
    """The unit or currency that every cell has, if there is one."""
    for cell in text.split("\n", 20)[:20]:
        money, other = MONEY.match(cell), UNIT.search(cell)
        unit = (money[1] if money else other[0] if other else "").strip()
        if unit and text.count(unit) == count:
            return unit
    return ""
