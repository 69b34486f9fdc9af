"""Exercises for lesson 03."""

import numpy as np

from kmeans_lab.exercises.declare import exercise, mistake
from kmeans_lab.validation import Points

NAME = "distance_to_nearest"


@exercise(
    NAME,
    probes=lambda rng: [
        (np.array([[3.0, 4], [9, 7], [1, 1], [6, 0]]), np.array([[0.0, 0], [9, 9], [8, 1]])),
        (rng.normal(size=(7, 4)), rng.normal(size=(3, 4))),
    ],
    hints=[
        "Start as `assign` does, with the (n, k) table of squared distances.",
        "`argmin` says where each row's smallest value is. `min` says what it is.",
    ],
)
def distance_to_nearest(points: Points, centroids: Points) -> Points:
    """Return an (n,) array: the distance from each point to the centroid nearest to it."""
    offsets = points[:, None, :] - centroids[None, :, :]  # (n, k, d)
    return np.sqrt((offsets**2).sum(axis=2).min(axis=1))


@mistake(NAME, "no root", "These are the squares. This exercise wants the distances themselves.")
def _(points: Points, centroids: Points) -> Points:
    return distance_to_nearest(points, centroids) ** 2


@mistake(NAME, "labels returned", "These say which centroid is nearest, not how near it is.")
def _(points: Points, centroids: Points) -> object:
    return np.linalg.norm(points[:, None] - centroids, axis=2).argmin(axis=1)


@mistake(NAME, "wrong axis", "That is one distance for each centroid. Which axis should vanish?")
def _(points: Points, centroids: Points) -> Points:
    return np.linalg.norm(points[:, None] - centroids, axis=2).min(axis=0)
