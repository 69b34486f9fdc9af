"""Sphinx settings. The lessons are shown with their stored outputs, which nbval has checked."""

import shutil
from pathlib import Path

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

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
html_static_path, html_css_files = ["static"], ["site.css"]
html_math_renderer = "mathml"  # the default would fetch MathJax, and so fail offline


def write_formula(writer: HTML5Translator, node: nodes.Element) -> None:
    display = "block" if isinstance(node, nodes.math_block) else "inline"
    writer.body.append(convert(node.astext(), display=display))
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (write_formula, None), (write_formula, None))
