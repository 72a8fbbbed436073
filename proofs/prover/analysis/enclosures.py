"""Interval arithmetic that can prove its bounds."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, reduce
from itertools import product
from math import ceil, factorial, floor
from typing import NamedTuple

from flint import arb

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, Monomial, polynomial
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, Term, number, unequal
from deltaphi.proofs.prover.analysis import lemmas
from deltaphi.proofs.prover.analysis.derived import added, backwards
from deltaphi.proofs.prover.analysis.samples import ball
from deltaphi.proofs.prover.analysis.shapes import exp, log, sqrt
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core import routine
from deltaphi.proofs.prover.failures import Unproved
from deltaphi.proofs.prover.logic import at, axiom, evident, restated, use
from deltaphi.reference.numbers.powers import midpoint

_TAYLOR_DEGREES = (7, 15, 31)
_LARGEST_EXPONENT = 2000
PRECISIONS = (10, 20, 40, 64, 100, 160, 240)


class Enclosure(NamedTuple):
    """`low <= term <= high`. `side(1)` proves the lower bound, and `side(-1)` the upper."""

    term: Term
    low: Fraction
    high: Fraction
    side: Callable[[int], Theorem]

    def end(self, direction: int) -> Fraction:
        """The lower bound for 1, and the upper for -1."""
        return self.low if direction > 0 else self.high

    def exceeds_zero(self) -> Theorem:
        """`term > 0`, where the lower bound is positive."""
        return rules.arithmetic(self.term > 0, [(ONE, [self.side(1)]), (number(self.low), [])])


def bounded(term: Term, value: Term | Fraction, direction: int) -> Term:
    """`term >= value` for the direction 1, and `term <= value` for -1."""
    return term >= value if direction > 0 else term <= value


_Summands = list[tuple[Term, list[Theorem]]]


def _scaled(scale: Fraction | int, *facts: Theorem) -> _Summands:
    return [(number(scale), list(facts))] if scale else []


class Encloser:
    """Encloses terms to about `bits` bits, given an enclosure of each variable."""

    def __init__(self, box: Mapping[Term, Enclosure], bits: int, budget: Budget) -> None:
        self._atoms, self._bits, self._budget = dict(box), bits, budget
        self._monomials: dict[Monomial, Enclosure] = {}

    def of(self, term: Term) -> Enclosure:
        """An enclosure of a term. Raises `Unproved` if the term may be undefined or is too large."""
        terms = polynomial(term)
        offset = Fraction(terms.get((), 0))
        parts = [(Fraction(scale), self._monomial(monomial)) for monomial, scale in terms.items() if monomial]
        if not parts:
            return Enclosure(
                term, offset, offset, lambda direction: evident(bounded(term, offset, direction))
            )

        def end(direction: int) -> Fraction:
            return offset + sum(
                scale * part.end(direction if scale > 0 else -direction) for scale, part in parts
            )

        def side(direction: int) -> Theorem:
            summands = [
                (number(abs(s)), [part.side(direction if s > 0 else -direction)]) for s, part in parts
            ]
            return rules.arithmetic(bounded(term, end(direction), direction), summands)

        return Enclosure(term, end(1), end(-1), cache(side))

    def _monomial(self, monomial: Monomial) -> Enclosure:
        if monomial not in self._monomials:
            self._budget.spend("enclosure")
            middle = len(monomial) // 2
            self._monomials[monomial] = (
                self._product(self._monomial(monomial[:middle]), self._monomial(monomial[middle:]))
                if middle
                else self._atoms.get(ATOMS[monomial[0]]) or self._atom(ATOMS[monomial[0]])
            )
        return self._monomials[monomial]

    def _outward(self, value: Fraction, direction: int) -> Fraction:
        """The value rounded to about `bits` bits: strictly down for the direction 1, and up for -1."""
        size = value.numerator.bit_length() - value.denominator.bit_length() if value else -self._bits
        step = Fraction(2) ** (size - self._bits)
        return (floor(value / step) - 1) * step if direction > 0 else (ceil(value / step) + 1) * step

    def _product(self, left: Enclosure, right: Enclosure) -> Enclosure:
        corners = [(a, b, left.end(a) * right.end(b)) for a, b in product((1, -1), repeat=2)]
        values = [value for _, _, value in corners]
        low, high = (self._outward(v, d) if v else v for v, d in ((min(values), 1), (max(values), -1)))
        term, area = left.term * right.term, (left.high - left.low) * (right.high - right.low)

        def side(direction: int) -> Theorem:
            # A product is the average of its values at the corners, each weighted by the opposite rectangle.
            end = low if direction > 0 else high
            summands = [
                summand
                for a, b, value in corners
                for summand in _scaled(direction * (value - end) / area, left.side(-a), right.side(-b))
            ]
            return rules.arithmetic(bounded(term, end, direction), summands)

        return Enclosure(term, low, high, cache(side))

    def _atom(self, atom: Term) -> Enclosure:
        match atom.op, atom.args:
            case "exp", (argument,):
                return self._increasing(atom, self.of(argument), _exponential, _exp_side)
            case "log", (argument,):
                return self._increasing(atom, self._positive(argument), arb.log, _log_side)
            case "sqrt", (argument,):
                return self._increasing(atom, self._positive(argument), arb.sqrt, _sqrt_side)
            case "/", (_, divisor):
                return self._reciprocal(atom, self.of(divisor))
            case "log2", (argument,):
                return self._rewritten(atom, axiom("log2", x=argument), self._positive(argument))
            case "^", (base, exponent):
                return self._rewritten(atom, axiom("power", x=base, y=exponent), self._positive(base))
        raise Unproved

    def _positive(self, term: Term) -> Enclosure:
        inner = self.of(term)
        if inner.low <= 0:
            raise Unproved
        return inner

    def _rewritten(self, atom: Term, law: Theorem, argument: Enclosure) -> Enclosure:
        """Enclose an atom by enclosing its value under a `law` of the form `a > 0 implies atom == value`."""
        value = self.of(law.conclusion.args[1].args[1])

        def side(direction: int) -> Theorem:
            summands = [
                (number(direction), [use(law, argument.exceeds_zero())]),
                (ONE, [value.side(direction)]),
            ]
            return rules.arithmetic(bounded(atom, value.end(direction), direction), summands)

        return Enclosure(atom, value.low, value.high, cache(side))

    def _increasing(
        self,
        atom: Term,
        inner: Enclosure,
        function: Callable[[arb], arb],
        prove: Callable[[Enclosure, Fraction, int], Theorem],
    ) -> Enclosure:
        ends = {d: self._outward(midpoint(function(ball(inner.end(d)))), d) for d in (1, -1)}
        if atom.op == "log":
            # Near 1 a logarithm is tiny, and what is proved of it through exp has an absolute error.
            ends = {d: end - d * Fraction(1, 4**self._bits) for d, end in ends.items()}
        return Enclosure(atom, ends[1], ends[-1], cache(lambda d: prove(inner, ends[d], d)))

    def _reciprocal(self, atom: Term, inner: Enclosure) -> Enclosure:
        if inner.low <= 0 <= inner.high:
            raise Unproved
        ends = {d: self._outward(1 / inner.end(-d), d) for d in (1, -1)}

        def side(direction: int) -> Theorem:
            facts = [inner.side(1), inner.side(-1)]
            inverse = use(axiom("inverse", x=inner.term), routine(unequal(inner.term, 0), *facts))
            sign = routine(atom > 0 if inner.low > 0 else atom < 0, *facts)
            far = inner.end(-direction)
            summands = [
                (number(1 / abs(far)), [inner.side(-direction), sign]),
                (number(direction / far), [inverse]),
                (number(direction * (1 / far - ends[direction])), []),
            ]
            return rules.arithmetic(bounded(atom, ends[direction], direction), summands)

        return Enclosure(atom, ends[1], ends[-1], cache(side))


def _exponential(value: arb) -> arb:
    if not abs(value) < _LARGEST_EXPONENT:
        raise Unproved
    return value.exp()


def _ordered(direction: int, end: Term, term: Term) -> dict[str, Term]:
    return {"x": end, "y": term} if direction > 0 else {"x": term, "y": end}


def _exp_side(inner: Enclosure, value: Fraction, direction: int) -> Theorem:
    point = _exp_at(inner.end(direction), value, direction)
    if inner.low == inner.high:
        return restated(point, bounded(exp(inner.term), value, direction))
    order = at(lemmas.exp_monotone(False), **_ordered(direction, number(inner.end(direction)), inner.term))
    return added(bounded(exp(inner.term), value, direction), use(order, inner.side(direction)), point)


def _log_side(inner: Enclosure, value: Fraction, direction: int) -> Theorem:
    term, inverse = log(inner.term), lemmas.exp_of_log(inner.exceeds_zero())
    facts = [inner.side(direction), _exp_at(value, inner.end(direction), -direction)]
    order = added(
        bounded(exp(term), exp(value), direction), *facts, inverse if direction > 0 else backwards(inverse)
    )
    bound = use(at(lemmas.exp_reflects(False), **_ordered(direction, number(value), term)), order)
    return restated(bound, bounded(term, value, direction))


def _sqrt_side(inner: Enclosure, value: Fraction, direction: int) -> Theorem:
    term = sqrt(inner.term)
    order = at(lemmas.square_reflects(False), **_ordered(direction, number(value), term))
    return routine(bounded(term, value, direction), order, inner.side(1), inner.side(-1))


@cache
def _exp_at(point: Fraction, value: Fraction, direction: int) -> Theorem:
    """`exp(point) >= value` for the direction 1, and `<=` for -1. The bound must not be exact."""
    goal = bounded(exp(point), value, direction)
    if direction < 0:
        facts = [_exp_at(-point, 1 / value, 1), axiom("exp-positive", x=point)]
        return rules.arithmetic(
            goal, [(number(value), facts), (number(-value), [at(lemmas.exp_opposite(), x=point)])]
        )
    for degree in _TAYLOR_DEGREES:
        slack = sum(point**k / factorial(k) for k in range(degree + 1)) - value
        if slack >= 0:
            return rules.arithmetic(goal, [(ONE, [at(lemmas.exp_taylor(degree), x=point)]), *_scaled(slack)])
    low, high = midpoint(ball(value).sqrt()), midpoint(ball(point / 2).exp())
    if not low < high:
        raise Unproved
    root = simplest((3 * low + high) / 4, (low + high) / 2)
    half = _exp_at(point / 2, root, 1)
    doubled = at(lemmas.exp_multiple(2), x=point / 2)
    return rules.arithmetic(
        goal, [(ONE, [doubled]), (ONE, [half, half]), *_scaled(2 * root, half), *_scaled(root**2 - value)]
    )


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The rational with the least denominator in a closed interval."""
    if low <= 0:
        return Fraction(0) if high >= 0 else -simplest(-high, -low)
    wholes = []
    while ceil(low) > high:
        wholes.append(floor(low))
        low, high = 1 / (high - wholes[-1]), 1 / (low - wholes[-1])
    return reduce(lambda rest, whole: whole + 1 / rest, reversed(wholes), Fraction(ceil(low)))
