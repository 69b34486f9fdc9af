"""From a table to points that k-means can use, with an account of everything that was done."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from kmeans_lab.tables.reading import origin_of
from kmeans_lab.tables.values import CODE, is_number

YES_NO = {"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|code|zip|(zip|post)code|(tele)?phone))$|[a-z](Id|ID)$|^(?i:id)[\W_]"
)
SERIAL_NAME = re.compile(
    r"(?i)(^|[\W_])(no|nr|num|number|key|row|index)\.?$|^#$|(cust|customer|user|order|client|student|patient|sample)id$"
)
MOST_CODES = 3  # whole numbers with no more values than this are taken for categories
MOST_LISTED = 6


@dataclass(repr=False)
class Prepared:
    """The rows and columns to cluster. They keep the table's own row numbers."""

    table: pd.DataFrame  # all of it, untouched
    values: pd.DataFrame  # in their own units, gaps and all
    points: pd.DataFrame  # filled and scaled, for k-means
    notes: list[str]

    def __repr__(self) -> str:
        return paragraphs(self.notes)

    def clusters(self, labels: Any) -> pd.Series:
        """One label for each of the points, as a column that knows their row numbers."""
        if np.shape(labels) != (len(self.points),):
            raise ValueError(
                f"There are {len(self.points):,} points, but labels of shape {np.shape(labels)}; "
                "cluster these points again, by running the cells in order."
            )
        return pd.Series(labels, self.points.index, "Int64", "cluster")


def prepare(
    table: pd.DataFrame,
    columns: Sequence[str] | None = None,
    *,
    gaps: str = "fill",
    log: Sequence[str] = (),
    scale: bool = True,
) -> Prepared:
    """Choose the measurements, deal with gaps, and turn each column into z-scores.

    `columns` overrules the choice. `gaps` is "fill" (with the column's mean) or "drop" (the row).
    The columns named in `log` are compared by ratio: their logarithms are taken first.

    >>> prepare(pd.DataFrame({"name": ["Ann", "Bo", "Cy"], "cm": [150.5, None, 170.5]}))
    Using 2 of 3 rows, and 1 of 2 columns: cm.
    Left out name: text.
    Left out row 1: more than half of the chosen values are gaps.
    Scaled each column to mean 0 and standard deviation 1.
    """
    if gaps not in ("fill", "drop"):
        raise ValueError(f'gaps={gaps!r} is no choice; give "fill" or "drop".')
    if not (table.index.is_unique and table.columns.is_unique):
        raise ValueError("Some rows or columns share a name; rename them, or use reset_index().")
    notes = list(origin.notes) if (origin := origin_of(table)) else []
    values = _choose_columns(table, columns, notes)
    values = _choose_rows(values, gaps, notes)
    if constant := list(values.columns[values.min().eq(values.max()) | values.isna().all()]):
        notes.append(f"Left out {listed(constant)}: the same in every row that is used.")
        values = values.drop(columns=constant)
    if len(values) < 2 or values.empty:
        raise ValueError(
            "There is nothing to cluster: k-means needs a column of numbers that differ.\n"
            + paragraphs(notes)
        )

    points = values.copy()
    for name in (log := _known(log, values.columns, "the columns in use")):
        if values[name].min() < 0:
            raise ValueError(f"{name!r} has negative values, so it has no logarithm; leave it be.")
        smallest = values[name][values[name] > 0].min()
        points[name] = np.log(values[name].replace(0, smallest / 2))
    if log:
        notes.append(f"Took logarithms of {listed(log)}; any 0 counts as half the next value up.")
    points = points.fillna(points.mean())
    if scale:
        from sklearn.preprocessing import StandardScaler

        points[:] = StandardScaler().fit_transform(points.to_numpy())
        notes.append("Scaled each column to mean 0 and standard deviation 1.")
    else:
        notes.append("Did not scale, so columns with larger numbers count for more.")
    notes += _cautions(values, points)
    size = f"{len(values):,} of {len(table):,} rows, and {values.shape[1]} of {table.shape[1]}"
    notes.insert(0, f"Using {size} columns: {listed(values, 30)}.")
    return Prepared(table.copy(deep=False), values, points, notes)


def _choose_columns(
    table: pd.DataFrame, columns: Sequence[str] | None, notes: list[str]
) -> pd.DataFrame:
    numbers = {name: _as_floats(table[name]) for name in table}
    if columns is None:
        faults = {name: _fault(name, table[name], numbers[name]) for name in table}
        usable = [name for name in table if not faults[name]]
        codes = [name for name in usable if _is_category(numbers[name])]
        if 2 * len(codes) <= len(usable):  # where they are the majority, they are the data
            reason = f"only 2 or {MOST_CODES} values, so more like a category than a measurement"
            faults |= dict.fromkeys(codes, reason)
    else:
        chosen = _known(columns, table.columns, "the table's columns")
        for name in chosen:
            if numbers[name] is None:
                reason = _fault(name, table[name], None)
                raise ValueError(f"{name!r} cannot be used, because it holds {reason}.")
        faults = {name: "" if name in chosen else "not chosen" for name in table}
    for fault in filter(None, dict.fromkeys(faults.values())):
        notes.append(f"Left out {listed([n for n in table if faults[n] == fault], 30)}: {fault}.")
    used = [name for name in table if not faults[name]]
    if words := [name for name in used if _is_yes_no(table[name])]:
        notes.append(f"Counted yes or true as 1, and no or false as 0, in {listed(words)}.")
    return pd.DataFrame({name: numbers[name] for name in used}, index=table.index)


def _is_yes_no(column: pd.Series) -> bool:
    answers = column.dropna().unique()
    return len(answers) > 0 and all(str(answer).lower() in YES_NO for answer in answers)


def _as_floats(column: pd.Series) -> Any:
    if _is_yes_no(column):
        return column.astype("str").str.lower().map(YES_NO).astype(float)
    return column.astype(float) if column.dtype.kind in "iuf" else None


def _fault(name: Any, column: pd.Series, numbers: Any) -> str:
    """Why a column is no measurement; "" if it is one."""
    present = column.dropna()
    if present.empty:
        return "empty"
    if numbers is None:
        return _kind_of_text(present.astype(str))
    numbers, n = numbers.dropna(), len(present)
    if numbers.min() == numbers.max():
        return "the same in every row"
    if 2 * n < len(column):
        return "more gaps than values"
    if (numbers == numbers.round()).all():
        if re.fullmatch(r"(?i)cluster(_\d+)?", str(name)):
            return "labels from an earlier clustering"
        if re.search(r"(?i)(^|[\W_])(date|timestamp)$", str(name)):
            return "dates or times"
        span = numbers.max() - numbers.min() + 1
        counts = span == n and numbers.is_monotonic_increasing and (n > 10 or numbers.min() <= 1)
        serial = n >= 20 and (span < 1.5 * n or 1e7 <= numbers.max() / 10 < numbers.min())
        if ID_NAME.search(str(name)) or (
            numbers.is_unique and (counts or serial or SERIAL_NAME.search(str(name)))
        ):
            return "looks like an ID, which names a row and measures nothing"
    return ""


def _kind_of_text(texts: pd.Series) -> str:
    sample = texts.head(1000)
    if sample.str.match(r"\d{4}[-/]\d\d?[-/]\d|\d\d?[-/.]\d\d?[-/.]\d\d|\d\d?:\d\d").mean() > 0.9:
        return "dates or times"
    if sample.map(is_number).mean() <= 0.5:
        return "text"
    if len(strays := texts[~texts.map(is_number)]):
        return (
            f"numbers mixed with text, such as {strays.iloc[0][:40]!r} in row {strays.index[0]}; "
            "to use it, correct or empty such cells"
        )
    if len(codes := texts[texts.str.fullmatch(CODE.pattern)]):
        return f"codes such as {codes.iloc[0]}, not amounts"
    return "numbers in a mixture of spellings or units; to use it, write them all in one way"


def _is_category(numbers: pd.Series) -> bool:
    distinct = numbers.dropna().unique()
    is_few = len(distinct) <= MOST_CODES and 2 * len(distinct) <= numbers.count()
    return is_few and bool((distinct == distinct.round()).all())


def _choose_rows(values: pd.DataFrame, gaps: str, notes: list[str]) -> pd.DataFrame:
    if (infinite := values.abs() > 1e150).any(axis=None):
        names = listed(values.columns[infinite.any()])
        notes.append(f"Counted infinite values as gaps, in {names}.")
        values = values.mask(infinite)
    dropped = values.isna().mean(axis=1) > (0.5 if gaps == "fill" else 0)
    if dropped.any():
        share = "more than half" if gaps == "fill" else "some"
        notes.append(f"Left out {_rows(dropped)}: {share} of the chosen values are gaps.")
    values = values[~dropped]
    for name in values.columns[values.isna().any()]:
        notes.append(f"Filled the gaps in {name} with its mean: {_rows(values[name].isna())}.")
    return values


def _cautions(values: pd.DataFrame, points: pd.DataFrame) -> list[str]:
    """What is still in the points, and may decide the clusters by itself."""
    notes = []
    few = [name for name in values if values[name].nunique() <= min(10, len(values) / 4)]
    if few:
        notes.append(f"Check {listed(few)}: few different values. Leave out any that are codes.")
    if skewed := [name for name in points if name not in few and abs(points[name].skew()) > 2]:
        notes.append(
            f"Check {listed(skewed)}: a few rows lie far from the rest, and may take clusters for "
            "themselves. Look for slips such as -999; if the values are real, try `log`."
        )
    return notes


def _known(names: Sequence[str], known: pd.Index, what: str) -> list[str]:
    names = list(dict.fromkeys([names] if isinstance(names, str) else names))
    for name in names:
        if name not in known:
            raise ValueError(f"{name!r} is not among {what}; choose from {list(known)}.")
    return names


def _rows(chosen: pd.Series) -> str:
    index = chosen.index[chosen]
    return f"row {index[0]}" if len(index) == 1 else f"{len(index):,} rows ({listed(index)})"


def listed(items: Iterable[Any], most: int = MOST_LISTED) -> str:
    """The first few items, and a count of the rest."""
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def paragraphs(texts: Iterable[str]) -> str:
    return "\n".join(textwrap.fill(text, 96, subsequent_indent="    ") for text in texts)
