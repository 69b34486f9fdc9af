"""Decide a close call by direct differences, among the few centroids that could win it."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kmeans_lab.engine.kernels.bounds import keep_upper
from kmeans_lab.engine.kernels.compiler import INNER, LEAN
from kmeans_lab.engine.kernels.known import Known
from kmeans_lab.engine.kernels.lanes import LANES, prefetch
from kmeans_lab.engine.kernels.targets import Targets, square_between, square_in_order
from kmeans_lab.validation import Labels, Points

ROOM = 16


class Calls(NamedTuple):
    """Close calls, which wait here while their rows come from memory."""

    waiting: NDArray  # one number
    rows: Labels
    rivals: Labels  # a list for each,
    lengths: Labels  # which is so long
    rests: NDArray  # no centroid that is not listed is nearer than this


@njit(**INNER)
def new_calls(k: int) -> Calls:
    rows, lengths = np.empty(ROOM, np.uint32), np.empty(ROOM, np.int32)
    rivals = np.empty((ROOM, k + LANES), np.int32)
    return Calls(np.zeros(1, np.int32), rows, rivals, lengths, np.empty(ROOM))


@njit(inline="always")
def next_list(calls: Calls) -> Labels:
    """Where to list a row's rivals, in order, before it is put off."""
    return calls.rivals[calls.waiting[0]]


@njit(**LEAN)
def put_off(
    points: Points, i: int, length: int, rest: float, calls: Calls, known: Known, targets: Targets
) -> None:
    call = calls.waiting[0]
    calls.rows[call], calls.lengths[call], calls.rests[call] = i, length, rest
    calls.waiting[0] += 1
    prefetch(points, i)
    if call + 1 == ROOM:
        decide(points, calls, known, targets)


@njit(**INNER)
def decide(points: Points, calls: Calls, known: Known, targets: Targets) -> None:
    """Label the rows that wait."""
    scale = targets.ruler.scale
    for call in range(calls.waiting[0]):
        i, rivals = calls.rows[call], calls.rivals[call, : calls.lengths[call]]
        point = np.ascontiguousarray(points[i])
        label, best, second = _two_nearest(point, targets.exact, rivals, False)
        if second <= best * (1 + 1e-10) + 1e-290:  # only now can the order of the additions matter
            label, best, second = _two_nearest(point, targets.exact, rivals, True)
        near = np.sqrt(best) * scale * (1 + 1e-6)
        far = min(np.sqrt(second) * scale * (1 - 1e-6), calls.rests[call])
        known.labels[i], known.leads[i] = label, (far - near) * targets.unit
        keep_upper(known, i, near + 0.1)
    calls.waiting[0] = 0


@njit(**LEAN)
def _two_nearest(
    point: NDArray, centroids: Points, rivals: Labels, in_order: bool
) -> tuple[int, float, float]:
    """The label and two squares. A point with NaN, infinity or a huge value gets the label -1."""
    label, best, second = -1, 1e208, np.inf
    for c in rivals:
        centroid = centroids[c]
        square = square_in_order(point, centroid) if in_order else square_between(point, centroid)
        label = c if square < best else label
        best, second = min(best, square), min(second, max(best, square))
    return label, best, second
