"""Replacing the values of a counterexample by simpler ones at which the claim still fails."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from flint import fmpq

from deltaphi.proofs.evaluation import Number
from deltaphi.proofs.evaluation.arithmetic import fraction, is_exact
from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import Candidate, Problem, exact, nearby
from deltaphi.proofs.refuter.recognition import closed_forms
from deltaphi.proofs.refuter.sampling import small_rationals

_SMALL = small_rationals(11)
_IRRATIONAL = 10**40  # A closed form gives way to any rational that is simpler than this.
_ROUNDS, _MAX_APPROXIMATED_BITS = 6, 4096


def simplified(witness: Candidate, problem: Problem, budget: Budget) -> Candidate:
    """A witness none of whose values could be made simpler, alone or by scaling them all."""
    cost = _total_cost(witness, problem)
    for _ in range(_ROUNDS):
        before = cost
        for name in (None, *witness):
            point = problem.closed(witness)
            options = _joint(witness) if name is None else _single(witness, name, point[name], problem)
            for option in options:
                if budget.left <= 0:
                    return witness
                if problem.fault(option) and (lower := _total_cost(option, problem)) < cost:
                    witness, cost = option, lower
                    break
        if cost == before:
            break
    return witness


def _cost(value: Any) -> int:
    if isinstance(value, Term):
        return _IRRATIONAL * value.size
    return 2 * (_length(abs(int(value.numerator))) + _length(int(value.denominator))) + int(value < 0)


def _length(whole: int) -> int:
    """A whole number's size, or less if it is round: 10^11 is simpler than 10,637,500,001."""
    leading, zeros = whole, 0
    while leading and leading % 10 == 0:
        leading, zeros = leading // 10, zeros + 1
    return min(whole, 50 * leading * zeros) if zeros else whole


def _total_cost(candidate: Candidate, problem: Problem) -> int:
    return sum(map(_cost, problem.closed(candidate).values()))


def _single(witness: Candidate, name: str, value: Any, problem: Problem) -> Iterator[Candidate]:
    near = nearby(problem.evaluator({}).number(value))
    if near is not None and fmpq(near).height_bits() > _MAX_APPROXIMATED_BITS:
        near = None
    options = {*map(fmpq, (*_SMALL, *(() if near is None else _approximations(near))))}
    whole = any(variable.integer and variable.value.name == name for variable in problem.variables)
    for option in sorted(options, key=lambda option: (_cost(option), option.q)):
        if _cost(option) < _cost(value) and (option.q == 1 or not whole):
            yield witness | {name: option}
    if isinstance(value, Term) and near is not None:
        yield from (witness | {name: form} for form in (*closed_forms(near), -value))


def _approximations(value: Number) -> Iterator[Number]:
    """Simpler numbers that share more and more of a number's size, digits or distance to a simple one."""
    target = fraction(value)
    digits = fmpq(value).height_bits() * 3 // 10 + 1
    powers = [10**k for k in range(digits + 1) if k < 24 or k % (digits // 20 + 1) == 0]
    anchors = {Fraction(0), target.limit_denominator(1), target.limit_denominator(12)}
    for power in powers:
        yield from (exact(target.limit_denominator(multiple * power)) for multiple in (1, 3))
        for unit in (Fraction(power), Fraction(1, power)):
            yield from (exact((target // unit + up) * unit) for up in (0, 1))
            for anchor in anchors:
                yield exact(anchor + unit if target > anchor else anchor - unit)
    yield from (exact(target // 1 * part // 8) for part in range(1, 8))
    # Doubling arguments are worst beside a power of two.
    yield from (2**k + step for k in range(4, min(int(target).bit_length(), 32)) for step in (-1, 0, 1))


def _joint(witness: Candidate) -> Iterator[Candidate]:
    """The witness with all values rounded, scaled or shifted together, for when no single one can change."""
    free = {name: fraction(value) for name, value in witness.items() if is_exact(value)}
    if len(free) < 2:
        return
    units = sorted({abs(value) for value in free.values() if value})
    for limit in (1, 2, 4, 10, 10**2, 10**3, 10**4, 10**6, 10**8, 10**12):
        for unit in (Fraction(1), *units[:1], *units[-1:]):
            yield witness | {name: exact((v / unit).limit_denominator(limit)) for name, v in free.items()}
    for value in list(free.values())[:4]:
        # Moving together keeps small differences, as between two probabilities.
        for target in (0, 1, value.limit_denominator(12)):
            yield witness | {other: exact(v - value + target) for other, v in free.items()}
