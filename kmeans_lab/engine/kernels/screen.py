"""Distances from a matrix product in float32, with a bound on the digits that it loses.

Identity: |x - c|^2 = |x|^2 + (|c|^2 - 2 x.c). Call the bracket the score: the nearest centroid
has the lowest. Rounding can move a score by up to `error` * (|c|^2 + 2 |x| |c|), so that much is
taken off every score. A winner that still wins with twice as much added back is certain. Any
other point is a close call, to be measured by direct differences.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kmeans_lab.engine.threads import blocks
from kmeans_lab.validation import Points


class Screen(NamedTuple):
    origin: NDArray  # (d,) x and c are measured from here, so that they are short...
    scale: float  # ...and multiplied by this, so that float32 can hold their squares
    factors: NDArray  # (k, d + 2): score = factors @ (x, |x|, 1)
    lengths: NDArray  # (k,) |c|
    error: float


def screen_for(centroids: Points) -> Screen:
    k, d = centroids.shape
    some = np.sort(centroids[:: 1 + k // 16], axis=0)
    origin = some[len(some) // 2]  # a median: an outlier cannot drag it
    offsets = centroids - origin
    scale = 2.0**40 / max(np.abs(offsets).max(), 1e-110)
    offsets *= scale
    lengths = np.sqrt(np.einsum("kd,kd->k", offsets, offsets))
    error = (d + 10) * 2.0**-24  # one rounding for each term of the sum, and some to spare
    factors = np.empty((k, d + 2), dtype=np.float32)
    np.multiply(offsets, -2, out=factors[:, :d])
    factors[:, d], factors[:, d + 1] = -2 * error * lengths, (1 - error) * lengths**2
    return Screen(origin, scale, factors, lengths.astype(np.float32), error)


def doubt(x_length: NDArray, c_length: NDArray, error: float) -> NDArray:
    """How far a winning score must be ahead to be certain."""
    rounding = 2 * error * c_length * (c_length + 2 * x_length)
    in_float64 = 1e-8 * error * x_length * x_length  # direct differences are rounded too
    return rounding + in_float64 + 1e-20  # the last term covers underflow


def unit(scale: float) -> float:
    """What a scaled lead is multiplied by: within float32's range, and never too large."""
    return min(1 / scale, 1e18) if scale < 1e37 else 0.0


def product(factors: NDArray, columns: NDArray) -> NDArray:
    """`factors @ columns`, in pieces small enough that BLAS keeps each on one thread.

    On a busy machine its threads cost dearly, and their number could change the last bits.
    """
    (k, d), n = factors.shape, columns.shape[1]
    out = np.empty((k, n), dtype=columns.dtype)
    for rows in blocks(k, max(2**12 // d, 16)):
        size = max(2**18 // factors[rows].size // 16 * 16, 32)
        if whole := n - n % size:
            pieces = _stacked(columns[:, :whole], size)
            np.matmul(factors[rows], pieces, out=_stacked(out[rows, :whole], size))
        np.matmul(factors[rows], columns[:, whole:], out=out[rows, whole:])
    return out


def _stacked(matrix: NDArray, size: int) -> NDArray:
    """A view of the matrix as a stack of pieces with `size` columns each, for one call to take."""
    return matrix.reshape(len(matrix), -1, size).swapaxes(0, 1)
