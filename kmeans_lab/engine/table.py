"""Weighted points in memory, and every pass that `KMeans` makes over them."""

from functools import reduce
from operator import add
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from kmeans_lab.engine import plain
from kmeans_lab.engine.step import FastStep
from kmeans_lab.engine.tally import Tally
from kmeans_lab.engine.threads import CELLS, blocks, each
from kmeans_lab.validation import Labels, Points


class Table:
    """Points and their weights. Each pass works block by block, so it needs little memory."""

    def __init__(
        self, points: Points, weights: NDArray | None, kernels: ModuleType = plain
    ) -> None:
        self.points = points
        self.weights = np.broadcast_to(1.0, len(points)) if weights is None else weights
        self.kernels = kernels

    def __len__(self) -> int:
        return len(self.points)

    def blocks(self, k: int = 0, n: int | None = None) -> list[slice]:
        return blocks(len(self) if n is None else n, CELLS // (self.points.shape[1] + k))

    def step(self) -> FastStep:
        return FastStep(self)

    def labels(self, centroids: Points) -> Labels:
        return self.step().assign(centroids)[0]

    def distances(self, centroids: Points) -> Points:
        return np.sqrt(self.kernels.distances(self.points, centroids).T)

    def errors(self, rows: slice, labels: Labels, centroids: Points) -> NDArray[np.floating]:
        return self.kernels.errors(self.points[rows], labels[rows], centroids)

    def inertia(self, labels: Labels, centroids: Points) -> float:
        def total(rows: slice) -> float:
            return (self.errors(rows, labels, centroids) * self.weights[rows]).sum()

        return float(sum(each(total, self.blocks())))

    def tally(self, labels: Labels, k: int) -> Tally:
        def count(rows: slice) -> Tally:
            return Tally.of(self.kernels, self.points[rows], self.weights[rows], labels[rows], k)

        return reduce(add, each(count, self.blocks()))

    def farthest(self, labels: Labels, centroids: Points, count: int) -> tuple[NDArray, Points]:
        errors = self.errors(slice(None), labels, centroids)
        rows = np.argsort(-errors, kind="stable")[:count]
        rows = rows[errors[rows] > 0]
        return errors[rows], self.points[rows]

    def random_start(self, k: int, rng: np.random.Generator) -> Points:
        rows = rng.choice(len(self), k, replace=False, p=self.weights / self.weights.sum())
        return self.points[rows].astype(float)

    def plus_plus_start(self, k: int, rng: np.random.Generator) -> Points:
        errors, chosen = np.full(len(self), np.inf), []
        for index in range(k):
            ends = np.cumsum(self.weights * errors if index else self.weights)
            draws = rng.random(2 + int(np.log(k)) if index else 1) * ends[-1]
            rows = np.minimum(ends.searchsorted(draws, side="right"), len(self) - 1)
            trials = self.kernels.distances(self.points, self.points[rows].astype(float))
            np.minimum(trials, errors, out=trials)
            best = (trials * self.weights).sum(axis=1).argmin()
            errors = trials[best]
            chosen.append(rows[best])
        return self.points[chosen].astype(float)
