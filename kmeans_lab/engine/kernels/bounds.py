"""Elkan's bounds: for long rows and many clusters, remember how far each centroid is from a point.

By the triangle inequality, a distance changes by no more than the centroid has moved. So a point
need only be measured against its rivals, the few centroids that may now be nearer than its own.
Each bound is stored with the centroid's `drift` so far folded in, so a round need not rewrite it.
Distances are in the units of the packed rows, and `Known` holds the arrays.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kmeans_lab.engine.kernels import lanes
from kmeans_lab.engine.kernels.compiler import LEAN
from kmeans_lab.engine.kernels.known import STEP, TOP, Known
from kmeans_lab.engine.kernels.lanes import LANES, load, maximum, minimum, spread, store
from kmeans_lab.engine.kernels.targets import NEVER, Targets
from kmeans_lab.engine.kernels.tiles import Tile, distances
from kmeans_lab.validation import Labels

LONGEST = 65_000  # past this drift, TOP is too low to keep a point's own centroid from its rivals


@njit(**LEAN)
def most_rivals(targets: Targets) -> int:
    """With more than these, a tile is quicker. Each rival also costs a fixed amount to list."""
    k, width = targets.negated.shape
    return (k + 16) * width // (width + 20 * LANES)


@njit(**LEAN)
def keep_lower(known: Known, i: int, c: int, distance: np.float32) -> None:
    """Record a distance from a point that a centroid is not within."""
    steps = (distance + known.drift[c]) * np.float32(1 / STEP)
    known.lower[i, c] = np.int32(min(max(steps, np.float32(0)), np.float32(TOP)))


@njit(**LEAN)
def keep_upper(known: Known, i: int, distance: float) -> None:
    """If a point has bounds, record a distance that its own centroid is not beyond."""
    if len(known.upper) and known.upper[i] < np.inf:
        label = np.uint32(known.labels[i])
        drift, known.lower[i, label] = known.drift[label], TOP
        known.upper[i] = distance - drift if drift < LONGEST else np.inf


@njit(**LEAN)
def keep_tile(known: Known, batch: Labels, tile: Tile, targets: Targets) -> None:
    """Give a tile's points bounds, unless another round like this would bring too many rivals."""
    k, reach, rivals = len(targets.exact), load(tile.nears, 0) + 2 * targets.pace, spread(0)
    bar = lanes.as_ints(minimum(reach * reach * 0.5, NEVER)) - load(tile.halves, 0)
    for c in range(k):
        rivals = rivals + lanes.if_less(load(tile.scores, c * LANES), bar, 1, 0)
    would_pay = lanes.total(rivals) <= LANES * most_rivals(targets)
    if would_pay:
        for c in range(k):  # `keep_lower`, for every lane at once
            bound = distances(tile, load(tile.scores, c * LANES)) + (known.drift[c] - targets.blur)
            steps = minimum(maximum(bound * (1 / STEP), 0), TOP)
            store(tile.spare, c * LANES, lanes.as_ints(steps))
        for p in range(0, LANES, 8):
            for c in range(0, k, 8):
                lanes.from_tile(tile.spare, known.lower, batch, p, c)
    for p in range(LANES):
        i, near = batch[p], tile.nears[p]
        known.halves[i], known.upper[i] = tile.halves[p], near if would_pay else np.inf
        if tile.fars[p] > near:  # a close call gets its upper bound when it is decided
            keep_upper(known, i, near)


@njit(**LEAN)
def renew_leads(rows: Labels, known: Known, unit: float) -> None:
    """From the bounds alone."""
    for index in range(len(rows)):
        i, nearest = rows[index], spread(TOP)
        if known.upper[i] < np.inf:
            lanes.prefetch(known.lower, rows[min(index + 8, len(rows) - 1)])
            for c in range(0, len(known.drift), LANES):
                nearest = minimum(_lower(known, i, c), nearest)
            near = known.upper[i] + known.drift[np.uint32(known.labels[i])]
            known.leads[i] = (np.float32(lanes.least(nearest)) * STEP - near) * np.float32(unit)


@njit(**LEAN)
def mark_rivals(known: Known, i: int, limit: np.float32, masks: NDArray) -> np.float32:
    """Mark the centroids that may be within the limit. Return a bound for all the others."""
    rest, most = spread(TOP), np.int16(min(limit / STEP, np.float32(TOP - 1)))
    for place in range(len(masks)):
        bound = _lower(known, i, place * LANES)
        masks[place] = lanes.not_above(bound, most)
        rest = minimum(lanes.if_less(most, bound, bound, TOP), rest)
    return np.float32(lanes.least(rest)) * STEP


@njit(**LEAN)
def _lower(known: Known, i: int, c: int) -> Any:
    """A point's lower bounds for the centroids from c on, in steps."""
    return load(known.lower[i], c) - load(known.steps, c)
