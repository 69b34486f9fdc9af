"""In the real JupyterLab, a presenter goes through lesson 00 with a clicker, and types in it."""

import shutil
import tomllib
from pathlib import Path

import nbformat
from jupyterlab_driver import PANEL, jupyterlab, skip_if, what_is_missing

from kmeans_lab.teaching.course import lessons

ROOT = Path(__file__).parents[2]
SLIDES = "kmeans_lab/teaching/slides"
CELLS = f"{PANEL}.content.widgets"
SHOWN = f"() => {CELLS}.flatMap((cell, place) => cell.node.offsetHeight ? [place] : [])"
FOLDED = f"() => {CELLS}.filter((cell) => cell.outputHidden).length"
FITS = """() => [...document.querySelectorAll(".jp-Cell")].every((cell) => {
    const { left, top, right, bottom } = cell.getBoundingClientRect();
    return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
})"""
SMALLEST = """() => Math.min(...[...document.querySelectorAll(
        ".jp-Cell :is(p, li, td, pre, code, b, .cm-line, .km-buttons button, .km-row button)")]
    .filter((part) => part.offsetHeight)
    .map((part) => parseFloat(getComputedStyle(part).fontSize) * part.currentCSSZoom))"""


def install(data):
    """Put the extension where the wheel puts it, with `data` as its share/jupyter."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    target = Path(settings["tool"]["hatch"]["build"]["targets"]["wheel"]["shared-data"][SLIDES])
    shutil.copytree(ROOT / SLIDES, data / target.relative_to("share/jupyter"))


def switch(lab, command):
    """The deck saves whether it is on, and obeys what it reads back, however late that comes."""

    def is_read_back(response):
        is_deck = "api/settings" in response.url and "jupyterlab-deck" in response.url
        return is_deck and response.request.method == "GET"

    with lab.page.expect_response(is_read_back) as read_back:
        lab.command(command)
    read_back.value.finished()


def test_a_clicker_shows_a_readable_deck_in_order_and_typing_still_works(tmp_path, monkeypatch):
    skip_if(what_is_missing())
    install(tmp_path / "data")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "data"))
    lesson = Path(shutil.copy(lessons()[0], tmp_path))
    cells = nbformat.read(lesson, 4).cells
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    steps = [place for place, kind in enumerate(kinds) if kind in ("slide", "fragment")]

    with jupyterlab(tmp_path) as lab:
        page, keys = lab.page, lab.page.keyboard
        lab.open(lesson.name)
        folded = page.evaluate(FOLDED)
        switch(lab, "deck:start")
        page.wait_for_function(f"({FOLDED})() === 0")
        switch(lab, "deck:stop")
        page.wait_for_function(f"({FOLDED})() === {folded}")
        assert folded

        lab.run_all()
        page.locator('.jp-Toolbar [data-command="deck:toggle"]').click()
        page.wait_for_function(f"({SHOWN})().join() === '0'")

        for count, (step, following) in enumerate(zip(steps, [*steps[1:], len(cells)])):
            shown = page.evaluate(SHOWN)
            assert step in shown and max(shown) < following
            assert page.evaluate(FITS), cells[step].source
            assert page.evaluate(SMALLEST) > 23.9, cells[step].source
            if "Then drag a cross" in cells[step].source:
                page.locator(".km-picture button").first.click()  # it must not keep the keys
            keys.press(["ArrowRight", "Space", "PageDown"][count % 3])

        page.set_viewport_size({"width": 1920, "height": 1080})
        page.wait_for_function(f"({SMALLEST})() > 35.9")
        for count, step in enumerate(reversed(steps)):
            assert step in page.evaluate(SHOWN) and page.evaluate(FITS)
            keys.press(["ArrowLeft", "Shift+Space", "PageUp"][count % 3])

        while not page.locator(".cm-line:visible", has_text="def midpoint").count():
            keys.press("PageDown")
        slide = page.evaluate(SHOWN)
        for key in ("Enter", "Control+End", "Enter", *"6 7", "ArrowLeft", "*"):
            keys.press(key)
        assert page.evaluate(f"{PANEL}.content.activeCell.model.sharedModel.source").endswith(
            "6 *7"
        )
        keys.press("Shift+Enter")
        assert page.evaluate(SHOWN) == slide

        lab.command("deck:stop")
        page.locator(".km-slides").wait_for(state="detached")
        selected = page.evaluate(f"{PANEL}.content.activeCellIndex")
        keys.press("Space")
        assert page.evaluate(f"{PANEL}.content.activeCellIndex") == selected
        assert not lab.errors
