"""Rational points that meet polynomial facts, which reject false goals early, and roots of polynomials."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from deltaphi.proofs.prover.algebra.polynomials import Poly, constant_term, degree, dense, interval
from deltaphi.proofs.prover.algebra.signs import OrderedRing, Sign
from deltaphi.proofs.prover.sampling import Choices, points
from deltaphi.reference.numbers.precision import precision

FEW_POINTS, POINTS, DRAWS = 4, 32, 96
ROOT_BITS = 400
ROUNDING = fmpq(1, 2**130)  # What a value may be off by, where a coordinate stands for an irrational root.
STEPS = [fmpq(n) for n in (0, 0, 1, 1, 1, 2, 3, 5, 12, 100, 10**4)] + [
    fmpq(1, n) for n in (2, 3, 10, 100, 10**4)
]


class Point(NamedTuple):
    """A value for each variable. It is not `exact` if one stands for an irrational root of an equation."""

    values: list[fmpq]
    exact: bool


class Root(NamedTuple):
    """A root of an irreducible polynomial. It is exact if that is linear."""

    real: fmpq
    imaginary: fmpq
    factor: fmpq_poly


def complex_roots(poly: fmpq_poly, bits: int) -> list[Root]:
    """The distinct roots on or above the real line."""
    found = []
    for factor, _ in poly.factor()[1]:
        if factor.degree() == 1:
            found.append(Root(-factor[0] / factor[1], fmpq(0), factor))
        else:
            with precision(bits):
                pairs: Any = factor.complex_roots()  # Its declared type leaves out the multiplicities.
                found += [Root(z.real.mid().fmpq(), z.imag.mid().fmpq(), factor) for z, _ in pairs]
    return [root for root in found if root.imaginary >= 0]


def holds(relation: str, value: fmpq, slack: fmpq | int = 0) -> bool:
    """Whether `value relation 0`, allowing for an error of `slack`. For `>` the error counts against it."""
    if relation == "==":
        return abs(value) <= slack
    return value > slack if relation == ">" else value >= -slack


class Points:
    """Points drawn as they are needed, the same on every run."""

    def __init__(self, ring: OrderedRing, facts: Sequence[Sign], parent: Points | None) -> None:
        self._ring, self._facts, self._parent = ring, facts, parent
        self._found: list[Point] = []
        self._source = self._generate()

    def __iter__(self) -> Iterator[Point]:
        for position in range(POINTS):
            if position == len(self._found):
                if (point := next(self._source, None)) is None:
                    return
                self._found.append(point)
            yield self._found[position]

    def refute(self, poly: Poly, strict: bool, most: int = POINTS) -> bool:
        """Whether an inequality fails at one of the first points."""
        for values, exact in islice(self, most):
            self._ring.budget.spend("value", 10 + len(poly))
            if not holds(">" if strict and exact else ">=", poly(*values), 0 if exact else ROUNDING):
                return True
        return False

    def _generate(self) -> Iterator[Point]:
        ancestor = self._parent
        while ancestor is not None and not ancestor._found:
            ancestor = ancestor._parent
        for values, exact in ancestor._found if ancestor else []:
            self._ring.budget.spend("value", 10 * len(self._facts))
            if all(holds(f.relation, f.poly(*values), 0 if exact else ROUNDING) for f in self._facts):
                yield Point(values, exact)
        variables = range(len(self._ring.atoms))
        for found in points(variables, self._choices, STEPS, DRAWS, Random(len(self._facts))):
            values = [found[variable] for variable in variables]
            yield Point(values, all(not fact.poly(*values) for fact in self._facts if fact.equation))

    def _choices(self, variable: int, values: dict[int, fmpq]) -> Choices:
        """The values that a variable may take, by the facts whose other variables all have values."""
        due = [
            (fact.relation, fact.poly.subs({other: values[other] for other in fact.variables - {variable}}))
            for fact in self._facts
            if fact.variables - values.keys() == {variable}
        ]
        self._ring.budget.spend("draw", 1 + len(due))
        equations = [poly for relation, poly in due if relation == "==" and not poly.is_constant()]
        roots = None
        if equations:
            self._ring.budget.spend("root", degree(equations[0], variable))
            found = complex_roots(dense(equations[0], variable), ROOT_BITS)
            roots = [root.real for root in found if not root.imaginary]

        def accepts(value: fmpq) -> bool:
            return all(holds(op, constant_term(poly.subs({variable: value})), ROUNDING) for op, poly in due)

        low, high = interval([poly for _, poly in due if degree(poly, variable) == 1])
        return Choices(low, high, accepts, self._ring.atoms[variable].integer, roots)
