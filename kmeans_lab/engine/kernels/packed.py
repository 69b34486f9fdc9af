"""Points rounded to 16-bit integers, which are quicker to fetch and to multiply.

They and the centroids are moved and scaled to lie within REACH of 0. There no sum of products can
overflow int32, so the distance between two packed rows is exact. By the triangle inequality it
differs from the true one by no more than the rounding has moved the two rows: the `blur`.

A point beyond REACH is measured directly. A centroid beyond it is pulled in to the edge, which
brings it nearer to every packed point: if it loses even so, it truly loses.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kmeans_lab.engine.kernels.compiler import INNER
from kmeans_lab.engine.threads import CELLS
from kmeans_lab.validation import Labels, Points

REACH = 32_000


class Ruler(NamedTuple):
    origin: NDArray  # (d,) is subtracted from each row,
    scale: float  # which is then multiplied by this
    blur: float  # a row that rounding would move farther than this is treated as beyond REACH


@np.errstate(all="ignore")  # `predict` has not yet refused NaN or infinity
def ruler_for(points: Points, centroids: Points) -> Ruler:
    """One that puts nearly every point within REACH, and most centroids. A few rows tell."""
    count = min(256, CELLS // points.shape[1])
    some = points[:: 1 + len(points) // count] if len(points) else centroids
    few = np.sort(some[:: 1 + len(some) // 32], axis=0)
    middle = few[len(few) // 2].astype(float)  # a median: an outlier cannot drag it
    origin = np.fmin(np.fmax(middle, -1e100), 1e100)
    near, far = _lengths(some - origin), _lengths(centroids[:: 1 + len(centroids) // 32] - origin)
    reach = min(near[-1], 16 * near[len(near) * 19 // 20])  # a few outliers may stay outside
    reach = max(reach, min(far[len(far) // 2], 8 * reach), 1e-100)
    scale, d = REACH / (1.1 * reach), len(origin)
    # Rounding moves a column by 1/2 at most, and on average its square is 1/12.
    exact = (some[:: 1 + len(some) // 16] - origin) * scale
    usual = max(_lengths(exact - np.rint(exact))[-1], (d / 12) ** 0.5)
    return Ruler(origin, scale, min(1.05 * usual + 0.6, d**0.5 / 2 + 1e-6))


def _lengths(rows: Points) -> NDArray:
    """From the shortest to the longest."""
    return np.fmin(np.sort(np.einsum("nd,nd->n", rows, rows)) ** 0.5, 1e110)


@njit(fastmath={"reassoc", "contract"}, **INNER)
def plus_square(total: float, offset: float) -> float:
    """An addition that the compiler may reorder, for a sum whose last bits do not matter."""
    return total + offset * offset


@njit(inline="always")
def _pack(points: Points, rows: Labels, ruler: Ruler, values: NDArray) -> None:
    origin, scale, blur = ruler
    for i in rows:
        square = 0.0
        for j in range(points.shape[1]):
            exact = (points[i, j] - origin[j]) * scale
            rounded = np.rint(min(32767.0, max(-32767.0, exact)))
            values[i, j], square = np.int32(rounded), plus_square(square, exact - rounded)
        if not square <= blur * blur:  # also for a value that does not fit, or NaN
            values[i, 0] = 32767


@njit(**INNER)
def pack(points: Points, rows: Labels, ruler: Ruler, packed: NDArray) -> None:
    """Fill these rows of `packed`."""
    if points.flags.c_contiguous:  # no copy: this only tells the compiler that rows are unbroken
        _pack(np.ascontiguousarray(points), rows, ruler, packed.view(np.int16))
    else:
        _pack(points, rows, ruler, packed.view(np.int16))
