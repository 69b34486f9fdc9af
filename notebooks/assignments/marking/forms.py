"""The hidden tests of `forms`. `model` holds the master's answers, and `rng` follows the seed."""

import numpy as np

from kmeans_lab import run
from kmeans_lab.exercises import mistake, raising, symptom
from kmeans_lab.forms import broadcast

SIZES = [(9, 3, 2), (20, 4, 3), (30, 2, 5)]  # n, k, d
COLUMNS = ["Age", "Fare", "Parch", "SibSp", "Pclass"]
EMPTY = "empty cluster", "A cluster with nothing in it should keep its centroid."
TIE = "tie to the last", "When two centroids are equally near, the lowest index wins."


def clusterings(rng):
    for n, k, d in SIZES:
        yield rng.normal(0, 5, (n, d)), rng.permutation(n) % k, rng.normal(0, 5, (k, d))


def weighted(rng):
    for points, labels, centroids in clusterings(rng):
        weights = rng.integers(1, 50, len(points)) / 2
        yield points.tolist(), weights.tolist(), labels.tolist(), centroids.tolist()


def named(rng):
    def as_dicts(rows):
        return [dict(zip(COLUMNS, row)) for row in rows.tolist()]

    for points, _, centroids in clusterings(rng):
        importance = rng.permutation([0.1, 9, 3, 0.5, 2][: points.shape[1]])
        yield as_dicts(points), as_dicts(centroids), as_dicts(importance[None])[0]


def starts(rng):
    for n, k, d in SIZES:
        yield (points := rng.normal(0, 5, (3 * n, d))), points[:k].copy()
    line = np.sort(rng.uniform(0, 100, (200, 1)), axis=0)  # takes many rounds from one end
    yield line, line[:8].copy()


def declare(question, model):
    mean, update = model["weighted_mean"], model["weighted_update"]
    ignored = "weights ignored", "A point of weight 3 should count as three points."

    q = question(
        "weighted_mean",
        lambda rng: [probe[:2] for probe in weighted(rng)],
        [([[1, 2], [4, 7], [90, 90]], [1, 1, 0]), ([[3]], [0.25])],
    )
    mistake(q, *ignored)(lambda points, weights: np.mean(points, axis=0))
    mistake(q, "divided by n", "With weights, how many points does the cluster stand for?")(
        lambda points, weights: np.dot(weights, points) / len(points)
    )
    mistake(q, "sum for the mean", "That is the weighted sum; it has yet to be divided.")(
        lambda points, weights: np.dot(weights, points)
    )
    mistake(q, "only two columns", "Points may have any number of columns.")(
        lambda points, weights: mean(points, weights)[:2]
    )

    three, old = [[1, 2], [4, 7], [9, 9]], [[1, 1], [5, 5], [8, 8]]
    q = question(
        "weighted_update",
        weighted,
        [(three, [1, 2, 3], [0, 0, 1], old), (three, [1, 0, 3], [0, 1, 2], old)],
    )
    mistake(q, *ignored)(lambda p, w, labels, c: update(p, [1] * len(p), labels, c))
    mistake(q, "weights out of step", "Pick out a cluster's weights along with its points.")(
        lambda p, w, labels, c: [
            mean([row for row, j in zip(p, labels) if j == index], w[: labels.count(index)])
            for index in range(len(c))
        ]
    )
    symptom(q, *EMPTY)(lambda result, points, *_: points == three)
    raising(q, *EMPTY, "ZeroDivisionError")

    assign = model["weighted_assign"]
    two = [{"Age": 0, "Fare": 0}, {"Fare": 9, "Age": 4}]
    q = question(
        "weighted_assign",
        named,
        [
            ([{"Age": 2, "Fare": 4.5}], two, {"Age": 1, "Fare": 2}),
            ([{"Name": "Ada", "Fare": 0, "Age": 3}], two, {"Age": 1}),
        ],
    )
    mistake(q, "importance ignored", "Every column counts equally in that distance.")(
        lambda p, c, importance: assign(p, c, dict.fromkeys(importance, 1))
    )
    mistake(q, "importance squared", "Square the difference first, and multiply afterwards.")(
        lambda p, c, importance: assign(p, c, {name: x**2 for name, x in importance.items()})
    )
    mistake(q, *TIE)(lambda p, c, w: [len(c) - 1 - label for label in assign(p, c[::-1], w)])
    raising(q, "extra columns used", "Only columns that `importance` names count.", "KeyError")

    manhattan = model["manhattan_assign"]
    q = question(
        "manhattan_assign",
        starts,
        [
            (np.array([[2.0, 2], [5, 1]]), np.array([[0.0, 2], [3, 3], [9, 9]])),
            (np.array([[16, 16], [230, 235]], "uint8"), np.array([[240, 240], [20, 20]], "uint8")),
        ],
    )
    mistake(q, "straight-line distance", "Add the sizes of the differences, unsquared.")(
        broadcast.assign
    )
    mistake(q, "size of the sum", "Take each difference's size before adding, or they cancel.")(
        lambda p, c: abs((p[:, None] - c).sum(axis=2)).argmin(axis=1)
    )
    mistake(q, *TIE)(lambda p, c: len(c) - 1 - manhattan(p, c[::-1]))
    symptom(q, "uint8 wrap", "Small integer types wrap around; turn them into floats first.")(
        lambda result, points, centroids: points.dtype == np.uint8
    )

    medians = model["median_update"]
    q = question(
        "median_update",
        clusterings,
        [
            (np.array(three, float), np.array([0, 0, 2]), np.array(old, float)),
            (np.array(three), np.array([0, 0, 1]), np.array(old[:2])),
        ],
    )
    mistake(q, "mean for the median", "That is the k-means update.")(broadcast.update)
    mistake(q, "median with no axis", "Each column needs a median of its own.")(
        lambda p, labels, c: [[np.median(p[labels == j])] * p.shape[1] for j in range(len(c))]
    )
    mistake(q, "integer truncation", "A copy of integer centroids cannot hold a half.")(
        lambda p, labels, c: medians(p, labels, c).astype(c.dtype)
    )
    symptom(q, *EMPTY)(lambda result, p, labels, c: len(set(labels)) < len(c))

    def rounds(points, centroids, assign=manhattan, update=medians, most=300):
        history = run(points, centroids, assign, update, max_rounds=most)
        return [abs(points - now.centroids[now.labels]).sum() for now in history]

    q = question("median_costs", starts, [(np.array([[1.0], [2], [9]]), np.array([[2.0]]))])
    mistake(q, "one round only", "Go on until the labels repeat.")(
        lambda p, c: rounds(p, c, most=1)
    )
    mistake(q, "start left out", "The first cost is that of the starting centroids.")(
        lambda p, c: rounds(p, c)[1:]
    )
    mistake(q, "last round left out", "The round in which the labels repeat has a cost too.")(
        lambda p, c: rounds(p, c)[:-1]
    )
    mistake(q, "inertia for the cost", "k-medians adds up Manhattan distances, unsquared.")(
        lambda p, c: [now.inertia for now in run(p, c, manhattan, medians)]
    )
