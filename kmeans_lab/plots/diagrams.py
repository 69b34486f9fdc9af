"""A drawing of the array shapes in the broadcast form."""

from typing import TYPE_CHECKING

from kmeans_lab.plots.picture import Panel, Picture
from kmeans_lab.plots.style import colour

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DEPTH = 0.35  # how far each further sheet of a block is shifted, in cells


def shapes(n: int, k: int, d: int) -> Picture:
    """Draw how n points and k centroids, in d columns, become n labels."""
    blocks = [  # name, shape, and the sign that leads to the next block
        ("points\n[:, None, :]", (n, 1, d), "−"),
        ("centroids\n[None, :, :]", (1, k, d), "="),
        ("offsets", (n, k, d), "square, then\nsum(axis=2)\n→"),
        ("distances", (n, k), "argmin\n(axis=1)\n→"),
        ("labels", (n,), ""),
    ]

    def draw(axes: "Axes") -> None:
        left = 0.0
        for index, (name, shape, sign) in enumerate(blocks):
            rows, columns, sheets = (*shape, 1, 1)[:3]
            full = (n, k) if len(shape) == 3 else (rows, columns)
            _draw_block(axes, left, (*full, sheets), (rows, columns), colour(index))
            width, gap = full[1] + DEPTH * (sheets - 1), 3.6 if len(sign) > 1 else 1.6
            axes.text(left + width / 2, DEPTH * d + 0.2, name, ha="center", va="bottom")
            axes.text(left + width / 2, -n - 0.4, str(shape), ha="center", va="top", weight="bold")
            size = 9 if len(sign) > 1 else 20
            axes.text(left + width + gap / 2, -n / 2, sign, ha="center", va="center", size=size)
            left += width + gap
        key = f"down: n = {n} points      across: k = {k} centroids      deep: d = {d} columns"
        axes.text(left / 2 - 1, -n - 2.2, f"{key}      pale: repeated by NumPy", ha="center")
        axes.set(xlim=(-0.5, left - 1), ylim=(-n - 2.5, DEPTH * d + 1.6), aspect="equal")
        axes.axis("off")

    summary = (
        f"Blocks of cells. Points {(n, 1, d)} minus centroids {(1, k, d)} give offsets "
        f"{(n, k, d)}, then distances {(n, k)}, then labels {(n,)}."
    )
    return Picture(Panel(draw, summary, (10.0, 4.0)))


def _draw_block(
    axes: "Axes", left: float, shape: tuple[int, ...], stored: tuple[int, int], ink: str
) -> None:
    """Sheets of cells, back to front. Cells beyond the `stored` rows and columns are pale."""
    from matplotlib.patches import Rectangle

    for sheet in reversed(range(shape[2])):
        for row in range(shape[0]):
            for column in range(shape[1]):
                real = row < stored[0] and column < stored[1]
                corner = (left + column + DEPTH * sheet, -row - 1 + DEPTH * sheet)
                face, edge = (ink, "#222222") if real else ("#F1F1F1", "#B5B5B5")
                axes.add_patch(Rectangle(corner, 1, 1, fc=face, ec=edge, lw=0.7))
