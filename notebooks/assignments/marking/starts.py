"""The hidden tests of `starts`. `model` holds the master's answers, and `rng` follows the seed."""

import numpy as np

from kmeans_lab import run
from kmeans_lab.exercises import mistake, raising, symptom

SIZES = [(12, 4, 2), (25, 5, 3), (40, 3, 4)]  # n, k, d
LINE = np.array([[0.0], [1], [9], [10]])
NEAREST = "not the nearest centroid", "Measure to the nearest of all the centroids so far."


def clouds(rng):
    for n, k, d in SIZES:
        yield rng.normal(0, 5, (n, d)), k


def table(points, centroids):
    return ((points[:, None] - centroids) ** 2).sum(axis=2)


def runs(rng):
    """One run in each state, on each cloud."""
    for points, k in clouds(rng):
        end = run(points, points[:k])[-1]
        yield points, end.labels, end.centroids
        yield points, np.roll(end.labels, 1), end.centroids
        yield points, end.labels, np.vstack([end.centroids, points[0] + 999])
        yield points, table(points, points[:k]).argmin(axis=1), points[:k].copy()


def curves(rng):
    for last in (8, 12, 15, 20, 30):
        ks = np.arange(2, last)
        yield ks.tolist(), (rng.uniform(500, 900) / ks ** rng.uniform(0.5, 2) + 40).tolist()


def declare(question, model):
    def spread(points, k, first, combine):
        rows = [first]
        while len(rows) < k:
            rows.append(combine(table(points, points[rows])).argmax())
        return rows

    q = question(
        "farthest_first",
        lambda rng: [(points, k, int(rng.integers(1, len(points)))) for points, k in clouds(rng)],
        [(np.array([[0.0], [5], [10]]), 2, 1), (LINE, 1, 2)],
    )
    for combine in (lambda t: t[:, -1], lambda t: t.sum(axis=1), lambda t: t.max(axis=1)):
        mistake(q, *NEAREST)(lambda *probe, combine=combine: spread(*probe, combine))
    mistake(q, "rows for row numbers", "Return the numbers of the rows, not the points.")(
        lambda points, k, first: points[model["farthest_first"](points, k, first)]
    )

    def shares(values):
        return values / values.sum()

    q = question(
        "next_chances",
        lambda rng: [(p, rng.uniform(1, 9, len(p)), p[:k].copy()) for p, k in clouds(rng)],
        [(LINE, np.array([1.0, 2, 3, 2]), LINE), (LINE, np.array([5.0, 0, 0, 1]), LINE[:1])],
    )
    mistake(q, "weights ignored", "A point of weight 3 is three points, and three chances.")(
        lambda p, w, c: shares(table(p, c).min(axis=1))
    )
    mistake(q, "distances unsquared", "k-means++ uses the squared distance.")(
        lambda p, w, c: shares(w * np.sqrt(table(p, c).min(axis=1)))
    )
    mistake(q, "not scaled", "Chances must add up to 1.")(lambda p, w, c: w * table(p, c).min(1))
    mistake(q, *NEAREST)(lambda p, w, c: shares(w * table(p, c)[:, -1]))
    symptom(q, "nothing left to cover", "When every product is 0, use the weights alone.")(
        lambda result, *_: np.isnan(result).all()
    )

    q = question(
        "diagnose",
        runs,
        [
            (LINE, np.array([0, 0, 0, 0]), np.array([[5.0], [9]])),
            (LINE, np.array([0, 0, 1, 1]), np.array([[0.5 + 1e-12], [9.5]])),
        ],
    )
    symptom(q, "exact comparison", "Means differ in their last digits; use `np.allclose`.")(
        lambda result, *probe: (
            result == "stopped early" and model["diagnose"](*probe) == "converged"
        )
    )
    symptom(q, "faults in the wrong order", "Look for the faults in the order of the table.")(
        lambda result, *probe: result != "converged" != model["diagnose"](*probe)
    )
    symptom(q, "a fault missed", "A broken run is reported as converged. Test each condition.")(
        lambda result, *_: result == "converged"
    )

    together = model["kept_together"]
    q = question(
        "kept_together",
        lambda rng: [(rng.permutation(n) % k, rng.permutation(n) % (k + 2)) for n, k, _ in SIZES],
        [(np.array([0, 1, 2]), np.array([0, 0, 1])), (np.array([7, 7, 2]), np.array([0, 0, 0]))],
    )
    mistake(q, "labels compared", "Cluster numbers mean nothing. Compare pairs of points.")(
        lambda first, second: (first == second).mean()
    )
    mistake(q, "runs swapped", "The pairs to count are those together in the first run.")(
        lambda first, second: together(second, first)
    )
    mistake(q, "a point paired with itself", "A pair is two different points.")(
        lambda first, second: (second[:, None] == second)[first[:, None] == first].mean()
    )
    no_pairs = "no pairs", "If the first run has no pair together, the answer is 1."
    raising(q, *no_pairs, "ZeroDivisionError")
    symptom(q, *no_pairs)(lambda result, first, second: len(set(first)) == len(first))

    def margin(distances):
        near, second = np.sort(distances, axis=1).T[:2]
        return (1 - near / second).mean()

    q = question(
        "margin",
        lambda rng: [(p, rng.normal(0, 5, (k, p.shape[1]))) for p, k in clouds(rng)],
        [(LINE, np.array([[0.0], [0], [9]])), (LINE, np.array([[0.5], [9.5]]))],
    )
    mistake(q, "distances squared", "The margin uses plain distances, so take the roots.")(
        lambda p, c: margin(table(p, c))
    )
    mistake(q, "sum for the mean", "Average over the points.")(
        lambda p, c: len(p) * margin(np.sqrt(table(p, c)))
    )
    symptom(q, "0 divided by 0", "A point with b = 0 has a margin of 0.")(
        lambda result, *_: np.isnan(result)
    )

    q = question("knee", curves, [([1, 2, 3, 4, 20], [100, 60, 45, 38, 0]), ([2, 3, 4], [9, 6, 3])])
    mistake(q, "place for k", "Return the value of k, not its place in the list.")(
        lambda ks, inertias: ks.index(model["knee"](ks, inertias))
    )
    mistake(q, "even steps assumed", "The values of k need not be evenly spaced.")(
        lambda ks, inertias: ks[model["knee"](range(len(ks)), inertias)]
    )
    mistake(q, "least inertia", "Inertia always falls with k. Measure from the line.")(
        lambda ks, inertias: ks[-1]
    )
