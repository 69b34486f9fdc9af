"""Exercises for lesson 04."""

import numpy as np

from kmeans_lab.exercises.declare import exercise, mistake, symptom
from kmeans_lab.forms.broadcast import assign, update
from kmeans_lab.validation import Labels, Points

FOUR = np.array([[0.0, 0], [0, 2], [6, 1], [9, 3]])


@exercise(
    "cluster_errors",
    probes=lambda rng: [
        (FOUR, np.array([0, 0, 1, 2]), np.array([[1.0, 1], [5, 3], [9, 1]])),
        (rng.normal(size=(7, 4)), np.arange(7) % 3, rng.normal(size=(3, 4))),
    ],
    edge_cases=[(FOUR, np.array([0, 0, 1, 1]), np.array([[1.0, 1], [5, 3], [20, 1]]))],
    hints=[
        "First find every point's error, as an (n,) array.",
        "Then, for each index in `range(len(centroids))`, add up `errors[labels == index]`.",
    ],
)
def cluster_errors(points: Points, labels: Labels, centroids: Points) -> Points:
    """Return a (k,) array: for each cluster, the sum of its points' errors."""
    errors = ((points - centroids[labels]) ** 2).sum(axis=1)  # (n,)
    return np.array([errors[labels == index].sum() for index in range(len(centroids))])


@mistake("cluster_errors", "unsquared", "These add plain distances. An error is a squared one.")
def _(points: Points, labels: Labels, centroids: Points) -> object:
    return np.bincount(labels, np.linalg.norm(points - centroids[labels], axis=1))


@mistake("cluster_errors", "averaged", "These are means. The errors should add up to the inertia.")
def _(points: Points, labels: Labels, centroids: Points) -> object:
    return cluster_errors(points, labels, centroids) / np.bincount(labels)


@mistake("cluster_errors", "one for each point", "Now gather these errors cluster by cluster.")
def _(points: Points, labels: Labels, centroids: Points) -> object:
    return ((points - centroids[labels]) ** 2).sum(axis=1)


@mistake("cluster_errors", "empty cluster dropped", "Count the centroids, not the labels in use.")
def _(points: Points, labels: Labels, centroids: Points) -> object:
    return cluster_errors(points, labels, centroids)[np.unique(labels)]


@mistake("cluster_errors", "square of the sum", "Square each difference before you add them up.")
def _(points: Points, labels: Labels, centroids: Points) -> object:
    return np.bincount(labels, (points - centroids[labels]).sum(axis=1)) ** 2


@symptom("cluster_errors", "integer truncation", "An array of integers cannot hold fractions.")
def _(result: list[float], *_: object) -> bool:
    return len(result) == 3 and all(isinstance(error, int) for error in result)


@exercise(
    "has_converged",
    probes=[
        (FOUR, np.array([0, 0, 1, 1]), np.array([[0, 1], [7.5, 2]])),
        (FOUR, np.array([0, 0, 1, 1]), np.array([[0.0, 1], [7, 2]])),
        (FOUR, np.array([0, 0, 0, 1]), np.array([[2.0, 1], [9, 3]])),
        (FOUR, np.array([0, 1, 1, 1]), np.array([[0, 1], [7.5, 2]])),
    ],
    edge_cases=[(FOUR, np.array([0, 0, 1, 1]), np.array([[0, 1], [7.5 + 1e-12, 2]]))],
    hints=[
        "There are two things to compare: the labels, and the centroids.",
        "Set `labels` against `assign(points, centroids)`, and `centroids` against `update(...)`.",
    ],
)
def has_converged(points: Points, labels: Labels, centroids: Points) -> bool:
    """Return True if assign would change no label and update would move no centroid."""
    labels_stay = np.array_equal(assign(points, centroids), labels)
    centroids_stay = np.allclose(update(points, labels, centroids), centroids)
    return labels_stay and centroids_stay


@mistake("has_converged", "labels only", "No label would change here, but would a centroid move?")
def _(points: Points, labels: Labels, centroids: Points) -> bool:
    return np.array_equal(assign(points, centroids), labels)


@mistake(
    "has_converged", "centroids only", "No centroid would move here, but would a label change?"
)
def _(points: Points, labels: Labels, centroids: Points) -> bool:
    return np.allclose(update(points, labels, centroids), centroids)


@mistake("has_converged", "either step", "One idle step is not enough. Both must be idle.")
def _(points: Points, labels: Labels, centroids: Points) -> bool:
    labels_stay = np.array_equal(assign(points, centroids), labels)
    return labels_stay or np.allclose(update(points, labels, centroids), centroids)


@mistake("has_converged", "labels ignored", "The claim is about the labels that you were given.")
def _(points: Points, labels: Labels, centroids: Points) -> bool:
    return has_converged(points, assign(points, centroids), centroids)


@mistake("has_converged", "exact comparison", "Means differ in their last digits: `np.allclose`.")
def _(points: Points, labels: Labels, centroids: Points) -> bool:
    labels_stay = np.array_equal(assign(points, centroids), labels)
    return labels_stay and np.array_equal(update(points, labels, centroids), centroids)
