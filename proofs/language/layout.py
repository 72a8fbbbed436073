"""The shape of a proof file: its blocks, their lines, and which lines stand under which."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from deltaphi.proofs.language.scanner import LABEL, normalise
from deltaphi.proofs.language.source import (
    MAX_BLOCKS,
    MAX_FILE_BYTES,
    MAX_LINES,
    MAX_NAME_LENGTH,
    MAX_STEP_NESTING,
    Source,
)
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import read_text

STEPS = ("step", "obtain", "show")
_HEADS = ("theorem", "erratum")
_THEOREM_WIDE = ("integer", "given", "trust", "define", "repair", "example", "find")
_VECTORS = ("vector", "vectors")  # Other words for `given`, as in `vector x in R^d`.
# These, `example` and `find` may be variables too. They are keywords before a name, where no variable stands.
_BEFORE_A_NAME = r"(?=[^\S\n]+(?!(?:and|or|implies|then|else|in|by)\b)[^\W\d])"
_WORDS = "|".join(
    word + _BEFORE_A_NAME if word in ("example", "find", *_VECTORS) else word
    for word in (*_HEADS, *STEPS, *_THEOREM_WIDE, *_VECTORS, "let", "by")
)
_KEYWORD = re.compile(rf"(\s*)({_WORDS})\b")
# Some editors break a line at these, and others do not.
_ODD_BREAK = re.compile(rf"[\v\f\x1c-\x1e\x85\u2028\u2029](?=[ \t]*(?:{_WORDS})\b)")
_SET_SIZE = re.compile(r"\\?\{\s*\w+\s*(?:in\b|\\in\b|∈|[:|])")  # What follows the # of `#{i in 1..n: A}`.
_NAMED = re.compile(rf"\s*({LABEL.pattern})\s*(:?)")


@dataclass
class Line:
    """A keyword and its text, which runs from `start` to `end` in the source and may span line breaks."""

    keyword: str
    number: int
    indentation: str
    position: int
    start: int
    end: int
    comment: str = ""  # The comment lines directly above it.
    inner: list["Line"] = field(default_factory=list)
    looks_local: bool = False  # It stands under a step, whatever it holds for.

    def is_under(self, other: "Line") -> bool:
        """Whether this line is clearly indented deeper: by a tab, or by two spaces or more."""
        extra = self.indentation[len(other.indentation) :]
        return self.indentation.startswith(other.indentation) and (len(extra) >= 2 or extra == "\t")


@dataclass(eq=False)
class Block:
    """A `theorem` or an `erratum` whose lines are not parsed yet. Its source has spaces for comments."""

    name: str
    path: Path
    source: Source
    head: Line
    lines: list[Line] = field(default_factory=list)

    def waives(self, line: Line) -> bool:
        """Whether a line is `trust cases`."""
        return self.source.text[line.position : line.end].split() == ["trust", "cases"]

    def nested(self) -> list[Line]:
        """The outermost lines, each step holding those that stand under it."""
        outermost: list[Line] = []
        open_steps: list[Line] = []
        for line in self.lines:
            line.inner = []
            line.looks_local = any(map(line.is_under, open_steps))
            if line.looks_local and line.keyword in ("given", "trust") and not self.waives(line):
                cause = "a hypothesis holds for the whole theorem, so it cannot stand under a step or 'show'"
                raise self.source.error(line.position, f"{cause}; for one step, write 'A implies B'")
            if line.keyword in _THEOREM_WIDE:
                outermost.append(line)
                continue
            kept = 1 if line.keyword == "by" else 0
            while len(open_steps) > kept and (line.keyword == "show" or not line.is_under(open_steps[-1])):
                open_steps.pop()
            if line.keyword == "by" and not open_steps:
                raise self.source.error(line.position, "'by' must follow a step")
            (open_steps[-1].inner if open_steps else outermost).append(line)
            if line.keyword in STEPS:
                open_steps.append(line)
            if len(open_steps) > MAX_STEP_NESTING:
                cause = f"steps are nested deeper than the limit of {MAX_STEP_NESTING} levels"
                raise self.source.error(line.position, cause)
        return outermost


def label(source: Source, line: Line) -> tuple[str | None, int]:
    """The `NAME:` that begins a line's text, if any, and where the rest starts."""
    found = _NAMED.match(source.text, line.start, line.end)
    if found is None or not found.group(2):
        return None, line.start
    return _checked(source, found), found.end()


def sole_name(source: Source, line: Line) -> str:
    """The name that is all of a line's text."""
    found = _NAMED.match(source.text, line.start, line.end)
    if found is None or "\n" in source.text[line.start : found.start(1)]:
        raise source.error(line.start, f"expected a name after '{line.keyword}', such as weight-bound")
    if rest := source.text[found.end() : line.end].lstrip():
        cause = "expected one name of letters, digits and hyphens, then a line that begins with a keyword"
        raise source.error(line.end - len(rest), f"{cause}, such as 'given', 'step' or 'show'")
    return _checked(source, found)


def _checked(source: Source, found: re.Match[str]) -> str:
    name = normalise(found.group(1))
    if len(name) > MAX_NAME_LENGTH or not LABEL.fullmatch(name):
        raise source.error(
            found.start(1), f"a name has at most {MAX_NAME_LENGTH} letters, digits and hyphens"
        )
    return name


def read_blocks(path: Path) -> list[Block]:
    """The blocks of a file."""
    return split_blocks(read_text(path, MAX_FILE_BYTES), path)


def split_blocks(text: str, path: Path) -> list[Block]:
    """The blocks of a file's text."""
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{path}: the file is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    rows = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    source = Source(str(path), "\n".join(row.partition("#")[0].ljust(len(row)) for row in rows), is_file=True)
    groups: list[list[Line]] = []
    comments: list[str] = []
    offset = 0
    for number, row in enumerate(rows, 1):
        code, mark, comment = row.partition("#")
        code, found = code.rstrip(), _KEYWORD.match(code)
        if odd := _ODD_BREAK.search(comment):
            cause = f"U+{ord(odd[0]):04X} may end this comment or be part of it; use a plain line break"
            raise source.error(offset + len(row) - len(comment) + odd.start(), cause)
        if code and _SET_SIZE.match(comment):
            cause = "this # may begin a comment or count a set; write count(i in 1..n: A), or a space after #"
            raise source.error(offset + len(row) - len(comment) - 1, cause)
        if found and found.group(2) in _HEADS:
            groups.append([])
        if code and not groups:
            cause = "expected 'theorem NAME' or 'erratum NAME'; a comment begins with #"
            raise source.error(offset + len(code) - len(code.lstrip()), cause)
        if found:
            place = (offset + found.start(2), offset + found.end(), offset + len(code))
            keyword = "given" if found.group(2) in _VECTORS else found.group(2)
            groups[-1].append(Line(keyword, number, found.group(1), *place, "\n".join(comments)))
        elif code:
            groups[-1][-1].end = offset + len(code)
        if mark and not code:
            comments.append(comment.strip())
        else:
            comments.clear()
        offset += len(row) + 1
    if not groups:
        raise InputError(f"{path}: the file holds no theorem; begin one with 'theorem NAME'")
    blocks: dict[str, Block] = {}
    for head, *lines in groups:
        name = sole_name(source, head)
        if len(blocks) == MAX_BLOCKS or len(lines) > MAX_LINES:
            cause = f"the limits are {MAX_BLOCKS:,} blocks in a file and {MAX_LINES:,} lines in a block"
            raise source.error(head.position, cause)
        if name in blocks:
            raise source.error(head.position, f"line {blocks[name].head.number} already has the name {name}")
        blocks[name] = Block(name, path, source, head, lines)
    return list(blocks.values())
