"""What the compiled `Nearest` remembers of each point from one round to the next."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import DTypeLike, NDArray

from kmeans_lab.engine.kernels.lanes import LANES
from kmeans_lab.validation import Labels

STEP, TOP = np.float32(4), np.int16(32767)  # lower bounds count in steps, so that int16 holds them


class Known(NamedTuple):
    labels: Labels
    leads: NDArray
    packed: NDArray  # (n, d / 2) two columns to an int32; no rows if there is no room to keep them
    # The rest is for `bounds`, and is empty if they would not pay. k is padded to fill the lanes.
    halves: NDArray  # (n,) |x|^2 // 2
    lower: NDArray  # (n, k) STEP * lower - drift <= the distance; TOP for a point's own centroid
    upper: NDArray  # (n,) upper + drift >= the distance to its own; infinity if it has no bounds
    drift: NDArray  # (k,) how far each centroid has travelled in all
    steps: NDArray  # (k,) the same in steps, rounded up


def new_known(leads: NDArray, d: int, k: int, room: int) -> Known:
    """With as much as pays, and fits in `room` bytes. The labels are the caller's to fill in."""
    n, width, places = len(leads), (d + 1) // 2, k + -k % LANES
    wider = width + -width % LANES
    if d >= 64 and k >= 8 and d * k >= 400 * LANES and n * (4 * wider + 2 * places + 8) <= room:
        width, bounded = wider, n
    else:
        places = bounded = 0
    steps = np.zeros(places, np.int16)
    steps[k:] = -TOP  # the padding is never a rival
    return Known(
        labels=np.zeros(0, np.int32),
        leads=leads,
        packed=_lined_up(n if 4 * n * width <= room else 0, width, np.int32),
        halves=np.zeros(bounded, np.int32),
        lower=_lined_up(bounded, places, np.int16),
        upper=np.full(bounded, np.inf, np.float32),
        drift=np.zeros(places, np.float32),
        steps=steps,
    )


def _lined_up(rows: int, columns: int, kind: DTypeLike) -> NDArray:
    """A matrix of zeros that starts on a cache line, with room to read a little past its end."""
    room = np.zeros(rows * columns * np.dtype(kind).itemsize + 128, dtype=np.uint8)
    return np.ndarray((rows, columns), kind, room, offset=-room.ctypes.data % 64)


@njit(inline="always")
def part_of(known: Known, rows: slice, scratch: NDArray) -> Known:
    """Views of some rows. Packed rows that are not kept go in `scratch`."""
    labels, leads, packed, halves, lower, upper, drift, steps = known
    packed = packed[rows] if len(packed) else scratch
    return Known(
        labels[rows], leads[rows], packed, halves[rows], lower[rows], upper[rows], drift, steps
    )
