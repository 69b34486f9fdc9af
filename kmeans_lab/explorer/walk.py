"""A run of Lloyd's loop, cut into half rounds that can be walked forwards and back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from kmeans_lab.explorer.learner import Fault
from kmeans_lab.forms import broadcast
from kmeans_lab.lloyd import FunctionStep, lloyd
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
        self._ahead = _frames(FunctionStep(points, assign, update), start)
        self._fault = ""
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
                self.problem = self._fault = self._fault or str(fault) or "Start again to go on."
                return
        self.step += 1

    def back(self) -> None:
        self.step = max(self.step - 1, 0)
        self.problem = ""


def _frames(step: FunctionStep, start: Points) -> Iterator[Frame]:
    nowhere = np.full(len(step.points), -1, dtype=np.int8)
    frame = Frame(start, nowhere, None, "The centroids are placed. No point has a cluster yet.")
    yield frame
    for snapshot in lloyd(step, start, MOST_ROUNDS):
        centroids, labels = snapshot.centroids, snapshot.labels.astype(np.int8)
        if snapshot.round > 0:  # a snapshot comes after an update and an assign: show both
            inertia = broadcast.inertia(step.points, frame.labels, centroids)
            sentence = _updated(frame, centroids) + _rise(frame, inertia)
            frame = Frame(centroids, frame.labels, inertia, sentence)
            yield frame
        sentence = _assigned(snapshot.round, snapshot.changed) + _rise(frame, snapshot.inertia)
        last = snapshot.changed == 0 or snapshot.round == MOST_ROUNDS
        frame = Frame(centroids, labels, snapshot.inertia, sentence, last)
        yield frame


def _assigned(round: int, changed: int) -> str:
    if round == 0:
        return "Assign: every point joined a centroid and took its colour."
    if changed == 0:
        return "Assign: no point changed cluster, so k-means has converged."
    gave_up = f" Stopped after {round} rounds without converging." if round == MOST_ROUNDS else ""
    return f"Assign: {count(changed, 'point')} changed cluster.{gave_up}"


def _updated(before: Frame, centroids: Points) -> str:
    moved = int((centroids != before.centroids).any(axis=1).sum())
    empty = len(centroids) - len(np.unique(before.labels))
    sentence = f"Update: {count(moved, 'centroid')} moved."
    return f"{sentence} {count(empty, 'centroid')} had no points." if empty else sentence


def _rise(before: Frame, inertia: float) -> str:
    rose = before.inertia is not None and inertia > before.inertia * (1 + 1e-6) + 1e-12
    return " Inertia rose, which a correct step never allows." if rose else ""


def count(number: int, noun: str) -> str:
    """A number of things, in words.

    >>> count(1, "point"), count(1400, "point")
    ('1 point', '1,400 points')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
