"""The explorer: drag the centroids, step through k-means, and watch your own code run."""

from typing import Any

import numpy as np

from kmeans_lab import datasets, plots
from kmeans_lab.explorer.walk import Walk, count
from kmeans_lab.forms import broadcast
from kmeans_lab.plots.style import number
from kmeans_lab.starts import random_start
from kmeans_lab.validation import as_points, as_points_and_centroids, column_names


class Explorer:
    def __init__(self, points: Any, k: int, centroids: Any, seed: int, names: Any) -> None:
        self.points, self.names = as_points(points), names
        self.columns = column_names(points)
        if centroids is None:
            self.centroids = random_start(self.points, k, np.random.default_rng(seed))
        else:
            self.centroids = as_points_and_centroids(points, centroids)[1]
        walk = Walk(self.points, self.centroids, broadcast.assign, broadcast.update)
        walk.forward()
        self.labels, self.inertia = walk.now.labels.astype(int), walk.now.inertia or 0.0

    def __repr__(self) -> str:
        size = f"{count(len(self.points), 'point')}, k = {len(self.centroids)}"
        return f"Explorer: {size}, step 1, inertia {number(self.inertia)}."

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        picture = plots.clusters(
            self.points,
            self.labels,
            self.centroids,
            columns=self.columns,
            names=self.names,
            borders=self.points.shape[1] <= 2,
        )
        return {**picture._repr_mimebundle_(), "text/plain": repr(self)}


def explore(
    points: Any = None,
    k: int = 3,
    *,
    assign: Any = None,
    update: Any = None,
    centroids: Any = None,
    seed: int = 0,
    names: Any = (),
) -> Explorer:
    """Open the explorer."""
    return Explorer(datasets.blobs() if points is None else points, k, centroids, seed, names)
