"""Guessing exact values from a numerical estimate, the likeliest first. No guess is proved here."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

import numpy as np
from flint import fmpq

from deltaphi.proofs.evaluation import Evaluator, Undefined
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.finding import equations
from deltaphi.proofs.finding.cuts import Numbers
from deltaphi.proofs.finding.estimating import Ending, Estimate, estimate
from deltaphi.proofs.finding.regions import BITS
from deltaphi.proofs.finding.requirements import Requirement
from deltaphi.proofs.finding.task import Task, Values
from deltaphi.proofs.kernel.terms import Term, bit_length, number
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import exact, nearby
from deltaphi.proofs.refuter.recognition import closed_forms

_MOST_BITS = 30  # A closed form with a longer number in it says no more than a decimal would.


def guesses(task: Task, needs: Sequence[Requirement], found: Estimate, budget: Budget) -> Iterator[Values]:
    """Closed forms for all the unknowns of a task without parameters."""
    seen: list[Values] = []
    for values in _guesses(task, needs, found, budget):
        if values not in seen and fits(task, values, found):
            seen.append(values)
            yield values


def _guesses(task: Task, needs: Sequence[Requirement], found: Estimate, budget: Budget) -> Iterator[Values]:
    yield from _rationals(task, found)
    yield from _solved(task, found, budget)
    yield from _recognised(task, found)
    # A helper is known to fewer digits than the objective, or may be free. So try it at simple values.
    fixed: dict[str, fmpq | int] = {}
    for helper in task.aim.unknowns:
        if helper is task.aim.objective or helper.integer:
            continue
        name, objective = helper.value.name, task.aim.objective.value.name
        near = fraction(found.values[name])
        for simple in dict.fromkeys(near.limit_denominator(most) for most in (1, 4, 12, 100)):
            other = estimate(task, needs, fixed | {name: exact(simple)}, budget, found, hasty=True)
            loss = task.sign * float(other.values[objective] - found.values[objective])
            if other.ending is Ending.SETTLED and loss < max(found.error, 1e-11):
                fixed[name], found = exact(simple), other
                break
    if fixed:
        yield from _rationals(task, found)
        yield from _recognised(task, found)
        yield from _solved(task, found, budget)


def _rationals(task: Task, found: Estimate) -> Iterator[Values]:
    most = int((1e-4 / found.error) ** 0.5)
    for helpers_most in (12, 1000):
        yield {
            it: number(fraction(found.values[it.value.name]).limit_denominator(
                max(most, 1) if it is task.aim.objective else helpers_most
            ))
            for it in task.aim.unknowns
        }  # fmt: skip


def _solved(task: Task, found: Estimate, budget: Budget) -> Iterator[Values]:
    held = [it for it in task.aim.unknowns if it.value.name not in found.gauge.moving]
    known = {it: number(fraction(found.values[it.value.name])) for it in held}
    solution = equations.solve(task, found.values, found.tight, known, budget)
    if solution is not None and all(map(_is_short, solution.values.values())):
        yield solution.values


def _is_short(value: Term) -> bool:
    if value.op == "number":
        return bit_length(value.value) <= _MOST_BITS
    return value.size < 80 and all(map(_is_short, value.args))


def _recognised(task: Task, found: Estimate) -> Iterator[Values]:
    options = []
    for unknown in task.aim.unknowns:
        value = found.values[unknown.value.name]
        forms = [] if unknown.integer else [it for it in closed_forms(value) if isinstance(it, Term)]
        plain = number(fraction(value).limit_denominator(100))
        options.append([*[equations.neat(form, task, found.values) for form in forms], plain])
    for chosen in islice(product(*options), 8):
        yield dict(zip(task.aim.unknowns, chosen, strict=True))


def numbers_of(values: Values, parameters: Numbers) -> Numbers | None:
    """The values as rationals of very many digits, beside the parameters. None if one has no value."""
    at = Evaluator(parameters, BITS)
    try:
        near = {unknown.value.name: nearby(at.value(value)) for unknown, value in values.items()}
    except Undefined:
        return None
    return None if None in near.values() else {**parameters, **near}


def fits(task: Task, values: Values, found: Estimate) -> bool:
    """Whether exact values have the estimate's objective, and pass its cuts and those near the tight ones."""
    numbers, objective, gauge = numbers_of(values, found.values), task.aim.objective.value.name, found.gauge
    if numbers is None or any(unknown.integer and not value.integer for unknown, value in values.items()):
        return False
    if abs(float(numbers[objective] - found.values[objective])) > 10 * found.error:
        return False
    numbers = {name: int(it) if fmpq(it).q == 1 else it for name, it in numbers.items()}
    passes = all(gauge.room(cut, numbers) > -1e-40 or _ties(gauge.gap(cut, numbers)) for cut in found.cuts)
    return passes and all(
        gauge.room(gauge.descend(cut, numbers, (), 1e-4), numbers) > -1e-40 for cut in found.tight
    )


def _ties(gap: fmpq | None) -> bool:
    return gap is not None and gap == 0


def simple_limits(task: Task, found: Estimate) -> Values | None:
    """Simple fractions that the estimate seems to converge to, though they may not work themselves.

    Unknowns of size 10^4 or more are left out. None if the objective is not close to such a fraction.
    """
    near = {it: fraction(found.values[it.value.name]) for it in task.aim.unknowns}
    simple = {it: value.limit_denominator(100) for it, value in near.items() if abs(value) < 10**4}
    objective = task.aim.objective
    if objective not in simple or abs(simple[objective] - near[objective]) > (
        1e-4 if found.runs_away else 1e-9
    ):
        return None
    return {unknown: number(value) for unknown, value in simple.items()}


def rounded_up(task: Task, needs: Sequence[Requirement], found: Estimate, budget: Budget) -> Iterator[Values]:
    """Simple values whose objective is a little worse than the estimate's, the safest first.

    They serve when the estimate approaches the best value too slowly to identify it.
    """
    objective = task.aim.objective
    cost = task.sign * fraction(found.values[objective.value.name])
    forms = [it[objective] for it in _solved(task, found, budget)] if len(task.aim.unknowns) == 1 else []
    yield from ({objective: form} for form in forms if _is_just_worse(task, form, cost))
    costs = {Fraction(math.ceil(cost * parts - Fraction(1, 10**9)), parts) for parts in (1, 2, 3, 4)}
    near = [it for it in [cost.limit_denominator(1000)] if abs(it - cost) < 1e-8 and found.creeps]
    for simple in near or sorted(costs, reverse=True):
        fixed = {objective.value.name: exact(task.sign * simple)}
        if (values := simple_helpers(task, needs, fixed, found, budget)) is not None:
            yield values


def _is_just_worse(task: Task, value: Term, cost: Fraction) -> bool:
    numbers = numbers_of({task.aim.objective: value}, {})
    return numbers is not None and 0 <= task.sign * fraction(*numbers.values()) - cost < 0.1


def simple_helpers(
    task: Task, needs: Sequence[Requirement], fixed: Numbers, found: Estimate, budget: Budget
) -> Values | None:
    """Simple values of the other unknowns that seem to work beside the fixed ones."""
    for helper in task.aim.unknowns:
        if (name := helper.value.name) in fixed:
            continue
        if (free := estimate(task, needs, fixed, budget, found)).ending is Ending.IMPOSSIBLE:
            return None
        near = fraction(free.values[name])
        options = [
            Fraction(end(near * parts), parts)
            for parts in (1, 2, 12, 1000)
            for end in (round, math.ceil, math.floor)
        ]
        for simple in dict.fromkeys(options):
            other = {**fixed, name: exact(simple)}
            if estimate(task, needs, other, budget, found).ending is not Ending.IMPOSSIBLE:
                fixed = other
                break
        else:
            return None
    return {unknown: number(fraction(fixed[unknown.value.name])) for unknown in task.aim.unknowns}


def decimals(task: Task, found: Estimate, digits: int) -> Values:
    """The estimate rounded to the safe side, so that every binding cut has some room.

    The objective gets worse by about a unit in its last place, when written to `digits` significant digits.
    """
    gauge, objective = found.gauge, task.aim.objective
    numbers = {it.value.name: fraction(found.values[it.value.name]) for it in task.aim.unknowns}
    unit = last_place(numbers[objective.value.name], digits)
    lines = [gauge.line(cut, found.values)[1] for cut in found.tight]
    if lines and len(gauge.moving) > 1:
        inwards = np.linalg.lstsq(np.array(lines), np.ones(len(lines)), rcond=1e-4)[0]
        inwards /= max(abs(inwards).max(), 1)
        for name, stride in zip(gauge.moving, inwards, strict=True):
            fine = unit if name == objective.value.name else unit / 1000
            moved = numbers[name] + unit * Fraction(stride)
            numbers[name] = moved if fine == unit else round(moved / fine) * fine
    if not objective.integer:
        cost = task.sign * numbers[objective.value.name]
        numbers[objective.value.name] = task.sign * math.ceil(cost / unit + Fraction(1, 2)) * unit
    return {unknown: number(numbers[unknown.value.name]) for unknown in task.aim.unknowns}


def last_place(value: Fraction, digits: int) -> Fraction:
    """The unit of a number's last place, if it is written to so many significant digits."""
    size = abs(value) if abs(value) > 1e-9 else 1
    return Fraction(10) ** (math.floor(math.log10(size)) + 1 - digits)
