"""Putting known values into a formula, and writing out its sums and quantifiers as far as those allow.

With T = 2 and w[1] = 1, `forall t in 1..T: w[t + 1] == w[t]/2` becomes `w[2] == 1/2 and w[3] == w[2]/2`,
where `w[2]` and `w[3]` are variables of those names. What comes out only guides a search: `0*x` becomes 0
even if x has no value, and a quantifier that is too long to write out is sampled.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import prod

from deltaphi.proofs.evaluation import Evaluator, Truth, Undefined, evaluate
from deltaphi.proofs.evaluation.arithmetic import fraction, is_exact
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.terms import (
    BINDERS,
    COMPARISONS,
    FALSE,
    TRUE,
    ZERO,
    Symbol,
    Term,
    between,
    bind,
    body_at,
    make,
    number,
    rebuild,
    substitute,
    symbol,
    unbind,
)
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import nearby

Definitions = Mapping[Symbol, tuple[Term, Term]]
"""For each defined family: the family at its indices, and its value there."""

MAX_RANGE = 1100
ROUGH_BITS = 200  # The binary places that a rough value keeps.
_SAMPLES = (0, 1, 2, 3, -1)  # The values at which a quantifier without a range is written out.
_MAX_WORKED_SIZE = 80  # A longer closed form is hardly ever rational, and is dear to work out.
_COMPARE = dict(zip(COMPARISONS, ((-1,), (-1, 0), (0,), (-1, 1), (0, 1), (1,)), strict=True))


def member_name(name: str, indices: Sequence[Fraction | int]) -> str:
    """The name of a family's member as a variable, such as `w[1, 2]`."""
    return f"{name}[{', '.join(map(str, indices))}]"


@cache
def _range(binder: Term) -> tuple[Term, Term, Term, Term] | None:
    """The variable of a sum or a quantifier, its ends, and the body at the variable."""
    variable, body = unbind(binder)
    ranged = (*binder.args[:2], body) if binder.op == "sum" else index_range(binder, variable)
    return None if ranged is None else (variable, ranged[0], ranged[1], ranged[2])


def ends(binder: Term) -> tuple[Term, ...]:
    """The two ends of a sum or a quantifier. There are none if it has no range, or lies inside another."""
    return () if binder.loose else (_range(binder) or ())[1:3]


@cache
def _instance(binder: Term, index: int) -> Term:
    whole = body_at(binder, index)
    return whole if binder.op == "sum" or _range(binder) is None else whole.args[1]


@cache
def unknowns(term: Term) -> tuple[Term, ...]:
    """The variables whose values would let a reduced term be reduced further."""
    if term.op == "symbol" and not term.args:
        return (term,)
    parts = ends(term) if term.op in BINDERS else term.args
    return tuple(dict.fromkeys([variable for part in parts for variable in unknowns(part)]))


@cache
def waiting(term: Term) -> tuple[Term, ...]:
    """The parts of a reduced term that are not written out, for want of a range's end or of an index."""
    own = (term,) if term.op in BINDERS or (term.op == "symbol" and term.args) else ()
    inner = [] if term.op in BINDERS else [part for argument in term.args for part in waiting(argument)]
    return tuple(dict.fromkeys([*inner, *own]))


class Reducer:
    """Reduces terms under `values`, which are closed terms. `used` collects the variables that it looked up.

    `members` gives the family and the indices of each member that became a variable. A `strict` reducer
    samples no quantifier and settles no doubt, so a formula that has a value is true if it reduces to `true`.
    A `rough` one takes two numbers for equal if they nearly are.
    """

    def __init__(
        self, definitions: Definitions, budget: Budget, strict: bool = False, rough: bool = False
    ) -> None:
        self._strict, self.rough = strict, rough
        self.definitions, self.budget = definitions, budget
        self.values: dict[Term, Term] = {}
        self.members: dict[Term, tuple[Symbol, tuple[Fraction, ...]]] = {}
        self.used: set[Term] = set()
        self._done: dict[Term, Term] = {}

    def reduce(self, term: Term) -> Term:
        """The term with every known value put in, and all that is then known worked out."""
        self.used, self._done = set(), {}
        reduced = self._reduce(term)
        self.budget.spend("instance", 1 + len(self._done) / 3)
        return reduced

    def _reduce(self, term: Term) -> Term:
        if term.op == "number":
            return term
        if (reduced := self._done.get(term)) is None:
            reduced = self._done[term] = self._step(term)
        return reduced

    def _step(self, term: Term) -> Term:
        if term.op == "symbol":
            return self._symbol(term)
        if term.op in BINDERS:
            return self._binder(term)
        if term.op in ("and", "or"):
            return self._join(term.op, term.args)
        first = self._reduce(term.args[0]) if term.args else term
        if term.op in ("if", "implies", "not") and first in (TRUE, FALSE):
            outcomes = {"if": term.args[1:], "implies": (term.args[-1], TRUE), "not": (FALSE, TRUE)}[term.op]
            return self._reduce(outcomes[0] if first is TRUE else outcomes[1])
        arguments = tuple([self._reduce(argument) for argument in term.args])
        if self.rough and term.op == "==" and (gap := roughly(arguments[0] - arguments[1])) is not None:
            return TRUE if abs(gap.value) * 2 ** (ROUGH_BITS // 2) < 1 else FALSE
        reduced = _worked_out(term, arguments)
        in_doubt = reduced.op in COMPARISONS and not reduced.symbols
        return TRUE if in_doubt and not self._strict else reduced

    def _symbol(self, term: Term) -> Term:
        indices = tuple([self._reduce(index) for index in term.args])
        if any(index.op != "number" for index in indices):
            return rebuild(term, indices)
        if term.value in self.definitions:
            member, value = self.definitions[term.value]
            start = self._reduce(value.args[0].args[1]) if member.value in value.symbols else ZERO
            if start.op != "number":  # The recursion ends only if its start is known.
                return rebuild(term, (indices[0] + start - start, *indices[1:]))
            return self._reduce(substitute(value, dict(zip(member.args, indices, strict=True))))
        if indices:
            family, numbers = term.value, tuple([index.value for index in indices])
            term = symbol(member_name(family.name, numbers), integer=term.integer)
            self.members[term] = family, numbers
        if term in self.values:
            self.used.add(term)
        return self.values.get(term, term)

    def _binder(self, term: Term) -> Term:
        indices: Sequence[int] = _SAMPLES
        if ranged := _range(term):
            variable, low, high, body = ranged[0], *map(self._reduce, ranged[1:3]), ranged[3]
            if low.op != "number" or high.op != "number":
                self.budget.spend("instance", term.size)
                return _over(term, variable, low, high, body)
            indices = range(int(low.value), int(high.value) + 1)
            if high.value - low.value > MAX_RANGE:
                if term.op == "sum":
                    return _over(term, variable, low, high, body)
                indices = (*indices[:3], indices[-1])
        if self._strict and not isinstance(indices, range):
            return term
        bodies = (self._instance(term, index) for index in indices)
        if term.op == "sum":
            return _total([self._reduce(body) for body in bodies])
        return self._join("and" if term.op == "forall" else "or", bodies)

    def _instance(self, binder: Term, index: int) -> Term:
        self.budget.spend("instance", binder.size / 12)
        self.budget.check()
        return _instance(binder, index)

    def _join(self, op: str, formulas: Iterable[Term]) -> Term:
        neutral, deciding = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
        parts = []
        for formula in formulas:
            if (part := self._reduce(formula)) is deciding:
                return deciding
            parts += [] if part is neutral else [part]
        return parts[0] if len(parts) == 1 else make(op, *parts)


def roughly(term: Term) -> Term | None:
    """A number within 2^-ROUGH_BITS of a term, and equal to it if that is short. None if it has no value."""
    with suppress(Undefined):
        if not term.symbols and (near := nearby(Evaluator({}, 2 * ROUGH_BITS).value(term))) is not None:
            value, unit = fraction(near), 2**ROUGH_BITS
            return number(value if value.denominator <= unit else Fraction(round(value * unit), unit))
    return None


def _over(binder: Term, variable: Term, low: Term, high: Term, body: Term) -> Term:
    """A sum or a quantifier with other ends."""
    if binder.op == "sum":
        return rebuild(binder, (low, high, binder.args[2]))
    joint = "implies" if binder.op == "forall" else "and"
    return bind(binder.op, variable, make(joint, between(low, variable, high), body))


def _total(parts: Sequence[Term]) -> Term:
    constant = sum(part.value for part in parts if part.op == "number")
    others = [part for part in parts if part.op != "number"]
    others += [number(constant)] if constant or not others else []
    return others[0] if len(others) == 1 else make("+", *others)


def _product(parts: Sequence[Term]) -> Term:
    constant = prod(part.value for part in parts if part.op == "number")
    others = [part for part in parts if part.op != "number" and constant]
    others = [number(constant), *others] if constant != 1 or not others else others
    return others[0] if len(others) == 1 else make("*", *others)


def _worked_out(term: Term, arguments: tuple[Term, ...]) -> Term:
    """An operation on reduced arguments. A comparison that is in doubt is left as it is."""
    if term.op in ("+", "*"):
        return (_total if term.op == "+" else _product)(arguments)
    if term.op == "implies" and arguments[1] in (TRUE, FALSE):
        return TRUE if arguments[1] is TRUE else make("not", arguments[0])
    if term.op in COMPARISONS:
        left, right = arguments
        if left is right or left.op == right.op == "number":
            sign = 0 if left is right else -1 if left.value < right.value else 1
            return TRUE if sign in _COMPARE[term.op] else FALSE
    if term.op == "/" and arguments[0] is ZERO and arguments[1] is not ZERO:
        return ZERO
    return _constant(rebuild(term, arguments))


@cache
def _constant(term: Term) -> Term:
    if term.symbols:
        return term
    if term.formula:
        truth = evaluate(term, {})
        return FALSE if Truth.TRUE not in truth else TRUE if truth is Truth.TRUE else term
    if term.size > _MAX_WORKED_SIZE:
        return term
    try:
        value = Evaluator({}, 256, symbolic=True).value(term)
    except Undefined:
        return term
    return number(fraction(value)) if is_exact(value) else term
