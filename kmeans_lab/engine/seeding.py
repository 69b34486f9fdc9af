"""Where `KMeans` starts, and a small weighted sample that can stand for all the points."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from kmeans_lab.engine.table import Source, Table, kernels_for
from kmeans_lab.engine.threads import each
from kmeans_lab.validation import Points


def random_rows(table: Table, k: int, rng: np.random.Generator) -> Iterator[int]:
    """k different rows, each with a chance in proportion to its weight."""
    weights = table.weights
    chances = (
        None if weights.min() == weights.max() else np.maximum(weights / weights.sum(), 1e-300)
    )
    yield from rng.choice(len(table), k, replace=False, p=chances)


def plus_plus_rows(table: Table, k: int, rng: np.random.Generator) -> Iterator[int]:
    """Greedy k-means++: draw as `starts.plus_plus_start` does, but keep the best of a few draws.

    Each row costs one pass. A draw picks a block by its total, and only then a row within it.
    """
    points, weights, tries = table.points, table.weights, 2 + int(np.log(k))
    parts = table.blocks(tries)
    errors = np.full(len(table), np.inf)  # the squared distance to the nearest chosen row
    chosen: list[int] = []

    def shares(rows: slice) -> NDArray:
        if not chosen:
            return weights[rows]
        latest = table.kernels.quick_distances(points[rows], points[chosen[-1:]].astype(float))
        return np.minimum(errors[rows], latest[0]) * weights[rows]

    def totals_with_each(rows: slice) -> NDArray:
        squares = table.kernels.quick_distances(points[rows], spots)
        if chosen:  # the pass also catches up with the latest choice, in the last row
            np.minimum(errors[rows], squares[-1], out=errors[rows])
        np.minimum(squares, errors[rows], out=squares)
        return np.einsum("cn,n->c", squares[: len(candidates)], np.ascontiguousarray(weights[rows]))

    totals = np.array([weights[rows].sum() for rows in parts])
    for _ in range(k):
        fractions = rng.random((2, tries if chosen else 1))
        places, candidates = _draw(totals, fractions[0]), []
        drawn = np.unique(places)
        for place, share in zip(drawn, each(shares, [parts[place] for place in drawn])):
            candidates += list(parts[place].start + _draw(share, fractions[1, places == place]))
        spots = points[candidates + chosen[-1:]].astype(float)
        outcomes = np.array(list(each(totals_with_each, parts)))  # (blocks, candidates)
        inertias = outcomes.sum(axis=0)
        best = (inertias <= inertias.min() * (1 + 1e-11)).argmax()  # rounding must not break a tie
        totals = outcomes[:, best]
        chosen.append(candidates[best])
        yield chosen[-1]


def _draw(shares: NDArray, fractions: NDArray) -> NDArray:
    """Turn random fractions into indices, each with a chance in proportion to its share."""
    ends = shares.cumsum()
    return ends[:-1].searchsorted(fractions * ends[-1], side="right")


def sample(source: Source, centroids: Points, size: int, rng: np.random.Generator) -> Table:
    """About `size` of the points, weighted so that any centroids have much the same inertia.

    A point kept with chance p stands for 1 / p points. Every cluster of the given centroids gets
    its share, and far points a better chance, so that a small group is not lost (a coreset).
    """
    census = sum(source.map(_census, centroids))
    seed = int(rng.integers(2**63))
    kept = source.map(_keep, centroids, census, size, source.shape[0], seed)
    points, weights = map(np.concatenate, zip(*kept))
    return Table(points, weights, kernels_for(points.shape, len(centroids), fitting=False))


def _census(piece: Table, centroids: Points) -> NDArray:
    """The weight and the inertia of each cluster, as a (2, k) array."""
    labels = piece.labels(centroids)
    amounts = piece.weights, piece.weights * piece.errors(centroids, labels)
    return np.array([np.bincount(labels, amount, len(centroids)) for amount in amounts])


def _keep(
    piece: Table, centroids: Points, census: NDArray, size: int, n: int, seed: int
) -> tuple[Points, NDArray]:
    labels = piece.labels(centroids)
    sizes, inertias = np.maximum(census, 1e-300).take(labels, axis=1)
    share = piece.weights / sizes + piece.weights * piece.errors(centroids, labels) / inertias
    chances = np.minimum(size / 3 * (share / len(centroids) + 1 / n), 1)
    rows = np.flatnonzero(np.random.default_rng([seed, piece.place]).random(len(piece)) < chances)
    return piece.points[rows], piece.weights[rows] / chances[rows]
