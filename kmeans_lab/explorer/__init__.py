"""The explorer: drag the centroids, step through k-means, and watch your own code run.

`widget` holds the controls, `board` the points, `walk` the run, `learner` the learner's functions,
and `canvas` what the script in the browser is given to draw.
"""

from collections.abc import Callable, Sequence
from typing import Any

from IPython import get_ipython

from kmeans_lab.explorer.widget import Explorer

__all__ = ["Explorer", "explore"]

_made_by: dict[str, tuple[str, list[Explorer]]] = {}  # a cell: its latest run, and what that made


def explore(
    points: Any = None,
    k: int = 3,
    *,
    assign: Callable[..., Any] | None = None,
    update: Callable[..., Any] | None = None,
    centroids: Any = None,
    seed: int = 0,
    names: Sequence[str] = (),
) -> Explorer:
    """Make an explorer; end a notebook cell with it to see it.

    The points may be lists, dicts, a DataFrame or an array, and default to three blobs. Your own
    `assign` and `update` may be in any of the three forms. `centroids` gives the start, and so k;
    otherwise `seed` decides it. `names` letters the first few points.

    >>> explorer = explore([[0], [1], [10], [11]], centroids=[[0], [1]])
    >>> explorer
    Explorer: 4 points, k = 2, step 1, inertia 181.
    >>> explorer.labels.tolist()
    [0, 1, 1, 1]
    """
    functions = {r: f for r, f in [("assign", assign), ("update", update)] if f is not None}
    for role, function in functions.items():
        if not callable(function):
            raise TypeError(f"Give the function itself, as in {role}={role}, without calling it.")
    explorer = Explorer(points, k, functions, centroids, seed, names)
    _replace_earlier(explorer)
    return explorer


def _replace_earlier(explorer: Explorer) -> None:
    """Close what this cell made the last time it ran: a widget is kept until it is closed."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    if cell := request.get("metadata", {}).get("cellId"):
        this_run = request["header"]["msg_id"]
        run, made = _made_by.get(cell, (this_run, []))
        while made and run != this_run:
            made.pop().close()
        _made_by[cell] = (this_run, [*made, explorer])
