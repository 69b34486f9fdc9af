"""Each cluster's sum and weight, kept without losing digits.

Identity: sum(w * x) = anchor * sum(w) + sum(w * (x - anchor)). With one of the cluster's own
points as its anchor the offsets are small, however far the cluster is from the origin.
The means must match `forms.broadcast.update`.
"""

from dataclasses import dataclass
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from kmeans_lab.engine.kernels import reference
from kmeans_lab.validation import Points


@dataclass
class Tally:
    anchors: Points  # (k, d)
    totals: Points  # (k, d + 2), in the order of `reference.add`

    @property
    def sizes(self) -> NDArray:
        """The weight of each cluster: its number of points, if they all weigh 1."""
        return self.totals[:, -1]

    def means(self, centroids: Points, kernels: ModuleType = reference) -> Points:
        """The mean of each cluster. An empty one keeps its centroid."""
        return kernels.means(centroids, self.anchors, self.totals)

    def __add__(self, other: "Tally") -> "Tally":
        """The tally of two lots of points together."""
        anchors = np.where(self.sizes[:, None] > 0, self.anchors, other.anchors)
        shift = other.anchors - anchors  # measure the other's offsets from our anchors
        moment = other.sizes[:, None] * shift
        totals = self.totals + other.totals
        totals[:, :-2] += moment
        totals[:, -2] += (shift * (2 * other.totals[:, :-2] + moment)).sum(axis=1)
        return Tally(anchors, totals)

    def without(self, left: Points, kernels: ModuleType) -> "Tally | None":
        """The tally less the totals of the points that have left; None if that loses digits."""
        rest = self.totals - left
        return Tally(self.anchors, rest) if kernels.keeps_digits(rest, self.totals) else None
