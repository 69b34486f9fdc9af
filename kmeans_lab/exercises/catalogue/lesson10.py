"""Exercises for lesson 10."""

import numpy as np

from kmeans_lab.exercises.declare import exercise, mistake
from kmeans_lab.validation import Labels, Points

MOMENTS = 1.7e9 + np.array([[0.0], [1], [2], [10], [11], [12]])


def by_product(points: Points, centroids: Points) -> Points:
    """The (n, k) table of squared distances."""
    return (points**2).sum(axis=1)[:, None] - 2 * points @ centroids.T + (centroids**2).sum(axis=1)


@exercise(
    "centred_assign",
    probes=lambda rng: [(rng.normal(20, 3, (n, 2)), rng.normal(21, 3, (3, 2))) for n in (5, 40)],
    edge_cases=[(times, times[[1, 4]]) for times in (MOMENTS, MOMENTS * [1, 0])],
    hints=[
        "Choose one place in the middle of the data, such as the mean of the points.",
        "Subtract that same place from the points and from the centroids, then use `by_product`.",
    ],
)
def centred_assign(points: Points, centroids: Points) -> Labels:
    """Label the points by the product trick, after moving everything near to the origin."""
    middle = points.mean(axis=0)
    return by_product(points - middle, centroids - middle).argmin(axis=1)


@mistake("centred_assign", "not centred", "Far from 0, the squares round away the differences.")
def _(points: Points, centroids: Points) -> Labels:
    return by_product(points, centroids).argmin(axis=1)


@mistake("centred_assign", "centroids left behind", "The centroids must move with the points.")
def _(points: Points, centroids: Points) -> Labels:
    return by_product(points - points.mean(axis=0), centroids).argmin(axis=1)


@mistake("centred_assign", "two shifts", "Shifting each by its own mean changes the distances.")
def _(points: Points, centroids: Points) -> Labels:
    shifted = centroids - centroids.mean(axis=0)
    return by_product(points - points.mean(axis=0), shifted).argmin(axis=1)


@mistake("centred_assign", "no axis", "One number cannot centre every column. Each has its mean.")
def _(points: Points, centroids: Points) -> Labels:
    return by_product(points - points.mean(), centroids - points.mean()).argmin(axis=1)


@exercise(
    "safe_radii",
    probes=lambda rng: [np.array([[0.0, 0], [3, 4], [3, 12]]), rng.normal(size=(5, 3))],
    edge_cases=[np.array([[1.0, 1], [1, 1], [4, 5]])],
    drawn=False,
    hints=[
        "Make the (k, k) table of distances between the centroids.",
        "Each is 0 from itself. `np.fill_diagonal(table, np.inf)` takes those out of the running.",
    ],
)
def safe_radii(centroids: Points) -> Points:
    """Return a (k,) array: half of each centroid's distance to the nearest other centroid."""
    distances = np.linalg.norm(centroids[:, None, :] - centroids[None, :, :], axis=2)  # (k, k)
    np.fill_diagonal(distances, np.inf)
    return distances.min(axis=1) / 2


@mistake("safe_radii", "itself counted", "Each centroid found itself, at a distance of 0.")
def _(centroids: Points) -> Points:
    return np.zeros(len(centroids))


@mistake("safe_radii", "not halved", "The border lies halfway to the other centroid.")
def _(centroids: Points) -> Points:
    return 2 * safe_radii(centroids)


@mistake("safe_radii", "squared", "The triangle inequality is about distances, not their squares.")
def _(centroids: Points) -> Points:
    return 2 * safe_radii(centroids) ** 2


@mistake("safe_radii", "halved too early", "Take the root first, and halve the distance.")
def _(centroids: Points) -> Points:
    return 2**0.5 * safe_radii(centroids)


@mistake("safe_radii", "twins ignored", "Another centroid in the same place leaves no safe radius.")
def _(centroids: Points) -> Points:
    distinct, places = np.unique(centroids, axis=0, return_inverse=True)
    return safe_radii(distinct)[places.ravel()]
