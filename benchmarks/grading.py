"""How long nbgrader takes over 50 submissions, of which 5 hold an endless loop."""

import csv
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import nbformat

from kmeans_lab.teaching.assignments import write_course

STUDENTS = 50


def submit(course: Path) -> None:
    """One in ten loops for ever in an answer, three have a wrong one, and the rest are right."""
    master = nbformat.read(course / "source/forms/forms.ipynb", 4)
    right = {cell.id: cell.source for cell in master.cells if "BEGIN SOLUTION" in cell.source}
    endless = {"median_costs": "def median_costs(points, centroids):\n    while True: pass"}
    wrong = {"median_update": right["median_update"].replace("np.median", "np.mean")}
    for student in range(STUDENTS):
        answers = right | [endless, wrong, wrong, wrong, *[{}] * 6][student % 10]
        notebook = nbformat.read(course / "release/forms/forms.ipynb", 4)
        for cell in notebook.cells:
            cell.source = answers.get(cell.id, cell.source)
        folder = course / f"submitted/student{student:02}/forms"
        folder.mkdir(parents=True)
        nbformat.write(notebook, folder / "forms.ipynb")


def nbgrader(course: Path, command: str) -> float:
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "nbgrader", *command.split()]
    subprocess.run(arguments, cwd=course, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder)
        write_course(course)
        nbgrader(course, "generate_assignment forms")
        submit(course)
        print(f"| Command, on {STUDENTS} submissions | Seconds |\n| --- | --- |")
        for command in ("autograde forms", "generate_feedback forms", "export"):
            print(f"| `nbgrader {command}` | {nbgrader(course, command):.0f} |", flush=True)
        with (course / "grades.csv").open(encoding="utf-8") as file:
            scores = Counter(row["score"] for row in csv.DictReader(file))
        print("\n| Score | Submissions |\n| --- | --- |")
        for score, count in sorted(scores.items()):
            print(f"| {score} | {count} |")


if __name__ == "__main__":
    main()
