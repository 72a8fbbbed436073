"""Values as a person would write them."""

from contextlib import suppress
from fractions import Fraction

import sympy

from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.terms import ONE, Term, as_term, make, rebuild
from deltaphi.proofs.language.sympy.reading import Unreadable, Walker
from deltaphi.proofs.language.sympy.writing import to_sympy
from deltaphi.reference.errors import InputError

_MOST_SIZE = 150


def written(value: Term) -> str:
    """A value in the claim language. A long decimal fraction is written as a decimal."""
    if value.op == "number" and value.value.denominator > 10**4 and 10**40 % value.value.denominator == 0:
        whole, rest = divmod(abs(Fraction(value.value)) * 10**40, 10**40)
        minus = "-" if value.value < 0 else ""
        return f"{minus}{whole}.{int(rest):040}".rstrip("0")
    return show(value)


def briefly(value: Term) -> str:
    """A value for a witness, with its arithmetic done."""
    if value.op != "number" and value.size <= _MOST_SIZE:
        whole = [known.name for known in value.symbols if known.integer]
        with suppress(Unreadable, InputError):
            expression = to_sympy(value)
            shortest = min((expression, sympy.factor(expression)), key=lambda form: len(str(form)))
            value = signed(Walker([known.name for known in value.symbols], whole).read(shortest))
    return written(value)


def signed(term: Term) -> Term:
    """The term with no minus sign in front of a sum, where that can be helped: `x - 2` for `-2 + x`."""
    term = rebuild(term, tuple(map(signed, term.args)))
    if term.op == "+":
        return make("+", *sorted(map(_as_summand, term.args), key=lambda part: part.op == "neg"))
    if term.op == "neg" and (inner := term.args[0]).op == "/" and inner.args[0].op == "+":
        parts = [part.args[0] if part.op == "neg" else -part for part in inner.args[0].args]
        return signed(make("+", *parts)) / inner.args[1]
    return term


def _as_summand(term: Term) -> Term:
    """The term with any minus sign of its first factor moved outside."""
    if term.op in ("*", "/") and term.args and (first := _as_summand(term.args[0])).op == "neg":
        rest = term.args[1:]
        return -(
            rest[0]
            if term.op == "*" and first.args[0] is ONE and not rest[1:]
            else rebuild(term, (first.args[0], *rest))
        )
    return -as_term(-term.value) if term.op == "number" and term.value < 0 else term
