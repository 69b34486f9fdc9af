"""The silhouette: how much nearer each point is to its own cluster than to the next."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from kmeans_lab.engine.threads import CELLS, blocks, each
from kmeans_lab.validation import Points, as_points

MOST_POINTS = 200_000  # every pair is measured, so the time grows with n squared
WIDE = 32  # from this many columns up, a matrix product beats direct differences


def silhouette(points: Any, labels: Any) -> float:
    """The mean silhouette, from -1 (misplaced) through 0 (on the fence) to 1 (well apart).

    >>> round(silhouette([[0], [1], [2], [10], [11], [12]], [0, 0, 0, 1, 1, 1]), 4)
    0.8657
    """
    return float(silhouettes(points, labels).mean())


def silhouettes(points: Any, labels: Any) -> NDArray[np.floating]:
    """Each point's silhouette, (b - a) / max(a, b). A point alone in its cluster scores 0.

    a is its mean distance to the rest of its cluster, b to the nearest other cluster.
    """
    points, labels = as_points(points), np.asarray(labels)
    n = len(points)
    if labels.shape != (n,) or np.any(labels != labels):
        raise ValueError(f"Give one label, and no gap, for each of the {n} points.")
    if n > MOST_POINTS:
        raise ValueError(
            f"The silhouette measures every pair of points, and {n:,} points are too many; "
            f"pass a random sample of at most {MOST_POINTS:,} rows (5,000 is usually plenty)."
        )
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        raise ValueError("The silhouette compares clusters, so give labels for at least two.")

    # A power of two changes no digit and no ratio, and keeps tiny squares from vanishing.
    order = np.argsort(codes, kind="stable")
    points = np.ldexp(points[order], -np.frexp(np.ptp(points, axis=0).max())[1])
    codes, scores, distances = codes[order], np.zeros(n), _ruler(points)

    def score(rows: slice) -> None:
        totals = np.zeros((len(codes[rows]), len(sizes)))  # each row's distances to each cluster
        for part in blocks(n, 1024):
            present, firsts = np.unique(codes[part], return_index=True)
            totals[:, present] += np.add.reduceat(distances(rows, part), firsts, axis=1)
        own, others = (np.arange(len(totals)), codes[rows]), sizes[codes[rows]] - 1
        a = totals[own] / np.maximum(others, 1)
        totals[own] = np.inf
        b = (totals / sizes).min(axis=1)
        defined = (others > 0) & (np.maximum(a, b) > 0)
        scores[order[rows][defined]] = (b - a)[defined] / np.maximum(a, b)[defined]

    share = each if points.shape[1] < WIDE else map  # a matrix product has threads of its own
    list(share(score, blocks(n, min(256, 8 * CELLS // len(sizes)))))
    return scores


def _ruler(points: Points) -> Callable[[slice, slice], NDArray[np.floating]]:
    """A function for the distances between two blocks of points: `cdist`, to about ten digits."""
    if points.shape[1] < WIDE:
        return lambda rows, others: cdist(points[rows], points[others])
    centred = points - points[0]
    lengths = np.einsum("nd,nd->n", centred, centred)

    def by_product(rows: slice, others: slice) -> NDArray[np.floating]:
        squares = (-2 * centred[rows]) @ centred[others].T  # |x - y|^2 = |x|^2 - 2 x.y + |y|^2
        squares += lengths[rows, None]
        squares += lengths[others]
        close = squares <= 1e-5 * lengths[rows, None]  # most digits cancelled: measure directly
        for row in np.flatnonzero(close.any(axis=1)):
            x, y = points[rows][[row]], points[others][close[row]]
            squares[row, close[row]] = cdist(x, y, "sqeuclidean")[0]
        return np.sqrt(squares, out=squares)

    return by_product
