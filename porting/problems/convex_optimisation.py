"""Porting a rule for convex optimisation. Each case is small, and catches the mistake that it names."""

from collections.abc import Iterator
from fractions import Fraction
from typing import ClassVar

from deltaphi.porting.dialect import Cases, Variations
from deltaphi.porting.making import TINY, CaseMaker, numbers
from deltaphi.porting.requests import RequestDialect
from deltaphi.porting.transcripts import Case
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.problems.convex_optimisation.problem import ConvexOptimisation


def _gradients(*rows: str, **box: int) -> RequestInstance:
    """A zero gradient is added at the end, so that the last step shows in a decision."""
    gradients = list(map(numbers, rows))
    dimension = len(gradients[0])
    setting = ConvexOptimisation(dimension, **{name: Fraction(value) for name, value in box.items()})
    return RequestInstance(setting, [*gradients, [0] * dimension])


def _any_rule(case: CaseMaker) -> Iterator[Case]:
    yield case(
        "box", "A start at 0, or a step that ignores the width", _gradients("1", "-1/3", low=1, high=4)
    )
    yield case("clip", "A step from the point as it was before clipping", _gradients("1", "-1/2"))
    yield case("corner", "A projection on a ball, or along the step", _gradients("1 -1/4", "-1/4 -1"))
    yield case("slope", "The slope misused in the step", _gradients("2", "-1", slope=5))
    yield from case.attacks("convex-optimisation", 10, dimension=2)


def _gradient_descent(case: CaseMaker) -> Iterator[Case]:
    yield case("root", "The root of t rounded down, or raised at a square", _gradients(*["1/20"] * 10))
    yield case("zero", "A zero gradient that is not counted", _gradients("0", "1/4"))
    yield from _any_rule(case)


def _adagrad(case: CaseMaker) -> Iterator[Case]:
    yield case("zero", "A division by the root of 0", _gradients("0 1", "1 0"))
    yield case("coordinates", "One sum for all coordinates", _gradients("1 1/8", "-1/2 -1/8"))
    yield case("root", "The root rounded down, or to other than four digits", _gradients("1", "-1/3"))
    yield case("square", "An exact root raised", _gradients("3/8", "-1/2"))
    yield case("near-square", "The sum of squares in doubles", _gradients("1", f"{-TINY}"))
    yield case("small", "A fixed grid, or a constant added to the root", _gradients(f"{TINY}", f"{-TINY}"))
    yield case("large", "A large root rounded to an integer", _gradients("100", "-70", slope=100))
    yield from _any_rule(case)


class Descending(RequestDialect):
    """The decision is a point of the box, and comes before the gradient."""

    cases: ClassVar[Cases] = {"gradient-descent": _gradient_descent, "adagrad": _adagrad}
    variations: ClassVar[Variations] = {
        name: {
            "dimension": ("2", "1", "3"),
            "low": (None, "0", "-7/3"),
            "high": (None, "1/2", "5"),
            "slope": (None, "1/3", "20"),
        }
        for name in cases
    }


DIALECT = Descending
