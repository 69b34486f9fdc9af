"""The silhouette: how much nearer each point is to its own cluster than to the next."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from kmeans_lab.validation import as_points

MOST_POINTS = 200_000  # every pair is measured, so the time grows with n squared
CELLS = 2**20  # distances held at once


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
    points = np.ldexp(points, -np.frexp(np.ptp(points, axis=0).max())[1])
    by_cluster, firsts = points[np.argsort(codes, kind="stable")], np.cumsum(sizes) - sizes
    scores = np.zeros(n)
    for rows in np.array_split(np.arange(n), min(n, 1 + n * n // CELLS)):
        totals = np.add.reduceat(cdist(points[rows], by_cluster), firsts, axis=1)  # (rows, k)
        own, others = (np.arange(len(rows)), codes[rows]), sizes[codes[rows]] - 1
        a = totals[own] / np.maximum(others, 1)
        totals[own] = np.inf
        b = (totals / sizes).min(axis=1)
        defined = (others > 0) & (np.maximum(a, b) > 0)
        scores[rows[defined]] = (b - a)[defined] / np.maximum(a, b)[defined]
    return scores
