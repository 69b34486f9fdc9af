"""The learner's progress, as a small file in the course folder. Trouble with it stops nothing."""

import getpass
import json
import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from kmeans_lab.files import write, write_numbered
from kmeans_lab.teaching.home import course_folder

FILE = "progress.json"
VERSION = 1
STATES = ("tried", "shown", "passed")  # a task only ever moves to the right
Record = dict[str, Any]
Amendment = Callable[[Record], None]

unsaved: list[Amendment] = []  # changes that no file has taken, kept for as long as the kernel runs
noted_last: list[str] = []  # this kernel's latest task, which tells what lesson it is running


class NewerFormat(ValueError):
    """The file is from a later version of the package, and must be left as it is."""


def read(path: Path) -> Record:
    """Parse a progress file. One that is not in the format raises ValueError."""
    try:
        record = json.loads(path.read_bytes())
        if record["version"] > VERSION:
            raise NewerFormat(f"{path.name} is from a later kmeans_lab; upgrade this one.")
        for entry in record["exercises"].values():
            STATES.index(entry["state"])
            datetime.fromisoformat(entry["when"])
            sum(entry["mistakes"].values())
    except NewerFormat:
        raise
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError(f"{path.name} is damaged, or is not a progress file.") from None
    return record


def current() -> Record:
    """What the course folder's file says, along with whatever could not be saved."""
    record = _empty()
    with suppress(OSError, ValueError):
        if folder := course_folder():
            record = read(folder / FILE)
    for change in unsaved:
        change(record)
    return record


def note(name: str, state: str, mistake: str | None = None, *, borrowed: bool = False) -> None:
    """Record one attempt at a task, or that its answer was shown or `borrowed` to catch up."""
    noted_last[:] = [name]
    when = datetime.now(UTC).isoformat(timespec="milliseconds")

    def change(record: Record) -> None:
        entry = record["exercises"].setdefault(name, {"state": state, "mistakes": {}})
        entry.update(state=max(entry["state"], state, key=STATES.index), last=mistake, when=when)
        if mistake:
            entry["mistakes"][mistake] = entry["mistakes"].get(mistake, 0) + 1
        if borrowed:
            entry["borrowed"] = True

    _save(change)


def share(folder: Path | None) -> None:
    """From now on keep a copy in an instructor's folder too; with None, take the copy back."""
    before = current().get("share")
    user = os.environ.get("JUPYTERHUB_USER") or getpass.getuser()  # containers all have one user
    copy = str(folder.resolve() / f"{user}.json") if folder else None
    if copy:
        _write_copy({**current(), "share": copy})  # raises if the folder will not take it
    _save(lambda record: record.update(share=copy))
    if before and before != copy:
        Path(before).unlink(missing_ok=True)


def _save(change: Amendment) -> None:
    unsaved.append(change)
    with suppress(OSError, NewerFormat):  # a lock that times out raises an OSError too
        if (folder := course_folder()) is None:
            return
        with _lock(folder):
            record = _load(folder / FILE)
            for waiting in unsaved:
                waiting(record)
            write(folder / FILE, json.dumps(record, indent=1).encode(), replace=True)
            unsaved.clear()
            if record.get("share"):
                _write_copy(record)


def _load(path: Path) -> Record:
    """A damaged file is kept under another name, and a new one begun."""
    try:
        return read(path)
    except FileNotFoundError:
        pass
    except NewerFormat:
        raise
    except ValueError:
        write_numbered(path.with_stem("progress_damaged"), path.read_bytes())
    return _empty()


def _empty() -> Record:
    return {"version": VERSION, "exercises": {}}


def _write_copy(record: Record) -> None:
    copy = Path(record["share"])
    write(copy, json.dumps(record, indent=1).encode(), replace=True)
    copy.chmod(0o644)  # on some hubs, a new file is for its owner's eyes only


def _lock(folder: Path) -> AbstractContextManager[Any]:
    """Two open notebooks take turns. On the site there is only one Python."""
    if sys.platform == "emscripten":
        return nullcontext()
    from filelock import FileLock

    return FileLock(folder / ".progress.lock", timeout=2)
