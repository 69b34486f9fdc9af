"""What canvas.js is given to draw. The script knows nothing about k-means."""

from pathlib import Path

import numpy as np
from anywidget import AnyWidget
from traitlets import Bool, Dict, Int, Unicode

from kmeans_lab.explorer.board import Board
from kmeans_lab.explorer.walk import count
from kmeans_lab.plots.scatter import cells
from kmeans_lab.plots.style import colour, marker, number

MOST_MARKED = 5000  # with more points than this, rings round those that changed only hide them


class Canvas(AnyWidget):
    """The picture, the inertia chart and the sentence."""

    _esm = (Path(__file__).parent / "canvas.js").read_text(encoding="utf-8")
    _css = (Path(__file__).parent / "canvas.css").read_text(encoding="utf-8")

    view = Dict().tag(sync=True)  # the axes
    cloud = Dict().tag(sync=True)  # the points; a trait is sent only when it changes
    frame = Dict().tag(sync=True)  # the step
    tool = Unicode("centroids").tag(sync=True)
    playing = Bool(False).tag(sync=True)
    heard = Int(0).tag(sync=True)  # how many of the script's messages have been dealt with

    def show(self, board: Board, refusal: str = "", fit: bool = False) -> None:
        """Draw the board. The axes keep still under the pointer, unless told to `fit` anew."""
        with self.hold_sync():
            if fit:
                self.view = _view(board)
            names = dict(enumerate(board.names))
            self.cloud = {
                "xy": board.flat(board.points[board.shown]).tobytes(),
                "names": [names.get(row, "") for row in board.shown[: len(names)]],
            }
            self.frame = _frame(board, np.array(self.view["corners"]), refusal)


def _view(board: Board) -> dict[str, object]:
    everything = board.flat(np.vstack([board.points, board.walk.frames[0].centroids]))
    low, high = everything.min(axis=0), everything.max(axis=0)
    margin = 0.07 * (high - low).max() or max(1.0, 1e-6 * np.abs(high).max())
    return {
        "corners": [(low - margin).tolist(), (high + margin).tolist()],
        "axes": [*(board.columns[column] for column in board.view), ""][:2],
        "spread": float(board.points.var(axis=0).sum() * len(board.points)),  # inertia at k = 1
    }


def _frame(board: Board, corners: np.ndarray, refusal: str) -> dict[str, object]:
    walk, now = board.walk, board.walk.now
    k, d = now.centroids.shape
    labels, centres = now.labels[board.shown], board.flat(now.centroids)
    changed = labels != walk.frames[walk.step - 1].labels[board.shown]
    marked = walk.step > 1 and len(labels) <= MOST_MARKED
    borders = cells(centres, np.vstack([corners, centres])) if d <= 2 and walk.step else []
    return {
        "step": walk.step,
        "labels": labels.tobytes(),
        "changed": np.flatnonzero(changed).tolist() if marked else [],
        "centroids": centres.tolist(),
        "trail": [board.flat(f.centroids).tolist() for f in walk.frames[: walk.step + 1 : 2]],
        "cells": [polygon.tolist() for polygon in borders],
        "looks": [[colour(label), marker(label)] for label in [*range(k), -1]],
        "sizes": np.bincount(now.labels + 1, minlength=k + 1)[1:].tolist(),
        "inertia": _written(now.inertia),
        "inertias": [frame.inertia for frame in walk.frames[1:]],
        "sentence": refusal or walk.problem or now.sentence,
        "problem": bool(refusal or walk.problem),
        "note": _note(board),
    }


def _written(inertia: float | None) -> str:
    if inertia is None:
        return "none yet"
    if 1000 <= inertia < 1e10:
        return f"{inertia:,.0f}"
    return number(inertia) if 1e-4 < inertia < 1000 else f"{inertia:.4g}"


def _note(board: Board) -> str:
    """The small print under the sentence."""
    n, d = board.points.shape
    notes = []
    if len(board.shown) < n:
        notes.append(f"Drawing a sample of {len(board.shown):,} of the {count(n, 'point')}.")
    if d > 2:
        notes.append(f"Clustering uses all {d} columns, so this flat view has no borders.")
    if board.learners:
        notes.append(f"Running {' and '.join(map(str, board.learners.values()))}.")
    for role, learner in board.learners.items():
        if printed := " ".join(learner.printed.split()):
            notes.append(f"Your {role} printed: {printed[:80]}{'…' * (len(printed) > 80)}")
    return " ".join(notes)
