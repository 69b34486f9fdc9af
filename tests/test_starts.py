import numpy as np
import pytest

from kmeans_lab.starts import plus_plus_start, random_start

both = pytest.mark.parametrize("start", [random_start, plus_plus_start])


@both
def test_no_row_is_drawn_twice(start):
    points = np.arange(5)[:, None]
    for seed in range(20):
        assert sorted(start(points, 5, np.random.default_rng(seed))[:, 0]) == [0, 1, 2, 3, 4]


@both
@pytest.mark.parametrize("k", [0, -1, 4, 1.5])
def test_an_impossible_k_is_refused(start, k):
    with pytest.raises(ValueError, match="choose k from 1 to 3"):
        start([[0], [1], [2]], k, np.random.default_rng(0))


def test_plus_plus_weighs_by_squared_distance():
    rng = np.random.default_rng(0)
    near_pairs = [plus_plus_start([[0], [1], [3]], 2, rng).max() == 1 for _ in range(2000)]
    assert np.mean(near_pairs) == pytest.approx(0.1, abs=0.02)


def test_plus_plus_copes_with_identical_points():
    assert plus_plus_start([[7]] * 3, 2, np.random.default_rng(0)).tolist() == [[7], [7]]
