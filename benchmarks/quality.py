"""How often the default `KMeans` finds every true group, and what its search costs.

    python benchmarks/quality.py [FOLDER]

FOLDER may hold more sets, as NAME.data.gz with NAME.labels0.gz: text files with a row for each
point, the form that Gagolewski's clustering benchmarks use.
"""

import runpy
import sys
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import cluster
from sklearn import datasets as classics
from sklearn.preprocessing import scale

from kmeans_lab import KMeans, datasets
from kmeans_lab.engine import compile_now
from kmeans_lab.forms import broadcast

peers = runpy.run_path(str(Path(__file__).with_name("peers.py")))
workloads = peers["workloads"]
SEEDS = 40
Labelled = tuple[str, np.ndarray, np.ndarray]  # a name, the points and their true groups


def lattice(*shape: int) -> np.ndarray:
    return np.indices(shape).reshape(len(shape), -1).T


def generated() -> Iterator[Labelled]:
    """Groups with a standard deviation of 1."""
    rng = np.random.default_rng(0)
    for name, centres, sizes in [
        ("grid, 4 apart", 4 * lattice(10, 10), 100),
        ("chain, 4 apart", 4 * lattice(100, 1), 100),
        ("cube, 4.5 apart", 4.5 * lattice(4, 4, 4), 100),
        ("grid, sizes 30 to 600", 8 * lattice(8, 8), rng.integers(30, 600, 64)),
        ("chain, sizes 50 to 500", 7 * lattice(60, 1), rng.integers(50, 500, 60)),
        ("scattered, sizes 40 to 800", rng.normal(0, 2.5, (60, 32)), rng.integers(40, 800, 60)),
    ]:
        groups = np.arange(len(centres)).repeat(sizes)
        yield name, rng.normal(centres[groups]), groups


def stored(folder: Path) -> Iterator[Labelled]:
    for file in sorted(folder.glob("*.data.gz")):
        name = file.name.removesuffix(".data.gz")
        yield name, np.loadtxt(file), np.loadtxt(folder / f"{name}.labels0.gz")


def finds_all(found: np.ndarray, true: np.ndarray) -> bool:
    """Whether each found centroid has a true one to itself, and the other way round."""
    return all(
        len(set(broadcast.assign(a, b))) == len(b) for a, b in [(found, true), (true, found)]
    )


def success_table(sets: list[Labelled]) -> None:
    models = {
        "`KMeans`": partial(KMeans, verbose=False),
        "scikit-learn": cluster.KMeans,
        "with `n_init=10`": partial(cluster.KMeans, n_init=10),
    }
    print(f"| Share of {SEEDS} seeds | {' | '.join(models)} |\n| --- |" + " ---: |" * len(models))
    for name, points, groups in sets:
        true = np.array([points[groups == group].mean(axis=0) for group in np.unique(groups)])
        cells = []
        for model in models.values():
            fits = (model(len(true), random_state=seed).fit(points) for seed in range(SEEDS))
            cells.append(f"{np.mean([finds_all(fit.cluster_centers_, true) for fit in fits]):.0%}")
        print(
            f"| {name} ({len(points):,} x {points.shape[1]}, k={len(true)}) | {' | '.join(cells)} |"
        )


def small_tables() -> Iterator[tuple[str, np.ndarray, list[int]]]:
    ks = [3, 6, 10, 15]
    yield "iris", classics.load_iris().data, ks
    yield "wine", scale(classics.load_wine().data), ks
    yield "penguins", scale(datasets.penguins().filter(regex="_mm|_g").dropna()), ks
    yield "breast cancer", scale(classics.load_breast_cancer().data), ks
    yield "Titanic", datasets.titanic_scaled().to_numpy(), ks
    yield "digits", datasets.digits()[0], [10]
    yield "digits", datasets.digits()[0], [15]


def best_table() -> None:
    """The best known is the lowest inertia of any of these runs, or of 100 more restarts."""
    print("\n| Within 0.1% of the best known | `KMeans` | scikit-learn | with `n_init=10` |")
    print("| --- | ---: | ---: | ---: |")
    models = [partial(KMeans, verbose=False), cluster.KMeans, partial(cluster.KMeans, n_init=10)]
    for name, points, ks in small_tables():
        hits = []
        for k in ks:
            ends = np.array(
                [
                    [model(k, random_state=seed).fit(points).inertia_ for seed in range(SEEDS)]
                    for model in models
                ]
            )
            restarts = cluster.KMeans(k, n_init=100, random_state=SEEDS).fit(points).inertia_
            hits.append(ends <= 1.001 * min(ends.min(), restarts))
        cells = " | ".join(f"{share:.0%}" for share in np.mean(hits, axis=(0, 2)))
        n, d = points.shape
        print(f"| {name} ({n:,} x {d}), k = {', '.join(map(str, ks))} | {cells} |", flush=True)


def cost_table() -> None:
    print("\n| Milliseconds | `KMeans` | `n_init=10` | Time ratio | Inertia ratio |")
    print("| --- | ---: | ---: | ---: | ---: |")
    grid = np.random.default_rng(0).normal(4 * lattice(10, 10).repeat(500, axis=0))
    for name, points, k in [
        ("iris", classics.load_iris().data, 3),
        ("digits", datasets.digits()[0], 10),
        ("digits", datasets.digits()[0], 50),
        workloads["uniform"](4000, 10, 8),
        ("Cauchy", np.random.default_rng(0).standard_cauchy((20_000, 5)), 10),
        ("grid", grid, 100),
        workloads["blobs"](50_000, 10, 8),
        workloads["blobs"](50_000, 128, 50),
        workloads["blobs"](1_000_000, 2, 10),
        workloads["uniform"](50_000, 32, 32, np.float32),
        workloads["photograph"]("china", 240_000, 16),
    ]:
        models = (
            KMeans(k, random_state=0, verbose=False),
            cluster.KMeans(k, n_init=10, random_state=0),
        )
        ours, theirs = (peers["milliseconds"](partial(model.fit, points), 2) for model in models)
        inertias = models[0].inertia_ / -models[1].score(points)
        cells = f"{ours:.0f} | {theirs:.0f} | {ours / theirs:.2f} | {inertias:.3f}"
        print(f"| {workloads['title'](name, points, k)} | {cells} |")


def main() -> None:
    warnings.simplefilter("ignore")  # even data may reach the cap on rounds
    for kind in np.float64, np.float32:
        compile_now(kind)
    success_table([*(stored(Path(sys.argv[1])) if sys.argv[1:] else []), *generated()])
    best_table()
    cost_table()


if __name__ == "__main__":
    main()
