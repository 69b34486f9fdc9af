"""The step that `lloyd` runs for `KMeans`: the same rounds as plain Lloyd, with less work."""

import numpy as np

from kmeans_lab.engine.table import Source, Table
from kmeans_lab.engine.tally import Tally
from kmeans_lab.engine.threads import each
from kmeans_lab.validation import Labels, Points


class FastStep:
    """It keeps one array of labels and corrects it in place: trust only the latest snapshot."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.labels = np.full(len(table), -1, dtype=np.int32)
        self.leads = np.zeros(len(table), dtype=np.float32)  # see `compiled.Nearest`
        self.previous: Points | None = None
        self.came: Tally | None = None  # every point that each cluster has held

    def assign(self, centroids: Points) -> tuple[Labels, int]:
        table, changed = self.table, 0
        nearest = table.kernels.Nearest(centroids, self.previous)
        self.previous = centroids

        def relabel(rows: slice) -> tuple[int, Labels, Labels]:
            moved, old = nearest.relabel(table.points[rows], self.labels[rows], self.leads[rows])
            kept = len(moved) if self.came else 0  # a fresh count has no use for the moves
            return len(moved), moved[:kept] + rows.start, old[:kept].copy()

        for count, moved, old in each(relabel, table.shares(len(centroids))):
            changed += count
            if changed > len(table) // 3 or table.points.size < 4096:
                self.came = None  # counting afresh is quicker
            if self.came:  # Identity: new sum = old sum + the points that came - those that left.
                table.add(moved, self.labels[moved], self.came.anchors, self.came.totals)
                table.add(moved, old, self.came.anchors, self.left)
        return self.labels, changed

    def update(self, labels: Labels, centroids: Points) -> Points:
        tally = self.came.without(self.left) if self.came else None
        if tally is None:
            tally = self.came = self.table.tally(labels, len(centroids))
            self.left: Points = np.zeros(tally.totals.shape)
        self.tally = tally
        return refilled_means(self.table, tally, centroids)

    def inertia(self, labels: Labels, centroids: Points) -> float:
        return self.table.inertia(centroids, labels)


def refilled_means(source: Source, tally: Tally, centroids: Points) -> Points:
    """The means, with each empty cluster's centroid moved to a point that is far from its mean."""
    means = tally.means(centroids)
    if not tally.sizes.all():
        empty = np.flatnonzero(tally.sizes == 0)
        found = source.map(Table.farthest, centroids, means, len(empty))
        errors, spots = map(np.concatenate, zip(*found))
        worst = np.argsort(-errors, kind="stable")[: len(empty)]
        means[empty[: len(worst)]] = spots[worst]
    return means
