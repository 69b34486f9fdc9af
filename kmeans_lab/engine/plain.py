"""The engine's four kernels in NumPy. They need no compiler, so small work starts at once.

They also define the right answer. A squared distance is the sum of squared differences, taken
in float64 from the first column to the last, and `compiled` must give the same bits.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from kmeans_lab.engine.threads import CELLS, blocks
from kmeans_lab.validation import Labels, Points


def distances(points: Points, centroids: Points) -> Points:
    """The squared distance from every centroid to every point, as a (k, n) array."""
    return cdist(centroids, points, "sqeuclidean")


def errors(points: Points, labels: Labels, centroids: Points) -> NDArray[np.floating]:
    """The squared distance from each point to its own centroid."""
    offsets = points - centroids.take(labels, axis=0)
    return distances(offsets, np.zeros((1, points.shape[1])))[0]


def totals(points: Points, weights: NDArray, labels: Labels, anchors: Points) -> Points:
    """A row for each cluster: the sums of w * offset (d columns), w * |offset|^2 and w.

    An offset is a point minus its cluster's anchor, and w is the point's weight.
    """
    k, d = anchors.shape
    offsets = points - anchors.take(labels, axis=0)
    terms = np.empty((len(points), d + 2))
    terms[:, :d], terms[:, d], terms[:, d + 1] = offsets, np.vecdot(offsets, offsets), 1
    terms *= weights[:, None]
    cells = np.arange(k * (d + 2)).reshape(k, d + 2).take(labels, axis=0)
    return np.bincount(cells.ravel(), terms.ravel(), k * (d + 2)).reshape(k, d + 2)


class Nearest:
    """Finds the nearest of some centroids. It must match `forms.broadcast.assign`."""

    def __init__(self, centroids: Points, previous: Points | None = None) -> None:
        self.centroids = centroids

    def relabel(self, points: Points, labels: Labels, leads: NDArray) -> tuple[Labels, Labels]:
        """Correct the labels in place; return the rows that changed and their old labels."""
        k, d = self.centroids.shape
        new = np.empty_like(labels)
        for rows in blocks(len(points), CELLS // (k + d)):
            new[rows] = self._labels(points[rows])
        moved = (new != labels).nonzero()[0]
        old = labels[moved]
        labels[:] = new
        return moved, old

    def _labels(self, points: Points) -> Labels:
        return cdist(points, self.centroids, "sqeuclidean").argmin(axis=1)
