"""`KMeans`: a scikit-learn estimator on the course's one loop."""

import warnings
from typing import Any

import numpy as np
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from kmeans_lab.engine.table import Table
from kmeans_lab.escape import escape
from kmeans_lab.lloyd import lloyd
from kmeans_lab.validation import check_k


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """k-means that searches its way out of local minima."""

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: Any = 1,
        max_iter: int = 300,
        tol: float = 0.0,
        search: bool = True,
        random_state: Any = None,
        verbose: Any = "auto",
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.search = search
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "KMeans":
        whole = self._table(X, sample_weight, reset=True)
        keep = whole.weights > 0
        table, k = Table(whole.points[keep], whole.weights[keep]), self.n_clusters
        check_k(k, len(table))
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))

        def settle(centroids: Any) -> Any:
            *_, last = lloyd(table.step(), centroids, self.max_iter)
            return last

        def attempt() -> Any:
            if not isinstance(self.init, str):
                return settle(np.array(self.init, dtype=float))
            start = (table.random_start if self.init == "random" else table.plus_plus_start)(k, rng)
            if self.search:
                start = escape(table.points, table.weights, settle(start), settle).centroids
            return settle(start[np.lexsort(start.T[::-1])])

        best = min((attempt() for _ in range(self.n_init)), key=lambda end: end.inertia)
        if best.changed:
            warnings.warn("Not converged; raise max_iter.", ConvergenceWarning, stacklevel=2)
        self.cluster_centers_, self.inertia_ = best.centroids, best.inertia
        self.labels_, self.n_iter_ = whole.labels(best.centroids), best.round
        self._n_features_out = k
        return self

    def predict(self, X: Any) -> Any:
        return self._table(X).labels(self.cluster_centers_)

    def transform(self, X: Any) -> Any:
        return self._table(X).distances(self.cluster_centers_)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        table = self._table(X, sample_weight)
        return -table.inertia(table.labels(self.cluster_centers_), self.cluster_centers_)

    def _table(self, X: Any, weights: Any = None, reset: bool = False) -> Table:
        if not reset:
            check_is_fitted(self)
        points = validate_data(self, X, reset=reset, dtype=[np.float64, np.float32])
        return Table(points, _check_sample_weight(weights, points, dtype=np.float64))
