"""The points and the step for a Dask array: map over the chunks, then add up.

A task's result depends only on its chunk and its arguments, so if a worker is lost, Dask simply
runs its tasks again. To save time, a worker keeps each chunk's labels and leads on its `shelf`.
"""

from collections.abc import Callable
from copy import deepcopy
from functools import partial, reduce
from operator import add
from typing import Any
from uuid import uuid4

import dask
import dask.array as da
import numpy as np

from kmeans_lab.engine import shelf
from kmeans_lab.engine.inputs import in_memory, unchecked
from kmeans_lab.engine.memory import InMemory
from kmeans_lab.engine.seeding import plus_plus_rows, sample
from kmeans_lab.engine.source import PerRow
from kmeans_lab.engine.sparse import SparseRows
from kmeans_lab.engine.step import FastStep, Ledger, refilled
from kmeans_lab.engine.tally import Tally
from kmeans_lab.validation import Points


class InChunks:
    """A Dask array and its weights, cut into chunks of whole rows. Nothing is computed yet."""

    def __init__(self, points: da.Array, weights: Any) -> None:
        if not isinstance(points, da.Array):
            raise TypeError("X is not a Dask array; for a Dask DataFrame, use X.to_dask_array().")
        if points.ndim != 2 or not points.shape[1] > 0:
            raise ValueError(
                f"X must have rows and a known number of columns, but has shape {points.shape}; "
                "use X[:, None] for a single column, or X.compute_chunk_sizes()."
            )
        self.points = points.rechunk({1: -1})
        chunks = self.points.to_delayed().ravel()
        shares = [None] * len(chunks) if weights is None else self._cut_alike(weights)
        self.pieces = list(zip(chunks, shares))
        self.is_checked = False  # the first pass checks every value
        self.shape: tuple[int, int] = points.shape

    def _cut_alike(self, weights: Any) -> list[Any]:
        weights, rows = da.asarray(weights), self.points.chunks[0]
        if weights.ndim == 0:
            return [weights] * len(rows)
        if np.isnan(sum(rows) + weights.size):
            raise ValueError(
                "sample_weight cannot be lined up with chunks of unknown size; "
                "call .compute_chunk_sizes() on X and on sample_weight first."
            )
        if weights.shape != (sum(rows),):
            raise ValueError(
                f"X has {sum(rows)} rows, but sample_weight has shape {weights.shape}; "
                "give one weight for each row."
            )
        return list(weights.rechunk((rows,)).to_delayed())

    def condensed(self, k: int) -> "InChunks":
        """Count the rows of weight above 0, the only ones that `map` visits. One pass."""
        self.shape = sum(self.map(len)), self.shape[1]
        return self

    def expanded(self, labels: PerRow, centroids: Points) -> PerRow:
        return labels  # they are worked out for every row, when they are asked for

    def at_hand(self, k: int, size: int, rng: np.random.Generator) -> InMemory:
        """k-means++ on all the chunks would take k passes. Each sample here guides a better one."""
        size = min(size, max(self.shape[0] // 4, 40 * k))
        data = sample(self, np.zeros((1, self.shape[1])), size, rng)
        for _ in range(2):
            guides = data.rows(list(plus_plus_rows(data, k, rng)))
            data = sample(self, guides, size, rng)
        return data

    def step(self) -> "ChunkStep":
        return ChunkStep(self)

    def map[Result](self, function: Callable[..., Result], *arguments: object) -> list[Result]:
        return list(self.map_each(function, lambda place: arguments).values())

    def map_each[Result](
        self, function: Callable[..., Result], arguments: Callable[[int], tuple]
    ) -> dict[int, Result]:
        """One task for each chunk, with the arguments for its place. Only the results come back."""
        tasks = []
        for place, piece in enumerate(self.pieces):
            visit = partial(_visit, function, arguments(place), place, self.is_checked)
            tasks.append(dask.delayed(visit, name="kmeans", pure=False, traverse=False)(*piece))
        results = dask.compute(*tasks)
        self.is_checked = True
        return {place: result[0] for place, result in enumerate(results) if result}

    def labels(self, centroids: Points) -> da.Array:
        return self._lazily(InMemory.labels, centroids, drop_axis=1)

    def distances(self, centroids: Points) -> da.Array:
        chunks = self.points.chunks[0], (len(centroids),)
        return self._lazily(InMemory.distances, centroids, chunks=chunks)

    def _lazily(self, method: Callable[..., Any], centroids: Points, **layout: Any) -> da.Array:
        visit = partial(_apply, method, centroids)
        meta = visit(np.zeros((0, centroids.shape[1]), dtype=self.points.dtype))
        return self.points.map_blocks(visit, meta=meta, **layout)

    def inertia(self, centroids: Points) -> float:
        return sum(self.map(InMemory.inertia, centroids))


def _visit[Result](
    function: Callable[..., Result],
    arguments: tuple,
    place: int,
    is_checked: bool,
    points: Any,
    weights: Any,
) -> list[Result]:
    piece = (unchecked if is_checked else in_memory)(points, weights, name=f"chunk {place} of X")
    piece = piece.weighty()
    piece.place = place
    return [function(piece, *arguments)] if len(piece) else []


def _apply(method: Callable[..., Any], centroids: Points, points: Any) -> Any:
    piece = in_memory(points, name="a chunk of X")
    return getattr(piece, method.__name__)(centroids)  # sparse rows have their own version


class ChunkStep:
    """`FastStep` on every chunk. Its labels are lazy: only tallies and counts travel."""

    def __init__(self, chunks: InChunks) -> None:
        self.chunks, self.run, self.round = chunks, uuid4().hex, 0
        self.previous: Points | None = None
        self.ledgers: dict[int, Ledger | None] = {}

    def assign(self, centroids: Points) -> tuple[da.Array, int]:
        def arguments(place: int) -> tuple:
            tag = shelf.Tag(self.run, place, self.round)
            return tag, self.ledgers.get(place), self.previous, centroids

        results = self.chunks.map_each(_one_round, arguments)
        tallies, changes, ledgers = zip(*results.values())
        self.tally, self.ledgers = reduce(add, tallies), dict(zip(results, ledgers))
        self.previous, self.round = centroids, self.round + 1
        return self.chunks.labels(centroids), sum(changes)

    def update(self, labels: PerRow, centroids: Points) -> Points:
        self.sizes = self.tally.sizes
        return refilled(self.chunks, self.tally.means(centroids), self.sizes, centroids)

    def inertia(self, labels: PerRow, centroids: Points) -> float:
        """A run ends with this, so it also clears the shelves."""
        is_latest = centroids is self.previous
        return sum(self.chunks.map(_inertia, self.run, self.round if is_latest else -1, centroids))


def _one_round(
    piece: InMemory,
    tag: shelf.Tag,
    ledger: Ledger | None,
    previous: Points | None,
    centroids: Points,
) -> tuple[Tally, int, Ledger | None]:
    n, k = len(piece), len(centroids)
    if isinstance(piece, SparseRows):  # they have no leads to keep
        labels = piece.labels(centroids)
        changed = n if previous is None else np.count_nonzero(labels != piece.labels(previous))
        return piece.tally(labels, k), int(changed), None
    step = FastStep(piece)
    if kept := shelf.take(tag):
        step.labels, step.nearest = kept
        step.nearest.points = piece.points
    elif previous is not None:
        step.labels = piece.labels(previous)
    step.ledger = deepcopy(ledger)  # a task that is run again must find its arguments unchanged
    _, changed = step.assign(centroids)
    step.nearest.points = None  # Dask decides whether the chunk itself stays in memory
    size = step.labels.nbytes + step.nearest.nbytes
    shelf.put(tag._replace(round=tag.round + 1), (step.labels, step.nearest), size)
    return step.tally(k), changed, step.ledger


def _inertia(piece: InMemory, run: str, round: int, centroids: Points) -> float:
    labels, _ = shelf.take(shelf.Tag(run, piece.place, round)) or (None, None)
    return piece.inertia(centroids, labels)
