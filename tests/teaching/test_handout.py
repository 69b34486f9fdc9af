"""A handout is complete, holds no master, and can be brought up to date."""

import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from unittest.mock import Mock

import nbformat
import pytest
from hatchling.builders.wheel import WheelBuilder

from kmeans_lab.teaching import course as lesson_files
from kmeans_lab.teaching.cli import main
from kmeans_lab.teaching.course import NOTEBOOKS, code_cells, lessons
from kmeans_lab.teaching.links import Repository

URL = "https://github.com/school/k-means"


def hand_out(folder, *numbers):
    main(["handout", str(folder), "--url", URL, "--lessons", *numbers])
    return folder


def version(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]["version"]


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    return hand_out(tmp_path_factory.mktemp("handout"), "0-1,", "05")


def test_it_holds_the_chosen_lessons_and_no_link_dangles(handout):
    for place in ("lessons", "workshop", "kmeans_lab/notebooks"):
        assert [path.name[:2] for path in lessons(handout / place)] == ["00", "01", "05"]
        for path in lessons(handout / place):
            notebook = nbformat.read(path, 4)
            nbformat.validate(notebook)
            text = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
            for target in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
                assert (path.parent / target).exists(), target
    readme = (handout / "README.md").read_text("utf-8")
    assert "mybinder.org/v2/gh/school/k-means/main?urlpath=lab%2Ftree%2Flessons%2F00_" in readme
    assert "colab.research.google.com/github/school/k-means/blob/main/workshop/05_" in readme
    assert "/git-pull?repo=https%3A%2F%2Fgithub.com%2Fschool%2Fk-means&branch=main" in readme


def test_it_holds_no_master(handout):
    everything = b"".join(path.read_bytes() for path in handout.rglob("*") if path.is_file())
    for master in (NOTEBOOKS / "assignments").glob("*.ipynb"):
        answers = [c["source"] for c in code_cells(master) if "BEGIN SOLUTION" in c["source"]]
        assert answers
        assert not any(answer.splitlines()[0].encode() in everything for answer in answers)


def test_its_wheel_gives_the_same_course_and_can_hand_it_out_again(handout, tmp_path):
    (wheel,) = WheelBuilder(str(handout)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path)
    script = (
        "from kmeans_lab import catch_up; from kmeans_lab.teaching.cli import main\n"
        f"main(['start', 'mine', '--no-launch']); main(['handout', 'again', '--url', '{URL}'])\n"
        "catch_up('loops.assign'); assert assign(six, start) == [0, 1, 0, 1, 1, 1]"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    for path in lessons(handout / "lessons"):
        assert (tmp_path / "mine" / path.name).read_bytes() == path.read_bytes()
        assert (tmp_path / "again/lessons" / path.name).read_bytes() == path.read_bytes()


@pytest.mark.parametrize("on_colab", [False, True])
def test_the_first_cell_installs_on_colab_and_nowhere_else(handout, monkeypatch, on_colab):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    monkeypatch.setattr(subprocess, "run", run := Mock())
    if on_colab:
        monkeypatch.setitem(sys.modules, "google.colab", Mock())
    exec(code_cells(lessons(handout / "lessons")[0])[0]["source"], {})
    installed = [call.args[0][-1] for call in run.call_args_list]
    assert installed == ([f"kmeans_lab[dask] @ git+{URL}@main"] if on_colab else [])


def test_a_second_run_follows_the_new_choice_and_keeps_what_was_edited(tmp_path, capsys):
    hand_out(tmp_path, "0", "1")
    (tmp_path / "README.md").write_text("my own words")
    (tmp_path / "data.csv").write_text("a,b")
    earlier = version(tmp_path)
    hand_out(tmp_path, "0", "2")
    assert version(tmp_path) != earlier  # or pip would not install it again
    assert [path.name[:2] for path in lessons(tmp_path / "lessons")] == ["00", "02"]
    assert "(02_dict" in (tmp_path / "lessons/00_start_here.ipynb").read_text("utf-8")
    assert (tmp_path / "README.md").read_text() == "my own words"
    assert (tmp_path / "data.csv").exists()
    printed = capsys.readouterr().out
    assert "Lessons: 00, 02.\nTaken out: 01_naive_loops.ipynb." in printed
    assert "changed there: README.md." in printed


def test_a_rehearsal_inside_it_is_not_published_unawares(tmp_path, capsys):
    typed = hand_out(tmp_path, "1") / "workshop" / "01_naive_loops.ipynb"
    typed.write_bytes(typed.read_bytes().replace(b"total += ...", b"total += (a - b) ** 2"))
    hand_out(tmp_path, "1")
    assert "changed there: workshop/01_naive_loops.ipynb." in capsys.readouterr().out


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed.")
def test_git_ignores_the_work_that_reset_keeps(tmp_path):
    hand_out(tmp_path, "1")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    kept_by_reset = "workshop-2027-01-04-093000/01_naive_loops.ipynb"
    assert subprocess.run(["git", "check-ignore", kept_by_reset], cwd=tmp_path).returncode == 0


def test_a_folder_with_a_master_in_it_is_refused(tmp_path):
    main(["assignments", str(tmp_path / "graded")])
    for folder in (tmp_path, tmp_path / "graded"):
        with pytest.raises(SystemExit, match="forms.ipynb holds an assignment's answers"):
            hand_out(folder, "0")
        assert not (folder / "README.md").exists()


@pytest.mark.parametrize("place", [".", "week/one"])
def test_no_course_for_grading_is_made_inside_it(handout, place):
    with pytest.raises(SystemExit, match="which you publish"):
        main(["assignments", str(handout / place)])
    assert not list(handout.rglob("seed.txt"))


def test_an_instructors_own_files_go_beside_the_lessons_unless_one_is_a_master(
    tmp_path, monkeypatch
):
    (own := tmp_path / "notebooks" / "files").mkdir(parents=True)
    shutil.copy(lessons()[0], own.parent)
    (own / "campus.csv").write_text("a,b")
    monkeypatch.setattr(lesson_files, "NOTEBOOKS", own.parent)
    hand_out(tmp_path / "out", "0")
    main(["start", str(tmp_path / "mine"), "--no-launch"])
    for place in ("mine", "out/lessons", "out/workshop", "out/kmeans_lab/notebooks"):
        assert (tmp_path / place / "files" / "campus.csv").read_text() == "a,b"
    shutil.copy(NOTEBOOKS / "assignments" / "forms.ipynb", own)
    with pytest.raises(SystemExit, match="files/forms.ipynb holds an assignment's answers"):
        hand_out(tmp_path / "out", "0")


@pytest.mark.parametrize("url", [f"{URL}.git", f"{URL}/", "git@github.com:school/k-means.git"])
def test_an_address_may_be_written_as_git_or_a_browser_shows_it(url):
    assert Repository.at(url).on_github == "school/k-means"
    assert "targetPath=k-means&urlpath=lab%2Ftree%2Fk-means%2Fa" in Repository.at(url).links("a")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--url https://me:token@github.com/a/b", "without a name or a token"),
        ("--url school/k-means", "not a repository's address"),
        (f"--url {URL}/tree/main", "not a repository's address"),
        (f"--url {URL} --lessons 3-99", "no lesson '3-99'"),
    ],
)
def test_a_slip_is_refused_before_anything_is_written(tmp_path, words, message):
    with pytest.raises(SystemExit, match=message):
        main(["handout", str(tmp_path), *words.split()])
    assert not list(tmp_path.iterdir())
