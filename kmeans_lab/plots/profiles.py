"""Every cluster's mean in every column, as a shaded table."""

from typing import TYPE_CHECKING, Any

import numpy as np

from kmeans_lab.plots.picture import Panel, Picture, titled

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_COLUMNS = 24


def profiles(result: Any, *, title: str = "Mean of each cluster") -> Picture:
    """Draw what `tables.profile` returned: means in their own units, shaded by their z-scores."""
    strength = result.contrasts.abs().max()
    names = strength.index[strength.rank(method="first", ascending=False) <= MOST_COLUMNS]
    if len(names) < len(strength):
        title += f"\n(the {len(names)} of {len(strength)} columns that differ most)"
    shades, texts = result.contrasts[names].T.to_numpy(), result.texts[names].T.to_numpy()
    heads = [f"cluster {label}\nn = {size:,}" for label, size in result.sizes.items()]
    sides = [str(name) if len(str(name)) <= 30 else f"{name[:29]}…" for name in names]

    def draw(axes: "Axes") -> None:
        mesh = axes.pcolormesh(shades, cmap="RdBu_r", vmin=-2, vmax=2, ec="white", lw=1)
        for (row, column), shade in np.ndenumerate(shades):
            ink = "white" if abs(shade) > 1.2 else "black"
            axes.text(column + 0.5, row + 0.5, texts[row, column], c=ink, ha="center", va="center")
        axes.set_xticks(np.arange(len(heads)) + 0.5, heads, size=10 if len(heads) < 8 else 7)
        axes.set_yticks(np.arange(len(sides)) + 0.5, sides)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        axes.invert_yaxis()
        axes.set_title(title)
        key = "standard deviations\nfrom the overall mean"
        axes.figure.colorbar(mesh, ax=axes, label=key, extend="both", ticks=[-2, -1, 0, 1, 2])

    by_size = np.argsort(-result.sizes.to_numpy(), kind="stable")  # their numbers are luck
    summary = f"{len(heads)} clusters, from the largest to the smallest." + "".join(
        f" {name}: {'; '.join(row[by_size])}." for name, row in zip(sides, texts)
    )
    size = (3.6 + 1.1 * len(heads), max(2.6, 1.3 + 0.4 * len(sides)))
    return Picture(Panel(draw, titled(title, summary), size))
