"""Reading a claim of which some parts are LaTeX and others may be plain, so that they agree on each name."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from lark import Token, Tree

from deltaphi.proofs.kernel.terms import Symbol
from deltaphi.proofs.language.calls import CALLABLE
from deltaphi.proofs.language.domains import declared_integers
from deltaphi.proofs.language.latex.notation import Notation
from deltaphi.proofs.language.latex.reading import translate
from deltaphi.proofs.language.lists import QUALITY_CALLS
from deltaphi.proofs.language.notation.declarations import function_names, vector_names
from deltaphi.proofs.language.scanner import is_lowered
from deltaphi.proofs.language.shorthand import logarithm_base
from deltaphi.proofs.language.slips import refuse_flattened
from deltaphi.proofs.language.source import Source
from deltaphi.proofs.language.spellings import sound, stem_and_suffix
from deltaphi.proofs.language.syntax import parse
from deltaphi.proofs.language.trees import Node, is_name, is_rule, position, subtrees
from deltaphi.reference.errors import InputError


def mixed_trees(sources: Sequence[Source], integers: Sequence[str]) -> list[Node]:
    """The syntax tree of each part.

    A part is plain if it reads as plain without shorthand. So `xy = 1` is LaTeX, and holds a product. Where
    LaTeX then has no reading, as for `OPT = 2x`, the parts with shorthand are plain too.
    """
    certain, possible = {}, {}
    for source in sources:
        refuse_flattened(source, 0, len(source.text), plain=False)
        with suppress(InputError):
            possible[source] = parse(source, 0, len(source.text))
            if function_names(possible[source]) or not _multiplies_bracket(
                parse(source, 0, len(source.text), shorthand=False)
            ):
                certain[source] = possible[source]
    try:
        return _trees(sources, certain, integers)
    except InputError:
        if possible.keys() == certain.keys():
            raise
    return _trees(sources, possible, integers)


def _trees(sources: Sequence[Source], plain: dict[Source, Node], integers: Sequence[str]) -> list[Node]:
    for source in plain:
        refuse_flattened(source, 0, len(source.text), plain=True)
    declared = [*integers, *[name.value for tree in plain.values() for name in declared_integers(tree)]]
    notation = Notation([known for tree in plain.values() for known in _symbols(tree)], declared)
    notation.has_ln = any(_calls(tree, "ln") for tree in plain.values())
    notation.functions = set().union(*map(function_names, plain.values()))
    notation.vectors = set().union(*map(vector_names, plain.values()))
    latex = [source for source in sources if source not in plain]
    trees = {
        source: parse(source, 0, len(source.text), tokens=tokens)
        for source, tokens in zip(latex, translate(latex, notation) if latex else [], strict=True)
    }
    families = {sound(name): name for name in sorted(notation.subscripted)}
    for source, tree in plain.items():
        for node in subtrees(tree):
            start = int(node.data in ("member", "call", "applied", "total"))
            node.children[start:] = [_as_member(source, part, families) for part in node.children[start:]]
    return [(trees | plain)[source] for source in sources]


def _multiplies_bracket(tree: Node) -> bool:
    """Whether a name stands before a bracket and is no function of the language, as in `M(M + 1)`."""
    called = [node.children[0] for node in subtrees(tree) if node.data == "call"]
    return any(
        name not in (*CALLABLE, *QUALITY_CALLS, "permutation") and not logarithm_base(name) for name in called
    )


def _calls(tree: Node, function: str) -> bool:
    return any(is_rule(node, "call", "root") and node.children[0] == function for node in subtrees(tree))


def _symbols(tree: Node) -> list[Symbol]:
    """The variables and families that a plain part mentions."""
    found, bound = [], set()
    for node in subtrees(tree):
        parts = (
            node.children[:1] if node.data == "membership" and is_name(node.children[2]) else node.children
        )
        for count, part in enumerate(parts):
            if is_name(part) and (count or node.data not in ("call", "total")):
                found.append(Symbol(part.value, False, int(node.data == "member" and not count)))
        if node.data in ("quantified", "total"):
            heads = [head for head in node.children[1].children if is_rule(head, "membership")]
            bound |= {head.children[0] for head in heads if is_name(head.children[0])}
    return [known for known in found if known.name not in bound]


def _as_member(source: Source, node: Any, families: dict[str, str]) -> Any:
    """The plain name `w_t` as the member `w[t]`, if the LaTeX parts have that family."""
    if not is_name(node):
        return node
    written = source.text[position(node) : node.end_pos]
    stem, suffix = stem_and_suffix(node)
    is_index = suffix.isdigit() or len(suffix) == 1
    if not (is_index and sound(stem) in families and ("_" in written or is_lowered(written[-1]))):
        return node
    if re.match(r"[-+−]\d", source.text[node.end_pos :]):
        return node  # The builder refuses `w_t+1`.
    index = Token("NUMBER" if suffix.isdigit() else "NAME", suffix, position(node))
    return Tree("member", [Token("NAME", families[sound(stem)], position(node)), Tree("arguments", [index])])
