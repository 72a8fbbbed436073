"""Sphinx builds the manual from these pages and from the docstrings."""

import re

from docutils import nodes
from latex2mathml.converter import convert

import deltaphi

project = "deltaphi"
release = deltaphi.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]
myst_enable_extensions = ["colon_fence", "dollarmath"]
myst_heading_anchors = 3
default_role = "literal"
highlight_language = "text"
autodoc_member_order = "bysource"
autodoc_typehints_format = "short"
python_maximum_signature_line_length = 90
# A link to a folder of the source is shown as its text. The tests check that every link leads somewhere.
suppress_warnings = ["misc.highlighting_failure", "myst.xref_missing"]
html_theme = "furo"
html_show_copyright = False
html_math_renderer = "mathml"


def _mathml(display: str):
    """Browsers draw MathML themselves, so the pages load no script for it, and work offline."""

    def visit(writer, node) -> None:
        formula = convert(node.astext(), display=display)
        writer.body.append(f"<p>{formula}</p>" if display == "block" else formula)
        raise nodes.SkipNode

    return visit, None


def _plain_code(app, what, name, owner, options, lines) -> None:
    """In a docstring an indented block is code, and a letter may follow a name in backquotes."""
    text = re.sub(r"(?m)^(\S.*)\n\n(?= {4})", r"\1\n\n::\n\n", "\n".join(lines))
    lines[:] = re.sub(r"(`\w+`)(?=\w)", r"\1\\ ", text).split("\n")


def setup(app) -> None:
    app.connect("autodoc-process-docstring", _plain_code)
    app.add_html_math_renderer("mathml", _mathml("inline"), _mathml("block"))
