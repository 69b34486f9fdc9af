"""How a cluster looks, and how a figure's numbers are written, everywhere in the course."""

import numpy as np

# The first six are Okabe and Ito's, which colour-blind readers can tell apart. Markers help too.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#BBAA00", "#8C613C"]
COLOURS += ["#7B5FD0", "#B02A55", "#44CCBB", "#7FB230", "#EE8888", "#3B7A2A", "#C040C0", "#5F7F99"]
MARKERS = ["o", "^", "s", "D", "v"]  # 5 against 16 colours: 80 clusters before a look repeats
GREY = "#8A8A8A"


def colour(label: int) -> str:
    """A cluster's colour. A negative label means "in no cluster"."""
    return GREY if label < 0 else COLOURS[label % len(COLOURS)]


def marker(label: int) -> str:
    """A cluster's Matplotlib marker."""
    return "o" if label < 0 else MARKERS[label % len(MARKERS)]


def number(value: float) -> str:
    """Four significant digits, so that a summary does not hang on rounding noise.

    >>> number(2 / 3), number(-1e-17), number(1863.6022)
    ('0.6667', '0', '1864')
    """
    return np.format_float_positional(round(float(value), 9) + 0.0, 4, fractional=False, trim="-")


def position(point: np.ndarray) -> str:
    """A point, as in (2, 0.6667)."""
    return "(" + ", ".join(map(number, point)) + ")"
