"""Declare a kernel for Numba, and compile it or load it from Numba's cache."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import wraps
from hashlib import sha256
from pathlib import Path
from threading import get_ident
from typing import Any

import numpy as np
from numba import from_dtype, njit, types
from numba.core import event

# Numba notices a change only in a kernel's own file, not in those that it calls. So each kernel's
# name in the cache includes a digest of this whole folder.
SOURCES = sorted(Path(__file__).parent.glob("*.py"))
DIGEST = sha256(b"".join(path.read_bytes() for path in SOURCES)).hexdigest()[:12]

# Options for `njit`. A kernel lets other threads run. An inner function needs no way in from
# Python. A lean one also makes no arrays, so Numba need not count references, which is slow.
OUTER: Any = {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}
INNER: Any = OUTER | {"no_cpython_wrapper": True, "_nrt": True}
LEAN: Any = INNER | {"_nrt": False, "forceinline": True}

KERNELS: list[Callable[[np.dtype], Any]] = []


def given(kind: Any, dimensions: int, layout: Any = "C") -> Any:
    """The type of an array that a kernel only reads."""
    return types.Array(kind, dimensions, layout, readonly=True)


def kernel(*arguments: Any, only: type | None = None) -> Callable[..., Any]:
    """Compile a function of points, of any layout, once for each type of number that it meets.

    `only` names the one type of number that it will meet.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        function.__qualname__ += f"_{DIGEST}"
        ready: dict[np.dtype, Any] = {}

        def for_kind(kind: np.dtype) -> Any:
            kind = np.dtype(only or kind)
            if kind not in ready:
                signatures = [(given(from_dtype(kind), 2, "A"), *arguments)]
                try:
                    ready[kind] = njit(signatures, cache=True, **OUTER)(function)
                except NotCached:
                    raise
                except Exception:  # the cache is only a help, and may be read-only, full or broken
                    ready[kind] = njit(signatures, **OUTER)(function)
            return ready[kind]

        @wraps(function)
        def call(points: Any, *rest: Any) -> Any:
            return for_kind(points.dtype)(points, *rest)

        KERNELS.append(for_kind)
        return call

    return decorate


def prepare(kind: np.dtype, *, may_compile: bool) -> bool:
    """Get every kernel ready for one type of points. False if one would have to be compiled."""
    guard = nullcontext() if may_compile else event.install_listener("numba:compile", _Refusal())
    with suppress(NotCached), guard:
        for for_kind in KERNELS:
            for_kind(kind)
        return True
    return False


class NotCached(Exception):
    """Numba was about to compile."""


class _Refusal(event.Listener):
    """Stops this thread from compiling. Numba announces that only after its cache has failed."""

    def __init__(self) -> None:
        self.thread = get_ident()

    def on_start(self, news: event.Event) -> None:
        if get_ident() == self.thread:
            raise NotCached

    def on_end(self, news: event.Event) -> None:
        pass
