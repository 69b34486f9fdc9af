"""Sphinx settings. The lessons are shown with their stored outputs, which nbval has checked."""

import shutil
from pathlib import Path

from kmeans_lab.teaching.course import copy_course

# Sphinx reads only from this folder, so it gets a fresh copy of the lessons, which git ignores.
LESSONS = Path(__file__).parent / "lessons"
shutil.rmtree(LESSONS, ignore_errors=True)
copy_course(LESSONS)

project = html_title = "kmeans_lab"
copyright = "the kmeans_lab authors, MIT licence"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
