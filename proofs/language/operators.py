"""Building products and quotients of numbers and vectors, and refusing the signs that may mislead."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lark import Token

from deltaphi.proofs.kernel.terms import Term, make, number
from deltaphi.proofs.language.names import Scope
from deltaphi.proofs.language.notation import vectors
from deltaphi.proofs.language.notation.aggregates import remainder
from deltaphi.proofs.language.trees import flattened, is_rule, position

if TYPE_CHECKING:
    from deltaphi.proofs.language.formulas import Builder

_TIGHT_SIGN_ON_NEW_LINE = re.compile(r"\n[ \t]*(\S)\S")
_PERCENT = re.compile(r"\d%\s|.%\s*[-+−]")


def product(builder: "Builder", scope: Scope, first: Any, *rest: Any) -> Term:
    """A run such as `a*b/c`, which groups from the left."""
    glossary, factors = builder.names.glossary, list[Term]()
    refuse_loose_mod(builder, rest[:-2:2])
    row = None  # A factor `u^T` that waits for its vector.
    for operator, node, before in zip(
        (None, *rest[::2]), (first, *rest[1::2]), (None, first, *rest[1::2]), strict=False
    ):
        if operator is not None:
            _refuse_loose_end(builder, before, operator, node)
        if operator not in (None, "*", "·"):
            top, bottom = _joined(factors), builder.term(node, scope)
            if operator == "/":
                literal = all(part.op == "number" and part.integer for part in (top, bottom)) and bottom.value
                factors = [number(top.value / bottom.value) if literal else top / bottom]
            else:
                factors = [remainder(builder.scalar(first, top), bottom)]
            continue
        term, turned = vectors.factor(builder, node, scope)
        earlier = [count for count, one in enumerate(factors) if glossary.dimension(one) is not None]
        if earlier and glossary.dimension(term) is not None:
            if turned or not (row is not None or operator == "·"):
                raise builder.error(node, "two vectors have no plain product; write dot(u, v) or <u, v>")
            vectors.require_alike(builder, node, (factors[earlier[0]], term))
            factors[earlier[0]], row = glossary.dot(factors[earlier[0]], term), None
        else:
            factors.append(term)
            row = node if turned else row
    if row is not None:
        raise builder.error(row, "a transposed vector needs another after it, as in u^T*v")
    return _joined(factors)


def _joined(factors: list[Term]) -> Term:
    return make("*", *factors) if len(factors) > 1 else factors[0]


def _refuse_loose_end(builder: "Builder", left: Any, operator: Any, right: Any) -> None:
    """Refuse text such as `log n/2`, `x^1/2`, `diff(x^2, x)(0)` or `5% + x`, which may not parse as meant."""
    text, at = builder.source.text, position(operator)
    while is_rule(left, "sign"):
        left = left.children[1]
    if is_rule(left, "root") and text[position(left)] != "√":
        raise builder.error(operator, f"this may be inside {left.children[0]} or after it; add brackets")
    top = left.children[1] if is_rule(left, "power") else None
    if (
        operator == "/"
        and isinstance(right, Token)
        and isinstance(top, Token)
        and (top, top.end_pos) == ("1", at)
    ):
        raise builder.error(operator, f"this may be a root or a quotient; write ^(1/{right})")
    if is_rule(left, "call") and left.children[0] == "diff" and text[at] == "(":
        raise builder.error(operator, "this may be a factor, or the point of the derivative; write *")
    if operator == "%" and _PERCENT.match(text, at - 1):
        raise builder.error(operator, "this may be a percentage or a remainder; write /100, or mod(a, n)")


def operators_of(node: Any) -> list[Any]:
    """The signs between the factors of a product."""
    return flattened(node)[1::2] if is_rule(node, "product") else []


def refuse_loose_mod(builder: "Builder", operators: Sequence[Any]) -> None:
    """Refuse the word `mod` among these signs. In `a + b mod n` or `a mod 2*n`, its reach is in doubt."""
    if "mod" in operators:
        cause = "mod may take the nearest terms or the whole side; write mod(a, n), or 'a == b (mod n)'"
        raise builder.error(operators[operators.index("mod")], cause)


def refuse_glued(builder: "Builder", middle: Any) -> None:
    """Refuse a chain of comparisons in which a new line begins with a sign that touches its operand.

    `x > 1` above `-1 <= y` would be read as the one chain `x > 1 - 1 <= y`.
    """
    if is_rule(middle, "addition"):
        signs = flattened(middle)[1::2]
        text, end = builder.source.text, position(signs[-1]) + 2
        starts = {found.start(1) for found in _TIGHT_SIGN_ON_NEW_LINE.finditer(text, position(middle), end)}
        for sign in signs:
            if position(sign) in starts:
                cause = "this may begin a second formula; put 'and' before it, or a space after the sign"
                raise builder.error(sign, cause)
