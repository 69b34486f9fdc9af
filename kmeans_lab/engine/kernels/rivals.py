"""Measure points that have `bounds` against their rivals alone.

Each step is its own loop over the rows, so that the processor can work on several at once.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kmeans_lab.engine.kernels import bounds
from kmeans_lab.engine.kernels.close_calls import Calls, next_list, put_off
from kmeans_lab.engine.kernels.compiler import INNER, LEAN
from kmeans_lab.engine.kernels.known import Known
from kmeans_lab.engine.kernels.lanes import LANES, fetch, load, pair_dot, spread, total
from kmeans_lab.engine.kernels.lists import list_bits, pop_bit
from kmeans_lab.engine.kernels.targets import Targets
from kmeans_lab.validation import Labels, Points


class Pairs(NamedTuple):
    """Rows and centroids, with the packed distance of each pair."""

    rows: Labels
    centroids: Labels
    distances: NDArray


@njit(**INNER)
def _new_pairs(count: int) -> Pairs:
    return Pairs(
        np.empty(count, np.uint32), np.empty(count, np.uint32), np.empty(count, np.float32)
    )


@njit(**INNER)
def by_rivals(points: Points, rows: Labels, calls: Calls, known: Known, targets: Targets) -> int:
    """Label the rows that have few rivals. Move the others to the front, and count them."""
    bounds.renew_leads(rows, known, targets.unit)
    best, n, left = _new_pairs(len(rows)), 0, 0  # each doubtful row, with its nearest so far
    for i in rows:
        rows[left], best.rows[n], best.centroids[n] = i, i, known.labels[i]
        left += known.upper[i] == np.inf
        n += (known.upper[i] < np.inf) & (not known.leads[i] > 0)
    _measure(best, n, True, known, targets)

    fars = np.empty(n, np.float32)  # no other centroid is nearer, but for rivals yet to be measured
    masks = np.empty((n, len(known.drift) // LANES), np.uint32)
    _find_rivals(best, fars, masks, known, targets)
    room = n * bounds.most_rivals(targets) + len(known.drift)
    rivals, owners = _new_pairs(room), np.empty(room, np.uint32)
    count = _pair_off(best, masks, bounds.most_rivals(targets), rivals, owners)
    _measure(rivals, count, False, known, targets)
    _compete(best, fars, rivals, owners[:count], known, targets)
    return left + _settle(points, best, fars, masks, rows[left:], calls, known, targets)


@njit(**LEAN)
def _measure(pairs: Pairs, count: int, must_fetch: bool, known: Known, targets: Targets) -> None:
    (rows, centroids, distances), ahead, pair = pairs, 1 + 512 // known.packed.shape[1], 0
    while pair < count:
        x, negated = known.packed[rows[pair]], targets.negated
        if pair + 2 < count and rows[pair + 2] == rows[pair]:  # then each load serves three
            a, b, c = centroids[pair], centroids[pair + 1], centroids[pair + 2]
            for product in _three_dots(x, negated[a], negated[b], negated[c]):
                distances[pair] = _half_square(pairs, pair, product, known, targets)
                pair += 1
        else:
            y, sums = negated[centroids[pair]], spread(0)
            later = rows[min(pair + ahead, count - 1)]
            for j in range(0, len(x), LANES):
                sums = sums + pair_dot(load(x, j), load(y, j))
                for line in range(0, LANES if must_fetch else 0, 16):  # 64 bytes come at a time
                    fetch(known.packed, later, j + line)
            distances[pair] = _half_square(pairs, pair, total(sums), known, targets)
            pair += 1
    for pair in range(count):
        distances[pair] = np.sqrt(max(distances[pair], np.float32(0)) * np.float32(2))


@njit(**LEAN)
def _three_dots(x: NDArray, a: NDArray, b: NDArray, c: NDArray) -> tuple[int, int, int]:
    with_a = with_b = with_c = spread(0)
    for j in range(0, len(x), LANES):
        part = load(x, j)
        with_a = with_a + pair_dot(part, load(a, j))
        with_b = with_b + pair_dot(part, load(b, j))
        with_c = with_c + pair_dot(part, load(c, j))
    return total(with_a), total(with_b), total(with_c)


@njit(**LEAN)
def _half_square(pairs: Pairs, pair: int, product: int, known: Known, targets: Targets) -> np.int32:
    halves = known.halves[pairs.rows[pair]] + targets.halves[pairs.centroids[pair]]
    return np.int32(halves + (product >> targets.shift))


@njit(**LEAN)
def _near(best: Pairs, index: int, targets: Targets) -> np.float32:
    """A pair is truly no farther apart than this. Rounding the score down took less than 2.5."""
    pulled = targets.pulled[best.centroids[index]]
    return best.distances[index] + np.float32(targets.blur + 2.5) + pulled


@njit(**LEAN)
def _find_rivals(
    best: Pairs, fars: NDArray, masks: NDArray, known: Known, targets: Targets
) -> None:
    for index in range(len(fars)):
        i, own, distance = best.rows[index], best.centroids[index], best.distances[index]
        fars[index] = bounds.mark_rivals(known, i, _near(best, index, targets), masks[index])
        bounds.keep_lower(known, i, own, distance - np.float32(targets.blur))


@njit(**LEAN)
def _pair_off(best: Pairs, masks: NDArray, most: int, rivals: Pairs, owners: Labels) -> int:
    """List and count the rivals. A row with too many gets none, and a distance of infinity."""
    count = np.uintp(0)
    for index in range(len(masks)):
        start = count
        for place in range(masks.shape[1]):
            mask = np.int64(masks[index, place])
            while mask:
                lane, mask = pop_bit(mask)
                rivals.rows[count], owners[count] = best.rows[index], index
                rivals.centroids[count] = place * LANES + lane
                count += np.uintp(1)
        if count - start > most:
            count, best.distances[index] = start, np.inf
    return int(np.intp(count))


@njit(**LEAN)
def _compete(
    best: Pairs, fars: NDArray, rivals: Pairs, owners: Labels, known: Known, targets: Targets
) -> None:
    blur = np.float32(targets.blur)
    for pair in range(len(owners)):
        index, c, distance = owners[pair], rivals.centroids[pair], rivals.distances[pair]
        so_far = best.distances[index]
        bounds.keep_lower(known, rivals.rows[pair], c, distance - blur)
        best.centroids[index] = c if distance < so_far else best.centroids[index]
        best.distances[index] = min(so_far, distance)
        fars[index] = min(fars[index], max(so_far, distance) - blur)


@njit(**LEAN)
def _settle(
    points: Points,
    best: Pairs,
    fars: NDArray,
    masks: NDArray,
    crowded: Labels,
    calls: Calls,
    known: Known,
    targets: Targets,
) -> int:
    """Record the winners. List and count the rows that had too many rivals."""
    count = 0
    for index in range(len(fars)):
        i, near = best.rows[index], _near(best, index, targets)
        if best.distances[index] == np.inf:
            crowded[count] = i
            count += 1
        elif fars[index] > near:
            known.labels[i] = best.centroids[index]
            known.leads[i] = (fars[index] - near) * np.float32(targets.unit)
            bounds.keep_upper(known, i, near)
        else:
            rest = bounds.mark_rivals(known, i, near, masks[index])
            found = list_bits(masks[index], next_list(calls))
            put_off(points, i, found, rest, calls, known, targets)
    return count
