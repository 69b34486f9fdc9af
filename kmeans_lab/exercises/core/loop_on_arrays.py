"""Lloyd's loop written out on arrays. A test keeps it equal to `lloyd`."""

import numpy as np

from kmeans_lab.forms.broadcast import assign, update
from kmeans_lab.validation import Labels, Points


def kmeans(points: Points, centroids: Points) -> tuple[Points, Labels]:
    """Assign and update in turn, until no point changes cluster."""
    labels = assign(points, centroids)
    while True:
        centroids = update(points, labels, centroids)
        new_labels = assign(points, centroids)
        if np.array_equal(new_labels, labels):
            return centroids, labels
        labels = new_labels
