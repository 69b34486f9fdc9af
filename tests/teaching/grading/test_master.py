"""Releasing a master, and changing it before and after work has been graded."""

import json
import re
import subprocess
import sys

import pytest
from mock_class import edit_master, handed_in, sources
from mock_class import master as master_notebook

api = pytest.importorskip("nbgrader.api", reason="nbgrader is in the `grading` extra.")

from kmeans_lab.teaching.grading import autograding, master  # noqa: E402
from kmeans_lab.teaching.grading.course import Assignment  # noqa: E402
from kmeans_lab.teaching.grading.results import graded  # noqa: E402


def copied(cells, old, new):
    """A question's three cells, with the function's name changed throughout."""
    return json.loads(json.dumps([c for c in cells if c["id"].startswith(old)]).replace(old, new))


def nbgrader(course, *words):
    command = [sys.executable, "-m", "nbgrader", *words]
    return subprocess.run(command, cwd=course, capture_output=True, text=True)


def test_every_master_earns_its_thirty_points_and_its_release_holds_no_secret(course):
    typed = {"source": 'STUDENT_ID = "the instructor"'}
    edit_master(course, lambda cells: [c | typed if c["id"] == "student-id" else c for c in cells])
    released = nbgrader(course, "generate_assignment", "*")
    assert released.returncode == 0 and "of the master raises" not in released.stderr
    for name in ["forms", "starts", "penguins"]:
        [path] = (course / "release" / name).iterdir()
        cells = json.loads(path.read_bytes())["cells"]
        text = "\n".join("".join(cell["source"]) for cell in cells)
        assert not re.search("hidden_tests|Model answer|31415926535|SOLUTION|instructor", text)
        assert 'STUDENT_ID = ""' in text and "assert" not in text
        assert text.count('"""\n    # YOUR CODE HERE\n    raise NotImplementedError()\n') >= 5
        assert sum(c["metadata"].get("nbgrader", {}).get("points", 0) for c in cells) == 30


def test_each_fault_of_a_master_is_named(course):
    def spoil(cells):
        undeclared = copied(cells, "weighted_mean", "spread")
        half_renamed = copied(cells, "median_costs", "costs")
        half_renamed[2]["source"] = sources(course)["median_costs-hidden"]
        cells = [cell for cell in cells if cell["id"] != "weighted_assign"]
        text = json.dumps(cells + undeclared + half_renamed + [cells[1] | {"id": "again"}])
        return json.loads(
            text.replace('centroids.astype(float)\\n", "    for', 'centroids\\n", "    for')
        )

    edit_master(course, spoil)
    with pytest.raises(ValueError, match="does not earn full marks") as raised:
        master.check(Assignment(course, "forms"), autograding.settings(course))
    for reason in [
        'question("spread", ...) in marking/',
        "costs-hidden tests median_costs",
        "weighted_assign-example raises NameError",
        "Two cells have the ID setup",
        "depot_update: not right yet",
    ]:
        assert reason in str(raised.value)


def test_nbgraders_own_command_stops_at_a_broken_marking_file(course):
    forms, config = Assignment(course, "forms"), autograding.settings(course)
    master.register(forms, config)
    forms.file("submitted", "ada").parent.mkdir(parents=True)
    forms.file("submitted", "ada").write_bytes(handed_in(course))
    forms.marking.write_text("def declare(question, model):\n    1 / 0", encoding="utf-8")
    ran = nbgrader(course, "autograde", "forms")
    assert ran.returncode == 1 and "ZeroDivisionError" in ran.stderr
    assert "Traceback" not in ran.stderr and not list(course.glob("autograded/*/*"))


def test_questions_can_come_and_go_after_work_is_marked(course):
    forms, config = Assignment(course, "forms"), autograding.settings(course)
    db_url = config.CourseDirectory.db_url
    extra = sources(course)["weighted_mean"].replace("weighted_mean", "balance")
    forms.file("submitted", "ada").parent.mkdir(parents=True)
    forms.file("submitted", "ada").write_bytes(handed_in(course, own={"cell-27": extra}))
    master.register(forms, config)
    with api.Gradebook(db_url) as book:
        book.add_student("ada")
        book.add_submission("forms", "ada")
        book.find_grade("written", "forms", "forms", "ada").manual_score = 5
        book.db.commit()

    def change(cells):
        cells[5]["metadata"]["nbgrader"]["points"] = 10
        kept = [cell for cell in cells if "depot_update" not in cell["id"]]
        return kept + copied(cells, "weighted_mean", "balance")

    edit_master(course, change)
    with forms.marking.open("a", encoding="utf-8") as file:
        file.write(
            "\nfirst = declare\ndef declare(question, model):\n    first(question, model)\n"
            "    question('balance', lambda rng: [probe[:2] for probe in weighted(rng)])\n"
        )
    ran = nbgrader(course, "autograde", "forms")
    assert ran.returncode == 0 and "checksum" not in ran.stderr
    [(result, _)] = graded(forms, db_url)
    assert (result.total, result.out_of) == (41, 42)
    edit_master(course, lambda cells: [cell for cell in cells if cell["id"] != "written"])
    with pytest.raises(ValueError, match="which would be lost"):
        master.register(forms, config)


def test_an_instructors_plain_nbgrader_assignment_is_graded_as_ever(course):
    cells = {cell["id"]: cell for cell in master_notebook(course)["cells"]}
    test = cells["weighted_mean-hidden"] | {"source": "assert weighted_mean([[2]], [1]) == [2]"}
    notebook = master_notebook(course) | {"cells": [cells["weighted_mean"], test]}
    for folder in ("source/own", "submitted/ada/own"):
        (course / folder).mkdir(parents=True)
        (course / folder / "part1.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    for step in ("generate_assignment", "autograde"):
        assert nbgrader(course, step, "own").returncode == 0
    with api.Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        assert book.find_submission("own", "ada").score == 4
