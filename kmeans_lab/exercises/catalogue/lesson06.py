"""Exercises for lesson 06."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kmeans_lab.exercises.declare import exercise, mistake, raising
from kmeans_lab.validation import Labels, Points

NAME = "point_silhouette"


@exercise(
    NAME,
    probes=lambda rng: [
        (np.array([[0.0, 0], [3, 4], [6, 8], [8, 6], [0, 20]]), np.array([0, 0, 1, 1, 1]), 0),
        *((rng.normal(size=(12, 4)), np.arange(12) % 3, row) for row in (1, 5, 6, 11)),
    ],
    edge_cases=[(np.array([[0.0], [0], [3], [9], [11]]), np.array([0, 0, 0, 1, 1]), 0)],
    hints=[
        "Find the distance from `points[row]` to every point, then use masks on the labels.",
        "The point is 0 from itself, so for a, divide its cluster's sum by the size less one. "
        "For b, take the mean for each other cluster, and keep the smallest.",
    ],
)
def point_silhouette(points: Points, labels: Labels, row: int) -> float:
    """Return the silhouette of points[row]."""
    distances = np.sqrt(((points - points[row]) ** 2).sum(axis=1))
    own = labels == labels[row]
    a = distances[own].sum() / (own.sum() - 1)
    b = min(distances[labels == other].mean() for other in set(labels[~own]))
    return (b - a) / max(a, b)


def _variant(power: int = 1, itself: int = 0, pooled: bool = False) -> Callable[..., Any]:
    def wrong(points: Points, labels: Labels, row: int) -> float:
        distances = np.linalg.norm(points - points[row], axis=1) ** power
        own = labels == labels[row]
        others = [~own] if pooled else [labels == other for other in set(labels[~own])]
        a = distances[own].sum() / (own.sum() - 1 + itself)
        b = min(distances[other].mean() for other in others)
        return (b - a) / max(a, b)

    return wrong


mistake(NAME, "squared", "The silhouette uses true distances, with the root.")(_variant(power=2))
mistake(NAME, "itself counted", "The point is not its own neighbour.")(_variant(itself=1))
mistake(NAME, "others pooled", "b belongs to one cluster, the nearest.")(_variant(pooled=True))


@mistake(NAME, "own cluster for b", "b belongs to another cluster. Leave the point's own out.")
def _(points: Points, labels: Labels, row: int) -> float:
    distances = np.linalg.norm(points - points[row], axis=1)
    totals, sizes = np.bincount(labels, distances), np.bincount(labels)
    a, b = totals[labels[row]] / (sizes[labels[row]] - 1), (totals / sizes).min()
    return (b - a) / max(a, b)


@mistake(NAME, "twins dropped", "Another point in the same place still counts, at distance 0.")
def _(points: Points, labels: Labels, row: int) -> float:
    kept = [row, *np.flatnonzero((points != points[row]).any(axis=1))]
    return point_silhouette(points[kept], labels[kept], 0)


@exercise(
    "choose_k",
    probes=[
        ([0.1, 0.5, 0.52], [0.05, 0.05, 0.05]),
        ([0.1, 0.4, 0.9], [0.05, 0.05, 0.05]),
        ([0.3, 0.2, 0.6, 0.5], [0.02, 0.02, 0.02, 0.02]),
        ([0.1, 0.3, 0.8, 0.7], [0.3, 0.01, 0.01, 0.01]),
    ],
    edge_cases=[([0.25, 0.5, 1.0], [0.25, 0.25, 0.25])],
    hints=[
        "Loop over every index but the last, and compare it with the next.",
        "Index 0 is k = 1, so return `index + 1`. After the loop, return `len(gaps)`.",
    ],
)
def choose_k(gaps: list[float], errors: list[float]) -> int:
    """Return the k that the gap rule chooses."""
    for index in range(len(gaps) - 1):
        if gaps[index] >= gaps[index + 1] - errors[index + 1]:
            return index + 1
    return len(gaps)


@mistake("choose_k", "index for k", "That is the position in the list, which starts at k = 1.")
def _(gaps: list[float], errors: list[float]) -> int:
    return choose_k(gaps, errors) - 1


@mistake("choose_k", "highest gap", "The rule stops at the first k that is good enough.")
def _(gaps: list[float], errors: list[float]) -> int:
    return gaps.index(max(gaps)) + 1


@mistake("choose_k", "errors ignored", "The next k has to win by more than its error bar.")
def _(gaps: list[float], errors: list[float]) -> int:
    return choose_k(gaps, [0] * len(gaps))


@mistake("choose_k", "own error", "The error bar that counts is the next k's.")
def _(gaps: list[float], errors: list[float]) -> int:
    return choose_k(gaps, [0, *errors])


@mistake("choose_k", "index for k", "That is the position in the list, which starts at k = 1.")
def _(gaps: list[float], errors: list[float]) -> int:
    k = choose_k(gaps, errors)
    return k if k == len(gaps) else k - 1


@mistake("choose_k", "last k missed", "If no k is good enough, the answer is the very last.")
def _(gaps: list[float], errors: list[float]) -> int:
    return min(choose_k(gaps, errors), len(gaps) - 1)


@mistake("choose_k", "tie", '"At least" includes being equal.')
def _(gaps: list[float], errors: list[float]) -> int:
    return choose_k(gaps, [error - 1e-9 for error in errors])


raising("choose_k", "past the end", "The last k has no next k to compare with.", "IndexError")
