"""Rewriting a theorem's terms so that a long run can be evaluated without visiting every index.

A bound variable that has been opened is named with `%`, and a family that the rewriting brings in with `$`.
No proof file can use such a name.
"""

from dataclasses import dataclass
from functools import cache

from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.terms import (
    BINDERS,
    COMPARISONS,
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    equal,
    fresh,
    is_variable,
    make,
    rebuild,
    substitute,
    subterms,
    symbol,
)

NOW, SIDE, DOWN, ACROSS = "$now", "$side", "$down:", "$across:"

SUMS: dict[str, tuple[tuple[Term, ...], Term]] = {}
"""The parameters and the sum that each family made by `lifted` stands for."""


@dataclass(frozen=True)
class Range:
    """`variable in low..high`."""

    variable: Term
    low: Term
    high: Term


def opened(binder: Term) -> Term:
    """A variable for the body of a sum or a quantifier."""
    return fresh(f"%{binder.hint}", binder.value, binder)


@cache
def summand(total: Term) -> tuple[Term, Term]:
    """The variable of a sum, and its body."""
    variable = opened(total)
    return variable, body_at(total, variable)


@cache
def peeled(formula: Term) -> tuple[tuple[Range, ...], Term]:
    """The ranges of the leading `forall`s, and what stands after them."""
    ranges: list[Range] = []
    while formula.op == "forall":
        variable = fresh(f"%{formula.hint}", formula.value, formula, *[known.variable for known in ranges])
        if (found := index_range(formula, variable)) is None:
            break
        ranges.append(Range(variable, found[0], found[1]))
        formula = found[2]
    return tuple(ranges), formula


def clauses(formula: Term) -> list[Term]:
    """The parts of a formula that `and` joins."""
    return [clause for part in formula.args for clause in clauses(part)] if formula.op == "and" else [formula]


def replaced(term: Term, old: Term, new: Term) -> Term:
    """The term with `new` wherever it has `old`."""
    if term is old:
        return new
    if not old.symbols <= term.symbols or not term.args:
        return term
    return rebuild(term, tuple(replaced(argument, old, new) for argument in term.args))


def mentions(term: Term, variable: Term) -> bool:
    """Whether the variable occurs in the term."""
    return variable.value in term.symbols


def offset(term: Term, variable: Term) -> int | None:
    """The whole number c if the term is `variable + c`, else None."""
    if term is variable:
        return 0
    if term.op != "+" or len(term.args) != 2 or term.args[0] is not variable:
        return None
    sign, added = (-1, term.args[1].args[0]) if term.args[1].op == "neg" else (1, term.args[1])
    return sign * int(added.value) if added.op == "number" and added.integer else None


@cache
def lifted(term: Term) -> Term:
    """The term with each outermost sum as a family of `SUMS`, so that `W[t]` is added up once for each t."""
    if term.op == "sum":
        return _as_family(term)
    if term.op in BINDERS:
        variable = opened(term)
        return bind(term.op, variable, lifted(body_at(term, variable)))
    return rebuild(term, tuple(map(lifted, term.args))) if term.args else term


def _as_family(total: Term) -> Term:
    arguments = [part for part in subterms(total) if is_variable(part) and part.value.name[0] == "%"]
    blanks = [symbol(f"#{position}", integer=known.integer) for position, known in enumerate(arguments)]
    for position, (variable, blank) in enumerate(zip(arguments, blanks, strict=True)):
        shifted = replaced(total, variable + 1, blank)
        if mentions(shifted, variable):
            total = substitute(total, {variable: blank})
        else:
            total, arguments[position] = shifted, variable + 1
    parameters = tuple(symbol(f"%{blank.value.name}", integer=blank.integer) for blank in blanks)
    total = substitute(total, dict(zip(blanks, parameters, strict=True)))
    SUMS[name := f"$sum{total.serial}"] = parameters, total
    # Without an index it would be a variable, and those are evaluated before they are needed.
    return symbol(name, *arguments or [ZERO], integer=total.integer)


@cache
def along(term: Term, variable: Term, sparse: frozenset[str]) -> Term:
    """Rewrite a lifted term so that evaluating it also tells how far the variable can rise without effect.

    A family with two indices is read through `DOWN` or `ACROSS`, a comparison with the variable through
    `SIDE`, and any other use through `NOW`, which promises nothing. A product reads its other factors only
    if its first `sparse` one is not 0.
    """
    if not mentions(term, variable):
        return term
    moving = [position for position, argument in enumerate(term.args) if mentions(argument, variable)]
    if len(moving) == 1 and offset(term.args[moving[0]], variable) is not None:
        if term.op == "symbol" and len(term.args) == 2:
            return symbol((DOWN, ACROSS)[moving[0]] + term.value.name, *term.args, integer=term.integer)
        if term.op in COMPARISONS:
            moving_first = reversed(term.args) if moving[0] else term.args
            side = symbol(SIDE, *moving_first, integer=True)
            return make(term.op, 0, side) if moving[0] else make(term.op, side, 0)
    if term is variable or term.op in (*BINDERS, "diff"):
        return substitute(term, {variable: symbol(NOW, variable, integer=True)})
    result = rebuild(term, tuple(along(argument, variable, sparse) for argument in term.args))
    for factor in term.args if term.op == "*" else ():
        if factor.op == "symbol" and factor.value.name in sparse:
            return make("if", equal(along(factor, variable, sparse), 0), 0, result)
    return result


@cache
def paired(total: Term) -> tuple[Term, Term] | None:
    """The variable i and the term f(i), if the sum is that of min(f(i), f(j)) over all i and j of a range."""
    variable, inner = summand(total)
    if inner.op != "sum" or inner.args[:2] != total.args[:2]:
        return None
    other = fresh("%other", True, inner, variable)
    least = body_at(inner, other)
    if least.op != "min" or mentions(least.args[0], other):
        return None
    return (
        (variable, least.args[0]) if substitute(least.args[0], {variable: other}) is least.args[1] else None
    )


@cache
def matrix_product(total: Term, parameter: Term) -> tuple[str, bool, Term] | None:
    """For the sum of `A[parameter, k]*f(k)`: the name A, True, and f(k). False for `A[k, parameter]`."""
    variable, body = summand(total)
    factors = _factors(body)
    moving = [factor for factor in factors if mentions(factor, parameter)]
    if len(moving) != 1 or moving[0].op != "symbol":
        return None
    if moving[0].args not in ((parameter, variable), (variable, parameter)):
        return None
    rest = [factor for factor in factors if factor is not moving[0]]
    return moving[0].value.name, moving[0].args[0] is parameter, make("*", *rest) if rest else ONE


def _factors(term: Term) -> list[Term]:
    return [factor for part in term.args for factor in _factors(part)] if term.op == "*" else [term]
