"""Evaluation at rising precision, until the answer is certain."""

from flint import arb

from deltaphi.proofs.evaluation.arithmetic import as_ball, fraction, in_doubt, is_exact
from deltaphi.proofs.evaluation.evaluator import Evaluator, Point
from deltaphi.proofs.evaluation.logic import Truth
from deltaphi.proofs.kernel.terms import Term
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.numbers.powers import midpoint

# The bits of each attempt, and whether it keeps closed forms.
_ATTEMPTS = ((128, False), (512, False), (512, True), (8192, False))
_MAX_MAGNITUDE_BITS = 1 << 20


def evaluate(formula: Term, point: Point, *, steps: int = 10**9) -> Truth:
    """The truth of a formula at a point. Several flags are set only if no precision tried could decide it."""
    possible = Truth.TRUE | Truth.FALSE | Truth.UNDEFINED
    for precision, symbolic in _ATTEMPTS:
        possible &= Evaluator(point, precision, symbolic=symbolic, steps=steps).truth(formula)
        if len(possible) == 1:
            break
    return possible


def enclose(term: Term, point: Point, *, bits: int = 100, steps: int = 10**9) -> Enclosure | None:
    """A term's value: exact, or to `bits` significant bits if any attempt gets that far.

    None if it may have no value or is beyond 2^(2^20). Raises `Undefined` if it certainly has none.
    """
    for precision, symbolic in _ATTEMPTS:
        value = Evaluator(point, precision + bits, symbolic=symbolic, steps=steps).value(term)
        if is_exact(value):
            return Enclosure.exactly(fraction(value))
        if not in_doubt(value) and as_ball(value).rel_accuracy_bits() >= bits:
            break
    ball = as_ball(value)
    if not abs(ball) < arb((1, _MAX_MAGNITUDE_BITS)):
        return None
    least = arb((1, -_MAX_MAGNITUDE_BITS))
    if abs(ball.mid()) < least and not ball.is_zero():
        ball = arb(0, ball.abs_upper().max(least))
    middle, radius = midpoint(ball), midpoint(ball.rad().max(least)) if ball.rad() > 0 else 0
    return Enclosure(middle - radius, middle + radius)
