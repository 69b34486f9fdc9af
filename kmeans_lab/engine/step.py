"""The step that `lloyd` runs for `KMeans`: the same rounds as plain Lloyd, with less work."""

from __future__ import annotations

from itertools import batched
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kmeans_lab.engine.source import PerRow, Source
from kmeans_lab.engine.tally import Tally
from kmeans_lab.engine.threads import each
from kmeans_lab.validation import Labels, Points

if TYPE_CHECKING:
    from kmeans_lab.engine.memory import InMemory


class Ledger(NamedTuple):
    """Identity: a cluster's sum = that of the points that came - that of those that left."""

    came: Tally
    left: Points  # totals, from the same anchors


class FastStep:
    """It keeps one array of labels and corrects it in place: trust only the latest snapshot."""

    def __init__(self, data: InMemory) -> None:
        self.data = data
        self.labels: Labels = np.full(len(data), -1, dtype=np.int32)
        self.nearest: Any = None  # a `Nearest` of the kernels in use
        self.ledger: Ledger | None = None

    def assign(self, centroids: Points) -> tuple[Labels, int]:
        data, changed = self.data, 0
        data.expect(len(centroids))
        if type(self.nearest) is not data.kernels.Nearest:
            self.nearest = data.kernels.Nearest(data.points)
        self.nearest.aim(centroids)

        def relabel(rows: slice) -> tuple[int, Labels, Labels]:
            moved, old = self.nearest.relabel(self.labels, rows)
            kept = len(moved) if self.ledger else 0  # a fresh count has no use for the moves
            return len(moved), moved[:kept] + rows.start, old[:kept].copy()

        found = each(relabel, data.shares(len(centroids)))
        for some in batched(found, 16, strict=False):  # so that few moves wait in memory
            counts, moved, old = zip(*some)
            changed += sum(counts)
            if changed > len(data) // 3 or data.points.size < 4096:
                self.ledger = None  # counting afresh is quicker
            if self.ledger and any(counts):
                self._enter(self.ledger, np.concatenate(moved), np.concatenate(old))
        return self.labels, changed

    def _enter(self, ledger: Ledger, moved: Labels, old: Labels) -> None:
        """Add the points that moved to both sides of the ledger: at once, if they are many."""
        came, left = ledger

        def enter(side: tuple[Labels, Points]) -> None:
            self.data.add(moved, side[0], came.anchors, side[1])

        share = each if len(moved) * (self.data.shape[1] + 16) > 2**17 else map
        list(share(enter, [(self.labels[moved], came.totals), (old, left)]))

    def tally(self, k: int) -> Tally:
        """The clusters as the latest labels make them."""
        tally = (
            self.ledger.came.without(self.ledger.left, self.data.kernels) if self.ledger else None
        )
        if tally is None:
            tally = self.data.tally(self.labels, k)
            self.ledger = Ledger(tally, np.zeros(tally.totals.shape))
        return tally

    def update(self, labels: PerRow, centroids: Points) -> Points:
        tally = self.tally(len(centroids))
        self.sizes = tally.sizes
        return refilled(
            self.data, tally.means(centroids, self.data.kernels), tally.sizes, centroids
        )

    def inertia(self, labels: PerRow, centroids: Points) -> float:
        return self.data.inertia(centroids, self.labels)


def refilled(source: Source, means: Points, sizes: NDArray, centroids: Points) -> Points:
    """The means, with each empty cluster's centroid moved to a point that is far from its mean."""
    if not sizes.all():
        empty = np.flatnonzero(sizes == 0)
        found = source.map(lambda piece: piece.farthest(centroids, means, len(empty)))
        errors, spots = map(np.concatenate, zip(*found))
        worst = np.argsort(-errors, kind="stable")[: len(empty)]
        means[empty[: len(worst)]] = spots[worst]
    return means
