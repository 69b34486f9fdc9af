"""Escape a local minimum: move the least useful centroids to where they would save most error.

Lloyd's loop only nudges centroids, so it can end with two in one group while a third straddles
two groups. The cure is a jump. These functions know nothing of the engine: `KMeans` runs them as
they stand, and so can you.

>>> from kmeans_lab.lloyd import run
>>> points = np.array([[0.0], [1], [10], [11], [20], [21]])
>>> def settle(centroids):
...     return run(points, centroids)[-1]
>>> stuck = settle(points[[0, 1, 2]])
>>> stuck.inertia, escape(points, np.ones(6), stuck, settle).inertia
(101.0, 1.5)
"""

from collections.abc import Callable, Iterator
from operator import matmul

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse

from kmeans_lab.lloyd import Snapshot
from kmeans_lab.validation import Labels, Points


def removal_costs(centroids: Points, sizes: NDArray) -> NDArray:
    """How much the inertia would rise if each cluster had to merge into a bigger one.

    Identity: merging clusters of sizes a and b adds a * b / (a + b) times the squared distance
    between their centroids. Only the smaller of two is charged, so a jump never removes both.
    """
    costs = np.full(len(centroids), np.inf)  # the biggest cluster has none to join
    order = np.argsort(sizes, kind="stable")
    for rank, small in enumerate(order[:-1]):
        bigger = order[rank + 1 :]
        a, b = sizes[small], sizes[bigger]
        distances = ((centroids[bigger] - centroids[small]) ** 2).sum(axis=1)
        costs[small] = (a * b / (a + b) * distances).min() if a > 0 else 0
    return costs


def split(members: Points, weights: NDArray, centroid: Points) -> tuple[float, Points]:
    """Cut a cluster in two. Return the inertia that this saves, and a centroid for each half."""
    uncut = 0.0, np.array([centroid, centroid])
    if members.shape[0] < 2:
        return uncut
    times: Callable[..., NDArray]
    if issparse(members):  # subtracting the centroid would fill in their zeros
        rows, middle, times = members, centroid, matmul
    else:  # measure from the centroid, to keep digits
        rows, middle, times = members - centroid, np.zeros_like(centroid), _without_threads
    farthest = np.zeros(len(weights))
    farthest[((rows * rows).sum(axis=1) - 2 * times(rows, middle)).argmax()] = 1
    direction = times(rows.T, farthest) - middle  # towards the farthest member
    for _ in range(3):  # cut across the direction, then aim it from one half to the other
        ahead = times(rows, direction) > (middle * direction).sum()
        shares = np.array([weights * ahead, weights * ~ahead])  # (2, m)
        sizes = shares.sum(axis=1)
        if not sizes.all():
            return uncut
        halves = np.array([times(rows.T, share) for share in shares]) / sizes[:, None] - middle
        direction = halves[0] - halves[1]
    return sizes @ (halves**2).sum(axis=1), centroid + halves


def _without_threads(matrix: NDArray, vector: NDArray) -> NDArray:
    """`matrix @ vector`, with last bits that do not depend on how many threads BLAS has."""
    return np.einsum("ij,j->i", matrix, vector)


def jumps(
    points: Points, weights: NDArray, labels: Labels, centroids: Points, known: dict | None = None
) -> Iterator[Points]:
    """Yield a few new starts, the most promising first. In each, spare centroids have jumped.

    A jump leaves most clusters as they were, so `known` can keep their splits from call to call.
    """
    k, known = len(centroids), {} if known is None else known
    earlier, splits = known.copy(), []
    known.clear()  # so that it never holds more than one clustering
    clusters = np.split(np.argsort(labels, kind="stable"), np.bincount(labels, None, k).cumsum())
    for rows, centroid in zip(clusters, centroids):
        cluster = rows.tobytes(), centroid.tobytes()
        known[cluster] = earlier.get(cluster) or split(points[rows], weights[rows], centroid)
        splits.append(known[cluster])
    gains = np.array([gain for gain, _ in splits])
    costs = removal_costs(centroids, np.bincount(labels, weights, k))
    spare, needy = np.argsort(costs, kind="stable"), np.argsort(-gains, kind="stable")

    # A move (a, b) takes centroid a to help cluster b. First try all that gain more than they cost.
    sure = [(a, b) for a, b in zip(spare, needy) if a != b and gains[b] > costs[a]]
    plans = [sure] if len(sure) > 1 else []
    # Then try the best four singly: once its neighbours settle, a move costs less than it seems to.
    hopeful = [(a, b) for a in spare[:3] for b in needy[:3] if a != b]
    hopeful.sort(key=lambda move: costs[move[0]] - gains[move[1]])
    plans += [[move] for move in hopeful[:4]]

    for plan in plans:
        start = centroids.copy()
        for a, b in plan:
            start[[a, b]] = splits[b][1]
        yield start


def escape(
    points: Points, weights: NDArray, best: Snapshot, settle: Callable[[Points], Snapshot]
) -> Snapshot:
    """Jump, let k-means settle, and keep the result if it is better; stop when no jump helps."""
    known: dict = {}
    for _ in range(15):  # real groups need a handful; on even data tiny gains go on for ever
        target = best.inertia * (1 - 0.001 / len(best.centroids))  # a gain worth having
        for start in jumps(points, weights, best.labels, best.centroids, known):
            tried = settle(start)
            if tried.inertia < target:
                best = tried
                break
        else:  # no jump helped
            break
    return best
