"""Blocks of rows, shared among the cores.

Where the blocks are cut depends on the shape of the data alone, and their results are combined
in order. So the number of threads cannot change a single bit.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

CELLS = 2**18  # numbers in one temporary array: 2 MB, so memory never grows as n times k


def blocks(n: int, size: int) -> list[slice]:
    """Cut n rows into nearly equal blocks of at most `size`.

    >>> [(block.start, block.stop) for block in blocks(10, 4)]
    [(0, 3), (3, 6), (6, 10)]
    """
    count = -(-n // max(size, 1))
    return [slice(n * index // count, n * (index + 1) // count) for index in range(count)]


def each[Part, Result](work: Callable[[Part], Result], parts: list[Part]) -> Iterator[Result]:
    """The same as `map(work, parts)`, on all the threads that are allowed."""
    threads = thread_count() if len(parts) > 1 else 1
    if threads == 1:
        yield from map(work, parts)
        return
    for wave in blocks(len(parts), 8 * threads):  # so that few results wait in memory
        yield from _share(work, parts[wave], threads)


def _share[Part, Result](
    work: Callable[[Part], Result], parts: list[Part], threads: int
) -> list[Result]:
    waiting, results = deque(enumerate(parts)), {}

    def drain() -> None:
        while True:
            try:
                index, part = waiting.popleft()
            except IndexError:
                return
            results[index] = work(part)

    helpers = []
    with suppress(RuntimeError):  # no new threads once Python has begun to exit
        helpers = [_pool(os.getpid()).submit(drain) for _ in range(min(threads, len(parts)) - 1)]
    try:
        drain()  # the caller works too, so it never waits for a busy pool
    finally:
        waiting.clear()  # after Ctrl-C, the helpers stop as well
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return [results[index] for index in range(len(parts))]


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="kmeans_lab")


def thread_count() -> int:
    """The cores, or fewer if OMP_NUM_THREADS, NUMBA_NUM_THREADS or threadpoolctl says so."""
    cores, libraries = _machine()
    limits = [library.num_threads for library in libraries]
    for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"):
        if (limit := os.environ.get(name, "")).isdigit():
            limits.append(int(limit))
    return max(1, min([cores, *limits]))


@cache
def _machine() -> tuple[int, list[Any]]:
    """The usable cores, and the OpenMP libraries whose limit threadpoolctl sets."""
    return cpu_count(), ThreadpoolController().select(user_api="openmp").lib_controllers
