"""What a fit needs of its points, wherever they are: `InMemory` and `InChunks` both provide it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import dask.array as da
    import numpy as np
    from numpy.typing import NDArray

    from kmeans_lab.engine.memory import InMemory
    from kmeans_lab.validation import Points

type PerRow = NDArray | da.Array  # a result for each row stays where the rows are


class Source(Protocol):
    """Weighted points that can be visited piece by piece."""

    shape: tuple[int, int]

    def map[Result](self, function: Callable[..., Result], *arguments: object) -> Iterable[Result]:
        """`function(piece, *arguments)` for each piece in order, a piece being an `InMemory`."""

    def condensed(self, k: int) -> Source:
        """What a fit works on: no rows of weight 0, and perhaps equal rows merged into one."""

    def expanded(self, labels: PerRow, centroids: Points) -> PerRow:
        """The labels of the rows that these were condensed from."""

    def at_hand(self, k: int, size: int, rng: np.random.Generator) -> InMemory:
        """Points to choose a start from: all if they are in memory, or else about `size`."""

    def step(self) -> TallyingStep:
        """A new step, for one run of the loop."""

    def labels(self, centroids: Points) -> PerRow:
        """Each point's nearest centroid."""

    def distances(self, centroids: Points) -> PerRow:
        """The distance, not squared, from every point to every centroid, as an (n, k) array."""

    def inertia(self, centroids: Points) -> float:
        """The weighted sum of squared distances from each point to its nearest centroid."""


class TallyingStep(Protocol):
    """A `lloyd.Step` that also shows the weight of each cluster at its latest update."""

    sizes: NDArray

    def assign(self, centroids: Points) -> tuple[PerRow, int]: ...

    def update(self, labels: PerRow, centroids: Points) -> Points: ...

    def inertia(self, labels: PerRow, centroids: Points) -> float: ...
