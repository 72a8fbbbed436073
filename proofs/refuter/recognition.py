"""Guessing the exact point that a numerical minimum stands for, and looking closely around it."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from flint import fmpq, fmpz_mat

from deltaphi.proofs.evaluation import Evaluator, Number, Undefined, as_ball
from deltaphi.proofs.evaluation.arithmetic import fraction, is_exact
from deltaphi.proofs.kernel.terms import ONE, Term, make, symbol
from deltaphi.proofs.refuter.landmarks import roots
from deltaphi.proofs.refuter.problem import Candidate, Problem, exact, nearby, rounded

_X, _E, _LOG_2 = symbol("x"), make("exp", 1), make("log", 2)
# A value is recognised if small whole multiples of one row's terms add up to zero there.
_RELATIONS = (
    (ONE, _X),
    (ONE, make("log", _X)),
    (ONE, make("exp", _X)),
    (ONE, _X, _X**2),
    (ONE, _X**3),
    (ONE, _X, _E),
    (ONE, _X, 1 / _E),
    (ONE, _X, _LOG_2),
    (ONE, _X, 1 / _LOG_2),
    (ONE, _X, _E, _X * _E),
    (ONE, make("log", _X), _LOG_2),
)
_AGREEING_BITS = 40
_SPARE_BITS = 14  # A relation must be this much shorter than one that any number would have.


def recognised(candidate: Candidate, problem: Problem) -> Iterator[Candidate]:
    """The candidate with its values rounded or in closed form, then points a tiny distance from those."""
    whole = {variable.value.name for variable in problem.variables if variable.integer}
    free = {name: value for name, value in candidate.items() if is_exact(value) and name not in whole}
    for limit in (10**3, 10**6):
        yield candidate | {name: exact(fraction(v).limit_denominator(limit)) for name, v in free.items()}
    guesses = [closed_forms(value) or [value] for value in free.values()]
    for values in islice(product(*guesses), 6):
        yield candidate | dict(zip(free, values, strict=True))
    for name, value in free.items():
        for digits, direction in product((2, 4, 7, 12), (1, -1)):
            yield candidate | {name: value + fmpq(direction, 10**digits)}
    for name in sorted(whole):
        for step in (1, -1, 2, -2) if is_exact(candidate[name]) else ():
            yield candidate | {name: candidate[name] + step}


def closed_forms(value: Number) -> list[Any]:
    """Short closed forms that agree with a number to about twelve digits."""
    at, found = Evaluator({"x": value}), []
    if abs(value) * 2**_AGREEING_BITS < 1:
        return [0]
    for terms in _RELATIONS:
        try:
            entries: list[Number] = [nearby(at.value(term)) for term in terms]
            if None in entries:
                continue
            rows = [
                [
                    *(int(row == column) for column in range(len(terms))),
                    rounded(entry * 2**_AGREEING_BITS),
                ]
                for row, entry in enumerate(entries)
            ]
            *multiples, error = map(int, fmpz_mat(rows).lll().tolist()[0])
            if sum(abs(number).bit_length() for number in (*multiples, error)) > _AGREEING_BITS - _SPARE_BITS:
                continue
            equation = make("+", *[multiple * term for multiple, term in zip(multiples, terms, strict=True)])
            found += [root for root in roots(equation, _X) if _agrees(root, value, at)]
        except Undefined:
            continue
        if found:
            break
    return found


def _agrees(root: Term, value: Number, at: Evaluator) -> bool:
    try:
        return bool(abs(as_ball(at.value(root) - value)) * 2**30 < 1 + abs(value))
    except Undefined:
        return False
