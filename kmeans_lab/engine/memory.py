"""Weighted points in memory, and the passes over them. Each pass goes block by block."""

from collections.abc import Callable, Iterable
from functools import reduce
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from kmeans_lab.engine.kernels import choice, reference
from kmeans_lab.engine.kernels.reference import Repeats
from kmeans_lab.engine.source import PerRow, TallyingStep
from kmeans_lab.engine.step import FastStep
from kmeans_lab.engine.tally import Tally
from kmeans_lab.engine.threads import CELLS, blocks, each, thread_count
from kmeans_lab.validation import Labels, Points


class InMemory:
    """A `Source` whose points are one array."""

    def __init__(
        self,
        points: Points,
        weights: NDArray | None = None,
        kernels: ModuleType | None = None,  # by default, the quickest that are ready at each pass
        place: int = 0,
    ) -> None:
        self.points, self.shape = points, (points.shape[0], points.shape[1])
        self.kind = points.dtype  # the type of number that the user gave
        self.width = self.shape[1]  # how many numbers a row takes
        self.weights = np.broadcast_to(1.0, len(self)) if weights is None else weights
        self._kernels = kernels
        self.place = place  # tells one piece from another, so each can draw its own numbers
        self.whole: InMemory | None = None  # the rows that these were condensed from
        self.which: Labels | None = None  # if equal rows were merged, where each has gone

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> "InMemory":
        return InMemory(self.points[rows], self.weights[rows], self._kernels, rows.start)

    @property
    def kernels(self) -> ModuleType:
        return self._kernels or choice.kernels_for(self.points)

    def expect(self, k: int, passes: int = 1) -> None:
        if self._kernels is None:
            choice.expect(self.points, k, passes)

    def like(self, points: Points, weights: NDArray) -> "InMemory":
        """Other points, held in the same way."""
        return InMemory(points, weights, self._kernels)

    def rows(self, chosen: Labels | list[int]) -> Points:
        """A few of the points, in float64, to serve as centroids."""
        return self.points[chosen].astype(float, order="C")

    def weighty(self) -> "InMemory":
        """The points without the rows of weight 0, which must play no part in a fit."""
        if self.weights.all():
            return self
        kept = self.weights > 0
        return self.like(self.points[kept], self.weights[kept])

    def repeats(self) -> Repeats | None:
        """The distinct rows, if so many repeat that merging them pays, as in a photograph."""
        if len(self) < 100_000 or self.shape[1] > 4:
            return None
        if self.kernels.distinct(self.points[:20_000], self.weights[:20_000], 18_000) is None:
            return None
        return self.kernels.distinct(self.points, self.weights, min(len(self) // 2, 2**20))

    def condensed(self, k: int) -> "InMemory":
        self.expect(k, passes=20)  # a fit is beginning
        data = self.weighty()
        if (found := data.repeats()) and len(found[0]) >= k:
            rows, weights, which = found
            data = self.like(data.points[rows], weights)
            data.which = which
        if data is not self:
            data.whole = self
        return data

    def expanded(self, labels: PerRow, centroids: Points) -> PerRow:
        if self.which is not None:
            labels = labels[self.which]
        if self.whole is not None and len(labels) < len(self.whole):  # some had weight 0
            return self.whole.labels(centroids)
        return labels

    def at_hand(self, k: int, size: int, rng: np.random.Generator) -> "InMemory":
        return self

    def step(self) -> TallyingStep:
        return FastStep(self)

    def blocks(self, k: int = 0) -> list[slice]:
        """Blocks small enough that a copy of one, and its distances to k centroids, are cheap."""
        return blocks(len(self), CELLS // (self.shape[1] + k))

    def shares(self, k: int) -> list[slice]:
        """Blocks for `Nearest`, each enough work to be worth a thread. They change no result."""
        if self.kernels is reference:  # small work, or so wide that BLAS starts threads of its own
            return blocks(len(self), 2**20)
        work = len(self) * (self.shape[1] + 4) * (k + 32)  # in multiplications, roughly
        count = min(1 + work // 2**23, thread_count() * (1 if work < 2**29 else 3))
        return blocks(len(self), min(len(self) // count + 1, 2**17))

    def map[Result](self, function: Callable[..., Result], *arguments: object) -> Iterable[Result]:
        parts = blocks(len(self), min(2**16, 8 * CELLS // self.width))
        return each(lambda rows: function(self[rows], *arguments), parts)

    def labels(self, centroids: Points) -> Labels:
        self.expect(len(centroids))
        labels = np.full(len(self), -1, dtype=np.int32)
        nearest = self.kernels.Nearest(self.points, once=True)
        nearest.aim(centroids)

        def label(rows: slice) -> None:
            nearest.relabel(labels, rows)

        list(each(label, self.shares(len(centroids))))
        return labels

    def squares(self, centroids: Points) -> Points:
        """The squared distance from every centroid to every point, as a (k, n) array."""
        return self.kernels.distances(self.points, centroids)

    def distances(self, centroids: Points) -> Points:
        self.expect(len(centroids), passes=3)
        kind = np.float32 if self.kind == np.float32 else np.float64
        out = np.empty((len(self), len(centroids)), dtype=kind)

        def measure(rows: slice) -> None:
            squares = self[rows].squares(centroids)
            out[rows] = np.sqrt(squares, out=squares).T

        list(each(measure, self.blocks(len(centroids))))
        return out

    def errors(self, centroids: Points, labels: Labels) -> NDArray:
        """The squared distance from each point to its own centroid."""
        return self.kernels.errors(self.points, labels, centroids)

    def inertia(self, centroids: Points, labels: Labels | None = None) -> float:
        known = self.labels(centroids) if labels is None else labels

        def total(rows: slice) -> float:
            return (self[rows].errors(centroids, known[rows]) * self.weights[rows]).sum()

        return float(sum(each(total, self.blocks())))

    def add(self, rows: Labels, labels: Labels, anchors: Points, totals: Points) -> None:
        self.kernels.add(self.points, self.weights, rows, labels, anchors, totals)

    def tally(self, labels: Labels, k: int) -> Tally:
        """Count every point afresh. Only the data's shape decides the order of the additions."""
        members = np.full(k, -1)
        for rows in blocks(len(self), max(2**12, 8 * k)):
            members[labels[rows]] = np.arange(rows.start, rows.stop)
            if members.min() >= 0:  # every cluster has an anchor
                break
        anchors = self.rows(members)

        def count(share: slice) -> Points:
            totals = np.zeros((k, self.shape[1] + 2))
            for start in range(share.start, share.stop, 2**16):
                stop = min(start + 2**16, share.stop)
                self.add(np.arange(start, stop), labels[start:stop], anchors, totals)
            return totals

        size = max(len(self) // 4 + 1, CELLS // self.shape[1], 20 * k)
        return Tally(anchors, reduce(np.add, each(count, blocks(len(self), size))))

    def farthest(self, centroids: Points, means: Points, count: int) -> tuple[NDArray, Points]:
        """The errors and the points of the few that are farthest from their cluster's mean."""
        errors = self.errors(means, self.labels(centroids))
        rows = np.flatnonzero(errors >= np.sort(errors)[-count:][0])
        rows = rows[np.argsort(-errors[rows], kind="stable")[:count]]
        rows = rows[errors[rows] > 0]
        return errors[rows], self.rows(rows)
