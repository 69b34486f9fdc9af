"""A run of Lloyd's loop, cut into half rounds that can be walked forwards and back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from kmeans_lab.explorer.learner import Fault, agree, nearest
from kmeans_lab.forms import broadcast
from kmeans_lab.lloyd import FunctionStep, Snapshot, lloyd
from kmeans_lab.validation import Labels, Points

MOST_ROUNDS = 300


@dataclass(frozen=True, eq=False)
class Frame:
    """How things stand after one step, and a sentence that says what the step did."""

    centroids: Points
    labels: Labels  # -1 until the first assign
    inertia: float | None
    sentence: str
    last: bool = False


class Walk:
    """Step 0 is the start, odd steps assign and even steps update. Each is run when reached."""

    def __init__(
        self, points: Points, start: Points, assign: Callable[..., Any], update: Callable[..., Any]
    ) -> None:
        self._ahead = _frames(points, start, assign, update)
        self._fault = "This run was interrupted. Move a centroid to begin another."
        self.frames = [next(self._ahead)]
        self.step = 0
        self.problem = ""  # why the latest attempt to go forward failed

    @property
    def now(self) -> Frame:
        return self.frames[self.step]

    @property
    def ended(self) -> bool:
        return self.now.last or bool(self.problem)

    def forward(self) -> None:
        if self.now.last:
            return
        if self.step + 1 == len(self.frames):
            try:
                self.frames.append(next(self._ahead))
            except (Fault, StopIteration) as fault:  # a loop that has failed stays stopped
                self.problem = self._fault = str(fault) or self._fault
                return
        self.step += 1

    def back(self) -> None:
        self.step = max(self.step - 1, 0)
        self.problem = ""


def _frames(
    points: Points, start: Points, assign: Callable[..., Any], update: Callable[..., Any]
) -> Iterator[Frame]:
    nowhere = np.full(len(points), -1, dtype=np.int8)  # a byte each, as every step is kept
    frame = Frame(start, nowhere, None, "Start: the centroids are placed, and nothing is assigned.")
    yield frame
    for now in lloyd(FunctionStep(points, assign, update), start, MOST_ROUNDS):
        if now.round > 0:  # a snapshot comes after an update and an assign: show both
            inertia = broadcast.inertia(points, frame.labels, now.centroids)
            sentence = _updated(points, frame, now.centroids) + _rise(frame, inertia)
            frame = Frame(now.centroids, frame.labels, inertia, sentence)
            yield frame
        best = now.inertia
        if assign is not nearest:
            best = broadcast.inertia(points, nearest(points, now.centroids), now.centroids)
        sentence = _assigned(now, not _exceeds(now.inertia, best)) + _rise(frame, now.inertia)
        last = now.changed == 0 or now.round == MOST_ROUNDS
        frame = Frame(now.centroids, now.labels.astype(np.int8), now.inertia, sentence, last)
        yield frame


def _assigned(now: Snapshot, all_nearest: bool) -> str:
    if now.round == 0:
        news = f"every point joined {'its nearest' if all_nearest else 'a'} centroid."
    elif now.changed == 0:
        news = "no point changed cluster, so the run has converged."
    else:
        news = f"{count(now.changed, 'point')} changed cluster."
        if now.round == MOST_ROUNDS:
            news += f" Stopped after {MOST_ROUNDS} rounds without converging."
    return f"Assign: {news}{'' if all_nearest else ' Not all are with their nearest centroid.'}"


def _updated(points: Points, before: Frame, centroids: Points) -> str:
    if agree(centroids, broadcast.update(points, before.labels, before.centroids), points):
        news = "each centroid moved to the mean of its points."
    else:
        moved = int((centroids != before.centroids).any(axis=1).sum())
        news = f"{count(moved, 'centroid')} moved. Not all are at the mean of their points."
    empty = len(centroids) - len(np.unique(before.labels))
    return f"Update: {news}" + (f" {count(empty, 'centroid')} had no points." if empty else "")


def _rise(before: Frame, inertia: float) -> str:
    rose = before.inertia is not None and _exceeds(inertia, before.inertia)
    return " Inertia rose, which never happens in k-means." if rose else ""


def _exceeds(inertia: float, other: float) -> bool:
    """Is it higher by more than rounding can explain?"""
    return inertia > other * (1 + 1e-6) + 1e-20


def count(number: int, noun: str) -> str:
    """A number of things, in words.

    >>> count(1, "point"), count(1400, "point")
    ('1 point', '1,400 points')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
