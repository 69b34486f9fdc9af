"""Validate what a form is given, so that the function itself can read like its sentence."""

import inspect
from collections.abc import Callable
from functools import wraps

from kmeans_lab.forms.convert import Form, in_form
from kmeans_lab.validation import (
    as_labels,
    as_points,
    as_points_and_centroids,
    check_k,
    column_names,
)


def checked[**P, R](form: Form) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Decorate a function of `points` and either `centroids` or `k`: it gets clean floats."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(function)

        @wraps(function)
        def entrance(*args: P.args, **kwargs: P.kwargs) -> R:
            call = signature.bind(*args, **kwargs)
            given = call.arguments
            columns = column_names(given["points"])
            if "k" in given:
                points = as_points(given["points"])
                check_k(given["k"], len(points))
            else:
                points, centroids = as_points_and_centroids(given["points"], given["centroids"])
                given["centroids"] = in_form(centroids, form, columns)
            given["points"] = in_form(points, form, columns)
            if "labels" in given:
                labels = as_labels(given["labels"], len(points), len(centroids))
                given["labels"] = in_form(labels, form)
            return function(*call.args, **call.kwargs)

        return entrance

    return decorate
