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

import numpy as np
from numpy.typing import NDArray

from kmeans_lab.lloyd import Snapshot
from kmeans_lab.validation import Labels, Points


def removal_costs(centroids: Points, sizes: NDArray) -> NDArray:
    """How much the inertia would rise if each cluster had to join a bigger one."""
    costs = np.full(len(centroids), np.inf)  # the biggest cluster has none to join
    order = np.argsort(sizes, kind="stable")
    for rank, small in enumerate(order[:-1]):
        bigger = order[rank + 1 :]
        distances = ((centroids[bigger] - centroids[small]) ** 2).sum(axis=1)
        costs[small] = (distances * sizes[small] / (1 + sizes[small] / sizes[bigger])).min()
    return costs


def split(members: Points, weights: NDArray, centroid: Points) -> tuple[float, Points]:
    """Cut a cluster in two. Return the inertia that this saves, and a centroid for each half."""
    offsets = members - centroid
    direction = offsets[(offsets**2).sum(axis=1).argmax()]  # towards the farthest member
    for _ in range(3):  # cut across the direction, then aim it from one half to the other
        ahead = (offsets * direction).sum(axis=1) > 0
        if ahead.all() or not ahead.any():
            return 0.0, np.array([centroid, centroid])
        shares = np.array([weights * ahead, weights * ~ahead])  # (2, members)
        sizes = shares.sum(axis=1)
        halves = np.einsum("hm,md->hd", shares, offsets) / sizes[:, None]
        direction = (halves[0] - halves[1]) / (np.abs(halves).max() or 1)
    return sizes @ (halves**2).sum(axis=1), centroid + halves


def jumps(points: Points, weights: NDArray, labels: Labels, centroids: Points) -> Iterator[Points]:
    """Yield a few new starts, the most promising first."""
    clusters = [np.flatnonzero(labels == index) for index in range(len(centroids))]
    splits = [split(points[rows], weights[rows], c) for rows, c in zip(clusters, centroids)]
    gains = np.array([gain for gain, _ in splits])
    costs = removal_costs(centroids, np.bincount(labels, weights))
    needy = np.argsort(-gains, kind="stable")
    spare = np.argsort(costs, kind="stable")
    sure = [(a, b) for a, b in zip(spare, needy) if costs[a] < gains[b] and a != b]
    hopeful = [(a, b) for a in spare[:3] for b in needy[:3] if a != b]
    hopeful.sort(key=lambda move: costs[move[0]] - gains[move[1]])
    for moves in [sure] * (len(sure) > 1) + [[move] for move in hopeful[:4]]:
        start = centroids.copy()
        for a, b in moves:
            start[[a, b]] = splits[b][1]
        yield start


def escape(
    points: Points, weights: NDArray, best: Snapshot, settle: Callable[[Points], Snapshot]
) -> Snapshot:
    """Jump, let k-means settle, and keep the result if it is better; stop when no jump helps."""
    k = len(best.centroids)
    while len(np.unique(best.labels)) == k:  # with an empty cluster there is nothing to gain
        starts = jumps(points, weights, best.labels, best.centroids)
        target = best.inertia * (1 - 0.001 / k)
        better = next((end for end in map(settle, starts) if end.inertia < target), None)
        if better is None:
            break
        best = better
    return best
