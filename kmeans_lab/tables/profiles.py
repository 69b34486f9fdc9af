"""Say what each cluster is like, in the table's own units."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from kmeans_lab.plots.style import number
from kmeans_lab.tables.preparing import Prepared, paragraphs

NOTABLE = 0.5  # standard deviations between a cluster and the other rows
MOST_TRAITS = 4
MOST_CATEGORIES = 20


@dataclass(repr=False)
class Profiles:
    """One row for each cluster. Its text is an account of each cluster in words."""

    sizes: pd.Series
    means: pd.DataFrame  # in the original units, of the values that are really there
    texts: pd.DataFrame  # the means, rounded for reading
    contrasts: pd.DataFrame  # the means of the points, in standard deviations from the whole
    lines: list[str]

    def __repr__(self) -> str:
        return paragraphs(self.lines)


def profile(prepared: Prepared, labels: Any) -> Profiles:
    """Describe the clusters by the columns that made them, and by any categories that did not."""
    values, points = prepared.values, prepared.points
    clusters = prepared.clusters(labels)
    sizes = clusters.value_counts().sort_index()
    means = values.groupby(clusters).mean()
    contrasts = (points.groupby(clusters).mean() - points.mean()) / points.std(ddof=0)
    # After logarithms, a cluster can be high while its plain mean is low. Claim neither.
    contrasts = contrasts.where(contrasts * (means - values.mean()) > 0, 0.0)
    texts = means.apply(lambda column: _amounts(column, values[column.name]))
    others = prepared.table.loc[values.index].drop(columns=values.columns)
    others = others.loc[:, others.nunique() <= min(MOST_CATEGORIES, len(others) / 2)]

    lines = []
    for cluster, size in sizes.items():
        count = f"{size:,} rows" if size > 1 else "1 row"
        lines.append(f"Cluster {cluster}: {count} ({size / len(values):.0%})")
        if size < len(values):
            against_rest = contrasts.loc[cluster] / (1 - size / len(values))
            lines += _traits(values, clusters == cluster, against_rest)
        lines += _categories(others, clusters == cluster)
    return Profiles(sizes, means, texts, contrasts, lines)


def _traits(values: pd.DataFrame, members: pd.Series, contrast: pd.Series) -> list[str]:
    """The columns in which a cluster differs most from the other rows; always at least one."""
    strength = contrast.abs().round(6).sort_values(ascending=False, kind="stable")
    lines = []
    for name in strength.index[: np.clip((strength >= NOTABLE).sum(), 1, MOST_TRAITS)]:
        column = values[name]
        own, rest = _amounts([column[members].mean(), column[~members].mean()], column)
        level = "middling" if strength[name] < NOTABLE else "high" if contrast[name] > 0 else "low"
        lines.append(f"  {level} {name}: mean {own}, against {rest} in the other rows")
    return lines


def _amounts(means: Any, column: pd.Series) -> list[str]:
    """Rounded to between a tenth and a hundredth of the column's spread, or to whole numbers."""
    places = max(0, 1 - int(np.floor(np.log10(column.std()))))
    return [f"{round(mean, places) + 0.0:,.{places}f}" for mean in means]


def _categories(others: pd.DataFrame, members: pd.Series) -> list[str]:
    """The unused categories that are commoner in this cluster than chance would make them."""
    found, size = [], members.sum()
    for name in others:
        inside = others[name][members].value_counts() / size
        whole = others[name].value_counts()[inside.index] / len(others)
        chance = 3 * np.sqrt(whole * (1 - whole) / size)  # three standard errors
        for value, share in inside[(inside > 0.5) & (inside - whole > chance.clip(0.2))].items():
            text = number(value) if isinstance(value, float) else value
            line = f"  mostly {name} = {text}: {share:.0%}, against {whole[value]:.0%} overall"
            found.append((whole[value] - share, f"{line} (not used to cluster)"))
    return [line for _, line in sorted(found)[:MOST_TRAITS]]
