"""Curves, bars and histograms."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from kmeans_lab.plots.picture import Panel, Picture, titled
from kmeans_lab.plots.style import GREY, colour, marker, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

INK = "#44506B"  # for marks that stand for no cluster


def curves(
    x: Iterable[float],
    y: Any,
    *,
    xlabel: str,
    ylabel: str,
    title: str = "",
    mark: float | None = None,
    errors: Any = None,
    log: bool = False,
    from_zero: bool = True,
) -> Picture:
    """One curve, or a dict of named curves. `mark` is the x of a dashed line; `errors` are bars."""
    xs = np.array(list(x))
    named = y if isinstance(y, Mapping) else {ylabel: y}
    lines = {name: np.array(values, dtype=float) for name, values in named.items()}

    def draw(axes: "Axes") -> None:
        for index, (name, values) in enumerate(lines.items()):
            ink = colour(index) if len(lines) > 1 else INK
            axes.plot(xs, values, c=ink, marker=marker(index) if len(xs) < 30 else "", label=name)
            if errors is not None:
                axes.errorbar(xs, values, errors, fmt="none", ecolor=ink, capsize=3)
        if mark is not None:
            axes.axvline(mark, c=GREY, ls="--", lw=1)
        if len(lines) > 1:
            axes.legend()
        if xs.dtype.kind == "i":
            axes.locator_params(axis="x", integer=True)
        axes.set(title=title, xlabel=xlabel, ylabel=ylabel, yscale="log" if log else "linear")
        if log:
            _plain_log_ticks(axes.yaxis)
        elif from_zero:
            axes.update_datalim([(xs[0], 0)])
            axes.autoscale_view()

    def describe(values: np.ndarray) -> str:
        if len(values) <= 12:
            return ", ".join(map(number, values))
        return f"from {number(values[0])} to {number(values[-1])}, lowest {number(values.min())}"

    summary = f"{ylabel} against {xlabel}, {number(xs[0])} to {number(xs[-1])}."
    summary += "".join(f" {name}: {describe(values)}." for name, values in lines.items())
    if mark is not None:
        summary += f" Marked at {number(mark)}."
    return Picture(Panel(draw, titled(title, summary), (5.0, 3.3)))


def bars(values: Mapping[Any, float], *, xlabel: str, title: str = "") -> Picture:
    """A labelled bar for each entry, from top to bottom."""
    texts = [number(value) for value in values.values()]
    return _bars(values, texts, texts, xlabel, title, log=False)


def timings(seconds: Mapping[str, float], *, title: str = "") -> Picture:
    """The result of `timing.race`, with each speed relative to the first."""
    times = {name: 1000 * value for name, value in seconds.items()}
    first = next(iter(times.values()))
    texts = [f"{number(float(f'{value:.3g}'))} ms" for value in times.values()]
    labels = [f"{text}  ({first / value:,.1f}×)" for text, value in zip(texts, times.values())]
    xlabel = "milliseconds, on a log scale (in brackets: speed relative to the top bar)"
    return _bars(times, [texts[0], *labels[1:]], texts, xlabel, title, log=True)


def _bars(
    values: Mapping[Any, float],
    labels: list[str],
    texts: list[str],
    xlabel: str,
    title: str,
    log: bool,
) -> Picture:
    names, lengths = [str(name) for name in values], list(values.values())

    def draw(axes: "Axes") -> None:
        axes.bar_label(axes.barh(names, lengths, color=INK, log=log), labels, padding=4)
        axes.invert_yaxis()
        axes.margins(x=0.15)
        if log:
            left = min(lengths) / 3
            axes.set_xlim(left, max(lengths) * (max(lengths) / left) ** 0.3)
            _plain_log_ticks(axes.xaxis)
        axes.set(title=title, xlabel=xlabel)

    summary = f"Bars of {xlabel}. " + "; ".join(f"{n}: {t}" for n, t in zip(names, texts)) + "."
    return Picture(Panel(draw, titled(title, summary), (8.0, 1.0 + 0.38 * len(names))))


def _plain_log_ticks(axis: "Axis") -> None:
    """Label a log scale 1, 3, 10, 30 rather than with powers of ten."""
    from matplotlib.ticker import LogLocator

    axis.set_major_locator(LogLocator(subs=(1, 3)))
    axis.set_major_formatter(lambda value, _: number(value))
    axis.set_minor_formatter("")


def histogram(values: Any, *, xlabel: str, ylabel: str = "count", title: str = "") -> Picture:
    """How often each value comes up, for one list of values or a dict of named lists."""
    named = values if isinstance(values, Mapping) else {xlabel: values}
    sets = {name: np.array(data, dtype=float) for name, data in named.items()}
    pooled = np.concatenate(list(sets.values())).round(9)
    edges = np.histogram_bin_edges(pooled, bins=30)
    if np.ptp(pooled) < 60 and (pooled == pooled.round()).all():  # a bar for each whole number
        edges = np.arange(pooled.min() - 0.5, pooled.max() + 1)

    def draw(axes: "Axes") -> None:
        inks = [colour(index) for index in range(len(sets))] if len(sets) > 1 else [INK]
        axes.hist([data.round(9) for data in sets.values()], list(edges), color=inks, label=[*sets])
        if len(sets) > 1:
            axes.legend()
        axes.set(title=title, xlabel=xlabel, ylabel=ylabel)

    summary = f"Histogram of {xlabel}." + "".join(
        f" {name}: {len(data)} values from {number(data.min())} to {number(data.max())}, "
        f"median {number(np.median(data))}."
        for name, data in sets.items()
    )
    return Picture(Panel(draw, titled(title, summary), (5.0, 3.3)))
