"""Repair a notebook with copied or deleted cells, before nbgrader runs it.

Left to itself, nbgrader stops grading the whole class at a cell whose metadata it cannot read, and
its `add_missing_cells` does not put back the locked cell of imports.
"""

from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from kmeans_lab.teaching.marking import find_course

MISSING = "The cell for this answer was deleted. The answer may be in a cell nearby."
STUBS = ("# YOUR CODE HERE\n    raise NotImplementedError()", "YOUR ANSWER HERE")


class RestoreCells(NbGraderPreprocessor):
    """Leave one cell for each of the master's, with the master's metadata."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        names = resources["nbgrader"]
        folder = find_course(Path(resources["metadata"]["path"]).resolve()) / "source"
        master = nbformat.read(folder / names["assignment"] / f"{names['notebook']}.ipynb", 4)
        copies: dict[str | None, list[NotebookNode]] = {}
        for cell in nb.cells:
            copies.setdefault(_name(cell), []).append(cell)
            cell.metadata.pop("nbgrader", None)
        at = len(nb.cells)
        for original in filter(_name, reversed(master.cells)):
            role = original.metadata.nbgrader
            if role.grade_id in copies:
                kept = _choose(copies[role.grade_id])
                kept.metadata.nbgrader = role
                at = next(place for place, cell in enumerate(nb.cells) if cell is kept)
            elif not (role.solution and original.cell_type == "code"):  # a stub could undo work
                self.log.warning("Restoring the deleted cell '%s'", role.grade_id)
                if role.solution:
                    original.source = MISSING  # never the model answer; a person will look
                if nb.nbformat_minor < 5:
                    del original["id"]
                nb.cells.insert(at, original)
        return nb, resources


def _choose(copies: list[NotebookNode]) -> NotebookNode:
    """The last copy that was worked on. Blank ones are emptied, so that they cannot replace it."""
    blank = [cell for cell in copies if cell.source.rstrip().endswith(STUBS)]
    worked = [cell for cell in copies if cell not in blank]
    for cell in blank if worked else []:
        cell.source = ""
    return (worked or copies)[-1]


def _name(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")
