"""The four kernels of `plain` again, compiled by Numba. Each gives the same bits as its namesake.

Importing this module compiles it, or loads it from Numba's cache. The kernels copy a tile of
points at a time, transposed, so that the innermost loop runs across points and one vector
instruction serves 4 to 16 of them. They release the GIL, and `threads` shares out the work.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import float32, float64, int32, intp, njit, typeof, types, uint8
from numpy.typing import NDArray

from kmeans_lab.engine.plain import Moves
from kmeans_lab.engine.screen import Screen, doubt, screen_for
from kmeans_lab.engine.threads import CELLS, blocks
from kmeans_lab.validation import Labels, Points

TILE = 128  # points
inline = njit(inline="always")


def kernel(*arguments: Any, **options: Any) -> Callable[..., Any]:
    """Compile now, for each type of points: the first argument, which may have any layout."""
    signatures = [(given(kind, 2, "A"), *arguments) for kind in (float64, float32, uint8)]
    options |= {"nogil": True, "error_model": "numpy"}

    def compile(function: Callable[..., Any]) -> Any:
        try:
            return njit(signatures, cache=True, **options)(function)
        except RuntimeError:  # Numba found no folder that it may write to
            return njit(signatures, **options)(function)

    return compile


def given(kind: Any, dimensions: int, layout: str = "C") -> Any:
    """The type of an array that a kernel only reads."""
    return types.Array(kind, dimensions, layout, readonly=True)


def padded(table: NDArray, rows: int, columns: int) -> NDArray:
    """A copy, filled out with zeros to a multiple of so many rows and columns."""
    k, d = table.shape
    result = np.zeros((k + -k % rows, d + -d % columns), dtype=table.dtype)
    result[:k, :d] = table
    return result


@inline
def _row(table: NDArray, i: int, j: int) -> tuple:
    return table[i, j], table[i, j + 1], table[i, j + 2], table[i, j + 3]


@inline
def _column(table: NDArray, i: int, j: int) -> tuple:
    return table[i, j], table[i + 1, j], table[i + 2, j], table[i + 3, j]


@inline
def _plus_products(total: float, x: tuple, c: tuple) -> float:
    return total + x[0] * c[0] + x[1] * c[1] + x[2] * c[2] + x[3] * c[3]


@inline
def _plus_squares(total: float, x: tuple, c: tuple) -> float:
    return total + (x[0] - c[0]) ** 2 + (x[1] - c[1]) ** 2 + (x[2] - c[2]) ** 2 + (x[3] - c[3]) ** 2


@kernel(given(float64, 2), float64[:, ::1])
def _distances(points: Points, centroids: Points, out: Points) -> None:
    tile, sums = np.zeros((centroids.shape[1], TILE)), np.zeros(TILE)
    for start in range(0, len(points), TILE):
        batch = points[start : start + TILE]
        for j in range(points.shape[1]):
            for p in range(len(batch)):
                tile[j, p] = batch[p, j]
        for c in range(len(centroids)):
            for j in range(0, len(tile), 4):
                centroid = _row(centroids, c, j)
                for p in range(TILE):
                    sums[p] = _plus_squares(sums[p], _column(tile, j, p), centroid)
            row = out[c, start : start + TILE]
            for p in range(len(row)):
                row[p], sums[p] = sums[p], 0


def distances(points: Points, centroids: Points) -> Points:
    out = np.empty((len(centroids), len(points)))
    _distances(points, padded(centroids, 1, 4), out)
    return out


@kernel(given(int32, 1), given(float64, 2))
def errors(points: Points, labels: Labels, centroids: Points) -> NDArray:
    out = np.empty(len(points))
    for i in range(len(points)):
        label, total = np.uintp(labels[i]), 0.0  # unsigned: no test for a negative index
        for j in range(points.shape[1]):
            total += (points[i, j] - centroids[label, j]) ** 2
        out[i] = total
    return out


@kernel(given(float64, 1, "A"), given(intp, 1), given(int32, 1), given(float64, 2), float64[:, ::1])
def add(
    points: Points, weights: NDArray, rows: Labels, labels: Labels, anchors: Points, totals: Points
) -> None:
    d = points.shape[1]
    for index in range(len(rows)):
        i, label, square = np.uintp(rows[index]), np.uintp(labels[index]), 0.0
        weight = weights[i]
        for j in range(d):
            offset = points[i, j] - anchors[label, j]
            totals[label, j] += weight * offset
            square += offset**2
        totals[label, d] += weight * square
        totals[label, d + 1] += weight


@njit
def _unsettled(labels: Labels, leads: NDArray, losses: NDArray) -> Labels:
    """Shorten every lead, and list the rows that have none left."""
    rows, count = np.empty(len(labels), dtype=np.intp), 0
    for i in range(len(labels)):
        leads[i] = leads[i] * np.float32(1 - 2**-22) - losses[np.uintp(labels[i] + 1)]
        rows[np.uintp(count)] = i
        count += leads[i] <= 0  # no branch for the processor to guess wrong
    return rows[:count]


@njit(fastmath={"contract"})
def _two_best(tile: NDArray, lengths: NDArray, factors: NDArray, terms: NDArray) -> tuple:
    """For each point of a tile: the lowest score, whose it is, and the second lowest.

    Four centroids by four columns at a time, so that each number loaded is used four times.
    """
    scores = np.empty((4, TILE), dtype=np.float32)
    best, second = np.full(TILE, np.inf, np.float32), np.full(TILE, np.inf, np.float32)
    winners = np.zeros(TILE, dtype=np.int32)
    for c in range(0, len(factors), 4):
        for i in range(4):
            slope, constant = terms[c + i, 0], terms[c + i, 1]
            for p in range(TILE):
                scores[i, p] = slope * lengths[p] + constant
        for j in range(0, len(tile), 4):
            c0, c1 = _row(factors, c, j), _row(factors, c + 1, j)
            c2, c3 = _row(factors, c + 2, j), _row(factors, c + 3, j)
            for p in range(TILE):
                x = _column(tile, j, p)
                scores[0, p] = _plus_products(scores[0, p], x, c0)
                scores[1, p] = _plus_products(scores[1, p], x, c1)
                scores[2, p] = _plus_products(scores[2, p], x, c2)
                scores[3, p] = _plus_products(scores[3, p], x, c3)
        for p in range(TILE):
            low, next_low, winner = best[p], second[p], winners[p]
            for i in range(4):
                score = scores[i, p]
                wins = score < low
                loser = low if wins else score
                next_low = loser if loser < next_low else next_low
                winner = np.int32(c + i) if wins else winner
                low = score if wins else low
            best[p], second[p], winners[p] = low, next_low, winner
    return best, winners, second


_doubt = inline(doubt)


@njit(error_model="numpy")
def _judge(tile: NDArray, screen: Screen, factors: NDArray, terms: NDArray) -> tuple:
    """The label and the lead of each point of a tile. A close call gets the label -1."""
    lengths, leads = np.zeros(TILE, dtype=np.float32), np.empty(TILE, dtype=np.float32)
    for j in range(len(tile)):
        for p in range(TILE):
            lengths[p] += tile[j, p] ** 2
    for p in range(TILE):
        lengths[p] = np.sqrt(lengths[p])
    best, winners, second = _two_best(tile, lengths, factors, terms)
    for p in range(TILE):
        leads[p] = screen.lengths[np.uintp(winners[p])]
    error, unit = screen.error, 1 / screen.scale
    for p in range(TILE):
        highest = best[p] + _doubt(lengths[p], leads[p], error)
        winners[p] = winners[p] if second[p] > highest else -1
        square = np.float64(lengths[p]) ** 2
        near = np.sqrt(np.float32(highest + square * (1 + error)))
        far = np.sqrt(np.float32(second[p] + square * (1 - error)))
        lead = (far * (1 - 1e-6) - near) * unit
        leads[p] = (lead if lead < 1e38 else 1e38) if lead > 0 else 0
    return winners, leads


@kernel(
    int32[::1], float32[::1], given(float32, 1), typeof(screen_for(np.zeros((2, 2)))),
    given(float32, 2), given(float32, 2),
)  # fmt: skip
def _relabel(
    points: Points,
    labels: Labels,
    leads: NDArray,
    losses: NDArray,
    screen: Screen,
    factors: NDArray,
    terms: NDArray,
) -> Moves:
    rows = _unsettled(labels, leads, losses)
    moved, old, count = np.empty_like(rows), np.empty(len(rows), dtype=np.int32), np.uintp(0)
    tile = np.zeros((factors.shape[1], TILE), dtype=np.float32)
    for start in range(0, len(rows), TILE):
        batch = rows[start : start + TILE]
        for j in range(points.shape[1]):
            origin = screen.origin[j]
            for p in range(len(batch)):
                tile[j, p] = (points[np.uintp(batch[p]), j] - origin) * screen.scale
        new_labels, new_leads = _judge(tile, screen, factors, terms)
        for p in range(len(batch)):
            i = np.uintp(batch[p])
            moved[count], old[count] = i, labels[i]
            count += np.uintp((new_labels[p] != labels[i]) | (new_labels[p] < 0))
            labels[i], leads[i] = new_labels[p], new_leads[p]
    return moved[:count].copy(), old[:count].copy()


class Nearest:
    """Finds each point's nearest centroid, but skips the points that cannot have changed.

    A point's lead is at most its distance to the second nearest centroid minus that to the
    nearest. By the triangle inequality, a round shortens it by no more than the nearest
    centroid's move plus the longest move of any other (Hamerly's bounds, as one number).
    While some lead is left, the label stands.
    """

    def __init__(self, centroids: Points, previous: Points | None) -> None:
        self.centroids, self.screen = centroids, screen_for(centroids)
        self.factors = padded(self.screen.factors[:, :-2], 4, 4)
        self.terms = padded(self.screen.factors[:, -2:], 4, 1)
        self.terms[len(centroids) :, 1] = np.inf  # the padding never wins
        self.losses = np.zeros(1 + len(centroids), dtype=np.float32)  # for the labels -1, 0, 1...
        if previous is not None:
            moves = np.sqrt(((centroids - previous) ** 2).sum(axis=1))
            losses = moves + moves.max()
            losses[moves.argmax()] = np.sort(moves)[-2:].sum()
            self.losses[1:] = np.minimum(losses * (1 + 1e-6) + 1e-37, 2e38)  # rounded up

    def relabel(self, points: Points, labels: Labels, leads: NDArray) -> Moves:
        moved, old = _relabel(
            points, labels, leads, self.losses, self.screen, self.factors, self.terms
        )
        close = moved[labels[moved] < 0]
        if len(close) == 0:
            return moved, old
        for part in blocks(len(close), CELLS // sum(self.centroids.shape)):
            rows = close[part]
            squares = distances(points[rows], self.centroids)
            labels[rows], near = squares.argmin(axis=0), np.sqrt(squares.min(axis=0))
            squares[labels[rows], np.arange(len(rows))] = np.inf
            leads[rows] = (np.sqrt(squares.min(axis=0)) * (1 - 1e-6) - near).clip(0, 1e38)
        changed = labels[moved] != old
        return moved[changed], old[changed]
