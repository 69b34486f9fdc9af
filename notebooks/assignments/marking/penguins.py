"""The hidden tests of `penguins`. `model` holds the master's answers; `rng` follows the seed."""

import numpy as np
import pandas as pd

from kmeans_lab import datasets, run
from kmeans_lab.exercises import mistake, symptom

COLUMNS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
FLAT = np.array([[1.0, 5], [2, 5], [4, 5], [9, 5]])
CONSTANT = "a column with no spread", "Dividing by a spread of 0 gives NaN. See the question."


def samples(rng):
    penguins = datasets.penguins().dropna()
    for n, d in [(40, 2), (60, 3), (90, 4)]:
        yield penguins.sample(n, random_state=rng), COLUMNS[:d]


def with_gaps(rng):
    for table, columns in samples(rng):
        table = table[["island", *columns]].copy()
        table[columns] = table[columns].mask(rng.random((len(table), len(columns))) < 0.15)
        yield table, columns, "island"


def clustered(rng):
    for (table, columns), k in zip(samples(rng), (3, 2, 5)):
        points = table[columns].to_numpy() + rng.normal(0, 0.01, (len(table), len(columns)))
        end = run(points, points[:k])[-1]
        yield points, end.labels, end.centroids


def has_nan(result, *_):
    return not np.isfinite(result).all()


def declare(question, model):
    small = pd.DataFrame({"site": list("aaabb"), "mass": [1, 2, 9, np.nan, np.nan]})
    noted = small.assign(site=list("ababa"), note=[None, "x", None, "y", None])
    q = question("fill_by_group", with_gaps, [(t, ["mass"], "site") for t in (small, noted)])
    mistake(q, "groups ignored", "Take the median within each row's own group.")(
        lambda table, columns, group: table[columns].fillna(table[columns].median())
    )
    mistake(q, "mean for the median", "Fill with the group's median.")(
        lambda t, columns, group: t[columns].fillna(t.groupby(group)[columns].transform("mean"))
    )
    mistake(q, "rows dropped", "Keep every row, and fill its gaps.")(
        lambda table, columns, group: table[columns].dropna()
    )
    symptom(q, "gaps left", "A group with no values at all takes the column's median.")(has_nan)

    def centred(points):
        return points - np.median(points, axis=0)

    q = question(
        "robust_scale",
        lambda rng: [probe[:1] for probe in clustered(rng)],
        [FLAT, np.array([[1, 0], [2, 0], [4, 0], [9, 7]])],
    )
    mistake(q, "z-scores", "Those use the mean and the standard deviation, not medians.")(
        lambda p: (p - p.mean(axis=0)) / p.std(axis=0)
    )
    mistake(q, "mean deviation", "The spread is the median of the deviations' sizes.")(
        lambda p: centred(p) / abs(centred(p)).mean(axis=0)
    )
    mistake(q, "median with no axis", "Each column has its own middle and its own spread.")(
        lambda p: centred(p) / np.median(abs(centred(p)))
    )
    symptom(q, *CONSTANT)(has_nan)

    explained = model["explained"]
    q = question(
        "explained",
        lambda rng: [probe[:2] for probe in clustered(rng)],
        [(FLAT, np.array([0, 0, 1, 1])), (FLAT[:, :1], np.array([0, 0, 3, 3]))],
    )
    mistake(q, "share left over", "That is the share that the clusters do not explain.")(
        lambda p, labels: 1 - explained(p, labels)
    )
    mistake(q, "columns added together", "Give one share for each column.")(
        lambda p, labels: np.average(explained(p, labels), weights=p.var(axis=0))
    )
    symptom(q, *CONSTANT)(lambda result, p, labels: has_nan(result) and not p.std(axis=0).all())
    symptom(q, "unused label", "The labels may skip a number.")(has_nan)

    def beyond(distances, labels, factor, middle=np.median):
        usual = np.array([middle(distances[labels == label]) for label in labels])
        return np.flatnonzero(distances > factor * usual)

    def lengths(p, labels, c):
        return np.linalg.norm(p - c[labels], axis=1)

    line = np.array([[-1.0], [1], [2], [50]])
    q = question(
        "unusual_rows",
        lambda rng: [(*probe, rng.uniform(1.3, 1.8)) for probe in clustered(rng)],
        [
            (line, np.array([0, 0, 0, 1]), np.array([[0.0], [50]]), 2),
            (line, np.array([0, 0, 0, 2]), np.array([[0.0], [9], [49]]), 1.5),
        ],
    )
    mistake(q, "distances squared", "The factor applies to plain distances.")(
        lambda p, labels, c, factor: beyond(lengths(p, labels, c) ** 2, labels, factor)
    )
    mistake(q, "clusters ignored", "Each cluster has a usual distance of its own.")(
        lambda p, labels, c, factor: beyond(lengths(p, labels, c), labels * 0, factor)
    )
    mistake(q, "mean for the median", "An odd row would drag the mean out towards itself.")(
        lambda p, labels, c, factor: beyond(lengths(p, labels, c), labels, factor, np.mean)
    )
    symptom(q, "on the limit", "A row exactly on the limit is not beyond it.")(
        lambda result, p, labels, c, factor: factor == 2 and 2 in result
    )

    def species(rng):
        for table, _ in samples(rng):
            bins = (table["flipper_length_mm"].to_numpy() // rng.integers(8, 14)).astype(int)
            yield bins - bins.min(), table["species"].tolist()

    gain = model["gain_over_guess"]
    q = question(
        "gain_over_guess",
        species,
        [(np.array([0, 0, 0]), list("aab")), (np.array([4, 4, 1, 1]), list("abcc"))],
    )
    mistake(q, "baseline left out", "Subtract the share that one blanket guess gets right.")(
        lambda labels, truth: gain(labels, truth) + max(map(truth.count, truth)) / len(truth)
    )
    mistake(q, "count for the share", "Divide by the number of rows.")(
        lambda labels, truth: gain(labels, truth) * len(truth)
    )
    mistake(q, "roles swapped", "Each cluster makes a guess, not each true group.")(
        lambda labels, truth: gain(np.array(truth), labels.tolist())
    )
