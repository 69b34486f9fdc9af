"""Which kernels a pass gets. Both kinds give the same bits, so a fit may change in mid-run.

Work begins in NumPy. Once there has been enough of it, the compiled kernels are loaded from
Numba's cache. If they are not there, another process compiles them while the work goes on.
"""

import os
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from threading import Lock
from types import ModuleType

import numpy as np
from numpy.typing import DTypeLike

from kmeans_lab.engine.kernels import reference
from kmeans_lab.validation import Points

# What each costs, in the seconds that `expect` counts. It counts a whole pass for every round,
# though most rounds skip many points, so these are about twice the seconds on the clock.
LOADING, COMPILING = 1.0, 30.0
SHORTEST_PASS = 2e-4  # in a shorter one the time is Python's, which compiling cannot save
WIDEST = 20_000  # with more columns, each thread's tiles would take too much memory


@dataclass
class Supply:
    """This process's kernels for one type of number, and how near it is to having quicker ones."""

    kernels: ModuleType = reference
    spent: float = 0.0  # seconds of work in NumPy, as estimated
    asked: bool = False  # whether the cache has been tried
    compiler: subprocess.Popen | None = None
    lock: Lock = field(default_factory=Lock)

    def upgrade(self, kind: np.dtype) -> None:
        if not self.asked:
            self.asked = True
            if not self.take(kind, may_compile=False):
                self.compiler = _start_compiler(kind)
        elif self.compiler is None:
            if self.spent > COMPILING:  # no cache can be written, and waiting will now repay itself
                self.take(kind, may_compile=True)
        elif self.compiler.poll() is not None:
            self.compiler = None
            self.take(kind, may_compile=False)

    def take(self, kind: np.dtype, *, may_compile: bool) -> bool:
        """Change to the compiled kernels. False if that needs compiling, and it may not."""
        if import_module("numba").config.DISABLE_JIT:
            return True
        from kmeans_lab.engine.kernels import compiled, compiler

        if found := compiler.prepare(kind, may_compile=may_compile):
            self.kernels = compiled
        return found


supplies: dict[np.dtype, Supply] = defaultdict(Supply)


def kernels_for(points: Points) -> ModuleType:
    """The quickest kernels that are ready now."""
    return supplies[points.dtype].kernels if points.shape[1] <= WIDEST else reference


def expect(points: Points, k: int, passes: int = 1) -> None:
    """Note some passes that are about to be made, and get quicker kernels if they would repay."""
    (n, d), supply = points.shape, supplies[points.dtype]
    seconds = 1e-9 * n * (15 + 2 * d + k * (1 + d / 40))
    if supply.kernels is not reference or seconds < SHORTEST_PASS or d > WIDEST:
        return
    supply.spent += passes * seconds
    if supply.spent > LOADING and supply.lock.acquire(blocking=False):
        try:
            supply.upgrade(points.dtype)
        finally:
            supply.lock.release()


def compile_now(kind: DTypeLike = float) -> None:
    """Wait for the compiled kernels, for float64, float32 or uint8 points: say, before a race."""
    supply = supplies[np.dtype(kind)]
    with supply.lock:
        if supply.compiler is not None:
            supply.compiler.wait()
        supply.take(np.dtype(kind), may_compile=True)


def _start_compiler(kind: np.dtype) -> subprocess.Popen | None:
    """It only fills the cache. Nothing waits for it, so a short script still helps the next one."""
    if sys.executable and not getattr(sys, "frozen", False):  # else it is not Python
        with suppress(OSError):
            return subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {__name__} as c; c.compile_now('{kind}')"],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
    return None
