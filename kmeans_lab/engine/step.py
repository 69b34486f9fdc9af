"""The step that `lloyd` runs for `KMeans`: the same rounds as plain Lloyd, with less work."""

from typing import TYPE_CHECKING

import numpy as np

from kmeans_lab.engine.tally import Tally
from kmeans_lab.engine.threads import each
from kmeans_lab.validation import Labels, Points

if TYPE_CHECKING:
    from kmeans_lab.engine.table import Table

Moves = tuple[Labels, Labels]  # the rows that changed cluster, and the labels that they had


class FastStep:
    """It keeps one array of labels and corrects it in place: trust only the latest snapshot."""

    def __init__(self, table: "Table") -> None:
        self.table = table
        self.labels = np.full(len(table), -1, dtype=np.int32)
        self.leads = np.zeros(len(table), dtype=np.float32)  # see `compiled.Nearest`
        self.previous: Points | None = None
        self.tally: Tally | None = None
        self.moves: list[Moves] = []

    def assign(self, centroids: Points) -> tuple[Labels, int]:
        table = self.table
        nearest = table.kernels.Nearest(centroids, self.previous)
        self.previous, self.moves, changed = centroids, [], 0

        def relabel(rows: slice) -> Moves:
            moved, old = nearest.relabel(table.points[rows], self.labels[rows], self.leads[rows])
            moved += rows.start
            return moved, old

        for moves in each(relabel, table.blocks(len(centroids))):
            changed += len(moves[0])
            if changed > min(len(table) // 4, 2**19) or table.points.size < 4096:
                self.tally = None  # counting afresh is quicker
            else:
                self.moves.append(moves)
        return self.labels, changed

    def update(self, labels: Labels, centroids: Points) -> Points:
        if self.tally is None or not self._follow_moves(self.tally):
            self.tally = self.table.tally(labels, len(centroids))
            self.traffic = self.tally.totals[:, -2:].copy()
        means = self.tally.means(centroids)
        if not self.tally.sizes.all():
            empty = np.flatnonzero(self.tally.sizes == 0)
            _, spots = self.table.farthest(labels, means, len(empty))
            means[empty[: len(spots)]] = spots
        return means

    def _follow_moves(self, tally: Tally) -> bool:
        """Identity: new sum = old sum + the points that came - the points that left."""
        table = self.table
        moved, old = map(np.concatenate, zip(*self.moves))
        for part in table.blocks(n=len(moved)):
            rows = moved[part]
            points, weights = table.points[rows], table.weights[rows]
            came = table.kernels.totals(points, weights, self.labels[rows], tally.anchors)
            left = table.kernels.totals(points, weights, old[part], tally.anchors)
            tally.totals += came - left
            self.traffic += came[:, -2:] + left[:, -2:]
        return tally.can_bear(self.traffic)

    def inertia(self, labels: Labels, centroids: Points) -> float:
        return self.table.inertia(labels, centroids)
