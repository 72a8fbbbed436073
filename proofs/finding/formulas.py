"""Formulas in the parameters, guessed from estimates at some of their values."""

import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement, product

import numpy as np
from flint import fmpq

from deltaphi.proofs.evaluation import Evaluator
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.finding import equations
from deltaphi.proofs.finding.cuts import Numbers
from deltaphi.proofs.finding.estimating import Estimate
from deltaphi.proofs.finding.guessing import fits, numbers_of
from deltaphi.proofs.finding.regions import Region
from deltaphi.proofs.finding.task import Task, Values
from deltaphi.proofs.kernel.terms import ONE, Term, make, number
from deltaphi.proofs.language import parse_term
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import exact, nearby
from deltaphi.proofs.refuter.recognition import closed_forms

_DEGREES = ((1, 0), (1, 1), (2, 0), (2, 1), (1, 2), (2, 2), (3, 1), (3, 3))  # Above and below the line.
_MOST_DRAWS = 2000


def samples(task: Task) -> Iterator[Numbers]:
    """Values of the parameters that meet their hypotheses, made irregular so that no formula fits by luck."""
    parameters, chance = task.aim.parameters, random.Random(0)
    region = Region(task.assumed, make("and", *[it >= 0 for it in parameters]), frozenset(), frozenset())
    seen: list[Numbers] = []
    for draws in range(_MOST_DRAWS):
        if (drawn := region.draw({}, chance)) is None:
            continue
        place = []
        for axis, slot in zip(region.axes, drawn, strict=True):
            # The samples lie in turn above and below 1, since a formula often changes there.
            share = slot.moved((-1) ** len(seen) * chance.uniform(0.1, 1.8) * chance.choice((1, 1, -1))).share
            share = (
                fmpq(chance.randrange(1, 5 + len(seen)))
                if axis.variable.integer and not slot.is_between
                else share
            )
            place.append(slot._replace(share=fmpq((share * 1009).ceil(), 1009)) if slot.share else slot)
        inside = all(slot.share or axis.is_solved for axis, slot in zip(region.axes, place, strict=True))
        if (inside or draws > _MOST_DRAWS / 2) and (at := region.evaluator(tuple(place), {})) is not None:
            sample = {name: nearby(value) for name, value in at.values.items()}
            if sample not in seen:
                seen.append(sample)
                yield sample


def after(task: Task, witness: dict[str, str], others: Iterator[Numbers]) -> Iterator[Numbers]:
    """The parameters at which a formula was refuted, and then the other samples."""
    names = [parameter.value.name for parameter in task.aim.parameters]
    if all(name in witness for name in names):
        yield {name: nearby(Evaluator({}).value(parse_term(witness[name]))) for name in names}
    yield from others


def solved(task: Task, estimates: Sequence[Estimate], budget: Budget) -> Iterator[Values]:
    """Formulas got by solving the equations of each estimate's binding cuts.

    If the estimates give different formulas, their maxima and minima are offered too.
    """
    found: list[Values] = []
    for one in estimates:
        if any(fits(task, values, one) for values in found):
            continue
        solution = equations.solve(task, one.values, one.tight, {}, budget)
        if solution is not None and fits(task, solution.values, one):
            found.append(solution.values)
            yield solution.values
    for choices in product(("max", "min"), repeat=len(task.aim.unknowns)) if found[1:] else ():
        yield {
            unknown: _extreme(choice, [values[unknown] for values in found])
            for unknown, choice in zip(task.aim.unknowns, choices, strict=True)
        }


def _extreme(choice: str, terms: Sequence[Term]) -> Term:
    return reduce(lambda first, second: make(choice, first, second), dict.fromkeys(terms))


def fitted(task: Task, estimates: Sequence[Estimate]) -> Values | None:
    """Fit a formula in the parameters to each unknown's estimates, or return None.

    The forms tried are a product of powers, a quotient of polynomials, and the square root of such a
    quotient.
    """
    values = {}
    for unknown in task.aim.unknowns:
        points = [one.values for one in estimates]
        heights = np.array([float(point[unknown.value.name]) for point in points])
        for form in (*_powers(task, points, heights), *_quotients(task, points, heights)):
            reached = [numbers_of({unknown: form}, point) for point in points]
            if None not in reached and np.allclose(
                [float(it[unknown.value.name]) for it in reached if it], heights
            ):
                values[unknown] = equations.neat(form, task, points[0])
                break
        else:
            return None
    return values


def _powers(task: Task, points: Sequence[Numbers], heights: np.ndarray) -> Iterator[Term]:
    bases = np.array([[float(point[it.value.name]) for it in task.aim.parameters] for point in points])
    if not (bases.all() and heights.all()) or len(points) < bases.shape[1] + 2:
        return
    logarithms = np.column_stack([np.log(abs(bases)), np.ones(len(points))])
    fit = np.linalg.lstsq(logarithms, np.log(abs(heights)))[0]
    exponents = [Fraction(exponent).limit_denominator(6) for exponent in fit[:-1]]
    shape = make(
        "*", *[it ** number(power) for it, power in zip(task.aim.parameters, exponents, strict=True)]
    )
    scale = heights[0] / math.prod(
        abs(base) ** float(it) for base, it in zip(bases[0], exponents, strict=True)
    )
    for factor in (number(Fraction(scale).limit_denominator(200)), *closed_forms(exact(float(scale)))):
        yield factor * shape


def _quotients(task: Task, points: Sequence[Numbers], heights: np.ndarray) -> Iterator[Term]:
    for degrees, root in product(_DEGREES, (False, True)):
        above, below = (_monomials(task.aim.parameters, degree) for degree in degrees)
        if len(above) + len(below) > len(points):
            continue
        rows = [
            [
                *[float(fraction(at.value(it))) for it in above],
                *[-height * float(fraction(at.value(it))) for it in below],
            ]
            for at, height in zip(map(Evaluator, points), heights ** (2 if root else 1), strict=True)
        ]
        _, sizes, directions = np.linalg.svd(np.array(rows))
        if sizes[-1] < 1e-8 * sizes[0] and abs(lower := directions[-1][len(above) :]).max() > 1e-6:
            weights = directions[-1] / lower[abs(lower).argmax()]
            terms = [
                Fraction(w).limit_denominator(200) * it for w, it in zip(weights, above + below, strict=True)
            ]
            quotient = make("+", *terms[: len(above)]) / make("+", *terms[len(above) :])
            yield make("sqrt", quotient) if root else quotient


def _monomials(parameters: Sequence[Term], degree: int) -> list[Term]:
    return [make("*", *factors) for factors in combinations_with_replacement([ONE, *parameters], degree)]
