"""Exercises for lesson 07."""

import numpy as np

from kmeans_lab.exercises.declare import exercise, mistake, raising
from kmeans_lab.validation import Labels, Points


@exercise(
    "standardise",
    probes=lambda rng: [np.array([[1.0, 100], [2, 400], [6, 100]]), rng.normal(3, 2, (6, 4))],
    edge_cases=[np.array([[1.0, 5], [2, 5], [6, 5]]), np.array([[1, 9], [2, 4], [6, 5]])],
    drawn=False,
    hints=[
        "`points.mean(axis=0)` and `points.std(axis=0)` give one number for each column.",
        "Before you divide, replace each standard deviation of 0 by 1.",
    ],
)
def standardise(points: Points) -> Points:
    """Return a new (n, d) array with each column as z-scores."""
    spreads = points.std(axis=0)
    spreads[points.min(axis=0) == points.max(axis=0)] = 1  # rounding can leave these just above 0
    return (points - points.mean(axis=0)) / spreads


@mistake(
    "standardise", "no axis", "That is one mean for the whole table. Each column needs its own."
)
def _(points: Points) -> Points:
    return (points - points.mean()) / points.std()


@mistake("standardise", "variance", "You divided by the variance. The spread is its square root.")
def _(points: Points) -> Points:
    return (points - points.mean(axis=0)) / points.var(axis=0)


@mistake("standardise", "ddof", "Nearly: `StandardScaler` divides by n, not by n - 1.")
def _(points: Points) -> Points:
    return (points - points.mean(axis=0)) / points.std(axis=0, ddof=1)


@mistake("standardise", "constant column", "A column that never varies made you divide by 0.")
def _(points: Points) -> Points:
    return (points - points.mean(axis=0)) / points.std(axis=0)


@mistake("standardise", "integer truncation", "A copy of an integer array cannot hold fractions.")
def _(points: Points) -> Points:
    return standardise(points).astype(points.dtype)


@exercise(
    "one_hot",
    probes=[(np.array([1, 0, 1]), 2), (np.array([2, 0, 1, 2, 2]), 3)],
    edge_cases=[(np.array([1, 0]), 3)],
    hints=[
        "Compare every code with every one of `np.arange(count)`.",
        "`codes[:, None]` has shape (n, 1). `astype(int)` turns a mask into 0s and 1s.",
    ],
)
def one_hot(codes: Labels, count: int) -> Labels:
    """Return an (n, count) array of 0s, with a 1 in each row at that row's code."""
    return (codes[:, None] == np.arange(count)).astype(int)


@mistake("one_hot", "transposed", "That has a row for each category. We want one for each point.")
def _(codes: Labels, count: int) -> Labels:
    return one_hot(codes, count).T


@mistake("one_hot", "category dropped", "A category needs its column even if no row has it.")
def _(codes: Labels, count: int) -> Labels:
    return one_hot(codes, codes.max() + 1)


@mistake("one_hot", "whole columns set", "Every row got every 1. Each row needs its own.")
def _(codes: Labels, count: int) -> Labels:
    return np.tile(one_hot(codes, count).max(axis=0), (len(codes), 1))


raising(
    "one_hot", "no new axis", "Codes and categories each need an axis of their own.", "broadcast"
)
