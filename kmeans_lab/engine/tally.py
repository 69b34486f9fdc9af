"""Each cluster's sum and weight, kept without losing digits.

Identity: sum(w * x) = anchor * sum(w) + sum(w * (x - anchor)). With one of the cluster's own
points as its anchor the offsets are small, however far the cluster is from the origin.
The means must match `forms.broadcast.update`.
"""

from dataclasses import dataclass
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from kmeans_lab.validation import Labels, Points


@dataclass
class Tally:
    anchors: Points  # (k, d)
    totals: Points  # (k, d + 2), as `plain.totals` gives them

    @classmethod
    def of(
        cls, kernels: ModuleType, points: Points, weights: NDArray, labels: Labels, k: int
    ) -> "Tally":
        """Count some points from scratch."""
        member = np.zeros(k, dtype=np.intp)
        member[labels] = np.arange(len(labels))
        anchors = points[member].astype(float)
        return cls(anchors, kernels.totals(points, weights, labels, anchors))

    @property
    def sizes(self) -> NDArray[np.floating]:
        """The weight of each cluster: its number of points, if they all weigh 1."""
        return self.totals[:, -1]

    def __add__(self, other: "Tally") -> "Tally":
        """The tally of two lots of points together."""
        anchors = np.where(self.sizes[:, None] > 0, self.anchors, other.anchors)
        shift = other.anchors - anchors  # measure the other's offsets from our anchors
        sums, moment = other.totals[:, :-2], other.sizes[:, None] * shift
        totals = self.totals + other.totals
        totals[:, :-2] += moment
        totals[:, -2] += (shift * (2 * sums + moment)).sum(axis=1)
        return Tally(anchors, totals)

    def means(self, centroids: Points) -> Points:
        """The mean of each cluster. An empty one keeps its centroid."""
        sums, sizes = self.totals[:, :-2], self.totals[:, -1:]
        means = np.where(sizes > 0, self.anchors, centroids)  # exact if the points are all equal
        return np.divide(self.anchors * sizes + sums, sizes, out=means, where=sums != 0)

    def can_bear(self, traffic: Points) -> bool:
        """Whether the totals are still accurate after so much has been added and taken away.

        `traffic` is the last two columns of the totals, had nothing ever been subtracted. When a
        far or heavy point leaves a cluster, its rounding error stays, and may swamp the rest.
        """
        if not (self.sizes >= 1e-4 * traffic[:, 1]).all():
            return False
        sums = self.totals[:, :-2]
        shifts = sums / np.where(self.sizes > 0, self.sizes, 1)[:, None]
        errors = self.totals[:, -2] - (sums * shifts).sum(axis=1)  # measured from the means
        return bool((errors >= 1e-8 * traffic[:, 0]).all())
