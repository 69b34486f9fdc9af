"""The innermost work: score a tile of 16 or 32 packed points, one in each lane of a vector."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kmeans_lab.engine.kernels import lanes
from kmeans_lab.engine.kernels.compiler import INNER, LEAN
from kmeans_lab.engine.kernels.lanes import LANES, load, maximum, minimum, pair_dot, spread, store
from kmeans_lab.engine.kernels.packed import REACH
from kmeans_lab.engine.kernels.targets import NEVER, Targets
from kmeans_lab.validation import Labels

COUNTING = np.arange(LANES, dtype=np.int32)


class Tile(NamedTuple):
    """Each array is a table with LANES columns, one for each point, laid out flat."""

    values: NDArray  # the packed points
    halves: NDArray  # |x|^2 // 2
    scores: NDArray  # a row for each centroid
    spare: NDArray  # as large again
    winners: Labels
    nears: NDArray  # the winner is truly no farther than this; infinity for a point beyond REACH
    fars: NDArray  # and no other centroid is nearer than this


@njit(**INNER)
def new_tile(width: int, k: int) -> Tile:
    nears, fars = np.zeros(LANES, np.float32), np.zeros(LANES, np.float32)
    return Tile(_table(width + 8), _table(1), _table(k + 8), _table(k + 8), _table(1), nears, fars)


@njit(**INNER)
def _table(rows: int) -> NDArray:
    """Zeros that start on a cache line: a load that straddles two lines costs double."""
    room = np.zeros(rows * LANES + 16, np.int32)
    return room[np.intp(-room.ctypes.data % 64) // 4 :]


@njit(**LEAN)
def fill(tile: Tile, packed: NDArray, batch: Labels) -> None:
    """`tile.values[:] = packed[batch[:LANES]].T.ravel()`, and fetch the next tile's rows."""
    width = packed.shape[1]
    if width <= 2:
        for j in range(width):
            for p in range(LANES):
                tile.values[np.uintp(j * LANES + p)] = packed[batch[p], j]
        return
    for p in range(0, LANES, 8):
        for j in range(0, width, 8):  # the last square may take in the next row's values, unused
            if j % 16 == 0:  # memory comes 64 bytes at a time
                for later in range(8):
                    lanes.fetch(packed, batch[np.uintp(LANES + p + later)], j)
            lanes.to_tile(tile.values, packed, batch, p, j)


@njit(**LEAN)
def _score(width: int, shift: int, tile: Tile, targets: Targets) -> tuple[Any, Any]:
    """Four centroids at a time, to use each load four times. Only the best of each four competes.

    Return the first centroid of the four that won, and the best score outside them.
    """
    values, scores, negated, halves = tile.values, tile.scores, targets.negated, targets.halves
    first, best, second = spread(0), spread(NEVER), spread(NEVER)
    for group in range(len(halves) // 4):
        c = 4 * group
        f0, f1, f2, f3 = negated[c], negated[c + 1], negated[c + 2], negated[c + 3]
        s0 = s1 = s2 = s3 = spread(0)
        for j in range(width):
            x = load(values, j * LANES)
            s0, s1 = s0 + pair_dot(x, f0[j]), s1 + pair_dot(x, f1[j])
            s2, s3 = s2 + pair_dot(x, f2[j]), s3 + pair_dot(x, f3[j])
        s0, s1 = (s0 >> shift) + halves[c], (s1 >> shift) + halves[c + 1]
        s2, s3 = (s2 >> shift) + halves[c + 2], (s3 >> shift) + halves[c + 3]
        for i, score in enumerate((s0, s1, s2, s3)):
            store(scores, (c + i) * LANES, score)
        lowest = minimum(minimum(s0, s1), minimum(s2, s3))
        first, best, second = _compete(lowest, c, first, best, second)
    return first, second


@njit(**LEAN)
def judge(tile: Tile, targets: Targets) -> None:
    """Fill in the scores, and what they say of each point."""
    square, rough = spread(0), spread(0.0)  # |x|^2, and the same in float32, which cannot overflow
    width = targets.negated.shape[1]
    for j in range(width):
        x = load(tile.values, j * LANES)  # two columns of every point
        square, rough = square + pair_dot(x, x), rough + lanes.as_floats(pair_dot(x, x))
    store(tile.halves, 0, square >> 1)
    if width == 1:  # given the numbers themselves, the compiler leaves out the innermost loop
        first, second = _score(1, 0, tile, targets)
    else:
        first, second = _score(width, targets.shift, tile, targets)

    # Then the four that won compete among themselves.
    store(tile.spare, 0, first * LANES + load(COUNTING, 0))
    winner, best = first, lanes.take(tile.scores, tile.spare, 0)
    for i in range(1, 4):
        score = lanes.take(tile.scores[i * LANES :], tile.spare, 0)
        winner, best, second = _compete(score, first + i, winner, best, second)
    store(tile.winners, 0, winner)
    near = distances(tile, best + 3) + targets.blur
    if targets.is_pulled:
        near = near + lanes.take(targets.pulled, tile.winners, 0)
    store(tile.nears, 0, lanes.if_less(rough, 0.999 * REACH**2, near, np.inf))
    store(tile.fars, 0, distances(tile, second) - targets.blur)


@njit(**LEAN)
def _compete(score: Any, label: Any, winner: Any, best: Any, second: Any) -> tuple[Any, Any, Any]:
    winner = lanes.if_less(score, best, label, winner)
    return winner, minimum(best, score), minimum(second, maximum(best, score))


@njit(**LEAN)
def distances(tile: Tile, score: Any) -> Any:
    """The packed distances for a row of scores, which have lost less than 3 by rounding down."""
    return lanes.sqrt(lanes.as_floats(maximum(score + load(tile.halves, 0), 0)) * 2)


@njit(**LEAN)
def list_rivals(tile: Tile, p: int, targets: Targets, rivals: Labels) -> tuple[int, float]:
    """List and count the centroids that may be nearest to one point. Also bound all the others."""
    limit = np.float64(tile.nears[p]) + targets.blur
    count, bar, rest = 0, np.int64(min(limit * limit / 2, 2.0**40)) - tile.halves[p], 2**40
    for c in range(len(targets.exact)):
        score = tile.scores[np.uintp(c * LANES + p)]
        if score <= bar:
            rivals[np.uintp(count)] = c
            count += 1
        else:
            rest = min(rest, score)
    return count, np.sqrt(2.0 * (rest + tile.halves[p])) - targets.blur
