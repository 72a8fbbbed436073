"""Building vectors, and refusing what mixes them with numbers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lark import Token

from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, make, number
from deltaphi.proofs.language.domains import INFINITIES
from deltaphi.proofs.language.names import EULER, Scope
from deltaphi.proofs.language.notation.aggregates import greatest
from deltaphi.proofs.language.trees import Node, is_rule

if TYPE_CHECKING:
    from deltaphi.proofs.language.formulas import Builder


def with_coordinate(builder: "Builder", name: Token, indices: list[Term]) -> list[Term]:
    """The indices of a name, and the reserved one after them if it stands for a whole vector."""
    glossary = builder.names.glossary
    if name in glossary.functions:
        raise builder.error(name, f"{name} is a function, and needs its argument in round brackets")
    vector = glossary.vectors.get(name)
    if vector is None or len(indices) == vector.indices + 1:
        return indices
    if len(indices) != vector.indices:
        shown = f"{name}[{', '.join('tsr'[: vector.indices])}]" if vector.indices else name
        cause = f"the vector is declared as {shown}, and a coordinate has one index more"
        raise builder.error(name, f"{cause}; declare a family of vectors as in '{name}[t] in R^d'")
    return [*indices, glossary.coordinate(vector.dimension)]


def vector(builder: "Builder", node: Node, scope: Scope) -> Term:
    """A term that must be a vector."""
    term = builder.value(node, scope)
    if builder.names.glossary.dimension(term) is None:
        raise builder.error(
            node, "expected a vector, but this is a number; declare one by assuming 'x in R^d'"
        )
    return term


def require_alike(builder: "Builder", node: Node, terms: Sequence[Term]) -> None:
    """Refuse to add or compare a vector and a number, or vectors of two dimensions. 0 is of every kind."""
    glossary = builder.names.glossary
    if (
        glossary.dimensions
        and len(kinds := {glossary.dimension(term) for term in terms if term is not ZERO}) > 1
    ):
        named = sorted("a number" if size is None else f"a vector in R^{size}" for size in kinds)
        raise builder.error(node, f"this mixes {named[0]} and {named[1]}")


def compared(builder: "Builder", relation: Token, left: Term, right: Term) -> Term:
    """A comparison. Vectors are compared in each coordinate, and a number may bound them all."""
    glossary, is_order = builder.names.glossary, relation[0] in "<>"
    require_alike(
        builder, relation, [side for side in (left, right) if not (is_order and side.op == "number")]
    )
    if relation == "!=" and glossary.dimension(equation := make("==", left, right)) is not None:
        return make("not", glossary.throughout(equation))
    return glossary.throughout(make(relation.value, left, right))


def inner_product(builder: "Builder", nodes: Sequence[Node], scope: Scope) -> Term:
    """`dot(u, v)` or `<u, v>`."""
    if len(nodes) != 2:
        raise builder.error(nodes[0], "an inner product takes two vectors")
    left, right = (vector(builder, node, scope) for node in nodes)
    require_alike(builder, nodes[0], (left, right))
    return builder.names.glossary.dot(left, right)


def factor(builder: "Builder", node: Any, scope: Scope) -> tuple[Term, bool]:
    r"""A factor of a product, and whether it is a vector that is transposed: `u^T` or `-u^\top`."""
    negated = is_rule(node, "sign") and node.children[0] == "-"
    power = node.children[1] if negated else node
    if is_rule(power, "power") and builder.names.glossary.vectors and power.children[0] not in EULER:
        base, top = power.children
        if (top.children[0] if is_rule(top, "group") else top) in ("T", "true"):
            term = builder.value(base, scope)
            is_vector = builder.names.glossary.dimension(term) is not None
            term = term if is_vector else term ** builder.term(top, scope)
            return -term if negated else term, is_vector
    return builder.value(node, scope), False


def norm_parts(node: Any, scope: Scope) -> list[Any] | None:
    """The vector and any order of `norm(x, 1)`, `‖x‖_1` or `||x||_1`."""
    while is_rule(node, "group"):
        node = node.children[0]
    if is_rule(node, "call") and node.children[0] == "norm" and "norm" not in scope:
        return list(node.children[1].children)
    if not is_rule(node, "fenced"):
        return None
    fence, inner, *order = node.children
    if (
        fence == "abs"
        and is_rule(inner, "fenced")
        and inner.children[0] == "abs"
        and len(inner.children) == 2
    ):
        return [inner.children[1], *order]
    return [inner, *order] if fence == "norm" or order else None


def norm(builder: "Builder", parts: list[Any], scope: Scope, exponent: Term = ONE) -> Term:
    """A norm to a power. The square of the Euclidean norm is a plain sum, with no root."""
    if len(parts) > 2:
        raise builder.error(parts[2], "a norm takes a vector, and then 1, 2, p or inf")
    span = builder.names.glossary.span(vector(builder, parts[0], scope))
    size, written = make("abs", span.body), parts[1] if parts[1:] else None
    if isinstance(written, Token) and written in ("∞", *INFINITIES):
        term = greatest(replace(span, body=size))
    elif (order := number(2) if written is None else builder.term(written, scope)) is ONE:
        term = span.total(size)
    elif order is not number(2):
        term = span.total(size**order) ** (
            number(1 / order.value) if order.op == "number" and order.value else 1 / order
        )
    elif exponent is order:
        return span.total(span.body**2)
    else:
        term = make("sqrt", span.total(span.body**2))
    return term if exponent is ONE else term**exponent
