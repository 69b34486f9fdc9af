"""The search finds the true groups where k-means++ alone does not."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_lab import KMeans
from kmeans_lab.escape import escape, removal_costs, split
from kmeans_lab.forms import broadcast
from kmeans_lab.lloyd import run


def scatter(points):
    return ((points - points.mean(axis=0)) ** 2).sum()


def lattice(*shape):
    return np.indices(shape).reshape(len(shape), -1).T


def test_a_removal_cost_is_the_rise_in_inertia_from_merging():
    small, big = np.array([[0.0], [2]]), np.array([[7.0], [8], [12]])
    costs = removal_costs(np.array([[1.0], [9], [50]]), np.array([2, 3, 0]))
    rise = scatter(np.vstack([small, big])) - scatter(small) - scatter(big)
    assert costs.tolist() == pytest.approx([rise, np.inf, 0])


def test_a_split_finds_two_groups_and_says_what_it_saves():
    members = np.array([[0.0, 0], [0, 2], [10, 0], [10, 2]])
    gain, halves = split(members, np.ones(4), members.mean(axis=0))
    assert (gain, sorted(halves.tolist())) == (100, [[0, 1], [10, 1]])


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.lists(st.integers(0, 30), min_size=6, max_size=30), st.integers(1, 6))
def test_the_search_never_makes_a_run_worse(values, k):
    points = np.array(values, dtype=float)[:, None]

    def settle(centroids):
        return run(points, centroids)[-1]

    first = settle(points[:k])
    assert escape(points, np.ones(len(points)), first, settle).inertia <= first.inertia


@pytest.mark.parametrize(
    ("centres", "sizes"),
    [
        (4 * lattice(10, 10), 60),
        (4 * lattice(80, 1), 80),
        (5 * lattice(4, 4, 4), 50),
        (8 * lattice(8, 8), np.geomspace(30, 600, 64).astype(int)),
        (np.random.default_rng(1).normal(size=(50, 64)), np.arange(30, 130, 2)),
        (4.5 * lattice(8, 8), 800),
    ],
    ids=["grid", "chain", "cube", "unequal", "wide", "large enough to sample"],
)
def test_the_default_finds_every_group_and_search_false_does_not(centres, sizes):
    points = centres.repeat(sizes, axis=0)
    points = points + np.random.default_rng(0).normal(size=points.shape)

    def finds_all(**options):
        found = KMeans(len(centres), verbose=False, **options).fit(points).cluster_centers_
        return len(set(broadcast.assign(found, centres))) == len(centres)

    assert all(finds_all(random_state=seed) for seed in range(4))
    assert not all(finds_all(random_state=seed, search=False) for seed in range(4))


def test_a_given_start_is_not_searched():
    points = [[0], [1], [10], [11], [20], [21]]
    assert KMeans(3, init=points[:3]).fit(points).inertia_ == 101
