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

from kmeans_lab import KMeans
from kmeans_lab.forms import broadcast

peers = runpy.run_path(str(Path(__file__).with_name("peers.py")))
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
        "`search=False`": partial(KMeans, search=False, verbose=False),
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


def cost_table() -> None:
    print("\n| Milliseconds | `KMeans` | `n_init=10` | Time ratio | Inertia ratio |")
    print("| --- | ---: | ---: | ---: | ---: |")
    grid = np.random.default_rng(0).normal(4 * lattice(10, 10).repeat(500, axis=0))
    for name, points, k in [
        ("grid", grid, 100),
        peers["blobs"](50_000, 2, 3),
        peers["blobs"](50_000, 10, 8),
        peers["blobs"](50_000, 128, 50),
        peers["blobs"](1_000_000, 2, 10),
        peers["uniform"](50_000, 2, 8),
        peers["uniform"](50_000, 2, 300),
        peers["uniform"](50_000, 32, 32, np.float32),
        peers["photograph"]("china", 240_000, 16),
    ]:
        models = (
            KMeans(k, random_state=0, verbose=False),
            cluster.KMeans(k, n_init=10, random_state=0),
        )
        ours, theirs = (peers["milliseconds"](partial(model.fit, points), 2) for model in models)
        inertias = models[0].inertia_ / -models[1].score(points)
        cells = f"{ours:.0f} | {theirs:.0f} | {ours / theirs:.2f} | {inertias:.3f}"
        print(f"| {peers['title'](name, points, k)} | {cells} |")


def main() -> None:
    warnings.simplefilter("ignore")  # even data may reach the cap on rounds
    success_table([*(stored(Path(sys.argv[1])) if sys.argv[1:] else []), *generated()])
    cost_table()


if __name__ == "__main__":
    main()
