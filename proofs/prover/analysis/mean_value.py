"""The derived rule that a function whose derivative is not negative does not decrease."""

from collections.abc import Callable

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.calculus import derivative, regular
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, Term, body_at, substitute
from deltaphi.proofs.prover.analysis.derived import closed, is_strict
from deltaphi.proofs.prover.analysis.shapes import positive, signed
from deltaphi.proofs.prover.logic import choose, restated, use


def change(
    term: Term,
    variable: Term,
    ends: tuple[Term, Term],
    slope: Theorem,
    direction: int,
    prove: Callable[[tuple[Term, Term], Term], Theorem],
) -> Theorem:
    """Prove `term(high) >= term(low)` for the direction 1, or `<=` for -1, assuming `low < high`.

    `slope` gives the sign of the derivative, and may assume `low < variable` and `variable < high`.
    `prove` gets two bounds on the variable and a condition of regularity, which it proves from them.
    """
    low, high = ends
    ordered = rules.assume(low < high)
    within = (low < variable, variable < high)
    regularity = [
        rules.generalise(variable, closed(prove(bounds, regular(term, variable, smooth)), *bounds))
        for bounds, smooth in (((low <= variable, variable <= high), False), (within, True))
    ]
    somewhere = use(rules.mean_value(variable, low, high, term), ordered, *regularity)
    rate, strict = derivative(term, variable), is_strict(slope)
    found = rules.assume(body_at(somewhere.conclusion, variable))
    place, equation = rules.conjunct(found, 0), rules.conjunct(found, 1)
    slope = rules.apply(closed(restated(slope, positive(signed(rate, direction), strict)), *within), place)
    before, after = (substitute(term, {variable: end}) for end in ends)
    goal = positive(signed(after - before, direction), strict)
    moved = rules.arithmetic(goal, [(signed(ONE, direction), [equation]), (ONE, [ordered, slope])])
    return choose(somewhere, variable, moved)
