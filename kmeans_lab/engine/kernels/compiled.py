"""The kernels of `reference` again, compiled by Numba. Each gives the same bits as its namesake.

The kernels release the GIL, so `threads` can share out the work. An unsigned index saves the test
for a negative one.
"""

import numpy as np
from numba import float64, int32, intp, njit
from numpy.typing import NDArray

from kmeans_lab.engine.kernels.compiler import given, kernel
from kmeans_lab.engine.kernels.lanes import fetch
from kmeans_lab.engine.kernels.nearest import Nearest as Nearest
from kmeans_lab.engine.kernels.packed import plus_square
from kmeans_lab.engine.kernels.repeats import distinct as distinct
from kmeans_lab.engine.kernels.sparse_rows import clear_winners as clear_winners
from kmeans_lab.validation import Labels, Points

inline = njit(inline="always")


def distances(points: Points, centroids: Points) -> Points:
    k, d = centroids.shape
    padded = np.zeros((k, d + -d % 4))
    padded[:, :d] = centroids
    return _distances(points, padded)


@kernel(given(float64, 2))
def _distances(points: Points, centroids: Points) -> Points:
    """The innermost loop runs across a tile of points, so the compiler can do several at once."""
    out = np.empty((len(centroids), len(points)))
    # A tile holds 128 points. Its rows have 8 spare places, because addresses that are a power of
    # two apart compete for the same few places in the processor's cache.
    tile, sums = np.zeros((centroids.shape[1], 128 + 8)), np.zeros(128)
    for start in range(0, len(points), 128):
        batch = points[start : start + 128]
        for j in range(points.shape[1]):
            for p in range(len(batch)):
                tile[j, p] = batch[p, j]
        for c in range(len(centroids)):
            for j in range(0, len(tile), 4):
                four = (
                    centroids[c, j],
                    centroids[c, j + 1],
                    centroids[c, j + 2],
                    centroids[c, j + 3],
                )
                for p in range(len(batch)):
                    total = sums[p]
                    for i in range(4):
                        total += (tile[j + i, p] - four[i]) ** 2
                    sums[p] = total
            for p in range(len(batch)):
                out[c, np.uintp(start + p)], sums[p] = sums[p], 0
    return out


@kernel(given(int32, 1), given(float64, 2))
def errors(points: Points, labels: Labels, centroids: Points) -> NDArray:
    """Four rows at a time, so that one addition need not wait for the last."""
    out, last = np.empty(len(points)), len(points) - 1
    for first in range(0, len(points), 4):
        p, q, r, s = first, min(first + 1, last), min(first + 2, last), min(first + 3, last)
        sum_p = sum_q = sum_r = sum_s = 0.0
        for j in range(points.shape[1]):
            sum_p += (points[p, j] - centroids[labels[p], j]) ** 2
            sum_q += (points[q, j] - centroids[labels[q], j]) ** 2
            sum_r += (points[r, j] - centroids[labels[r], j]) ** 2
            sum_s += (points[s, j] - centroids[labels[s], j]) ** 2
        out[p], out[q], out[r], out[s] = sum_p, sum_q, sum_r, sum_s
    return out


@inline
def _add(
    points: Points, weights: NDArray, rows: Labels, labels: Labels, anchors: Points, totals: Points
) -> None:
    d = points.shape[1]
    ahead = 2 + 128 // (d + 8)  # rows, so that each has come from memory when its turn comes
    for index in range(len(rows)):
        i, label = np.uintp(rows[index]), np.uintp(labels[index])
        weight, square = weights[i], 0.0
        later = rows[np.uintp(min(index + ahead, len(rows) - 1))]
        for first in range(0, d, 128):  # in pieces, so that fetching and adding overlap
            last = min(first + 128, d)
            for j in range(first, last, 64 // points.itemsize):
                fetch(points, later, j)
            for j in range(np.uintp(first), np.uintp(last)):
                offset = points[i, j] - anchors[label, j]
                totals[label, j] += weight * offset
                square = plus_square(square, offset)
        totals[label, d] += weight * square
        totals[label, d + 1] += weight


@kernel(given(float64, 1, "A"), given(intp, 1), given(int32, 1), given(float64, 2), float64[:, ::1])
def add(
    points: Points, weights: NDArray, rows: Labels, labels: Labels, anchors: Points, totals: Points
) -> None:
    if points.flags.c_contiguous:  # no copy: this only tells the compiler that rows are unbroken
        _add(np.ascontiguousarray(points), weights, rows, labels, anchors, totals)
    else:
        _add(points, weights, rows, labels, anchors, totals)


@kernel(given(float64, 2), given(float64, 2), only=np.float64)
def means(centroids: Points, anchors: Points, totals: Points) -> Points:
    found = centroids.copy()
    for c in range(len(found)):
        size = totals[c, -1]
        for j in range(found.shape[1] if size > 0 else 0):
            total, bulk = totals[c, j], anchors[c, j] * size
            is_far = abs(total) <= 1e-6 * abs(bulk)
            share = (total if is_far else bulk + total) / size
            found[c, j] = anchors[c, j] + share if is_far else share
    return found


@kernel(given(float64, 2), only=np.float64)
def keeps_digits(rest: Points, totals: Points) -> bool:
    rest = np.ascontiguousarray(rest)
    for c in range(len(rest)):
        size, square = rest[c, -1], 0.0
        for j in range(rest.shape[1] - 2):
            square = plus_square(square, rest[c, j])
        if size <= 1e-4 * totals[c, -1] or not rest[c, -2] - square / size >= 1e-7 * totals[c, -2]:
            return False
    return True
