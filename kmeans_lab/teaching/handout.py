"""A repository for students: both editions, the package without the masters, and Binder's files."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

import nbformat

from kmeans_lab.files import write
from kmeans_lab.teaching.course import PACKAGE, companions, files_in, lessons, shipped
from kmeans_lab.teaching.editions import edition
from kmeans_lab.teaching.folders import stamped
from kmeans_lab.teaching.home import HANDOUT, MARK, mark
from kmeans_lab.teaching.links import Repository, readme

SECRET = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")  # nbgrader's marks in a master
PROJECT_FILES = ("pyproject.toml", "environment.yml", ".python-version", "LICENSE")
POST_BUILD = """#!/usr/bin/env bash
set -euo pipefail
python -m pip install --no-deps --no-build-isolation --editable .
# Compile now, so that no learner's session spends its one core and its memory on that.
python -c "from kmeans_lab.engine import compile_now; compile_now(); compile_now('uint8')"
"""
IGNORED = """__pycache__/
.ipynb_checkpoints/
.progress.lock
progress*.json
/.venv/
/kmeans-*/
/lessons-*/
/workshop-*/
/uv.lock
"""
LINE_ENDINGS = "* text=auto eol=lf\n*.csv -text\n"  # Binder cannot run a script with Windows' ones
ON_COLAB = """# On Colab, this installs the course. Anywhere else it does nothing.
import importlib.util
import subprocess
import sys

if "google.colab" in sys.modules and not importlib.util.find_spec("kmeans_lab"):
    course = "{}"
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", course], check=True)
    importlib.invalidate_caches()"""


@dataclass(frozen=True)
class Handout:
    """What `write_handout` left in the folder, as the names of files."""

    lessons: list[str]
    dropped: list[str]  # lessons that it held before
    edited: list[str]  # changed there, and left so


def write_handout(folder: Path, repository: Repository, numbers: list[str] | None) -> Handout:
    """Write or update a handout. Files that were changed there stay."""
    if folder.resolve().is_relative_to(PACKAGE) or PACKAGE.is_relative_to(folder.resolve()):
        raise ValueError(f"{folder} overlaps the package itself; name a new folder.")
    files = _contents(repository, _chosen(numbers))
    _refuse_masters(folder, files)
    before = [path.name for path in lessons(folder / "lessons")]
    record = folder / HANDOUT
    written = json.loads(record.read_bytes())["files"] if record.exists() else {}
    edited = []
    for name in sorted({*files, *written}):
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            continue
        found = _digest(path.read_bytes()) if path.exists() else None
        wanted = _digest(files[name]) if name in files else None
        if found not in (None, wanted, written.get(name)):
            edited.append(name)
        elif name in files:
            if found != wanted:
                write(path, files[name], replace=True)
            written[name] = wanted
        else:
            path.unlink(missing_ok=True)
            del written[name]
    write(record, json.dumps({"version": 1, "files": written}, indent=1).encode(), replace=True)
    held = [path.name for path in lessons(folder / "lessons")]
    return Handout(held, [name for name in before if name not in held], edited)


def _refuse_masters(folder: Path, files: dict[str, bytes]) -> None:
    """Everything in the folder gets published, whoever put it there."""
    there = {str(path): path.read_bytes() for path in files_in(folder) if path.suffix == ".ipynb"}
    for name, content in (there | files).items():
        if name.endswith(".ipynb") and SECRET.search(content):
            raise ValueError(
                f"{name} holds an assignment's answers or tests, which the handout would publish. "
                "Move it away, or name a new folder. The students' copy is the one in release/."
            )


def _chosen(numbers: list[str] | None) -> list[Path]:
    """The lessons that "0-3", "05" and the like stand for."""
    known = {int(path.name[:2]) for path in lessons()}
    chosen: set[int] = set()
    for word in " ".join(numbers or []).replace(",", " ").split():
        ends = re.fullmatch(r"(\d\d?)(?:-(\d\d?))?", word)
        span = set(range(int(ends[1]), int(ends[2] or ends[1]) + 1)) if ends else set()
        if not span or not {min(span), max(span)} <= known:
            raise ValueError(
                f"There is no lesson {word!r}; give numbers from 0 to {max(known)}, as in 0-3 5."
            )
        chosen |= span
    return [path for path in lessons() if int(path.name[:2]) in (chosen or known)]


def _contents(repository: Repository, chosen: list[Path]) -> dict[str, bytes]:
    files = {name: shipped(name).read_bytes() for name in PROJECT_FILES}
    for path in files_in(PACKAGE):
        parts = path.relative_to(PACKAGE).parts
        if parts[0] not in ("notebooks", *PROJECT_FILES):
            files["/".join(["kmeans_lab", *parts])] = path.read_bytes()
    # The package's own copy is the finished one, which catching up reads.
    places = {"lessons": "learner", "workshop": "workshop", "kmeans_lab/notebooks": "finished"}
    titles = {}
    for path in chosen:
        lesson = _for_students(path, repository, chosen)
        heading = re.match(r"#+ (.*)", lesson.cells[0].source)
        titles[path.name] = heading[1].replace("|", "\\|") if heading else path.stem
        for place, name in places.items():
            files[f"{place}/{path.name}"] = stamped(edition(lesson, name), name)
    for place, name in places.items():
        files |= {f"{place}/{file}": content for file, content in companions().items()}
        if name != "finished":
            files[f"{place}/{MARK}"] = mark(name)
    texts = {
        "README.md": readme(repository, titles),
        "postBuild": POST_BUILD,
        ".gitignore": IGNORED,
        ".gitattributes": LINE_ENDINGS,
        "pyproject.toml": _with_own_version(files),
    }
    return files | {name: text.encode() for name, text in texts.items()}


def _with_own_version(files: dict[str, bytes]) -> str:
    """pyproject.toml, with a version that changes with the package. pip skips one that it has."""
    package = (files[name] for name in sorted(files) if name.startswith("kmeans_lab/"))
    label = _digest(b"".join(package))
    return re.sub(
        r'(?m)^(version = "[^"+]*)[^"]*', rf"\1+{label}", files["pyproject.toml"].decode()
    )


def _for_students(path: Path, repository: Repository, chosen: list[Path]) -> nbformat.NotebookNode:
    """The lesson with Colab's cell, and with plain text for each link to a lesson left out."""
    lesson, names = nbformat.read(path, as_version=4), {other.name for other in chosen}
    link = re.compile(r"\[([^]]*)\]\((\d\d_[^)#]*\.ipynb)[^)]*\)")
    for cell in lesson.cells:
        if cell.cell_type == "markdown":
            cell.source = link.sub(lambda to: to[0] if to[2] in names else to[1], cell.source)
    setup = nbformat.v4.new_code_cell(ON_COLAB.format(repository.requirement), id="on-colab")
    setup.metadata["slideshow"] = {"slide_type": "skip"}
    lesson.cells = [cell for cell in lesson.cells if cell.get("id") != setup.id]  # an earlier one
    lesson.cells.insert(1 if lesson.cells[0].cell_type == "markdown" else 0, setup)
    return lesson


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
