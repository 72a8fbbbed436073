"""Maxima and products over a range, and remainders, as terms of the kernel.

Each is a closed form with no new symbol, so it assumes nothing and can be evaluated like any other term.
The functions named `as_...` recognise these forms, for the printers and the prover.
"""

from dataclasses import dataclass, replace
from functools import reduce

from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    between,
    bind,
    body_at,
    equal,
    fresh,
    implies,
    make,
    number,
    substitute,
    subterms,
    unbind,
)

NO_MEMBER = make("+", 0, 0) / 0  # What a maximum over an empty range comes to.
_LONGEST_WRITTEN_OUT = 8


@dataclass(frozen=True)
class Span:
    """A term for each `index` in `low..high` that meets the condition."""

    index: Term
    low: Term
    high: Term
    body: Term
    condition: Term = TRUE

    def total(self, term: Term) -> Term:
        """The sum of a term over the whole range."""
        return bind("sum", self.index, self.low, self.high, term)

    def each(self, formula: Term) -> Term:
        """That a formula holds throughout the range."""
        return bind("forall", self.index, implies(between(self.low, self.index, self.high), formula))

    def some(self, formula: Term) -> Term:
        """That a formula holds somewhere in the range."""
        return bind("exists", self.index, make("and", between(self.low, self.index, self.high), formula))

    def members(self) -> list[Term]:
        """The terms one by one, if the range is a short one between numbers. Otherwise none."""
        if self.condition is not TRUE or self.low.op != "number" or self.high.op != "number":
            return []
        first, last = int(self.low.value), int(self.high.value)
        places = range(first, last + 1) if last - first < _LONGEST_WRITTEN_OUT else ()
        return [substitute(self.body, {self.index: place}) for place in places]


def indicator(formula: Term) -> Term:
    """1 where a formula holds, and 0 elsewhere."""
    return make("if", formula, 1, 0)


def needing(term: Term, other: Term) -> Term:
    """A term that has a value only where another has one too. The normal form drops the other."""
    return term + ZERO * other


def is_first_greatest(span: Span) -> Term:
    """That the span's index is the first at which its body is greatest."""
    index, body = span.index, span.body
    other = fresh("j", True, *vars(span).values())
    rival, admitted = (substitute(term, {index: other}) for term in (body, span.condition))
    beaten = make("and", implies(other < index, rival < body), implies(other > index, rival <= body))
    test = replace(span, index=other).each(beaten if admitted is TRUE else implies(admitted, beaten))
    return test if admitted is TRUE else make("and", span.condition, test)


def selected(span: Span) -> Term:
    """The greatest term of a span, or 0 if it has none."""
    return span.total(make("if", is_first_greatest(span), span.body, 0))


def greatest(span: Span) -> Term:
    """`max(i in low..high: body)`, which has no value over an empty range."""
    if members := span.members():
        return reduce(lambda left, right: make("max", left, right), members)
    inhabited = span.low <= span.high
    if span.condition is not TRUE:
        # The laws of the prover can speak of any number, but not of any formula.
        inhabited, span = span.some(span.condition), replace(span, condition=indicator(span.condition) > 0)
    return needing(selected(span), make("if", inhabited, 0, make("floor", NO_MEMBER)))


def least(span: Span) -> Term:
    """`min(i in low..high: body)`."""
    if members := span.members():
        return reduce(lambda left, right: make("min", left, right), members)
    return -greatest(replace(span, body=-span.body))


def product(span: Span) -> Term:
    """`prod(i in low..high: body)`: the exponential of a sum of logarithms, with its sign."""
    if members := span.members():
        return reduce(lambda left, right: left * right, members)
    factor = span.body if span.condition is TRUE else make("if", span.condition, span.body, 1)
    size = make("exp", span.total(make("log", make("abs", factor))))
    signed = make(
        "if", span.some(equal(factor, 0)), 0, number(-1) ** span.total(indicator(factor < 0)) * size
    )
    return make("if", span.each(factor > 0), make("exp", span.total(make("log", factor))), signed)


def remainder(top: Term, divisor: Term) -> Term:
    """`mod(top, divisor)`, which has the sign of the divisor."""
    return top - divisor * make("floor", top / divisor)


def as_selected(term: Term, *avoided: Term) -> Span | None:
    """The span, if a term is what `selected` gives or the normal form of that."""
    if term.op != "sum" or term.loose or (choice := term.args[2]).op != "if":
        return None
    if choice.args[0].op not in ("forall", "and") or not any(
        n.op == "forall" for n in subterms(choice.args[0])
    ):
        return None
    index, choice = unbind(term, *avoided)
    tests = [part for part in choice.args[0].args if part.op == ">"] if choice.args[0].op == "and" else []
    span = Span(index, term.args[0], term.args[1], choice.args[1], *tests[:1])
    again = selected(span)
    return span if again is term or (not term.derives and normal(again) is term) else None


def as_greatest(term: Term, *avoided: Term) -> Span | None:
    """The span, if a term is what `greatest` gives."""
    span = as_selected(term.args[0], *avoided) if term.op == "+" and len(term.args) == 2 else None
    if span is not None and span.condition is not TRUE and span.condition.args[0].op == "if":
        span = replace(span, condition=span.condition.args[0].args[0])
    return span if span is not None and greatest(span) is term else None


def as_least(term: Term, *avoided: Term) -> Span | None:
    """The span, if a term is what `least` gives."""
    span = as_greatest(term.args[0], *avoided) if term.op == "neg" else None
    return replace(span, body=span.body.args[0]) if span is not None and span.body.op == "neg" else None


def as_product(term: Term, *avoided: Term) -> Span | None:
    """The span, if a term is what `product` gives or the normal form of that."""
    if term.op != "if" or term.loose or term.args[0].op != "forall" or term.args[1].op != "exp":
        return None
    total = term.args[1].args[0]
    if total.op != "sum" or total.args[2].op != "log":
        return None
    index = fresh(total.hint, True, term, *avoided)
    span = Span(index, total.args[0], total.args[1], body_at(total, index).args[0])
    again = product(span)
    return span if again is term or (not term.derives and normal(again) is term) else None


def as_remainder(term: Term) -> tuple[Term, ...] | None:
    """The two arguments, if a term is what `remainder` gives."""
    last = term
    for op in ("+", "neg", "*", "floor"):
        if last.op != op or not last.args:
            return None
        last = last.args[-1]
    return last.args if last.op == "/" and remainder(*last.args) is term else None


def as_permutation(formula: Term, *avoided: Term) -> Span | None:
    """The range, with the family's member as its body, if a formula is what `permutation` gives."""
    if formula.op != "and" or len(formula.args) not in (2, 4) or formula.args[0].op != "forall":
        return None
    index = fresh(formula.args[0].hint, formula.args[0].value, formula, *avoided)
    ranged = index_range(formula.args[0], index)
    if ranged is None or ranged[2].op != "and" or not ranged[2].args or ranged[2].args[0].op != "<=":
        return None
    span = Span(index, *ranged[:2], ranged[2].args[0].args[1])
    is_member = span.body.op == "symbol" and span.body.args[-1:] == (index,)
    return span if is_member and permutation(span.body, span, len(formula.args) == 4) is formula else None


def permutation(member: Term, span: Span, in_full: bool) -> Term:
    """That a family maps the range onto itself. `in_full` adds what follows from that, for the prover."""
    other = replace(span, index=fresh("j", True, member, *vars(span).values()))
    again = substitute(member, {span.index: other.index})
    parts = [
        span.each(between(span.low, member, span.high)),
        span.each(other.each(implies(equal(member, again), equal(span.index, other.index)))),
    ]
    hit = equal(member, other.index)
    follows = [other.each(span.some(hit)), other.each(equal(span.total(indicator(hit)), ONE))]
    return make("and", *parts, *follows) if in_full else make("and", *parts)
