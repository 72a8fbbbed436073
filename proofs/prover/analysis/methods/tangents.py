"""Closes inequalities by bounding a logarithm or an exponential by a tangent line.

The bounds are `log(x) <= x - 1` and `exp(x) >= 1 + x`, and the same at other points. For example, the first
at `1/x` gives `1 - 1/x <= log(x)` for `x > 0`.
"""

from collections.abc import Callable, Iterator
from functools import partial

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term
from deltaphi.proofs.prover.analysis import lemmas
from deltaphi.proofs.prover.analysis.derived import added
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.region import Region
from deltaphi.proofs.prover.analysis.shapes import atoms, by_power, exp, log, positive, signed, transcendental
from deltaphi.proofs.prover.logic import at, axiom, use

_MOST_MOVES = 3


def _log_below_tangent(region: Region, argument: Term, point: Term) -> Theorem:
    ratio = argument / point
    tangent = use(at(lemmas.log_tangent(), x=ratio), region.need(ratio > 0))
    return added(
        log(argument) - log(point) <= ratio - 1,
        tangent,
        region.identity(log(ratio), log(argument) - log(point)),
    )


def _exp_above_tangent(region: Region, argument: Term, point: Term) -> Theorem:
    summands = [
        (ONE, [at(lemmas.exp_taylor(1), x=argument - point), axiom("exp-positive", x=point)]),
        (ONE, [axiom("exp-sum", x=argument - point, y=point)]),
    ]
    return rules.arithmetic(exp(argument) >= exp(point) * (1 + argument - point), summands)


def _gaps(
    region: Region, atom: Term, others: list[Term], direction: int
) -> Iterator[tuple[Term, Callable[[], Theorem]]]:
    """The gaps between an exp or a log and its tangents, such as `exp(x) - 1 - x`, with proofs of `>= 0`.

    The tangents are taken at the `others`, and at 0 for exp or at 1 for log.
    """
    (argument,) = atom.args
    for point in [*others, ONE if atom.op == "log" else ZERO]:
        if atom.op == "log":
            top, bottom = (argument, point) if direction < 0 else (point, argument)
            yield top / bottom - 1 - log(top) + log(bottom), partial(_log_below_tangent, region, top, bottom)
        elif direction > 0:
            yield (
                atom - exp(point) * (1 + argument - point),
                partial(_exp_above_tangent, region, argument, point),
            )


def tangents(goal: Goal, finishing: bool) -> Moves:
    """Closes goals by replacing a log or an exp with its tangent line.

    The tangent is taken at 1 for log and at 0 for exp, or at the argument of another log or exp in the goal.
    `finishing` chooses the tangents that leave no function of a variable, or the others.

    Example: `1 - 1/x <= log(x)` given `x > 0`.
    """
    region, found = goal.region, 0
    for atom in [atom for atom in atoms(goal.term) if atom.op in ("log", "exp") and atom.symbols]:
        parts = by_power(goal.term, atom)
        direction = region.samples(goal.term).sign(parts[1]) if max(parts) == 1 else 0
        others = [other.args[0] for other in atoms(goal.term) if other.op == atom.op and other is not atom]
        for gap, prove in _gaps(region, atom, others, direction) if direction else ():
            scale = signed(parts[1], direction)
            rest = positive(goal.term - scale * gap, goal.strict)
            if found < _MOST_MOVES and _is_algebraic(rest) == finishing and region.plausible(rest):
                found += 1
                yield Move(1, [Goal(region, scale >= 0), Goal(region, rest)], partial(_combine, goal, prove))


def _is_algebraic(formula: Term) -> bool:
    return not any(part.symbols for part in transcendental(normal(formula)))


def _combine(goal: Goal, prove: Callable[[], Theorem], scale: Theorem, rest: Theorem) -> Theorem:
    return rules.arithmetic(goal.formula, [(ONE, [scale, prove()]), (ONE, [rest])])
