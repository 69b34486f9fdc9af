"""The engine's kernels in NumPy. They need no compiler, so small work starts at once.

They also define the right answer. A squared distance is the sum of squared differences, taken
in float64 from the first column to the last, and `compiled` must give the same bits.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from kmeans_lab.engine.kernels.screen import Screen, doubt, product, screen_for, unit
from kmeans_lab.engine.threads import CELLS, blocks
from kmeans_lab.validation import Labels, Points

Moves = tuple[Labels, Labels]  # the rows that changed cluster, and the labels that they had
Repeats = tuple[Labels, NDArray, Labels]  # distinct rows, their weights, and which each point is


def distances(points: Points, centroids: Points) -> Points:
    """The squared distance from every centroid to every point, as a (k, n) array."""
    if CDIST_AGREES:
        return cdist(centroids, points, "sqeuclidean")
    return _column_by_column(points, centroids)


def _column_by_column(points: Points, centroids: Points) -> Points:
    totals = np.zeros((len(centroids), len(points)))
    for x, c in zip(points.T, centroids.T.astype(float)):
        totals += (x - c[:, None]) ** 2
    return totals


# `cdist` is quicker, but some builds round differently: on ARM it fuses multiply and add.
_TRIAL = np.sin(np.arange(11 * 37)).reshape(11, 37)
CDIST_AGREES = (cdist(_TRIAL, _TRIAL, "sqeuclidean") == _column_by_column(_TRIAL, _TRIAL)).all()


def distinct(points: Points, weights: NDArray, most: int) -> Repeats | None:
    """Merge equal points, in the order of their first appearance; None if over `most` differ."""
    order = np.lexsort(points.T)  # stable, so each run of equal points begins with the earliest
    is_new = np.zeros(len(points), dtype=bool)
    is_new[0] = True
    for column in points.T:
        values = column[order]
        is_new[1:] |= values[1:] != values[:-1]
    firsts = order[is_new]
    if len(firsts) > most:
        return None
    which = np.empty(len(points), dtype=np.int32)
    which[order] = firsts.argsort().argsort()[is_new.cumsum() - 1]
    return np.sort(firsts), np.bincount(which, weights), which


def errors(points: Points, labels: Labels, centroids: Points) -> NDArray:
    """The squared distance from each point to its own centroid."""
    out, origin = np.empty(len(points)), np.zeros((1, points.shape[1]))
    for rows in blocks(len(points), CELLS // points.shape[1]):
        out[rows] = distances(points[rows] - centroids.take(labels[rows], axis=0), origin)[0]
    return out


def add(
    points: Points, weights: NDArray, rows: Labels, labels: Labels, anchors: Points, totals: Points
) -> None:
    """Add the given rows, one by one, to the totals of the clusters that `labels` names.

    A cluster's totals are the sums of w * offset (d columns), w * |offset|^2 and w, where w is a
    point's weight, and its offset is the point minus the cluster's anchor.
    """
    d = points.shape[1]
    for part in blocks(len(rows), CELLS // d):
        offsets = _rows(points, rows[part]) - anchors.take(labels[part], axis=0)
        terms = np.ones((d + 2, len(offsets)))
        terms[:d], terms[d] = offsets.T, np.einsum("nd,nd->n", offsets, offsets)
        terms *= weights[rows[part]]
        cells = np.arange(d + 2)[:, None] + labels[part] * np.intp(d + 2)
        np.add.at(totals.ravel(), cells.ravel(), terms.ravel())


def _rows(points: Points, rows: Labels) -> Points:
    """`take` is quicker, but would first copy points whose rows are not in one piece."""
    return points.take(rows, axis=0) if points.flags.c_contiguous else points[rows]


def means(centroids: Points, anchors: Points, totals: Points) -> Points:
    """The mean of each cluster, from the totals of `add`. An empty one keeps its centroid."""
    sums, sizes = totals[:, :-2], totals[:, -1:]
    divisors, bulk = np.where(sizes > 0, sizes, 1), anchors * sizes
    found = (bulk + sums) / divisors  # whole numbers then round just as in plain Lloyd
    if (is_far := np.abs(sums) <= 1e-6 * np.abs(bulk)).any():  # the whole sum has lost digits
        found = np.where(is_far, anchors + sums / divisors, found)
    return found if sizes.all() else np.where(sizes > 0, found, centroids)


def keeps_digits(rest: Points, totals: Points) -> bool:
    """Whether the rest of some totals can be trusted, now that points have been taken out.

    When a far or heavy point leaves, its rounding error stays, and may swamp what remains.
    """
    sums, squares, sizes = rest[:, :-2], rest[:, -2], rest[:, -1]
    if (sizes <= 1e-4 * totals[:, -1]).any():
        return False
    errors = squares - np.einsum("kd,kd->k", sums, sums) / sizes  # from the means
    return bool((errors >= 1e-7 * totals[:, -2]).all())


class Nearest:
    """Finds each point's nearest centroid, round after round, as `forms.broadcast.assign` does.

    A point's lead is at most its distance to the second nearest centroid minus that to the
    nearest. By the triangle inequality, a round shortens it by no more than the nearest
    centroid's move plus the longest move of any other (Hamerly's bounds, as one number).
    While some lead is left, the label stands.
    """

    def __init__(self, points: Points, *, once: bool = False) -> None:
        """`once` says that there will be one round only, so nothing is worth keeping."""
        self.points, self.leads = points, np.zeros(len(points), dtype=np.float32)
        self.rounds = 0

    @property
    def nbytes(self) -> int:
        """How much it keeps about the points, once it has been aimed."""
        return self.leads.nbytes

    @np.errstate(over="ignore")
    def aim(self, centroids: Points) -> None:
        """Begin a round."""
        shifts = centroids - (self.centroids if self.rounds else centroids)
        moves = np.sqrt(np.einsum("kd,kd->k", shifts, shifts))
        losses = moves + moves.max()
        losses[moves.argmax()] = np.sort(moves)[-2:].sum()
        self.losses = np.zeros(1 + len(moves), dtype=np.float32)  # for the labels -1, 0, 1...
        self.losses[1:] = losses * (1 + 1e-6) + 1e-37  # rounded up
        self.centroids: Points = centroids
        self.rounds += 1

    def relabel(self, labels: Labels, rows: slice) -> Moves:
        """Correct the labels of these rows in place. Moves are counted from the first of them."""
        points, labels, leads = self.points[rows], labels[rows], self.leads[rows]
        k, d = self.centroids.shape
        with np.errstate(invalid="ignore"):
            leads *= np.float32(1 - 2**-22)  # so that the subtraction rounds down
            leads -= self.losses.take(labels + np.intp(1), mode="clip")
        unsettled = np.flatnonzero(~(leads > 0))
        old = labels[unsettled]
        if len(unsettled) * k * d < 50_000:
            labels[unsettled] = self._directly(points[unsettled])
        else:
            screen = screen_for(self.centroids)
            for part in blocks(len(unsettled), CELLS // (k + d)):
                some = unsettled[part]
                labels[some], leads[some] = self._by_product(_rows(points, some), screen)
        has_moved = labels[unsettled] != old
        return unsettled[has_moved], old[has_moved]

    def _directly(self, points: Points) -> Labels:
        return distances(points, self.centroids).argmin(axis=0)

    @np.errstate(all="ignore")  # a point that overflows float32 becomes a close call
    def _by_product(self, points: Points, screen: Screen) -> tuple[Labels, NDArray]:
        """The labels and the leads."""
        (n, d), error = points.shape, screen.error
        x = np.ones((d + 2, n), dtype=np.float32)
        x[:d] = np.subtract(points.T, screen.origin[:, None], order="C") * screen.scale
        square = np.einsum("dn,dn->n", x[:d], x[:d])
        x[d] = np.sqrt(square)
        scores = product(screen.factors, x)
        best = scores.min(axis=0)
        numbers = np.arange(len(scores), dtype=np.min_scalar_type(len(scores)))
        labels = ((scores == best) * numbers[:, None]).max(axis=0)  # a quicker argmin
        scores.ravel()[labels * np.intp(n) + np.arange(n)] = np.inf
        highest, second = best + doubt(x[d], screen.lengths.take(labels), error), scores.min(axis=0)
        near, far = np.sqrt(highest + square * (1 + error)), np.sqrt(second + square * (1 - error))
        leads = (far * (1 - 1e-6) - near) * unit(screen.scale)
        if (close := np.flatnonzero(~(highest < second))).size:
            labels[close], leads[close] = self._directly(points[close]), 0
        return labels, leads
