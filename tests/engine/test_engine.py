"""The engine does less work than plain Lloyd, and must give the same answer."""

import threading
import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from joblib import Parallel, delayed
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_limits

from kmeans_lab import KMeans, datasets
from kmeans_lab.engine import compile_now, threads
from kmeans_lab.engine.inputs import KINDS
from kmeans_lab.engine.kernels import compiled, reference
from kmeans_lab.engine.memory import InMemory
from kmeans_lab.engine.seeding import plus_plus_rows, sample
from kmeans_lab.engine.step import FastStep
from kmeans_lab.lloyd import lloyd, run

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@st.composite
def awkward_points(draw):
    """Groups or lattices full of ties, of any type, size, distance from the origin and layout."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, d = rng.choice([40, 333, 2500]), rng.choice([1, 2, 3, 7, 8, 13, 33, 130])
    kind = rng.choice([np.float64, np.float32, np.uint8])
    points = rng.integers(0, 5, (n, d)) if rng.random() < 0.4 else 9 + rng.normal(size=(n, d))
    if kind is not np.uint8:
        groups = rng.normal(size=(3, d)) * rng.choice([0, 3, 1e3, 1e6])
        points = points + groups[rng.integers(3, size=n)] + rng.choice([0, 1e5])
        points *= rng.choice([1e-25, 0.1, 1, 1e25])
    return np.array(points, dtype=kind, order=rng.choice(["C", "F"])), rng


@pytest.fixture(autouse=True, scope="module")
def compiled_kernels():
    for kind in KINDS:
        compile_now(kind)


def bits(model):
    return model.cluster_centers_.tobytes(), model.labels_.tobytes(), model.inertia_, model.n_iter_


def seeded_fit(points, k=12):
    return bits(KMeans(k, random_state=0, max_iter=20, verbose=False).fit(points))


@quick
@given(awkward_points(), st.integers(1, 40), st.sampled_from([reference, compiled]))
def test_every_round_labels_as_direct_differences_do_and_moves_to_the_means(case, k, kernels):
    points, rng = case
    weights = rng.uniform(0.1, 3, len(points))
    before = None
    start = points[:k].astype(float, order="C")
    for now in lloyd(FastStep(InMemory(points, weights, kernels)), start, 15):
        squares = reference.distances(points, now.centroids)
        assert_array_equal(now.labels, squares.argmin(axis=0))
        assert_allclose(now.inertia, squares.min(axis=0) @ weights, rtol=1e-12)
        for label in [] if before is None else np.unique(before):
            members = points[before == label].astype(float)
            mean = np.average(members, axis=0, weights=weights[before == label])
            assert_allclose(now.centroids[label], mean, atol=1e-11 * np.abs(members).max())
        before = now.labels.copy()


@settings(quick, max_examples=20)  # each is two whole searches
@given(awkward_points(), st.integers(1, 20))
def test_a_seed_gives_the_same_bits_with_and_without_the_compiler(case, k):
    results = []
    for kernels in reference, compiled:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(InMemory, "kernels", kernels)
            model = KMeans(k, random_state=0, max_iter=20).fit(case[0])
            results.append((bits(model), model.transform(case[0]).tobytes()))
    assert results[0] == results[1]


@pytest.mark.parametrize("cdist_agrees", [reference.CDIST_AGREES, False])
def test_distances_have_the_same_bits_whatever_scipy_does(monkeypatch, cdist_agrees):
    monkeypatch.setattr(reference, "CDIST_AGREES", cdist_agrees)
    points = np.random.default_rng(0).normal(size=(300, 67))
    assert_array_equal(*(each.distances(points, points[:5]) for each in (reference, compiled)))


@pytest.mark.parametrize("d", [3, 100])
def test_the_kernels_may_change_in_the_middle_of_a_run(monkeypatch, d):
    points = np.random.default_rng(d).random((3000, d))
    expected = bits(KMeans(9, init=points[:9]).fit(points))
    monkeypatch.setattr(InMemory, "kernels", reference)
    for now in lloyd(InMemory(points).step(), points[:9]):
        if now.round == 3:
            monkeypatch.setattr(InMemory, "kernels", compiled)
    assert (now.centroids.tobytes(), now.labels.tobytes(), now.inertia, now.round) == expected


@pytest.mark.parametrize("kernels", [reference, compiled])
@pytest.mark.parametrize("d", [2, 20])
def test_the_fast_step_takes_the_same_rounds_as_the_broadcast_form(kernels, d):
    points = np.random.default_rng(d).random((3000, d))
    fast = lloyd(FastStep(InMemory(points, None, kernels)), points[:9])
    for expected, found in zip(run(points, points[:9]), fast, strict=True):
        assert_array_equal(found.labels, expected.labels)
        assert_allclose(found.centroids, expected.centroids, rtol=1e-12)
        assert found.changed == expected.changed


@pytest.mark.parametrize("kernels", [reference, compiled])
@pytest.mark.parametrize("d", [2, 10, 450], ids=["short", "flipped", "bounded"])
def test_a_lead_is_never_too_long_and_is_nearly_as_long_as_it_could_be(d, kernels):
    points = np.random.default_rng(0).normal(size=(3000, d))
    step = FastStep(InMemory(points, None, kernels))
    for now in lloyd(step, points[:30], 20):
        nearest, second = np.sort(np.sqrt(reference.distances(points, now.centroids)), axis=0)[:2]
        assert (step.nearest.leads <= second - nearest).all()
        if now.round == 0:
            # Packing moves each row by up to sqrt(d) / 2, on a scale where the longest is 29,000.
            rounding = (4 * d**0.5 + 2) * np.linalg.norm(points, axis=1).max() / 29_000
            margin = rounding if kernels is compiled else 1e-3 * max(1, d / 120)
            # A root magnifies the margin at distance 0, so skip those 30 points.
            assert (step.nearest.leads > second - nearest - margin)[30:].all()


TROUBLES = ["outliers", "tight groups", "a far centroid", "whole numbers", "long journeys"]


@pytest.mark.parametrize("keeping", ["bounds", "packed rows", "nothing"])
@pytest.mark.parametrize("trouble", TROUBLES)
def test_packing_never_changes_a_label_or_overstates_a_lead(keeping, trouble):
    rng, k = np.random.default_rng(0), 67 if keeping == "bounds" else 5
    points = rng.normal(size=(1500, 4)) @ rng.normal(size=(4, 201))
    if trouble == "outliers":
        points[1::97] *= 10.0 ** rng.integers(1, 4, size=(16, 1))
    elif trouble == "tight groups":
        points += 3000 * rng.integers(2, size=(1500, 1))
    elif trouble == "whole numbers":
        points = np.sign(points)
    nearest, centroids = compiled.Nearest(points, once=keeping == "nothing"), points[:k]
    labels, bounded = np.full(1500, -1, dtype=np.int32), 0
    for round in range(24 if trouble == "long journeys" else 12):
        centroids = centroids + rng.normal(size=centroids.shape) * 0.03 * (round % 3)
        if trouble == "a far centroid" and round > 5:
            centroids[0] = 1e30 if round < 9 else points[0]
        if trouble == "long journeys":
            centroids[:2] = points[rng.integers(1500, size=2)]
        nearest.aim(centroids)
        before = labels.copy()
        moved, old = nearest.relabel(labels, slice(0, 1500))
        squares = reference.distances(points, centroids)
        assert_array_equal(labels, squares.argmin(axis=0))
        assert_array_equal(moved, np.flatnonzero(labels != before))
        assert_array_equal(old, before[moved])
        first, second = np.sqrt(np.sort(squares, axis=0)[:2])
        assert not (nearest.leads > second - first).any()
        bounded += np.isfinite(nearest.known.upper).sum()
    assert nearest.known.packed.any() == (keeping != "nothing")
    assert (bounded > 0) == (keeping == "bounds") or trouble == "tight groups"


def test_k_means_plus_plus_draws_by_weight_then_keeps_the_better_of_two_draws_by_error():
    points = InMemory(np.array([[0.0], [1], [3]]), np.array([2.0, 1, 1]), reference)
    rng = np.random.default_rng(0)
    pairs = Counter(tuple(plus_plus_rows(points, 2, rng)) for _ in range(4000))
    assert (pairs[0, 1] + pairs[0, 2]) / 4000 == pytest.approx(1 / 2, abs=0.03)
    # After 1 the shares are 2 and 4, and 0 is the worse choice, so both draws must fall on it.
    assert pairs[1, 0] / 4000 == pytest.approx(1 / 4 * (2 / 6) ** 2, abs=0.008)


@pytest.mark.parametrize("scale", [np.uint8(1), np.float32(1 / 255), 1 / 255])
def test_merged_repeats_are_the_distinct_points_with_their_summed_weights(scale):
    pixels = datasets.photograph().reshape(-1, 3)[:120_000] * scale
    weights = np.random.default_rng(0).random(len(pixels))
    distinct = InMemory(pixels, weights, compiled).condensed(2)
    which = distinct.which
    twin = InMemory(pixels, weights, reference).condensed(2)
    assert_array_equal(twin.which, which)
    assert_array_equal(twin.weights, distinct.weights)
    assert len(distinct) == len(np.unique(pixels, axis=0))
    assert_array_equal(distinct.points[which], pixels)
    assert_allclose(distinct.weights, np.bincount(which, weights))
    assert InMemory(datasets.uniform(100_000), None, compiled).condensed(2).which is None


@pytest.mark.parametrize("least_weight", [0, 1])
def test_merging_repeats_does_not_change_a_fit(monkeypatch, least_weight):
    pixels, results = datasets.photograph().reshape(-1, 3), set()
    weights = np.random.default_rng(0).integers(least_weight, 4, len(pixels))
    for repeats in InMemory.repeats, lambda data: None:
        monkeypatch.setattr(InMemory, "repeats", repeats)
        model = KMeans(6, init=pixels[::50_000], max_iter=8).fit(pixels, sample_weight=weights)
        results.add((model.cluster_centers_.tobytes(), model.labels_.tobytes()))
    assert len(results) == 1


def test_a_sample_keeps_the_inertia_and_a_tiny_far_group():
    points = np.vstack([datasets.blobs(200_000, 4), [[300, 300]] * 3])
    whole, rng = InMemory(points, None, compiled), np.random.default_rng(0)
    small = sample(whole, points[:1], 3000, rng)
    assert len(small) < 3500
    assert small.weights[small.points[:, 0] == 300].sum() == 3
    other = rng.uniform(0, 10, (5, 2))
    assert small.inertia(other) == pytest.approx(whole.inertia(other), rel=0.1)


@pytest.mark.parametrize("shape", [(300_000, 2), (30_000, 40)])
def test_any_number_of_threads_gives_the_same_bits(monkeypatch, shape):
    points, results = np.random.default_rng(0).normal(size=shape), set()
    for count in 1, 2, 7:
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        results.add(seeded_fit(points))
    assert len(results) == 1


def test_the_usual_limits_on_threads_are_obeyed(monkeypatch):
    def workers():
        return set(threads.each(lambda _: threading.get_ident(), threads.blocks(5000, 1)))

    with threadpool_limits(1):
        assert threads.thread_count() == 1
        assert workers() == {threading.get_ident()}
    for name in "OMP_NUM_THREADS", "NUMBA_NUM_THREADS":
        with monkeypatch.context() as patch:
            patch.setenv(name, "1")
            assert threads.thread_count() == 1


def test_fits_in_threads_and_under_joblib_match_a_lone_fit():
    points = datasets.blobs(100_000, 12)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(seeded_fit, [points] * 6)) == {seeded_fit(points)}
    model = KMeans(12, random_state=0, max_iter=20, verbose=False)
    models = Parallel(2)(delayed(model.fit)(points) for _ in range(2))
    assert {bits(model) for model in models} == {seeded_fit(points)}


@pytest.mark.parametrize(("n", "d", "k"), [(3_000_000, 2, 4), (60_000, 8, 2000)])
def test_memory_grows_with_n_and_never_with_n_times_k(n, d, k):
    points = np.random.default_rng(0).random((n, d), dtype=np.float32)
    model = KMeans(k, init=points[:k] if k > 10 else "k-means++", max_iter=3, verbose=False)
    tracemalloc.start()
    model.fit(points).score(points)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 12 * n + 32 * 2**20
