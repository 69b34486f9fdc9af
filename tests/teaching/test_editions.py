"""The editions hide the answers, and run to the end once they are filled in."""

import ast
import json
import multiprocessing
import re
import sys
from concurrent.futures import ProcessPoolExecutor

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from kmeans_lab.exercises import EXERCISES
from kmeans_lab.teaching.checking import OpenBlank
from kmeans_lab.teaching.course import lessons, tagged
from kmeans_lab.teaching.editions import edition

LESSONS = {path.name[:2]: nbformat.read(path, 4) for path in lessons()}
every_lesson = pytest.mark.parametrize("number", LESSONS)


@pytest.fixture(scope="module")
def processes():
    """Makes new processes. On Linux they start with the libraries loaded, but not our package."""
    context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    context.set_forkserver_preload(["IPython", "matplotlib.figure", "pandas", "sklearn.cluster"])
    return context


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def blanks(notebook):
    return [cell for cell in code(notebook) if tagged(cell, "live")]


def statements(source):
    """The lines of a function that do its work, with the spacing taken out."""
    body = ast.unparse(ast.Module(ast.parse(source).body[0].body[1:], []))
    return [line.replace(" ", "") for line in body.splitlines()]


@every_lesson
@pytest.mark.parametrize("name", ["learner", "workshop"])
def test_no_answer_leaks(number, name):
    derived = edition(LESSONS[number], name)
    nbformat.validate(derived)
    assert ("<details" in json.dumps(derived)) <= (name == "learner")
    assert all((cell.outputs, cell.execution_count) == ([], None) for cell in code(derived))
    for full, blank in zip(blanks(LESSONS[number]), blanks(derived), strict=True):
        assert set(blank.metadata) <= {"tags", "slideshow"}
        assert not tagged(blank, "from")
        above = derived.cells[: derived.cells.index(blank) + 1]
        visible = "".join(cell.source for cell in above).replace(" ", "")
        answers = [gap.replace(" ", "") for gap in full.metadata.get("gaps", {})]
        assert not all(answer in visible for answer in answers or statements(full.source)), full.id


@every_lesson
def test_the_learner_writes_the_lessons_functions(number):
    found = blanks(LESSONS[number])
    assert len(found) >= (1 if number == "00" else 2)
    for cell in found:
        assert tagged(cell, "from"), "a blank's answer comes from the package"
        assert len(EXERCISES[tagged(cell, "live")[0]].hints) >= 2
    given = [name for c in code(LESSONS[number]) if c not in found for name in tagged(c, "from")]
    assert not [name for name in given if name.startswith(("forms.", "starts."))]


def test_no_two_blanks_share_a_name():
    names = [tagged(cell, "live")[0] for lesson in LESSONS.values() for cell in blanks(lesson)]
    assert len(names) == len(set(names))


@every_lesson
def test_the_workshop_has_the_learners_code(number):
    learner, workshop = (edition(LESSONS[number], name) for name in ("learner", "workshop"))
    assert code(learner) == code(workshop)


@every_lesson
def test_run_all_stops_at_the_first_blank_with_one_sentence(number, course):
    cells, namespace = code(edition(LESSONS[number], "learner")), {}
    first = next(index for index, cell in enumerate(cells) if tagged(cell, "live"))
    for node in ast.parse("\n".join(cell.source for cell in cells[:first])).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            exec(ast.unparse(node), namespace)
    exec(cells[first].source, namespace)
    with pytest.raises(OpenBlank) as stop:
        exec(cells[first + 1].source, namespace)
    (sentence,) = stop.value._render_traceback_()
    assert sentence.startswith("Your turn: fill in")


AS_LIST = """
def _as_list(function):
    def answer(*arguments, **options):
        result = function(*arguments, **options)
        return list(result) if getattr(result, "ndim", 0) == 1 else result
    return function if isinstance(function, type) else answer
"""


@every_lesson
def test_filled_with_its_solutions_an_edition_runs_to_the_end(number, course, processes):
    """On the way, each blank is tried untouched, and must count as not attempted.

    A checkpoint takes a list in place of a flat array, so the lesson has to go on with one.
    """
    script = ["import matplotlib; matplotlib.use('agg')", "from kmeans_lab import check as _check"]
    script.append(AS_LIST)
    for full, cell in zip(code(LESSONS[number]), code(edition(LESSONS[number], "learner"))):
        if "raises-exception" in cell.metadata.get("tags", []):
            continue
        script.append(cell.source)
        for exercise in tagged(cell, "live"):
            name = ast.parse(cell.source).body[0].name
            script += [
                f"assert _check({name}, {exercise!r}).mistake == 'not attempted'",
                full.source,
                f"{name} = _as_list({name})",
            ]
        for call in re.findall(r"^check\(suspect.*\)$", cell.source, re.MULTILINE):
            script.append(f"assert _{call}.mistake, 'a bug hunt has its mistake named'")
    (course / "lesson.py").write_text("\n".join(script), encoding="utf-8")
    with ProcessPoolExecutor(1, processes) as new:
        new.submit(exec, "import runpy; runpy.run_path('lesson.py', None, '__main__')", {}).result()
    noted = json.loads((course / "progress.json").read_bytes())["exercises"]
    assert {noted[tagged(c, "live")[0]]["state"] for c in blanks(LESSONS[number])} == {"passed"}


def derived(source, following='check(f, "f")', **metadata):
    cell = new_code_cell(source, metadata={"tags": ["live:f"], **metadata})
    return edition(new_notebook(cells=[cell, new_code_cell(following)]), "learner").cells[0].source


def test_a_gap_becomes_three_dots_under_its_prompt():
    source = 'def f(x):\n    """Do x + 1."""\n    return 2 * (x + 1)'
    assert derived(source, gaps={"x + 1": "one more."}).splitlines()[1:] == [
        '    """Do x + 1."""',
        "    # Fill in: one more.",
        "    return 2 * (...)",
    ]


def test_a_class_keeps_only_its_undocumented_methods():
    source = 'class f:\n """F."""\n def a(s):\n  return 1\n def b(s):\n  """B."""\n  return 2'
    assert derived(source) == source.replace("return 2", "...")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ('def f():\n    """Do."""\n    return 1\nanswer = 1', {}, "one function"),
        ('def f():\n    """Do."""\n    return 1', {"following": "f()"}, "no check after it"),
        ('def f():\n    """Do."""\n    return 1', {"gaps": {"2": "two"}}, "must stand once"),
    ],
)
def test_a_cell_that_cannot_be_blanked_safely_is_refused(source, options, message):
    with pytest.raises(ValueError, match=message):
        derived(source, **options)
