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
default_role = "code"
highlight_language = "text"
autodoc_member_order = "bysource"
autodoc_typehints_format = "short"
python_maximum_signature_line_length = 90
suppress_warnings = ["misc.highlighting_failure"]
html_theme = "furo"
html_title = f"deltaphi {release}"
html_static_path = ["manual.css"]
html_css_files = ["manual.css"]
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


def _for_the_site(app, page, source) -> None:
    """A folder of the source has no page to link to, and `$ cat FILE.py` is shown as Python."""
    source[0] = re.sub(r"\[([^]]*)\]\((?:\.\./)+[\w/-]+\)", r"\1", source[0])
    listing = r"(?m)^```console\n\$ cat (\S+\.py)\n((?:(?!\$ |```).*\n)*```)"
    source[0] = re.sub(listing, r"```{code-block} python\n:caption: \1\n\n\2", source[0])


def setup(app) -> None:
    app.connect("source-read", _for_the_site)
    app.connect("autodoc-process-docstring", _plain_code)
    app.add_html_math_renderer("mathml", _mathml("inline"), _mathml("block"))
