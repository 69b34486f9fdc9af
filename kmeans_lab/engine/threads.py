"""Blocks of rows, shared among the cores."""

from collections.abc import Callable, Iterator
from typing import TypeVar

Result = TypeVar("Result")

CELLS = 2**18  # numbers in one temporary array: 2 MB, so memory never grows as n times k


def blocks(n: int, size: int) -> list[slice]:
    """Cut n rows into blocks of at most `size`."""
    size = max(size, 1)
    return [slice(start, min(start + size, n)) for start in range(0, n, size)]


def each(work: Callable[[slice], Result], parts: list[slice]) -> Iterator[Result]:
    return map(work, parts)
