"""A block of a proof file, line by line, typeset and sorted into statement and proof."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lark import Token, Tree
from markupsafe import Markup

from deltaphi.proofs.language.layout import STEPS, Block, Line, label
from deltaphi.proofs.language.mathml import typeset, typeset_definition, typeset_text
from deltaphi.proofs.language.syntax import parse
from deltaphi.proofs.language.trees import flattened, is_rule
from deltaphi.proofs.library.reports import StepReport
from deltaphi.proofs.library.shelf import Entry

_DEFINITIONS = ("let", "define")
_MEMBER = r"\w+\[(?:[^\[\]<>]|\[[^\[\]<>]{1,40}\]){1,40}\]"
MEMBER = re.compile(rf"\b({_MEMBER})")
_HYPOTHESES = ("given", "trust")


@dataclass(frozen=True)
class Hint:
    """An item after `by`: its leading `words`, such as "cases on", a fact's `name`, and its `arguments`.

    `cited` is the theorem that it names, if it names one.
    """

    words: str
    name: str = ""
    cited: Entry | None = None
    arguments: tuple[Markup, ...] = ()


@dataclass(frozen=True)
class Passage:
    """A typeset line of a block, with the lines nested under it. `mentions` are its formula's names."""

    keyword: str
    name: str
    comment: str
    formula: Markup
    mentions: frozenset[str]
    outcome: StepReport | None = None
    hints: tuple[Hint, ...] = ()
    inner: tuple["Passage", ...] = ()

    @property
    def troubled(self) -> bool:
        """Whether this step or one under it is not proved."""
        failed = self.outcome is not None and self.outcome.verdict != "proved"
        return failed or any(passage.troubled for passage in self.inner)


@dataclass(frozen=True)
class Exposition:
    """A block's lines, grouped for display.

    `claim` is the `show` line, and `where` holds the definitions that it or its bound names. `setting` holds
    the hypotheses and the other definitions that the statement needs, and `proof` the remaining lines.

    `gist` repeats the potential and the step inequality, if the block has them, and then the definitions that
    they need. If the claim is `ALG <= bound and ...`, `headline` has its parts with the bound written out,
    such as ALG ≤ 2·OPT.
    """

    claim: Passage
    where: list[Passage]
    gist: list[Passage]
    setting: list[Passage]
    integers: list[Markup]
    proof: list[Passage]
    headline: list[Markup]


def expose(entry: Entry, outcomes: Mapping[int, StepReport]) -> Exposition:
    """Lay out a block. `outcomes` gives the verdict on the step at each line."""
    block = entry.shelf.blocks[entry.outline.name]
    lines = block.nested()
    passages = [
        _passage(entry, block, line, outcomes)
        for line in lines
        if line.keyword not in ("integer", "repair", "example")
    ]
    claim = next(passage for passage in passages if passage.keyword == "show")
    needed = _needed([claim, *[p for p in passages if p.keyword in _HYPOTHESES]], passages)
    bounds = [p.mentions for p in passages if (p.keyword, p.name) == ("let", "bound") and p.name in needed]
    named = claim.mentions.union(*bounds)
    where, setting, proof = [], [], []
    for passage in passages:
        if passage.keyword in _DEFINITIONS and passage.name in named:
            where.append(passage)
        elif passage.keyword in _HYPOTHESES or (passage.keyword in _DEFINITIONS and passage.name in needed):
            setting.append(passage)
        else:
            proof.append(passage)
    declared = [name for line in lines if line.keyword == "integer" for name in _parts(block, line, "NAMES")]
    where.sort(key=lambda passage: passage.name != "bound")
    gist = [p for p in passages if (p.keyword, p.name) in (("let", "Phi"), ("step", "amortised"))]
    unexplained = _needed(gist, passages) - {passage.name for passage in (*where, *gist)}
    gist += [p for p in passages if p.keyword in _DEFINITIONS and p.name in unexplained]
    integers = [Markup(typeset(name)) for name in declared]
    return Exposition(claim, where, gist, setting, integers, proof, _headline(block))


def _needed(users: list[Passage], passages: list[Passage]) -> set[str]:
    """The names that the `users` mention, directly or through the definitions among `passages`."""
    names = {name for user in users for name in user.mentions}
    for passage in reversed(passages):
        if passage.keyword in _DEFINITIONS and passage.name in names:
            names |= passage.mentions
    return names


def _headline(block: Block) -> list[Markup]:
    """The conjuncts of the claim, with `bound` written out in the first: ALG ≤ 2·OPT for `ALG <= bound`.

    Empty unless the first is a comparison that ends in `bound`, and the claim names `bound` only there.
    """
    lines = block.nested()
    lets = [_parts(block, line, "DEFINITION") for line in lines if line.keyword == "let"]
    bound = next((value for name, value in lets if name == "bound"), None)
    claim = _parts(block, next(line for line in lines if line.keyword == "show"), "STEP")[0]
    first, *others = flattened(claim) if is_rule(claim, "conjunction") else [claim]
    if bound is None or not is_rule(first, "comparison") or first.children[-1] != "bound":
        return []
    if list(_names(claim)).count("bound") > 1:
        return []
    written_out = Tree("comparison", [*first.children[:-1], bound])
    others = [part.children[0] if is_rule(part, "group") else part for part in others]
    return [Markup(typeset(part)) for part in (written_out, *others)]


def typeset_prose(text: str) -> Markup:
    """A comment, escaped, with each member of a family in it, such as w[t, i], and each `name` typeset."""
    pieces = re.split(rf"(\b{_MEMBER}|`\w+`)", text)
    return Markup().join(
        Markup(typeset_text(p.strip("`"))) if place % 2 else p for place, p in enumerate(pieces)
    )


def _parts(block: Block, line: Line, form: str, start: int | None = None) -> list[Any]:
    """Parse a line, or its rest from `start`, by the grammar's rule `form`. Gives the tree's children."""
    tree: Any = parse(block.source, line.start if start is None else start, line.end, form)
    return list(tree.children)


def _names(node: Any) -> Iterator[str]:
    yield from [node] if isinstance(node, Token) else node.scan_values(lambda token: token.type == "NAME")


def _passage(entry: Entry, block: Block, line: Line, outcomes: Mapping[int, StepReport]) -> Passage:
    if line.keyword in _DEFINITIONS:
        left, right = _parts(block, line, "DEFINITION")
        formula = Markup(typeset_definition(left, right))
        return Passage(line.keyword, next(_names(left)), line.comment, formula, frozenset(_names(right)))
    name, start = (None, line.start) if line.keyword == "show" else label(block.source, line)
    tree, *lists = _parts(block, line, "STEP" if line.keyword in STEPS else "FORMULA", start)
    lists += [
        _parts(block, under, "HINTS", under.position)[0] for under in line.inner if under.keyword == "by"
    ]
    return Passage(
        line.keyword,
        name or "",
        line.comment,
        Markup(typeset(tree)),
        frozenset(_names(tree)),
        outcomes.get(line.number),
        tuple(_hint(entry, hint) for listed in lists for hint in listed.children[1:]),
        tuple(_passage(entry, block, under, outcomes) for under in line.inner if under.keyword != "by"),
    )


def _hint(entry: Entry, hint: Any) -> Hint:
    words = {"induction": "induction on", "cases": "cases on", "citation": ""}.get(hint.data, hint.data)
    if hint.data not in ("citation", "summing"):
        return Hint(words, arguments=(Markup(typeset(hint.children[-1])),))
    name, *values = (hint.children[-1] if hint.data == "summing" else hint).children
    arguments = [
        typeset_definition(*value.children)
        if isinstance(value, Tree) and value.data == "binding"
        else typeset(value)
        for value in values
    ]
    return Hint(words, name, entry.cited.get(name), tuple(map(Markup, arguments)))
