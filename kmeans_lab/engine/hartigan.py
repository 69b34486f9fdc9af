"""Hartigan's moves, on many clusterings of the same points at once.

Lloyd moves a point when another mean is nearer. Hartigan also counts how the two means would
shift. Identity: a point x of weight w that joins a cluster of weight W and mean c adds
w * W / (W + w) * |x - c|^2 to the inertia, and one that leaves takes off w * W / (W - w) times the
same. Where no move gains, Lloyd's loop would change nothing either.

On few points NumPy's time goes into calls, not arithmetic, so each array here has a first axis
for the s clusterings. They are only candidates: the fit ends with exact rounds of Lloyd's loop.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, hstack, issparse

from kmeans_lab.engine.kernels.screen import product
from kmeans_lab.engine.memory import InMemory
from kmeans_lab.validation import Labels, Points

TINY = 1e-9  # a cluster that weighs less is empty


class Candidates(NamedTuple):
    centroids: Points  # (s, k, d)
    sizes: NDArray  # (s, k)
    labels: Labels  # (s, n)
    inertias: NDArray  # (s,)

    def take(self, chosen: NDArray) -> "Candidates":
        return Candidates(*(field[chosen] for field in self))


class Hartigan:
    """The points as the moves need them: near the origin, of about unit size and weight.

    `start` holds the means, in those terms, of the clusters that the given start makes.
    """

    def __init__(self, data: InMemory, start: Points) -> None:
        (n, d), labels = data.shape, data.labels(start)
        self.weights = data.weights / data.weights.mean()
        self.is_weighted = self.weights.min() < self.weights.max()
        points: Any
        if issparse(data.points):  # they must stay sparse, so they are not moved
            points = csr_array(data.points)
            points = points[:, np.unique(points.indices)]
        else:
            origin = np.sort(start, axis=0)[len(start) // 2]  # a median: no outlier can drag it
            points = np.subtract(data.points, origin, order="C")
        scale = max(points.max(), -points.min(), 1e-100) if points.size else 1
        points /= scale
        squares = (points * points).sum(axis=1)
        self.total = (squares * self.weights).sum()

        # Products lose the digits by which the spread of all points exceeds that within clusters.
        within = (data.errors(start, labels) / scale**2 * self.weights).sum()
        self.is_precise = within > 1e-10 * self.total and self.weights.min() > 1e3 * TINY
        self.kind = np.float32 if within > 1e-3 * self.total else np.float64
        if d > n and self.kind is np.float32 and not issparse(points):
            # Identity: n points span at most n dimensions. The rows of L, where L L' = X X', are
            # as far from each other as those of X. The small addition allows for equal rows.
            products = points @ points.T + np.diag(np.full(n, 1e-10 * squares.mean() + 1e-300))
            points = np.linalg.cholesky(products).astype(np.float32).astype(float)
            squares = np.einsum("nd,nd->n", points, points)
            self.total = (squares * self.weights).sum()
        self.points = points
        ends = np.array([squares, np.ones(n)], dtype=self.kind)
        if issparse(points):
            self.columns = hstack([points, ends.T], format="csr", dtype=self.kind).T
        else:
            self.columns = np.ascontiguousarray(np.vstack([points.T, ends], dtype=self.kind))
        self.start = self.means(labels[None], len(start))[0]

    @staticmethod
    def work(data: InMemory, k: int) -> float:
        """The cost of one candidate's round, counted in distances between short rows."""
        if issparse(data.points):
            used = min(data.shape[1], len(data) * data.width)
            return k * (len(data) * (2 + data.width / 8) + 2 * used)
        return len(data) * k * (1 + min(data.shape) / 24)

    def rows(self, chosen: Labels) -> Points:
        return _dense(self.points[chosen])

    def distances(self, centroids: Points, times: NDArray | float = 1.0) -> NDArray:
        """(s, k, n) squared distances, as |x|^2 - 2 x.c + |c|^2, each centroid's `times` over."""
        s, k, d = centroids.shape
        factors: NDArray = np.ones((s, k, d + 2), dtype=self.kind)
        factors[..., :d] = centroids
        factors[..., :d] *= -2
        factors[..., -1] = np.einsum("skd,skd->sk", centroids, centroids)
        factors *= times
        if issparse(self.columns):
            return np.ascontiguousarray(factors.reshape(s * k, -1) @ self.columns).reshape(s, k, -1)
        return product(factors.reshape(s * k, -1), self.columns).reshape(s, k, -1)

    def settle(self, starts: Points, max_rounds: int, least_gain: float) -> Candidates:
        """Improve each start until a round gains less than a share `least_gain` of its inertia.

        All the points that would gain move together. Since they can spoil each other's gain, a
        round that fails is undone, and then only the better half of its moves is tried.
        """
        (s, k, _), n = starts.shape, len(self.weights)
        labels = lowest(self.distances(starts))  # (s, n)
        sums, sizes = self._counted(labels, k)
        inertias, allowed, busy = self._inertias(sums, sizes), np.full(s, n), np.arange(s)
        for _ in range(max_rounds):
            new_sums, new_sizes = sums[busy], sizes[busy]
            who, rows, to = self._moves(labels[busy], new_sums, new_sizes, allowed[busy])
            places = k * who[:, None] + np.array([labels[busy[who], rows], to]).T
            changes = self._totals(rows, places, np.array([-1.0, 1.0]), len(busy), k)
            new_sums += changes[0]
            new_sizes += changes[1]
            gains = inertias[busy] - self._inertias(new_sums, new_sizes)
            worked, counts = gains > 0, np.bincount(who, minlength=len(busy))
            better, kept = busy[worked], worked[who]
            sums[better], sizes[better] = new_sums[worked], new_sizes[worked]
            inertias[better] -= gains[worked]
            labels[busy[who[kept]], rows[kept]] = to[kept]
            allowed[busy] = np.where(worked, np.minimum(4 * allowed[busy], n), counts // 2)
            busy = busy[np.where(worked, gains > least_gain * inertias[busy], counts > 1)]
            if len(busy) == 0:
                break
        return Candidates(sums / np.maximum(sizes, TINY)[..., None], sizes, labels, inertias)

    def _moves(
        self, labels: Labels, sums: Points, sizes: NDArray, allowed: NDArray
    ) -> tuple[Labels, Labels, Labels]:
        """The moves that gain: in which clustering, which row, and to which cluster."""
        (s, k), n = sizes.shape, len(self.weights)
        sizes = np.maximum(sizes, TINY)[..., None]
        own = labels + k * np.arange(s)[:, None]
        if self.is_weighted:
            weights = self.weights.astype(self.kind)
            costs = self.distances(sums / sizes)
            costs /= 1 + weights / sizes.astype(self.kind)
            ratios = _leaving_over_joining(sizes.take(own), self.weights)
        else:
            costs = self.distances(sums / sizes, (sizes / (sizes + 1)).astype(self.kind))
            ratios = _leaving_over_joining(sizes, 1.0).astype(self.kind).take(own)
        own *= n
        own += np.arange(n)
        gains = costs.take(own) * ratios
        costs.reshape(-1)[own] = np.inf
        gains -= costs.min(axis=1)
        found = np.flatnonzero(gains > 0)
        who, rows = np.divmod(found, n)
        if (allowed < n).any():
            order = np.lexsort((-gains.take(found) * self.weights[rows], who))
            ranks = np.arange(len(who)) - who.searchsorted(who)
            best = order[ranks < allowed[who]]
            who, rows = who[best], rows[best]
        return who, rows, costs[who, :, rows].argmin(axis=1)

    def means(self, labels: Labels, k: int) -> Points:
        sums, sizes = self._counted(labels, k)
        return sums / np.maximum(sizes, TINY)[..., None]

    def _counted(self, labels: Labels, k: int) -> tuple[Points, NDArray]:
        s, n = labels.shape
        return self._totals(np.arange(n), labels.T + k * np.arange(s), np.ones(s), s, k)

    def _totals(
        self, rows: Labels, places: Labels, signs: NDArray, s: int, k: int
    ) -> tuple[Points, NDArray]:
        """Add each row, with a sign, to each of its `places` among the s * k clusters."""
        amounts, places = (self.weights[rows, None] * signs).ravel(), places.ravel()
        cells = places, rows.repeat(len(signs))
        sums = coo_array((amounts, cells), shape=(s * k, len(self.weights))) @ self.points
        return _dense(sums).reshape(s, k, -1), np.bincount(places, amounts, s * k).reshape(s, k)

    def _inertias(self, sums: Points, sizes: NDArray) -> NDArray:
        """Identity: inertia = the sum of w |x|^2, less |sum|^2 / size for each cluster."""
        explained = np.einsum("skd,skd->sk", sums, sums) / np.maximum(sizes, TINY)
        return self.total - explained.sum(axis=1)


def _dense(rows: Any) -> Points:
    return rows.toarray(order="C") if issparse(rows) else rows


def _leaving_over_joining(sizes: NDArray, weights: NDArray | float) -> NDArray:
    """(W + w) / (W - w); 0 for a point that is alone in its cluster, since it never leaves."""
    rest = sizes - weights
    return (sizes + weights) / np.where(rest > TINY, rest, np.inf)


def lowest(costs: NDArray) -> Labels:
    """`costs.argmin(axis=1)`, quicker, though the highest index wins a tie."""
    numbers = np.arange(costs.shape[1], dtype=np.min_scalar_type(costs.shape[1]))[:, None]
    return ((costs == costs.min(axis=1, keepdims=True)) * numbers).max(axis=1).astype(np.intp)
