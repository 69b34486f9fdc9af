"""Check input once, at the entrance, and say how to put it right."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.floating]  # (n, d), or (k, d) for centroids
Labels = NDArray[np.integer]  # (n,)

LARGEST = 1e150  # the square of anything much larger overflows


def column_names(table: Any) -> list[Any] | None:
    """The column names of a DataFrame or a list of dicts; None if the columns have no names."""
    if hasattr(table, "columns"):
        return list(table.columns)
    if isinstance(table, Sequence) and table and isinstance(table[0], Mapping):
        return list(table[0])
    return None


def as_points(table: Any, what: str = "points", columns: list[Any] | None = None) -> Points:
    """Turn lists, dicts, a DataFrame or an array into a finite (n, d) array of floats.

    Named columns must be exactly `columns`, and come back in that order. The result may share
    memory with the input, so do not write to it.
    """
    if names := column_names(table):
        table = _in_order(table, columns or names, what)
    if isinstance(table, list | tuple):
        _refuse_ragged(table, what)
    try:
        array = np.asarray(table)
        if array.dtype.kind in "cmM":  # complex numbers and dates would be cast without a word
            raise TypeError(f"found {array.dtype}")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"The {what} must be rows of numbers ({error}); "
            "leave out text columns, and fill or drop any gaps."
        ) from None
    if array.shape[:1] == (0,):
        raise ValueError(f"There are no {what}; give at least one row.")
    if array.ndim != 2 or array.shape[1] == 0:
        raise ValueError(
            f"The {what} must be rows of numbers, but have shape {array.shape}; "
            "write a single column as [[1], [2], [3]], or use .reshape(-1, 1)."
        )
    if not -LARGEST <= array.min() <= array.max() <= LARGEST:  # also false for NaN
        row, column = np.argwhere(~(np.abs(array) <= LARGEST))[0]
        value = array[row, column]
        fault, remedy = (
            ("a gap (NaN)", "fill the gaps or drop those rows")
            if np.isnan(value)
            else (f"{value}, too large to square,", "rescale the column or drop the row")
        )
        name = (columns or names)[column] if names else int(column)  # type: ignore[index]
        raise ValueError(f"Row {row} of the {what} has {fault} in column {name!r}; {remedy}.")
    return array


def _in_order(table: Any, columns: list[Any], what: str) -> Any:
    """Line up named columns, whatever order each row lists them in."""
    is_frame = hasattr(table, "columns")
    expected = set(columns)
    for index, row in enumerate([table.columns] if is_frame else table):
        if set(row) != expected:
            raise ValueError(
                f"Row {index} of the {what} has the columns {list(row)}, not {columns}; "
                "give every point and centroid the same columns."
            )
    if is_frame:
        return table if list(table.columns) == columns else table[columns]
    return [[row[column] for column in columns] for row in table]


def _refuse_ragged(rows: Sequence[Any], what: str) -> None:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    for index, length in enumerate(lengths):
        if length != lengths[0]:
            raise ValueError(
                f"Row {index} of the {what} has length {length}, but row 0 has length "
                f"{lengths[0]}; give every row the same columns."
            )


def as_points_and_centroids(points: Any, centroids: Any) -> tuple[Points, Points]:
    """Both as arrays, with the same columns in the same order."""
    rows = as_points(points)
    centres = as_points(centroids, "centroids", column_names(points))
    if rows.shape[1] != centres.shape[1]:
        raise ValueError(
            f"The points have {rows.shape[1]} columns, but the centroids have "
            f"{centres.shape[1]}; give both the same columns."
        )
    return rows, centres


def as_labels(labels: Any, n: int, k: int) -> Labels:
    """One cluster number from 0 to k - 1 for each of n points."""
    array = np.asarray(labels)
    if array.shape != (n,):
        raise ValueError(
            f"There are {n} points, but the labels have shape {array.shape}; "
            "give one label for each point."
        )
    if array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= k:
        raise ValueError(f"With {k} centroids, each label must be an integer from 0 to {k - 1}.")
    return array


def check_k(k: Any, n: int) -> None:
    """Refuse a number of clusters that n points cannot fill."""
    advice = f"choose k from 1 to {n}."
    if not isinstance(k, Integral) or isinstance(k, bool) or int(k) < 1:
        raise ValueError(f"k={k}, but k counts clusters, so it is a positive integer; {advice}")
    if int(k) > n:
        raise ValueError(f"k={k}, but there are only {n} points; {advice}")
