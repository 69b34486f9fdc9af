"""A fair stopwatch for the lessons."""

from collections.abc import Callable, Mapping
from timeit import repeat


def race(contestants: Mapping[str, Callable[[], object]], tries: int = 5) -> dict[str, float]:
    """Seconds for each function, as the best of several tries: other work only ever adds time."""
    return {name: min(repeat(call, number=1, repeat=tries)) for name, call in contestants.items()}
