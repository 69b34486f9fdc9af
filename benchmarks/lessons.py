"""Time and memory of each lesson, from its kernel's start to its last cell, with no Numba cache."""

import os
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from kmeans_lab.teaching.course import lessons


def memory_of_children() -> int:
    """Resident bytes of the kernel and of any workers that it has started."""
    total = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += child.memory_info().rss
    return total


def measure(path: Path) -> tuple[float, int]:
    """Seconds and peak bytes for one run."""
    samples, done = [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            samples.append(memory_of_children())

    threading.Thread(target=watch, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(nbformat.read(path, 4), extra_arguments=["--log-level=ERROR"])
        began = time.perf_counter()
        client.execute(cwd=folder, env={**os.environ, "NUMBA_CACHE_DIR": folder})
        seconds = time.perf_counter() - began
    done.set()
    return seconds, max(samples)


def main() -> None:
    print("| Lesson | Seconds | Peak MB | File kB | Within budget |\n" + "| --- " * 5 + "|")
    for path in lessons():
        seconds, peak = measure(path)
        size = path.stat().st_size
        most_seconds, most_bytes = (20, 500e6) if path.name < "10" else (90, 1e9)
        within = seconds < most_seconds and peak < most_bytes and size < 1.5e6
        print(
            f"| {path.stem} | {seconds:.1f} | {peak / 1e6:.0f} | {size / 1e3:.0f} "
            f"| {'yes' if within else 'NO'} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
