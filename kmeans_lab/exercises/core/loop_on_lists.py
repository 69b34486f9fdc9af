"""Lloyd's loop as a learner first writes it. A test keeps it equal to `lloyd`."""

from kmeans_lab.forms.loops import Point, assign, update


def kmeans(points: list[Point], centroids: list[Point]) -> tuple[list[Point], list[int]]:
    """Assign and update in turn, until no point changes cluster."""
    labels = assign(points, centroids)
    while True:
        centroids = update(points, labels, centroids)
        new_labels = assign(points, centroids)
        if new_labels == labels:
            return centroids, labels
        labels = new_labels
