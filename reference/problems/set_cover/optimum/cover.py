"""The optimum of the covering LP, between a primal and a dual solution."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

from deltaphi.reference.instances import SetCoverInstance
from deltaphi.reference.numbers import Enclosure, common_denominator, exact_sum, parse_rational
from deltaphi.reference.optima.certificates import Certificate, Optimum
from deltaphi.reference.optima.clock import Clock
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.readers.json_fields import number_texts

if TYPE_CHECKING:
    from deltaphi.reference.problems.set_cover.optimum.simplex import Vertex

DEFAULT_SECONDS = 300
HUGE_SECONDS = 20

# With more elements and more sets than this, the exact optimum may take minutes, so bounds come first.
_LARGE = 1000
# With more than this it comes at once or is out of reach, so the default wait is `HUGE_SECONDS`.
_HUGE = 5000
_GRID = 1 << 30

# Up to this many sets times elements, a few exact pivots cost less than a call to HiGHS.
_TINY = 300
_TINY_PIVOTS = 40
_ZERO = Fraction(0)


@dataclass(frozen=True)
class CoverCertificate(Certificate):
    """A fractional cover `x`, one value per set, and a dual solution `y`, one value per element."""

    kind = "covering-lp"

    x: tuple[Fraction, ...]
    y: tuple[Fraction, ...]

    def check(self, instance: SetCoverInstance) -> Enclosure:
        """Check that both solutions are feasible. By weak duality the optimum lies between Σy and c·x."""
        require(len(self.x) == instance.sets, "x must have one value per set")
        require(len(self.y) == len(instance.elements), "y must have one value per element")
        x, x_denominator = common_denominator(self.x)
        y, y_denominator = common_denominator(self.y)
        require(min(x + y) >= 0, "a value is negative")
        charges = [0] * instance.sets
        for element, (row, price) in enumerate(zip(instance.elements, y, strict=True)):
            if sum(filter(None, map(x.__getitem__, row))) < x_denominator:
                raise CertificateError(f"x does not cover element {element}")
            for index in row if price else ():
                charges[index] += price
        for index, (charge, cost) in enumerate(zip(charges, instance.costs, strict=True)):
            if charge and charge * cost.denominator > cost.numerator * y_denominator:
                raise CertificateError(f"y charges set {index} more than its cost")
        spent = exact_sum(cost * amount for cost, amount in zip(instance.costs, x, strict=True) if amount)
        return Enclosure(Fraction(sum(y), y_denominator), spent / x_denominator)

    def with_solution(self, decisions: Sequence[Any]) -> Self:
        return replace(self, x=tuple(decisions))

    @property
    def summary(self) -> str:
        return "a primal and a dual solution"

    def to_json(self) -> dict[str, object]:
        return {"x": number_texts(self.x), "y": number_texts(self.y)}

    @classmethod
    def from_json(cls, value: Any) -> Self:
        return cls(tuple(map(parse_rational, value["x"])), tuple(map(parse_rational, value["y"])))


def solve_cover(instance: SetCoverInstance, clock: Clock) -> Optimum:
    """The cheapest fractional cover, or bounds when time is up."""
    for certificate in quick(instance):
        if (found := Optimum.shown_by(instance, certificate)).value.is_exact:
            return found
    seconds = HUGE_SECONDS if min(instance.sets, len(instance)) > _HUGE else DEFAULT_SECONDS
    solved = clock.apart(clock.deadline(seconds), instance, search, instance)
    return solved or Optimum.shown_by(instance, even_spread(instance))


def quick(instance: SetCoverInstance) -> Iterator[CoverCertificate]:
    """Yield cheap candidates for an optimal certificate, to try before HiGHS is started.

    A tiny program gets a few exact pivots. One whose elements all lie in equally many sets gets
    `even_spread`.
    """
    if instance.sets * len(instance) <= _TINY:
        from deltaphi.reference.problems.set_cover.optimum.simplex import CoveringProgram

        costs, scale = common_denominator(instance.costs)
        program = CoveringProgram(instance.elements, costs)
        *_, vertex = islice(program.pivots(program.greedy_basis()), _TINY_PIVOTS)
        if vertex.optimal:
            yield _certificate(vertex, instance.sets, scale)
    elif len(set(map(len, instance.elements))) == 1:
        yield even_spread(instance)


def even_spread(instance: SetCoverInstance) -> CoverCertificate:
    """Share each element among its sets, and each cost among the set's elements.

    This is optimal when costs are equal and so are the sizes of rows and of columns. Such programs are
    the most degenerate, and slow for a solver.
    """
    sizes, shortest = [0] * instance.sets, [0] * instance.sets
    for row in sorted(instance.elements, key=len, reverse=True):
        for index in row:
            sizes[index] += 1
            shortest[index] = len(row)
    prices = [cost / (size or 1) for cost, size in zip(instance.costs, sizes, strict=True)]
    rank = {index: place for place, index in enumerate(sorted(range(instance.sets), key=prices.__getitem__))}
    return CoverCertificate(
        tuple(Fraction(1, length) if length else _ZERO for length in shortest),
        tuple(prices[min(row, key=rank.__getitem__)] for row in instance.elements),
    )


def search(instance: SetCoverInstance) -> Iterator[CoverCertificate]:
    """Yield an optimal pair: HiGHS's basis, refined while that finds new ones, then finished by pivots.

    A large program first gets a pair that is nearly optimal.
    """
    from deltaphi.reference.problems.set_cover.optimum.hints import Hints
    from deltaphi.reference.problems.set_cover.optimum.simplex import CoveringProgram

    costs, scale = common_denominator(instance.costs)
    program = CoveringProgram(instance.elements, costs)
    hints = Hints(program)
    if min(instance.sets, len(instance)) > _LARGE:
        yield _repaired(instance.elements, costs, scale, *hints.approximate(_GRID))
    tried = []
    basis = hints.first_basis()
    # A failed solver gives too few variables, or a basis that is singular in exact arithmetic.
    with suppress(ZeroDivisionError):
        while len(basis) == len(instance) and basis not in tried:
            vertex = program.vertex(basis)
            if vertex.optimal:
                yield _certificate(vertex, instance.sets, scale)
                return
            tried.append(basis)
            basis = hints.refined_basis(basis, vertex)
    walk = program.pivots(tried[-1] if tried else program.greedy_basis())
    yield _certificate(next(vertex for vertex in walk if vertex.optimal), instance.sets, scale)


def _repaired(
    elements: Sequence[Sequence[int]], costs: Sequence[int], scale: int, x: list[int], y: list[int]
) -> CoverCertificate:
    """Make any x, y ≥ 0 feasible. Both are in units of 1/_GRID, and y and the costs also of 1/scale.

    An element buys what it lacks from its cheapest set, and lowers its price by the factor that its most
    overcharged set needs.
    """
    charges = [0] * len(costs)
    for row, price in zip(elements, y, strict=True):
        if (lacking := _GRID - sum(map(x.__getitem__, row))) > 0:
            x[min(row, key=costs.__getitem__)] += lacking
        for index in row if price else ():
            charges[index] += price
    factors = [
        min(_GRID, cost * _GRID**2 // charge) if charge else _GRID
        for cost, charge in zip(costs, charges, strict=True)
    ]
    return CoverCertificate(
        tuple(Fraction(amount, _GRID) if amount else _ZERO for amount in x),
        tuple(
            Fraction(price * min(map(factors.__getitem__, row)) // _GRID, _GRID * scale)
            for row, price in zip(elements, y, strict=True)
        ),
    )


def _certificate(vertex: "Vertex", sets: int, scale: int) -> CoverCertificate:
    return CoverCertificate(
        tuple(
            Fraction(value, vertex.value_denominator) if value else _ZERO for value in vertex.values[:sets]
        ),
        tuple(Fraction(dual, vertex.cost_denominator * scale) for dual in vertex.reduced_costs[sets:]),
    )
