"""Evidence for choosing k: cluster once for each k, and measure the results."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from tqdm import tqdm

from kmeans_lab.estimator import KMeans
from kmeans_lab.metrics import silhouette
from kmeans_lab.validation import Points, as_points, check_k


@dataclass(frozen=True)
class Sweep:
    """The inertia and the mean silhouette for each k. Draw it with `plots.sweep`."""

    ks: list[int]
    inertia: list[float]
    silhouette: list[float]  # NaN for k = 1, where there is no other cluster to compare with
    note: str  # says so if the measures come from a sample

    @property
    def best_k(self) -> int:
        """The k with the highest silhouette; 1 if no other was tried."""
        return self.ks[int(np.nan_to_num(self.silhouette, nan=-2).argmax())]


@dataclass(frozen=True)
class Gap:
    """The gap statistic and its standard error for each k. Draw it with `plots.gap`."""

    ks: list[int]
    gap: list[float]
    error: list[float]
    note: str

    @property
    def best_k(self) -> int:
        """The first k whose gap the next k does not beat by more than its error."""
        for index in range(len(self.ks) - 1):
            if self.gap[index] >= self.gap[index + 1] - self.error[index + 1]:
                return self.ks[index]
        return self.ks[-1]


def sweep(
    points: Any, ks: Iterable[int] = range(1, 9), *, sample: int = 4000, seed: int = 0
) -> Sweep:
    """Try each k that the points can fill. Past `sample` rows, use a sample and show progress.

    >>> sweep([[0], [1], [10], [11], [20], [21]], ks=[2, 3, 4]).best_k
    3
    """
    everything = as_points(points)
    points, note = _sample(everything, sample, np.random.default_rng(seed))
    ks = _possible(ks, len(np.unique(points, axis=0)))
    inertias, scores = [], []
    for k in tqdm(ks, "Trying each k", disable=not note, file=sys.stdout):
        model = _fit(points, k, seed)
        inertias.append(model.inertia_ * len(everything) / len(points))
        scores.append(silhouette(points, model.labels_) if k > 1 else np.nan)
    return Sweep(ks, inertias, scores, note)


def gap(
    points: Any,
    ks: Iterable[int] = range(1, 9),
    *,
    references: int = 10,
    sample: int = 1000,
    seed: int = 0,
) -> Gap:
    """Tibshirani, Walther and Hastie's gap: log inertia without clusters, less that of the data."""
    if references < 2:
        raise ValueError(f"references={references} gives no error bar; choose 2 or more.")
    rng = np.random.default_rng(seed)
    points, note = _sample(as_points(points), sample, rng)
    ks = _possible(ks, len(np.unique(points, axis=0)) - 1)  # an inertia of 0 has no logarithm
    tables = [points] + [featureless(points, rng) for _ in range(references)]
    progress = tqdm(tables, "Clustering reference data", disable=not note, file=sys.stdout)
    logs = np.log([[_fit(table, k, seed).inertia_ for k in ks] for table in progress])
    error = logs[1:].std(axis=0) * np.sqrt(1 + 1 / references)
    return Gap(ks, (logs[1:].mean(axis=0) - logs[0]).tolist(), error.tolist(), note)


def featureless(points: Points, rng: np.random.Generator) -> Points:
    """As many points, spread evenly through a box round the real ones.

    The box is upright, or turned along the data's principal axes if that makes it smaller.
    """
    middle = points.mean(axis=0)
    axes = np.linalg.svd(points - middle, full_matrices=False).Vh
    axes *= np.sign(axes @ np.linspace(1, 2, axes.shape[1]))[:, None]  # SVD picks signs at will
    turned = (points - middle) @ axes.T
    if np.linalg.norm(np.ptp(turned, axis=0)) >= np.linalg.norm(np.ptp(points, axis=0)):
        return rng.uniform(points.min(axis=0), points.max(axis=0), points.shape)
    return rng.uniform(turned.min(axis=0), turned.max(axis=0), turned.shape) @ axes + middle


def _fit(points: Points, k: int, seed: int) -> KMeans:
    return KMeans(k, random_state=seed, verbose=False).fit(points)


def _sample(points: Points, size: int, rng: np.random.Generator) -> tuple[Points, str]:
    if len(points) <= size:
        return points, ""
    note = f"estimated from {size:,} of {len(points):,} rows"
    return points[rng.choice(len(points), size, replace=False)], note


def _possible(ks: Iterable[int], most: int) -> list[int]:
    possible = sorted({k for k in ks if k <= most})
    if not possible:
        raise ValueError("There are too few different points for any k in `ks`; try smaller ks.")
    for k in possible:
        check_k(k, most)
    return possible
