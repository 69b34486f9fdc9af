"""Exercises for lesson 13."""

from typing import Any

import numpy as np

from kmeans_lab.exercises.declare import Probe, exercise, mistake
from kmeans_lab.validation import Labels, Points

SEVEN = np.array([[9.0, 1], [0, 0], [6, 7], [1, 3], [7, 1], [4, 8], [3, 1]])
MIDDLES = np.array([[8.0, 1], [1, 1], [5, 7.5]])
LISTS = [np.array([0, 4]), np.array([1, 3, 6]), np.array([2, 5])]


def _lengths(points: Points) -> Points:
    return np.linalg.norm(points, axis=1, keepdims=True)


@exercise(
    "unit_rows",
    probes=lambda rng: [np.array([[3.0, 4, 0], [1, 2, 2]]), rng.normal(size=(5, 4))],
    edge_cases=[np.array([[3.0, 4, 0], [0, 0, 0]])],
    hints=[
        "A row's length is its distance from zero: square its numbers, add them up, and take the "
        "root with `np.sqrt`.",
        "Sum along `axis=1`. Then `lengths[:, None]` is an (n, 1) column that can divide the rows.",
    ],
    drawn=False,
)
def unit_rows(points: Points) -> Points:
    """Return the rows, each divided by its own length; a row of zeros stays as it is."""
    lengths = np.sqrt((points**2).sum(axis=1))  # (n,)
    lengths[lengths == 0] = 1  # so that we never divide by 0
    return points / lengths[:, None]


@mistake("unit_rows", "no root", "That divides by the squared length. Take its root first.")
def _(points: Points) -> Points:
    return points / _lengths(points) ** 2


@mistake("unit_rows", "divided by the sum", "A length is the root of the sum of the squares.")
def _(points: Points) -> Points:
    return points / points.sum(axis=1, keepdims=True)


@mistake("unit_rows", "columns scaled", "That gives each column length 1. Each row should have it.")
def _(points: Points) -> Points:
    return unit_rows(points.T).T


@mistake("unit_rows", "row of zeros", "A row of zeros has length 0, and 0 / 0 is NaN.")
def _(points: Points) -> Points:
    return points / _lengths(points)


@exercise(
    "nearest_rows",
    probes=lambda rng: [
        (np.array([5.25, 4.25]), SEVEN, 3),
        (rng.normal(size=4), rng.normal(size=(30, 4)), 6),
    ],
    edge_cases=[(np.array([6.0, 4.5]), MIDDLES, 5)],
    hints=[
        "`points - query` broadcasts, as in lesson 03. Square it, and sum over axis 1, to get one "
        "squared distance for each row.",
        "`argsort` puts the row numbers in order, nearest first. Keep the first `count` of them "
        "with a slice.",
    ],
    drawn=False,
)
def nearest_rows(query: Points, points: Points, count: int) -> Labels:
    """Return the row numbers of the `count` points nearest to the query, nearest first."""
    distances = ((points - query) ** 2).sum(axis=1)  # (n,)
    return distances.argsort()[:count]


@mistake(
    "nearest_rows",
    "farthest rows",
    "Those are the farthest. With a similarity the largest is best, but with a distance the "
    "smallest is.",
)
def _(query: Points, points: Points, count: int) -> Labels:
    return nearest_rows(query, points, len(points))[::-1][:count]


@mistake("nearest_rows", "distances returned", "`sort` gives the values. You want their places.")
def _(query: Points, points: Points, count: int) -> Points:
    return np.sort(((points - query) ** 2).sum(axis=1))[:count]


@mistake("nearest_rows", "points returned", "Return the row numbers, and not the rows.")
def _(query: Points, points: Points, count: int) -> Points:
    return points[nearest_rows(query, points, count)]


@mistake("nearest_rows", "count ignored", "That is every row, in order. Keep the first `count`.")
def _(query: Points, points: Points, count: int) -> Labels:
    return nearest_rows(query, points, len(points))


@mistake("nearest_rows", "Manhattan distance", "Square the differences, as k-means does.")
def _(query: Points, points: Points, count: int) -> Labels:
    return np.abs(points - query).sum(axis=1).argsort()[:count]


@mistake("nearest_rows", "square of the sum", "Square each difference before you add them up.")
def _(query: Points, points: Points, count: int) -> Labels:
    return ((points - query).sum(axis=1) ** 2).argsort()[:count]


BY_PRODUCT = (
    "similarity for distance",
    "The cosine gives the order of the distances only when every row has length 1. Centroids do "
    "not, and this function will search them too. Use the squared distance.",
)


@mistake("nearest_rows", *BY_PRODUCT)
def _(query: Points, points: Points, count: int) -> Labels:
    return (-points @ query).argsort()[:count]


@mistake("nearest_rows", *BY_PRODUCT)
def _(query: Points, points: Points, count: int) -> Labels:
    return (-unit_rows(points) @ query).argsort()[:count]


@exercise(
    "build_lists",
    probes=lambda rng: [(np.array([1, 0, 1, 1, 0]), 2), (rng.permutation(12) % 4, 4)],
    edge_cases=[(np.array([2, 0, 2, 0, 0]), 4)],
    hints=[
        "Go through the clusters with `range(k)`. `labels == index` is the mask of one cluster.",
        "`np.flatnonzero` turns a mask into row numbers. Gather the k arrays in a list.",
    ],
)
def build_lists(labels: Labels, k: int) -> list[Labels]:
    """Return a list of k arrays: for each cluster, the row numbers of its points, in order."""
    return [np.flatnonzero(labels == index) for index in range(k)]


@mistake("build_lists", "masks returned", "Those are masks. Turn each one into row numbers.")
def _(labels: Labels, k: int) -> Any:
    return [labels == index for index in range(k)]


@mistake("build_lists", "labels for rows", "Those are the labels. You want where they stand.")
def _(labels: Labels, k: int) -> Any:
    return [labels[labels == index] for index in range(k)]


@mistake(
    "build_lists",
    "empty cluster dropped",
    "List number j must belong to centroid number j, so an empty cluster needs its place too. "
    "Count with k, and not with the labels in use.",
)
def _(labels: Labels, k: int) -> Any:
    return [rows for rows in build_lists(labels, k) if len(rows)]


def _searches(rng: np.random.Generator) -> list[Probe]:
    points, centroids, query = rng.normal(size=(40, 3)), rng.normal(size=(5, 3)), np.zeros(3)
    labels = ((points[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
    return [
        (np.array([5.0, 4.25]), SEVEN, MIDDLES, LISTS, 2, 3),
        (np.array([4.25, 0.5]), SEVEN, MIDDLES, LISTS, 1, 2),
        (query, points, centroids, build_lists(labels, 5), 3, 9),
    ]


def _lists_hold_every_row(
    _: Points, points: Points, centroids: Points, lists: Any, *__: int
) -> bool:
    rows = sorted(np.concatenate(lists))
    return len(lists) == len(centroids) and rows == list(range(len(points)))


@exercise(
    "search_index",
    probes=_searches,
    requires=_lists_hold_every_row,
    hints=[
        "Call your `nearest_rows` twice: first on the centroids, and then on `points[candidates]`.",
        "The candidates are `np.concatenate([lists[index] for index in opened])`, where `opened` "
        "holds the numbers of the nearest centroids.",
        "The second call gives places among the candidates. `candidates[places]` turns them into "
        "row numbers of `points`.",
    ],
    drawn=False,
)
def search_index(
    query: Points, points: Points, centroids: Points, lists: list[Labels], visits: int, count: int
) -> Labels:
    """Open the `visits` nearest lists; return the `count` nearest rows in them, nearest first."""
    opened = nearest_rows(query, centroids, visits)
    candidates = np.concatenate([lists[index] for index in opened])
    return candidates[nearest_rows(query, points[candidates], count)]


def _candidates(query: Points, centroids: Points, lists: list[Labels], visits: int) -> Labels:
    return np.concatenate([lists[index] for index in nearest_rows(query, centroids, visits)])


@mistake(
    "search_index",
    "places for rows",
    "Those are places among the candidates, and not row numbers of `points`. Look each one up "
    "in the candidates.",
)
def _(query: Points, points: Points, centroids: Points, lists: Any, visits: int, count: int) -> Any:
    return nearest_rows(query, points[_candidates(query, centroids, lists, visits)], count)


@mistake(
    "search_index",
    "every row searched",
    "That is the exact answer, which measures every row. Measure only those in the opened lists.",
)
def _(query: Points, points: Points, centroids: Points, lists: Any, visits: int, count: int) -> Any:
    return nearest_rows(query, points, count)


@mistake("search_index", "one list only", "That opens only the nearest list. Open `visits` lists.")
def _(query: Points, points: Points, centroids: Points, lists: Any, visits: int, count: int) -> Any:
    return search_index(query, points, centroids, lists, 1, count)


@mistake("search_index", "first lists opened", "Open the lists whose centroids are nearest.")
def _(query: Points, points: Points, centroids: Points, lists: Any, visits: int, count: int) -> Any:
    return search_index(query, points, centroids[:visits], lists[:visits], visits, count)


@mistake(
    "search_index",
    "candidates not measured",
    "Those are the first candidates, in the order of the lists. Find the nearest of them.",
)
def _(query: Points, points: Points, centroids: Points, lists: Any, visits: int, count: int) -> Any:
    return _candidates(query, centroids, lists, visits)[:count]


@exercise(
    "recall",
    probes=[
        (np.array([7, 2, 9, 4]), np.array([7, 9, 3, 4])),
        (np.array([5, 1, 8, 0, 6]), np.array([3, 5, 2, 1, 9])),
    ],
    edge_cases=[(np.array([4, 8]), np.array([4, 1, 8, 3, 6]))],
    requires=lambda found, truth: all(len(set(rows)) == len(rows) for rows in (found, truth)),
    hints=[
        "Count the rows that are in both arrays, wherever they stand.",
        "`np.isin(truth, found)` is a mask with one entry for each true row. What is its mean?",
    ],
)
def recall(found: Labels, truth: Labels) -> float:
    """Return the fraction of the row numbers in `truth` that are also in `found`."""
    return float(np.isin(truth, found).mean())


@mistake(
    "recall",
    "compared place by place",
    "One missed row moves all the later ones up. A row counts wherever it stands in `found`.",
)
def _(found: Labels, truth: Labels) -> float:
    return (found == truth).mean()


@mistake("recall", "count returned", "That is how many were found. Make it a fraction of `truth`.")
def _(found: Labels, truth: Labels) -> object:
    return np.isin(truth, found).sum()


@mistake("recall", "percentage", "Return a fraction from 0 to 1.")
def _(found: Labels, truth: Labels) -> float:
    return 100 * recall(found, truth)


@mistake(
    "recall",
    "divided by the rows found",
    "Small lists can give fewer rows than were asked for. Divide by the number of true rows.",
)
def _(found: Labels, truth: Labels) -> float:
    return recall(truth, found)


@exercise(
    "index_work",
    probes=[(1000, 10, 2), (1_000_000, 2000, 8), (900, 40, 3)],
    hints=[
        "A search measures two kinds of thing: all the centroids, and then the candidates.",
        "Each list holds `n / k` rows, and `visits` of them are opened.",
    ],
)
def index_work(n: int, k: int, visits: int) -> float:
    """Return how many distances one search measures, if the k lists are equally long."""
    return k + visits * n / k


@mistake("index_work", "centroids forgotten", "Choosing which lists to open takes distances too.")
def _(n: int, k: int, visits: int) -> float:
    return visits * n / k


@mistake("index_work", "one list only", "A search opens `visits` lists.")
def _(n: int, k: int, visits: int) -> float:
    return k + n / k
