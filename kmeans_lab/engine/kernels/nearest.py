"""`reference.Nearest` again, compiled. Each point goes only as far down this list as it must:

1. Its lead shows that its label stands.
2. If it has `bounds`, they show that, or its `packed` copy is measured against a few `rivals`.
3. Its packed copy is measured against every centroid, in one of the `tiles`.
4. It is one of the `close_calls`, and the row itself is measured.
"""

import numpy as np
from numba import boolean, intp, njit
from numpy.typing import NDArray

from kmeans_lab.engine.kernels import bounds, tiles
from kmeans_lab.engine.kernels.close_calls import Calls, decide, new_calls, next_list, put_off
from kmeans_lab.engine.kernels.compiler import LEAN, kernel
from kmeans_lab.engine.kernels.known import Known, new_known, part_of
from kmeans_lab.engine.kernels.lanes import LANES, load, not_above, store, take
from kmeans_lab.engine.kernels.lists import list_bits, pop_bit
from kmeans_lab.engine.kernels.packed import pack, ruler_for
from kmeans_lab.engine.kernels.reference import Moves
from kmeans_lab.engine.kernels.rivals import by_rivals
from kmeans_lab.engine.kernels.targets import KNOWN, TARGETS, Targets, targets_for
from kmeans_lab.validation import Labels, Points

SHORTER = np.float32(1 - 2**-22)  # so that a subtraction from the product rounds down


class Nearest:
    def __init__(self, points: Points, *, once: bool = False) -> None:
        self.points, self.leads = points, np.zeros(len(points), dtype=np.float32)
        self.room = 0 if once else points.nbytes + 2**26  # bytes, for packed rows and bounds
        self.rounds = 0

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.known)

    def aim(self, centroids: Points) -> None:
        if not self.rounds:
            self.known = new_known(self.leads, self.points.shape[1], len(centroids), self.room)
            self.ruler, self.before = ruler_for(self.points, centroids), centroids.copy()
        self.targets = targets_for(centroids, self.before, self.ruler, self.known)
        self.before = self.targets.exact
        self.rounds += 1

    def relabel(self, labels: Labels, rows: slice) -> Moves:
        known = Known(labels, *self.known[1:])
        return _relabel(self.points, known, self.targets, rows.start, rows.stop, self.rounds == 1)


@njit(**LEAN)
def _shorten(known: Known, losses: NDArray, masks: NDArray) -> None:
    """Shorten every lead, and mark the rows that have none left."""
    labels, leads, whole = known.labels, known.leads, len(known.labels) // LANES
    for index in range(whole):
        lead = load(leads, index * LANES) * SHORTER - take(losses[1:], labels, index * LANES)
        store(leads, index * LANES, lead)
        masks[index] = not_above(lead, 0)
    masks[whole] = 0
    for i in range(whole * LANES, len(labels)):
        leads[i] = leads[i] * SHORTER - losses[labels[i] + 1]
        masks[whole] |= (not leads[i] > 0) << (i % LANES)


@njit(**LEAN)
def _compare(labels: Labels, was: Labels, masks: NDArray) -> None:
    """Mark the rows whose labels differ."""
    whole = len(labels) // LANES
    for index in range(whole):
        a, b = load(labels, index * LANES), load(was, index * LANES)
        masks[index] = not_above(a, b) ^ not_above(b, a)
    masks[whole] = 0
    for i in range(whole * LANES, len(labels)):
        masks[whole] |= (labels[i] != was[i]) << (i % LANES)


@njit(**LEAN)
def _by_tiles(
    points: Points,
    rows: Labels,
    count: int,
    tile: tiles.Tile,
    calls: Calls,
    known: Known,
    targets: Targets,
) -> None:
    """Label the first `count` rows, and renew their bounds if there is room for any."""
    labels, leads, unit = known.labels, known.leads, np.float32(targets.unit)
    for place in range(count, count + 2 * LANES):  # the last row fills out the last tile
        rows[place] = rows[max(count - 1, 0)]
    for start in range(0, count, LANES):
        batch = rows[start:]
        tiles.fill(tile, known.packed, batch)
        tiles.judge(tile, targets)
        for p in range(LANES):
            i = batch[p]
            labels[i], leads[i] = tile.winners[p], (tile.fars[p] - tile.nears[p]) * unit
        if len(known.upper):
            bounds.keep_tile(known, batch, tile, targets)
        unclear = not_above(load(tile.fars, 0), load(tile.nears, 0))
        unclear &= (1 << min(LANES, count - start)) - 1  # but not those that only fill it out
        while unclear:
            p, unclear = pop_bit(unclear)
            found, rest = tiles.list_rivals(tile, p, targets, next_list(calls))
            put_off(points, batch[p], found, rest, calls, known, targets)


@kernel(KNOWN, TARGETS, intp, intp, boolean)
def _relabel(
    points: Points, whole: Known, targets: Targets, first: int, end: int, is_new: bool
) -> Moves:
    """A few rows at a time, so that they stay in the processor's cache from step to step."""
    k, width, is_kept = len(targets.exact), whole.packed.shape[1], len(whole.packed) > 0
    size = min(max(2**16 // (width + len(whole.drift) // 2), 128), 2048) // LANES * LANES
    scratch = np.zeros((0 if is_kept else min(size, end - first) + 8, width), np.int32)
    tile, calls = tiles.new_tile(width, k), new_calls(k)
    rows, was = np.zeros(size + 2 * LANES, np.uint32), np.empty(size, np.int32)
    all_masks = np.empty(size // LANES + 1, np.uint32)
    moved, old, changed = np.empty(end - first, np.intp), np.empty(end - first, np.int32), 0
    for start in range(first, end, size):
        part = slice(start, min(start + size, end))
        some, known = points[part], part_of(whole, part, scratch)
        labels, masks = known.labels, all_masks[: len(some) // LANES + 1]
        for i in range(len(labels)):
            was[i] = labels[i]

        _shorten(known, targets.losses, masks)
        count = list_bits(masks, rows)
        if is_new or not is_kept:
            pack(some, rows[:count], targets.ruler, known.packed)
        if len(known.upper):
            count = by_rivals(some, rows[:count], calls, known, targets)
        _by_tiles(some, rows, count, tile, calls, known, targets)
        decide(some, calls, known, targets)

        _compare(labels, was, masks)
        for i in rows[: list_bits(masks, rows)]:
            moved[np.uintp(changed)], old[np.uintp(changed)] = start - first + i, was[i]
            changed += 1
    return moved[:changed], old[:changed]
