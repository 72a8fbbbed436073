"""Polynomial inequalities that need no search, such as `2*x + 1 > 0` from `x >= 0`, or `x^2 + y^4 >= 0`."""

from collections.abc import Sequence
from functools import cached_property

from deltaphi.proofs.prover.algebra.polynomials import Poly, constant_term
from deltaphi.proofs.prover.algebra.signs import OrderedRing, Sign, Summand


class Plain:
    """Proves the sign of a polynomial directly from one fact, or from the signs of its variables."""

    def __init__(self, ring: OrderedRing, facts: Sequence[Sign]) -> None:
        self._ring, self._facts = ring, facts

    def prove(self, poly: Poly, strict: bool) -> Sign | None:
        """A goal that is a multiple of a fact plus a constant, or whose terms all have the right sign."""
        if not poly.is_constant() and (found := self._from_one_fact(poly, strict)):
            return found
        return self._by_terms(poly, strict)

    def _from_one_fact(self, poly: Poly, strict: bool) -> Sign | None:
        self._ring.budget.spend("context", len(self._facts))
        for fact in self._facts:
            scale = poly.leading_coefficient() / fact.poly.leading_coefficient()
            if abs(len(fact.poly) - len(poly)) <= 1 and (scale > 0 or fact.equation):
                rest = poly - scale * fact.poly
                if rest.is_zero() and (fact.strict or not strict):
                    return self._ring.derive(poly, [(scale, [fact])])
                if rest.is_constant() and rest.leading_coefficient() > 0:
                    return self._ring.derive(poly, [(scale, [fact]), (rest, [])])
        return None

    def _by_terms(self, poly: Poly, strict: bool) -> Sign | None:
        summands: list[Summand] = []
        for powers, value in poly.terms():
            factors = []
            for variable, power in enumerate(powers):
                if power and variable in self._signs:
                    sign = self._signs[variable]
                    factors += [sign] * power
                    value *= sign.poly.leading_coefficient() ** power
                elif power % 2:
                    return None
                elif power:
                    factors += [self._ring.square(self._ring.generators[variable])] * (power // 2)
            if value < 0:
                return None
            summands.append((value, factors))
        found = self._ring.derive(poly, summands)
        return found if found.strict or not strict else None

    @cached_property
    def _signs(self) -> dict[int, Sign]:
        """For each variable x whose sign follows from a constant bound, the sign of x or of -x.

        `x >= 1` gives `x > 0`, and `x <= 0` gives `-x >= 0`.
        """
        signs = {}
        for fact in self._facts:
            offset = constant_term(fact.poly)
            if len(fact.variables) == 1 and fact.poly.total_degree() == 1 and offset <= 0:
                size = abs(fact.poly.leading_coefficient())
                margin: list[Summand] = [(-offset / size, [])] if offset else []
                signs[min(fact.variables)] = self._ring.total((1 / size, [fact]), *margin)
        return signs
