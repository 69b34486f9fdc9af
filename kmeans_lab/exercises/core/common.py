"""Probes and wrong versions are written once, on arrays. This fits them to each form."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from kmeans_lab.exercises.declare import Function, Probe, mistake, raising
from kmeans_lab.validation import Points, as_points, column_names

Versions = dict[tuple[str, str], list[Function]]  # a mistake's name and nudge: its wrong versions

COLUMNS = ["Age", "Fare", "Parch", "SibSp", "Pclass"]
OTHER_COLUMNS = ["mass", "bill", "flipper"]


def halves(rng: np.random.Generator, *shape: int) -> Points:
    """Small multiples of a half: easy to read, and exact in any order of arithmetic."""
    return rng.integers(-6, 15, shape) / 2


def written(form: str, values: Any, columns: Sequence[str] = COLUMNS) -> Any:
    """A point, rows of points or labels, as the form writes them. Integers stay integers."""
    array = np.array(values)
    if form == "broadcast":
        return array
    if form == "dicts" and array.ndim == 2:
        return [dict(zip(columns, row)) for row in array.tolist()]
    return array.tolist()


def probes_for(form: str, probes: Sequence[Probe], columns: Sequence[str] = COLUMNS) -> list[Probe]:
    return [tuple(written(form, values, columns) for values in probe) for probe in probes]


def on_arrays(version: Function, gives_rows: bool = False) -> Function:
    """Let a function of arrays take the arguments of any form, and answer in that form."""

    def adapted(*arguments: Any) -> Any:
        columns = column_names(arguments[0])
        arrays = [
            as_points(value, columns=columns) if column_names(value) else np.array(value)
            for value in arguments
        ]
        result = version(*arrays)
        return written("dicts", result, columns) if columns and gives_rows else result

    return adapted


def fewer_rows(probe: Probe) -> Iterator[Probe]:
    """The probe without some of its points, or without a centroid. No cluster is emptied."""
    points, *rest = probe
    labels = rest[0] if len(rest) == 2 else None
    for keep in _subsets(len(points)):
        if labels is None:
            yield (_take(points, keep), *rest)
        elif set(_take(labels, keep)) == set(labels):
            yield _take(points, keep), _take(labels, keep), rest[1]
    if len(rest) == 1:
        yield from ((points, _take(rest[0], keep)) for keep in _subsets(len(rest[0])) if keep[1:])


def _subsets(n: int) -> list[list[int]]:
    rows = list(range(n))
    halved = [rows[: n // 2], rows[n // 2 :]] if n > 2 else []
    return halved + [rows[:row] + rows[row + 1 :] for row in rows if n > 1]


def _take(rows: Any, keep: list[int]) -> Any:
    return rows[keep] if isinstance(rows, np.ndarray) else [rows[row] for row in keep]


def backwards(row: dict[str, float]) -> dict[str, float]:
    """The same point, with its columns listed in the opposite order."""
    return dict(reversed(row.items()))


def is_shuffled(_: Any, *arguments: Any) -> bool:
    """Whether the dicts in the arguments list their columns in more than one order."""
    rows = [row for value in arguments for row in (value if isinstance(value, list) else [value])]
    return len({tuple(row) for row in rows if isinstance(row, dict)}) > 1


BY_POSITION = (
    "columns matched by position",
    "These dicts list the same columns in different orders, and `.values()` follows that order. "
    "Look each value up by the name of its column.",
)
TWO_COLUMNS = (
    "only two columns",
    "That uses the first two columns and ignores the rest. Let the data say how many there are.",
)
WRAPS = (
    "uint8 wrap",
    "These are uint8, as pixels are. They hold only 0 to 255, and arithmetic on them wraps around "
    "without a word: 0 - 16 is 240. What should happen before any arithmetic?",
)


def x_and_y(columns: Any) -> Points:
    """Unpack exactly two columns, which raises if there are more."""
    x, y = columns
    return np.array([x, y])


def add_versions(name: str, wrong: Versions, adapt: Function = lambda version: version) -> None:
    for (label, nudge), versions in wrong.items():
        add = mistake(name, label, nudge)
        for version in versions:
            add(adapt(version))


def add_dict_errors(name: str) -> None:
    raising(
        name,
        "column names fixed",
        "The function expects columns of certain names. Ask the point which columns it has.",
        r"KeyError: '(Age|Fare|Parch|x|y)'",
    )
    raising(
        name,
        "dict used as a list",
        "A point is a dict here. It has no position 0, looping over it gives the names of its "
        "columns, and neither it nor its `.values()` can do arithmetic. Go column by column.",
        r"KeyError: 0|unsupported operand.*'(str|dict|dict_values)'|'dict_values' object",
    )


def add_axis_errors(name: str, nudge: str) -> None:
    pattern = r"AxisError|could not (be )?broadcast|inhomogeneous|array element with a sequence"
    raising(name, "wrong axis", nudge, pattern + r"|boolean index did not match|shape mismatch")
