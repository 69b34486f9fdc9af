"""Exercises for lesson 05."""

from collections.abc import Callable, Iterator

import numpy as np

from kmeans_lab.exercises.declare import exercise, mistake, raising, symptom
from kmeans_lab.forms.broadcast import assign
from kmeans_lab.lloyd import run
from kmeans_lab.validation import Labels, Points


def _stuck_runs(rng: np.random.Generator) -> Iterator[tuple[Points, Labels, Points]]:
    for n, k, d in [(9, 3, 2), (20, 4, 2), (30, 4, 3), (40, 5, 3), (40, 6, 2)]:
        points = rng.uniform(0, 20, (n, d)).round(1)
        centroids = (points[:k] + rng.uniform(0, 0.5, (k, d))).round(2)
        yield points, assign(points, centroids), centroids


@exercise(
    "jump",
    probes=_stuck_runs,
    hints=[
        "Without its centroid, a point's error would grow from `errors` to `fallbacks`. "
        "What it would lose is the difference.",
        "`np.bincount(labels, errors)` is the error in each cluster. You need the index of the "
        "largest of these, and not its value.",
    ],
)
def jump(points: Points, labels: Labels, centroids: Points) -> Points:
    """Return new centroids, with the least useful one moved into the worst cluster."""
    distances = ((points[:, None, :] - centroids[None, :, :]) ** 2).sum(axis=2)  # (n, k)
    ranked = np.sort(distances, axis=1)
    errors, fallbacks = ranked[:, 0], ranked[:, 1]  # to the nearest and the second-nearest
    losses = fallbacks - errors
    spare = np.bincount(labels, losses, minlength=len(centroids)).argmin()
    worst = np.bincount(labels, errors).argmax()
    members = labels == worst
    moved = centroids.astype(float)
    moved[spare] = points[members][errors[members].argmax()]
    return moved


@mistake("jump", "nothing moved", "These are the old centroids. Return the copy that you changed.")
def _(points: Points, labels: Labels, centroids: Points) -> Points:
    return centroids


def _wrong_jump(loss: Callable[..., Points], pick: Callable[..., int]) -> Callable[..., Points]:
    """`jump`, with other ways to find the points' losses and to pick the worst cluster."""

    def wrong(points: Points, labels: Labels, centroids: Points) -> Points:
        errors, fallbacks = np.sort(((points[:, None] - centroids) ** 2).sum(axis=2)).T[:2]
        members = labels == pick(np.bincount(labels, errors))
        moved = centroids.astype(float)
        spare = np.bincount(labels, loss(errors, fallbacks)).argmin()
        moved[spare] = points[members][errors[members].argmax()]
        return moved

    return wrong


mistake("jump", "loss reversed", "That moves the most useful centroid. A loss is positive here.")(
    _wrong_jump(lambda errors, fallbacks: errors - fallbacks, np.argmax)
)
mistake("jump", "whole fallback", "A point has some error already. It loses only the increase.")(
    _wrong_jump(lambda errors, fallbacks: fallbacks, np.argmax)
)
mistake("jump", "best cluster", "That jumps into the cluster with the least error, not the most.")(
    _wrong_jump(lambda errors, fallbacks: fallbacks - errors, np.argmin)
)
raising(
    "jump",
    "no such cluster",
    "No point has the label `worst`. It should be the index of the largest of the k totals.",
    "argmax of an empty sequence",
)


def _moves(rng: np.random.Generator) -> Iterator[tuple[Points, Points, Points]]:
    yield np.array([4.0]), np.array([[0.0], [4]]), np.array([[7.0]])
    for size, other_size, d in [(3, 4, 2), (5, 2, 3)]:
        home = rng.uniform(0, 6, (size, d)).round()
        yield home[1].copy(), home, rng.uniform(5, 12, (other_size, d)).round()


@exercise(
    "move_gain",
    probes=_moves,
    requires=lambda point, home, other: len(home) > 1 and point.tolist() in home.tolist(),
    drawn=False,
    hints=[
        "Take one cluster at a time. For `home`, s is `len(home)`, and the mean is "
        "`home.mean(axis=0)`.",
        "e is the squared distance from `point` to that mean: subtract, square, and add up.",
        "The saving is `s / (s - 1) * e` for `home`. The cost is `s / (s + 1) * e` for `other`.",
    ],
)
def move_gain(point: Points, home: Points, other: Points) -> float:
    """Return how far the inertia falls if the point leaves `home` and joins `other`."""
    to_home = ((point - home.mean(axis=0)) ** 2).sum()
    to_other = ((point - other.mean(axis=0)) ** 2).sum()
    saving = len(home) / (len(home) - 1) * to_home
    cost = len(other) / (len(other) + 1) * to_other
    return saving - cost


def _wrong_gain(leave: int = -1, join: int = 1, power: int = 2) -> Callable[..., float]:
    def wrong(point: Points, home: Points, other: Points) -> float:
        saving, cost = (
            len(rows) / (len(rows) + change) * np.linalg.norm(point - rows.mean(axis=0)) ** power
            for rows, change in [(home, leave), (other, join)]
        )
        return float(saving - cost)

    return wrong


mistake("move_gain", "fractions left out", "That is the test that assign makes. The means move.")(
    _wrong_gain(leave=0, join=0)
)
mistake("move_gain", "unsquared", "e is a squared distance.")(_wrong_gain(power=1))
for _change in (-1, 1):
    mistake("move_gain", "one fraction twice", "Leaving divides by s - 1, and joining by s + 1.")(
        _wrong_gain(leave=_change, join=_change)
    )


@mistake("move_gain", "one size twice", "Each cluster has its own s. The cost needs `len(other)`.")
def _(point: Points, home: Points, other: Points) -> float:
    s = len(home)
    to_home, to_other = (((point - rows.mean(axis=0)) ** 2).sum() for rows in (home, other))
    return s / (s - 1) * to_home - s / (s + 1) * to_other


@mistake("move_gain", "sign reversed", "The gain is the saving minus the cost.")
def _(point: Points, home: Points, other: Points) -> float:
    return -move_gain(point, home, other)


@exercise(
    "same_clusters",
    probes=[
        (np.array(first), np.array(second))
        for first, second in [
            ([0, 0, 1], [1, 1, 0]),
            ([0, 1, 1], [0, 1, 1]),
            ([0, 0, 1, 2], [2, 2, 0, 1]),
            ([0, 0, 1, 2], [0, 0, 1, 1]),
            ([0, 0, 1, 1], [0, 0, 1, 2]),
            ([0, 0, 1, 1], [0, 1, 0, 1]),
            ([0, 0, 0, 1], [0, 0, 1, 1]),
            ([0, 1, 2, 0, 1], [0, 1, 2, 1, 0]),
        ]
    ],
    hints=[
        "For every pair of points, both labellings must agree on whether they are together.",
        "`first[:, None] == first[None, :]` is the table of who is together with whom.",
    ],
)
def same_clusters(first: Labels, second: Labels) -> bool:
    """Return True if the two arrays of labels put exactly the same points together."""
    return np.array_equal(first[:, None] == first[None, :], second[:, None] == second[None, :])


@mistake("same_clusters", "numbers compared", "The numbers differ here, but the groups do not.")
def _(first: Labels, second: Labels) -> bool:
    return np.array_equal(first, second)


@mistake("same_clusters", "sizes compared", "Clusters of equal size can hold different points.")
def _(first: Labels, second: Labels) -> bool:
    return sorted(np.bincount(first)) == sorted(np.bincount(second))


@mistake("same_clusters", "clusters counted", "As many clusters need not be the same clusters.")
def _(first: Labels, second: Labels) -> bool:
    return len(set(first)) == len(set(second))


@mistake("same_clusters", "one way only", "Two clusters were merged into one. Test both ways.")
def _(first: Labels, second: Labels) -> bool:
    return len(set(zip(first, second))) == len(set(first))


CORNERS = np.array([[0.0, 0], [0, 2], [6, 0], [6, 2]])
FLAT, UPRIGHT = np.array([[3.0, 0], [3, 2]]), np.array([[-9.0, 1], [15, 1]])


@exercise(
    "best_of",
    probes=[(CORNERS, [FLAT, UPRIGHT, FLAT + 0.5]), (CORNERS, [FLAT, UPRIGHT])],
    edge_cases=[(CORNERS * 1e6, [FLAT * 1e6, UPRIGHT * 1e6])],
    hints=[
        "`run(points, start)[-1]` is the end of one run. It has `.inertia` and `.centroids`.",
        "Keep the best end so far, as `nearest` did in lesson 01, or use `min` with a `key`.",
    ],
)
def best_of(points: Points, starts: list[Points]) -> Points:
    """Return the final centroids of the run that ends with the lowest inertia."""
    ends = [run(points, start)[-1] for start in starts]
    return min(ends, key=lambda end: end.inertia).centroids


@mistake("best_of", "highest inertia", "That is the worst run. Lower inertia is better.")
def _(points: Points, starts: list[Points]) -> Points:
    return max((run(points, start)[-1] for start in starts), key=lambda end: end.inertia).centroids


@mistake("best_of", "last run", "That is simply the last run. Do you ever record the best inertia?")
def _(points: Points, starts: list[Points]) -> Points:
    return run(points, starts[-1])[-1].centroids


@mistake("best_of", "start returned", "That is where the best run began. Return where it ended.")
def _(points: Points, starts: list[Points]) -> Points:
    return min(starts, key=lambda start: run(points, start)[-1].inertia)


@mistake("best_of", "snapshot returned", "That is the whole snapshot. Return its `.centroids`.")
def _(points: Points, starts: list[Points]) -> object:
    return run(points, starts[0])[-1]


@symptom("best_of", "a number as infinity", "No inertia beat your first `best`. Use `np.inf`.")
def _(result: object, points: Points, starts: list[Points]) -> bool:
    return bool(points.max() > 1e6)
