"""Lists as a paper writes them: `x, y >= 0`, `x > 0, y > 0` and `w[i] >= 0 for all i in 1..n`.

`punctuated` marks their tokens for the grammar, and `rewrite` turns their trees into the plain forms.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from lark import Token, Tree

from deltaphi.proofs.language.scanner import CLOSERS, OPENERS, ends_operand
from deltaphi.proofs.language.source import Source
from deltaphi.proofs.language.trees import flattened, is_rule, names_in, position

_AFTERWORD = re.compile(r"\s*(?:forall\b|∀|for\s+(?:all|each|every|some)\b)[^:]*")
_DOTS = re.compile(r",\s*(?:\.\.\.?|…|\\[lc]?dots)\s*,")
_MORE_HEAD = re.compile(r"(?:,\s*\\?\w+\s*)+(?:\\?in\b|∈)|.*(?::|\\colon)", re.DOTALL)
_SEVERAL = Token("RULE", "conjunction")  # Marks a conjunction that was a list of whole formulas.
_FORMULAS = ("comparison", "membership", "denial", "quantified", "described", "quality", "congruence")
# The qualities that may be written as calls, such as `smooth(f, L)`.
QUALITY_CALLS = {
    **{word: word for word in ("convex", "concave", "smooth", "Lipschitz")},
    **{f"strongly_{word}": f"strongly {word}" for word in ("convex", "concave")},
    "lipschitz": "Lipschitz",
}
_JOINED = ("conjunction", "disjunction", "implication", "equivalence", "branching")


def punctuated(source: Source, tokens: Iterable[Token], end: int, form: str | None) -> Iterator[Token]:
    """Mark each comma that joins formulas, and each `forall` that follows its formula."""
    places = ["formula" if form in (None, "FORMULA", "STEP") else "list"]
    last, resume, ranged = Token("", ""), 0, False
    for token in tokens:
        if position(token) < resume:
            continue
        ranged = token.type in ("IN", "RELATION") or (ranged and token.type not in ("QUANTIFIER", "FOR"))
        if token.type == "_COMMA" and places[-1] in ("head", "tail"):
            if dots := _DOTS.match(source.text, position(token), end):
                token, resume = token.update("_DOTS", ".."), dots.end()
            elif places[-1] == "head" and ranged and not _MORE_HEAD.match(source.text, position(token), end):
                token = token.update("_COLON", ":")
        elif token.type == "_COMMA" and places[-1] == "formula":
            if _AFTERWORD.fullmatch(source.text, position(token) + 1, end):
                continue
            token = token.update("_ALSO")
        elif token.type == "QUANTIFIER" and ends_operand(last):
            token = token.update("FOR")
        if token.type in OPENERS:
            groups = token.type == "_OPEN" and last.type not in ("NAME", "LABEL", "IN")
            places.append("formula" if groups else "list")
        elif token.type in ("QUANTIFIER", "FOR"):
            places.append("head" if token.type == "QUANTIFIER" else "tail")
        elif token.type == "_COLON" and places[-1] == "head":
            places.pop()
        elif token.type in CLOSERS:
            while len(places) > 1 and places.pop() in ("head", "tail"):
                pass
        elif token.type == "BY":
            places = ["list"]
        last = token
        yield token


def rewrite(source: Source, tree: Any) -> None:
    """Replace each list in a tree, in place, and each form such as `x not in S` with `not (x in S)`."""
    for node in reversed(list(tree.iter_subtrees_topdown())):
        if node.data == "afterword":
            body, word, head = node.children
            node.set("quantified", [word, head, Tree("group", [body])])
        elif node.data == "cardinality":
            fence, head, body = node.children
            node.set("total", [fence.update("NAME", "count"), head, body])
        elif node.data == "generated":
            name, body, _, head = node.children
            node.set("total", [name, head, body])
        elif node.data == "negated":
            left, word, sign, right = node.children
            node.set(
                "denial",
                [word, Tree("membership" if sign.type == "IN" else "comparison", [left, sign, right])],
            )
        elif node.data == "congruence" and is_rule(node.children[0], "denial"):
            word, sides = node.children[0].children
            node.set("denial", [word, Tree("congruence", [sides, *node.children[1:]])])
    for node in tree.iter_subtrees_topdown():
        is_open = node.data in ("implication", "branching")
        loose = node.children[-1:] if is_open else node.children * (node.data == "disjunction")
        for part in loose:
            if is_rule(part, "listing") and sum(map(is_formula, flattened(part))) > 1:
                cause = (
                    "this comma may join the nearest formulas or the whole ones; write 'and', with brackets"
                )
                raise source.error(position(part.children[-1]), cause)
        if node.data == "listing":
            items = flattened(node)
            formulas = _formulas(source, items)
            is_chain = len(set(map(position, formulas))) == 1
            node.set(
                _SEVERAL if sum(map(is_formula, items)) > 1 and not is_chain else "conjunction", formulas
            )


def refuse_side_condition(source: Source, claim: Any) -> None:
    """A paper's `log(1 + x) <= x, x > -1` assumes its second part, where a list would claim it."""
    if isinstance(claim, Tree) and claim.data is _SEVERAL:
        cause = "this may be claimed too, or be a condition; write 'and', or pass it as an assumption"
        raise source.error(position(claim.children[-1]), cause)


def is_formula(node: Any) -> bool:
    """Whether a tree is true or false by its form."""
    while is_rule(node, "group"):
        node = node.children[0]
    if is_rule(node, "call") and node.children[0] in QUALITY_CALLS:
        return True
    return is_rule(node, *_FORMULAS, *_JOINED, "listing") or (
        isinstance(node, Token) and node.type == "TRUTH"
    )


def _formulas(source: Source, items: list[Any]) -> list[Any]:
    """The formulas of a list. A bare term shares the comparison after it, or else the one before."""
    formulas: list[Any] = []
    bare: list[Any] = []
    for count, item in enumerate(items):
        at = position(item)
        if count and re.fullmatch(r"\d,\d", source.text[max(at - 2, 0) : at + 1]):
            raise source.error(at, "a comma parts two terms; write a number without it, as in 1000 or 0.5")
        if not is_formula(item):
            if not names_in(item):
                raise source.error(
                    at, "expected a comparison, or a variable that shares one, as in x, y >= 0"
                )
            bare.append(item)
            continue
        before, after = _links(formulas[-1]) if formulas else [], _links(item)
        if before and names_in(before[-1]) and (bare or _may_chain(before, after)):
            if not (bare and _may_chain(before, after) and not names_in(before[0])):
                cause = "this comma may part two formulas, or two terms of one chain; write 'and'"
                raise source.error(position(bare[0] if bare else item), cause)
            terms = [before[-1], *bare, after[0]]
            formulas[-1:] = [Tree("comparison", [*before[:-1], term, *after[1:]]) for term in terms]
        elif bare and not is_rule(item, "comparison", "membership", "described"):
            raise source.error(
                position(bare[0]), "expected a comparison, such as x >= 0, but this is only a term"
            )
        else:
            formulas += [*[Tree(item.data, [term, *flattened(item)[1:]]) for term in bare], item]
        bare = []
    if bare:
        before = _links(formulas[-1]) if formulas else []
        if len(before) != 3 or names_in(before[0]):
            raise source.error(
                position(bare[0]), "expected a comparison, such as x >= 0, but this is only a term"
            )
        formulas += [Tree("comparison", [*before[:-1], term]) for term in bare]
    return formulas


def _links(node: Any) -> list[Any]:
    return flattened(node) if is_rule(node, "comparison") else []


def _may_chain(before: list[Any], after: list[Any]) -> bool:
    """Whether two comparisons could be one, as `0 <= x` and `y <= 1` are in `0 <= x, y <= 1`."""
    if not after or not names_in(after[0]) or after[0] == before[-1]:
        return False
    return before[-2][0] == after[1][0] and after[1][0] in "<>"
