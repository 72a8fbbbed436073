"""The Markdown of a hover. Whatever comes from the user's file is fenced or escaped."""

import re
import textwrap
from contextlib import suppress

from deltaphi.cli.editor.checking import Reading
from deltaphi.cli.editor.navigation import Name
from deltaphi.proofs.language.layout import Block, Line
from deltaphi.reference.errors import InputError

_STATEMENT = ("integer", "given", "trust", "define", "let", "find", "show")


def escaped(text: str) -> str:
    """Text in which nothing is taken for a link, an image, a tag or emphasis.

    Plain punctuation stays as it is, since some editors show each backslash.
    """
    return re.sub(r"[\\`*_\[\]<>&#!|~@$]|:(?=/)|(?i:(?<=www))\.", r"\\\g<0>", text)


def fenced(code: str) -> str:
    """A block of code, with a fence that nothing in it can close."""
    fence = "`" * max([3, *[len(run) + 1 for run in re.findall("`+", code)]])
    return f"{fence}deltaphi\n{code}\n{fence}"


def meaning(name: Name) -> list[str]:
    """Paragraphs on what a name stands for: its line, or a theorem's statement, and the comment above it."""
    block, line = name.block, name.line
    code = _statement(block) if line is block.head else _written(block, line)
    return [fenced(code), *filter(None, [escaped(line.comment)])]


def how_read(reading: Reading) -> list[str]:
    """Paragraphs on how a formula was read."""
    sorts = (("integer", reading.integers), ("real", reading.reals))
    listed = "; ".join(f"{sort} {escaped(', '.join(names))}" for sort, names in sorts if names)
    return ["Read as", fenced(reading.formula), *filter(None, [listed])]


def _written(block: Block, line: Line) -> str:
    rows = (line.indentation + block.source.text[line.position : line.end]).split("\n")
    return textwrap.dedent("\n".join(row.rstrip() for row in rows if row.strip()))


def _statement(block: Block) -> str:
    """A theorem without its proof. Every outermost `let` stays, so that no name is left unexplained."""
    with suppress(InputError):
        block.nested()  # This marks the lines that stand under a step.
    kept = [
        re.split(r"\s+by\s", _written(block, line))[0] if line.keyword == "show" else _written(block, line)
        for line in block.lines
        if line.keyword in _STATEMENT and not (line.keyword == "let" and line.looks_local)
    ]
    return "\n".join([_written(block, block.head), *[textwrap.indent(line, "  ") for line in kept]])
