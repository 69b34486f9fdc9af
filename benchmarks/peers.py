"""`KMeans` beside scikit-learn, scikit-learn-intelex and faiss: the same start, the same rounds.

The last two come with the dependency group `peers`, and are left out if they are missing.
Unset OPENBLAS_CORETYPE and OPENBLAS_L2_SIZE first: they can keep the peers from using AVX-512.
"""

import runpy
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info

from kmeans_lab import KMeans
from kmeans_lab.engine import compile_now
from kmeans_lab.timing import race

workloads = runpy.run_path(str(Path(__file__).with_name("workloads.py")))
ROUNDS = 50
LIBRARIES = {
    "scikit-learn": "sklearn",
    "scikit-learn's Elkan": "sklearn",
    "intelex": "sklearnex",
    "faiss": "faiss",
}


def milliseconds(call: Callable[[], object], tries: int = 3) -> float:
    time.sleep(0.2)  # the last contestant's idle threads spin for a while
    return 1000 * race({"": call}, tries)[""]


def start_for(points: Any, k: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    if issparse(points):  # single texts of length 1 would tie, and rounding would decide
        return np.vstack([points[rng.choice(points.shape[0], 5)].mean(axis=0).A for _ in range(k)])
    return rng.choice(np.unique(rng.choice(points, 10 * k), axis=0), k, replace=False)


def time_peer(peer: str, points: Any, start: np.ndarray, rounds: int, tries: int) -> float:
    warnings.simplefilter("ignore")
    if peer == "faiss":
        import faiss

        limits = {"min_points_per_centroid": 1, "max_points_per_centroid": len(points)}
        model = faiss.Kmeans(points.shape[1], len(start), niter=rounds, **limits)
        call = partial(model.train, np.float32(points), init_centroids=np.float32(start))
        return milliseconds(call, tries)
    options = {"init": start, "n_init": 1, "max_iter": rounds, "tol": 0}
    options["algorithm"] = "elkan" if "Elkan" in peer else "lloyd"
    model = import_module(f"{LIBRARIES[peer]}.cluster").KMeans(len(start), **options)
    return milliseconds(partial(model.fit, points), tries)


@cache
def process_for(library: str) -> ProcessPoolExecutor:
    """Each library runs alone: beside the other two, scikit-learn takes up to 7 times as long."""
    return ProcessPoolExecutor(1, get_context("spawn"))


def peer_times(points: Any, start: np.ndarray, rounds: int) -> dict[str, float]:
    def timed(peer: str, tries: int) -> float:
        process = process_for(LIBRARIES[peer])
        return process.submit(time_peer, peer, points, start, rounds, tries).result()

    usable = ["sklearn"] if issparse(points) else list(filter(find_spec, LIBRARIES.values()))
    times = {peer: timed(peer, 1) for peer, library in LIBRARIES.items() if library in usable}
    for peer in sorted(times, key=times.get)[:2]:  # the two quickest get more tries
        times[peer] = min(times[peer], timed(peer, 2))
    return times


def lloyd_table(works: Iterator[tuple[str, Any, int]]) -> None:
    print("| Milliseconds | Rounds | `KMeans` | scikit-learn | Fastest peer | Speed-up |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    ratios = []
    for name, points, k in works:
        start = start_for(points, k)
        model = KMeans(k, init=start, max_iter=ROUNDS, verbose=False).fit(points)
        if not issparse(points):
            nearest = cdist(points, model.cluster_centers_, "sqeuclidean").argmin(axis=1)
            assert np.array_equal(model.labels_, nearest)
        ours = milliseconds(partial(model.fit, points))
        times = peer_times(points, start, model.n_iter_)
        fastest = min(times, key=times.get)
        ratios.append(times[fastest] / ours)
        cells = f"{ours:.0f} | {times['scikit-learn']:.0f} | {fastest}, {times[fastest]:.0f}"
        heading = workloads["title"](name, points, k)
        print(f"| {heading} | {model.n_iter_} | {cells} | {ratios[-1]:.1f} |", flush=True)
    if ratios:
        print(f"\nGeometric mean of the speed-ups: {geometric_mean(ratios):.1f}\n")


def main() -> None:
    warnings.simplefilter("ignore")  # most runs stop at the cap, on purpose
    for kind in np.float64, np.float32:
        compile_now(kind)
    print("BLAS:", *{each.get("architecture") for each in threadpool_info()} - {None}, "\n")
    for group in "large", "sparse", "small":
        lloyd_table(workloads[group]())


if __name__ == "__main__":
    main()
