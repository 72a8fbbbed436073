"""Which names are in reach at a place in a proof file, and where they are defined.

This goes by the layout alone and parses no formula, so it works on a line that is half written.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from deltaphi.cli.editor.text import Span, Text
from deltaphi.proofs.language.calls import CALLABLE
from deltaphi.proofs.language.layout import STEPS, Block, Line, label, split_blocks
from deltaphi.proofs.language.scanner import HINT_WORDS, LABEL, normalise, spelling
from deltaphi.proofs.language.spellings import in_words
from deltaphi.proofs.library.shelf import library
from deltaphi.reference.errors import InputError

LINE_WORDS = (
    *("theorem", "erratum", "integer", "given", "trust", "vector", "vectors", "define", "let"),
    *("step", "obtain", "show", "by", "example", "find", "repair"),
)
_FORMULA_WORDS = (
    "forall",
    "exists",
    "implies",
    "and",
    "or",
    "not",
    "if",
    "then",
    "else",
    "in",
    "by",
    "real",
    "true",
    "false",
)
_VARIABLE = re.compile(r"[^\W\d][^\W²³¹⁰-ⁿ]*")
_UNFINISHED_LABEL = re.compile(r"\w[\w'.-]*")
_EXISTS = re.compile(r"(?:\bexists\b|∃)([^:]*)")
# The n and i of `integer n, i in 1..n`.
_BOUND = re.compile(
    rf"(?:(?<=exists)|(?<=∃)|,)\s*(?:(?:integer|real)\s+)?({_VARIABLE.pattern})(?=\s*(?:,|in\b|∈|$))"
)


class Name(NamedTuple):
    """A name, with the line that gives it its meaning. `span` is the name itself on that line."""

    word: str
    block: Block
    line: Line
    span: Span


class Choices(NamedTuple):
    """What may be written in place of `span`: defined names, other variables, and words of the language."""

    span: Span
    names: Sequence[Name] = ()
    variables: Sequence[str] = ()
    keywords: Sequence[str] = ()


def name_of(block: Block) -> Span:
    """Where a block's name stands."""
    found = LABEL.search(block.source.text, block.head.start)
    assert found is not None
    return Span(*found.span())


class Navigator:
    """The names of one text. If it cannot be split into blocks, it has none."""

    def __init__(self, text: Text, path: Path) -> None:
        self._text = text.plain
        self.blocks: list[Block] = []
        with suppress(InputError):
            self.blocks = split_blocks(text.plain, path)

    def line_at(self, offset: int) -> tuple[Block, Line] | None:
        """The last line that begins at or before an offset, with its block."""
        for block in reversed(self.blocks):
            for line in reversed([block.head, *block.lines]):
                if line.position <= offset:
                    return block, line
        return None

    def is_comment(self, offset: int) -> bool:
        """Whether a `#` stands before the offset on its row."""
        return "#" in self._row_before(offset)

    def is_citation(self, word: Span) -> bool:
        """Whether a word stands where a fact or a theorem is named."""
        found = self.line_at(word.start)
        return found is not None and _cites(*found, word.start)

    def definition(self, offset: int) -> tuple[Span, Name] | None:
        """The word at an offset, and what it names."""
        if self.is_comment(offset) or (found := self.line_at(offset)) is None:
            return None
        block, line = found
        span = self._word(LABEL, offset)
        if line is block.head:
            return (span, _theorem(block)) if span == name_of(block) else None
        if (own := _label(block, line)) and own.span == span:
            return span, own
        if _cites(block, line, span.start):
            word = normalise(self._text[slice(*span)])
            return next(((span, name) for name in self._citable(block, line) if name.word == word), None)
        span = self._word(_VARIABLE, offset)
        word = in_words(spelling(self._text[slice(*span)]))
        if line.keyword in (*STEPS, "by") and _is_foreign(block, line, span):
            return None
        return next(((span, name) for name in _defined(block, line) if in_words(name.word) == word), None)

    def choices(self, offset: int) -> Choices:
        """What can complete the word at an offset."""
        span, found = self._word(_UNFINISHED_LABEL, offset), self.line_at(offset)
        if self.is_comment(offset):
            return Choices(span)
        begins_row = not self._row_before(span.start).strip()
        if found and _cites(*found, span.start):
            hints = () if found[1].keyword == "repair" else HINT_WORDS
            return Choices(span, self._citable(*found), keywords=hints)
        span = self._word(_VARIABLE, offset)
        if found is None or found[1] is found[0].head:
            return Choices(span, keywords=LINE_WORDS if begins_row else ())
        keywords = list(dict.fromkeys([*(LINE_WORDS if begins_row else ()), *_FORMULA_WORDS, *CALLABLE]))
        names = list({name.word: name for name in reversed(_defined(*found))}.values())
        known = {*keywords, *[name.word for name in names]}
        return Choices(span, names, sorted(set(_mentioned(found[0], span)) - known), keywords)

    def _row_before(self, offset: int) -> str:
        return self._text[self._text.rfind("\n", 0, offset) + 1 : offset]

    def _word(self, pattern: re.Pattern[str], offset: int) -> Span:
        """The match that touches an offset, or else the empty span there."""
        for found in pattern.finditer(self._text, offset - len(self._row_before(offset))):
            if found.end() >= offset:
                return Span(*found.span()) if found.start() <= offset else Span(offset, offset)
        return Span(offset, offset)

    def _citable(self, block: Block, line: Line) -> list[Name]:
        """What `by` or `repair` can name here. A fact hides a theorem, and the file's hides the library's."""
        if line.keyword == "repair":
            facts, own = [], self.blocks
        else:
            hypotheses = [other for other in block.lines if other.keyword in ("given", "trust", "define")]
            steps = [other for other in _in_reach(block, line) if other.keyword in STEPS]
            facts = [_label(block, other) for other in (*steps, *hypotheses)]
            own = self.blocks[: self.blocks.index(block)]
        theorems = [_theorem(b) for b in (*own, *library().blocks.values()) if b.head.keyword == "theorem"]
        names: dict[str, Name] = {}
        for name in filter(None, (*facts, *theorems)):
            names.setdefault(name.word, name)
        return list(names.values())


def _theorem(block: Block) -> Name:
    return Name(block.name, block, block.head, name_of(block))


def _label(block: Block, line: Line) -> Name | None:
    """The name by which a line is cited, if it has one."""
    if line.keyword == "define":
        return next(_introduced(block, line), None)
    if line.keyword in ("given", "trust", "step", "obtain"):
        with suppress(InputError):
            word = label(block.source, line)[0]
            if word and (found := LABEL.search(block.source.text, line.start)):
                return Name(word, block, line, Span(*found.span()))
    return None


def _introduced(block: Block, line: Line) -> Iterator[Name]:
    """The variables to which a `let`, `define`, `integer` or `obtain` line gives a meaning."""
    text = block.source.text
    if line.keyword in ("let", "define"):
        matches = list(_VARIABLE.finditer(text, line.start, line.end))[:1]
    elif line.keyword == "integer":
        matches = list(_VARIABLE.finditer(text, line.start, line.end))
    elif line.keyword == "obtain" and (head := _EXISTS.search(text, line.start, line.end)):
        matches = list(_BOUND.finditer(text, *head.span(1)))
    else:
        return
    for found in matches:
        yield Name(spelling(found[found.re.groups]), block, line, Span(*found.span(found.re.groups)))


def _in_reach(block: Block, line: Line) -> list[Line]:
    """The lines before this one at its own level and the levels around it, the nearest first.

    The hints of a step also reach the steps under it.
    """

    def search(siblings: Sequence[Line]) -> list[Line] | None:
        for place, other in enumerate(siblings):
            if other is line or (line.keyword == "by" and any(inner is line for inner in other.inner)):
                return [*siblings[:place], *other.inner]
            if (found := search(other.inner)) is not None:
                return [*siblings[:place], *found]
        return None

    try:
        return (search(block.nested()) or [])[::-1]
    except InputError:
        return [other for other in reversed(block.lines) if other.position < line.position]


def _defined(block: Block, line: Line) -> list[Name]:
    everywhere = [other for other in block.lines if other.keyword in ("define", "integer")]
    lines = (line, *_in_reach(block, line), *everywhere)
    return [name for other in lines for name in _introduced(block, other)]


def _hints(block: Block, line: Line) -> int | None:
    """Where the text after a line's `by` begins."""
    if line.keyword == "by":
        return line.start
    found = re.compile(r"(?<![\w-])by(?=\s)").search(block.source.text, line.start, line.end + 1)
    return found.end() if found and line.keyword in STEPS else None


def _cites(block: Block, line: Line, offset: int) -> bool:
    """Whether the name of a fact or a theorem may begin at an offset."""
    start = line.start if line.keyword == "repair" else _hints(block, line)
    if start is None or offset <= start:
        return False
    before = block.source.text[start:offset]
    depth = sum(map(before.count, "([{")) - sum(map(before.count, ")]}"))
    return depth == 0 and before.rpartition(",")[2].split() in ([], ["summing"])


def _is_foreign(block: Block, line: Line, span: Span) -> bool:
    """Whether a name is the cited theorem's, as the first x of `by lemma(x = x + 1)` is."""
    start, text = _hints(block, line), block.source.text
    if start is None or span.start < start or not text[start : span.start].rstrip().endswith(("(", ",")):
        return False
    return re.match(r"\s*(\[[^\]]*\])?\s*=(?!=)", text[span.end : line.end]) is not None


def _mentioned(block: Block, typed: Span) -> Iterator[str]:
    """The variables of the hypotheses and of `show`, but for the word that is being typed."""
    for line in block.lines:
        if line.keyword in ("given", "trust", "show") and not block.waives(line):
            own = _label(block, line)
            start, end = own.span.end if own else line.start, _hints(block, line) or line.end
            for found in _VARIABLE.finditer(block.source.text, start, end):
                if found.span() != typed:
                    yield found[0]
