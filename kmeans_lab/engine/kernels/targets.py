"""The centroids of one round, made ready for the `packed` points."""

from typing import NamedTuple

import numpy as np
from numba import float64, njit, typeof
from numpy.typing import NDArray

from kmeans_lab.engine.kernels.compiler import INNER, kernel
from kmeans_lab.engine.kernels.known import STEP, TOP, Known, new_known
from kmeans_lab.engine.kernels.packed import REACH, Ruler
from kmeans_lab.validation import Points

NEVER = 1_600_000_000  # a score above any real one, to which half of REACH^2 can still be added


class Targets(NamedTuple):
    """Identity: |x - c|^2 / 2 = |x|^2 / 2 + (|c|^2 / 2 - x.c). Call the bracket the score."""

    ruler: Ruler
    exact: Points  # (k, d) as they were given
    negated: NDArray  # -c, packed. Rows of padding make their number a multiple of 4
    shift: int  # short centroids leave room for so many more binary places, which x.c must drop
    halves: NDArray  # |c|^2 // 2, or NEVER for the padding
    pulled: NDArray  # how far each was pulled in
    is_pulled: bool  # whether any was
    blur: float  # how far rounding may have changed a distance
    losses: NDArray  # what a lead loses in this round, for the labels -1, 0, 1...
    pace: float  # the centroids' mean move, in packed units
    unit: float  # turns a packed lead into a true one: never too large, and within float32's range


_FLAT, _TABLE = np.zeros(1, np.float32), np.zeros((1, 1), np.int32)
_RULER = Ruler(np.zeros(1), 1.0, 0.0)
KNOWN = typeof(new_known(_FLAT, 1, 1, 0))
TARGETS = typeof(
    Targets(_RULER, np.eye(1), _TABLE, 0, _TABLE[0], _FLAT, True, 0.0, _FLAT, 0.0, 0.0)
)


def _square(a: NDArray, b: NDArray) -> float:
    total = 0.0
    for j in range(len(a)):
        total += (a[j] - b[j]) ** 2
    return total


square_in_order = njit(_square, fastmath=False, **INNER)  # the bits of `reference.distances`
square_between = njit(_square, fastmath={"reassoc", "contract", "nsz"}, **INNER)  # any order


@njit(**INNER)
def _moves(now: Points, before: Points) -> tuple[NDArray, NDArray]:
    """The moves, rounded up, and the losses of `reference.Nearest.aim`."""
    moves, losses = np.empty(len(now)), np.zeros(len(now) + 1, np.float32)
    longest = second = 0.0
    for c in range(len(now)):
        move = moves[c] = np.sqrt(square_between(now[c], before[c])) * (1 + 1e-6)
        longest, second = max(longest, move), max(second, min(longest, move))
    for c in range(len(now)):
        losses[c + 1] = moves[c] + (second if moves[c] == longest else longest) + 1e-37
    return moves, losses


@kernel(float64[:, ::1], typeof(_RULER), KNOWN, only=np.float64)
def targets_for(now: Points, before: Points, ruler: Ruler, known: Known) -> Targets:
    """If there are bounds, it also adds each centroid's move to its drift."""
    centroids, (k, d), (origin, scale, _) = now.copy(), now.shape, ruler
    (moves, losses), pace, drift = _moves(centroids, before), 0.0, known.drift
    for c in range(k):
        pace += moves[c] * scale / k
        if len(drift) and moves[c] > 0:
            drift[c] = min((drift[c] + moves[c] * scale) * (1 + 1e-6), 1e30)
            known.steps[c] = min(np.ceil(drift[c] / STEP), TOP)

    negated = np.zeros((k + -k % 4, known.packed.shape[1]), np.int32)
    halves, pulled = np.empty(len(negated), np.int32), np.zeros(len(negated), np.float32)
    values, exact, rounded = negated.view(np.int16), np.empty(d), np.empty(d)
    lengths, longest, shift, worst = np.empty(k), 0.0, 0, 0.0
    for c in range(k):
        lengths[c] = np.sqrt(square_between(centroids[c], origin))
        longest = max(longest, lengths[c] * scale)
    while d > 2 and shift < 4 and longest * (2 << shift) <= REACH:
        shift += 1
    for c in range(k):
        length, square = lengths[c], 0
        factor = scale if length * scale <= REACH else REACH / length
        for j in range(d):
            exact[j] = (origin[j] - centroids[c, j]) * (factor * (1 << shift))
            rounded[j] = np.rint(exact[j])
            values[c, j] = np.int32(rounded[j])
            square += int(values[c, j]) ** 2
        halves[c] = square >> (2 * shift + 1)
        pulled[c] = length * (scale - factor) * (1 + 1e-6)
        worst = max(worst, square_between(exact, rounded))
    for c in range(k, len(halves)):
        halves[c] = NEVER
    blur = ruler.blur + worst**0.5 / (1 << shift) + 0.1  # the last covers float32's own rounding
    unit = min(1 / scale, 1e18) * (1 - 1e-6) if scale < 1e37 else 0.0
    return Targets(
        ruler, centroids, negated, shift, halves, pulled, longest > REACH, blur, losses, pace, unit
    )
