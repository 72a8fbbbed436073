"""What a name before round brackets means: `log(x)`, `max(i in 1..n: x[i])`, `dot(u, v)`, `f(x)`.

A `let` of the same name comes first, so none of these words is reserved but the kernel's own functions.
"""

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

from lark import Token

from deltaphi.proofs.kernel.terms import ONE, TRUE, Term, fresh, make
from deltaphi.proofs.language import derivatives, slips
from deltaphi.proofs.language.domains import Domain, read_domain
from deltaphi.proofs.language.heads import Head
from deltaphi.proofs.language.names import Macro, Scope
from deltaphi.proofs.language.notation import aggregates, vectors
from deltaphi.proofs.language.notation.aggregates import Span
from deltaphi.proofs.language.notation.declarations import subject_of
from deltaphi.proofs.language.notation.glossary import Application
from deltaphi.proofs.language.scanner import FUNCTION_NAMES
from deltaphi.proofs.language.shorthand import logarithm_base
from deltaphi.proofs.language.trees import is_name, position

if TYPE_CHECKING:
    from deltaphi.proofs.language.formulas import Builder

_OVER_A_RANGE: dict[str, Callable[[Span], Term]] = {
    "max": aggregates.greatest,
    "min": aggregates.least,
    "prod": aggregates.product,
    "product": aggregates.product,
}
_INNER_PRODUCTS = ("dot", "inner")
CALLABLE = (*FUNCTION_NAMES, *_INNER_PRODUCTS, "diff", "norm", "mod", "count", "indicator", "grad")


def called(builder: "Builder", scope: Scope, name: Token, arguments: Any) -> Term:
    """`name(arguments)`, where the name is no `let`."""
    nodes, glossary = arguments.children, builder.names.glossary
    if name in glossary.functions:
        return applied(builder, scope, name, [], nodes)
    if name.removesuffix("_prime") in glossary.functions:
        return applied(builder, scope, name.update(value=name.removesuffix("_prime")), [], nodes, True)
    if name in glossary.permutations:
        return builder.member(scope, name, nodes)
    match name.value, len(nodes):
        case "diff", _:
            return _derivative(builder, scope, name, nodes)
        case "grad", 2:
            return applied(builder, scope, *subject_of(nodes[0]), nodes[1:], gradient=True)
        case "norm", _:
            return vectors.norm(builder, nodes, scope)
        case word, _ if word in _INNER_PRODUCTS:
            return vectors.inner_product(builder, nodes, scope)
        case "mod", 2:
            return aggregates.remainder(*[builder.term(node, scope) for node in nodes])
        case "indicator", 1:
            return aggregates.indicator(builder.formula(nodes[0], scope))
        case "count", _ if not is_name(nodes[-1]):
            head = Head(builder, scope, arguments, arguments, counts=True)
            if builder.stating:
                slips.check_sum(builder, name, head, ONE)
            return head.summed(ONE)
        case "permutation", 2:
            return permutation(
                builder, scope, nodes[0], Domain(True, ONE, builder.integer(nodes[1], scope, "the size"))
            )
        case "sum" | "prod" | "product" | "count", _:
            raise builder.error(name, f"{name} needs a range, as in {name}(i in 1..n: ...)")
        case word, 1 if base := logarithm_base(word):
            return _logarithm(builder, scope, name, base, nodes[0])
    if name not in FUNCTION_NAMES:
        raise builder.error(
            name,
            f"{name} is not a function; write {name}*(...) for a product, {name}[...] for a member of a "
            f"family, assume that '{name} is convex' or the like, or use one of {', '.join(CALLABLE)}",
        )
    if name in ("min", "max") and len(nodes) < 2:
        raise builder.error(name, f"{name} takes two or more arguments, or a range: {name}(i in 1..n: x[i])")
    terms = [builder.term(node, scope) for node in nodes]
    if name in ("min", "max"):
        return reduce(lambda left, right: make(name.value, left, right), terms)
    if len(terms) != 1:
        advice = "; for base b, write log(x)/log(b)" if name == "log" else ""
        raise builder.error(name, f"{name} takes one argument{advice}")
    return make("log" if name == "ln" else name.value, *terms)


def _logarithm(builder: "Builder", scope: Scope, name: Token, base: str, node: Any) -> Term:
    if base == "2":
        return make("log2", builder.term(node, scope))
    token = builder.names.respell(
        builder.source, Token("NUMBER" if base.isdigit() else "NAME", base, position(name))
    )
    return make("log", builder.term(node, scope)) / make("log", builder.term(token, scope))


def _derivative(builder: "Builder", scope: Scope, name: Token, nodes: list[Any]) -> Term:
    if len(nodes) != 2 or not is_name(nodes[1]):
        raise builder.error(name, "diff takes a term and a variable, as in diff(x^2, x)")
    meaning = scope.get(nodes[1])
    if isinstance(meaning, Macro) or (meaning is not None and meaning.parameter):
        raise builder.error(nodes[1], "the variable of diff cannot be a parameter or a 'let' name")
    body, variable = (builder.term(node, scope) for node in nodes)
    derivative = make("diff", body, variable)
    if any(known.name.endswith("(") for known in body.symbols):
        raise builder.error(
            nodes[0], "diff cannot be taken of an unknown function; write grad(f, x) or f'(x)"
        )
    if cause := derivatives.of_a_constant(body, variable):
        raise builder.error(nodes[0], cause)
    return derivative


def over_a_range(builder: "Builder", scope: Scope, word: Token, binders: Any, body: Any) -> Term:
    """`word(i in 1..n: body)`."""
    if word not in ("sum", "count", *_OVER_A_RANGE):
        raise builder.error(word, f"{word} takes no range; only sum, prod, max, min and count do")
    head = Head(builder, scope, binders, body, counts=True)
    if word == "count":
        head.conditions.append(builder.formula(body, head.scope))
    term = ONE if word == "count" else (builder.value if word == "sum" else builder.term)(body, head.scope)
    if builder.stating:
        slips.check_sum(builder, word, head, term)
    if word in ("sum", "count"):
        return head.summed(term)
    condition = head.condition
    ends = frozenset().union(*[end.symbols for binder in head.binders for end in binder.ends])
    tied = condition is not TRUE or any(binder.variable.value in ends for binder in head.binders)
    if word in ("max", "min") and head.binders[1:] and tied:
        cause = f"{word} over several variables takes only plain ranges; put one {word} inside another"
        raise builder.error(word, cause)
    for _, variable, (low, high) in reversed(head.binders):
        term, condition = _OVER_A_RANGE[word](Span(variable, low, high, term, condition)), TRUE
    return term


def applied(
    builder: "Builder", scope: Scope, name: Any, indices: list[Any], nodes: list[Any], gradient: bool = False
) -> Term:
    """`f(x)` or `f[t](x)`, or the gradient there."""
    glossary = builder.names.glossary
    function = glossary.functions.get(name) if is_name(name) and name not in scope else None
    if function is None:
        raise builder.error(name, "expected a function, declared by an assumption such as 'f is convex'")
    if len(indices) != function.indices or len(nodes) != 1:
        raise builder.error(
            name, f"{name} takes {function.indices} indices in square brackets, and one argument"
        )
    point = builder.value(nodes[0], scope)
    dimension = glossary.dimension(point)
    if point.derives:
        raise builder.error(nodes[0], "the argument of an unknown function cannot hold diff")
    if function.used and dimension is not function.dimension:
        kind = "a number" if function.dimension is None else f"a vector in R^{function.dimension}"
        raise builder.error(nodes[0], f"{name} takes {kind} elsewhere")
    function.used, function.dimension = True, dimension
    coordinate = (glossary.coordinate(dimension),) if gradient and dimension is not None else ()
    places = tuple(builder.integer(index, scope, "an index") for index in indices)
    return Application(name.value, places, glossary.added(point), gradient, coordinate).term


def permutation(builder: "Builder", scope: Scope, subject: Any, domain: Any) -> Term:
    """That `p`, or the family `p[t]`, is a permutation of a range. The range is a tree or a `Domain`."""
    over = domain if isinstance(domain, Domain) else read_domain(builder, domain, scope)
    name, nodes = subject_of(subject)
    if not (is_name(name) and name not in scope and over.integer) or over.low is None or over.high is None:
        raise builder.error(subject, "write 'p is a permutation of 1..n', where p is a family")
    indices = [builder.integer(node, scope, "an index") for node in nodes]
    index = fresh("i" if name != "i" else "k", True, over.low, over.high, *indices)
    member = builder.names.use(builder.source, name, [*indices, index])
    if not member.integer:
        raise builder.error(name, f"declare {name} an integer")
    return aggregates.permutation(member, Span(index, over.low, over.high, member), in_full=builder.assuming)


def gradient_of(builder: "Builder", scope: Scope, node: Any) -> Term:
    """`∇f(x)` or `∇f[t](x)`."""
    name, *indices, arguments = node.children
    return applied(builder, scope, name, indices[0].children if indices else [], arguments.children, True)
