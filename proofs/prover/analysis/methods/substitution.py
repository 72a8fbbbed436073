"""Changing a variable, so that the goal has fewer variables or functions, or a limit becomes a point."""

from collections.abc import Iterator
from fractions import Fraction

from deltaphi.proofs.kernel.normal import normal, polynomial, term_of
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term, number, substitute
from deltaphi.proofs.prover.analysis.derived import same_sign
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.methods.cases import split
from deltaphi.proofs.prover.analysis.region import Region
from deltaphi.proofs.prover.analysis.shapes import (
    atoms,
    exp,
    linear_in,
    log,
    mentions,
    positive,
    signed,
    transcendental,
    variables,
)
from deltaphi.proofs.prover.analysis.slopes import weight

_COMMON_ENDS = [number(Fraction(k, 2)) for k in (0, 2, -2, 1, -1)]


def _inverse(new: Term, variable: Term, value: Term) -> Term | None:
    """The variable, given that the new term has this value."""
    if parts := linear_in(new, variable):
        return (value - parts[1]) / parts[0]
    undo = {"exp": log(value), "log": exp(value), "sqrt": value**2, "/": 1 / value}
    return _inverse(new.args[-1], variable, undo[new.op]) if new.op in undo else None


def _image(goal: Goal, variable: Term, new: Term) -> Region:
    """What is known of the new term, written with the variable's name for it."""
    region = goal.region
    ends = [*_COMMON_ENDS, *[substitute(new, {variable: bound.term}) for bound in region.bounds(variable)]]
    facts = [fact for fact in region.facts if not mentions(fact, variable)]
    for end in [region.simplified(end) for end in ends if region.samples(new).finite(end)]:
        for direction in (1, -1):
            holding = [
                s for s in (True, False) if region.plausible(positive(signed(new - end, direction), s))
            ]
            facts += [positive(signed(variable - end, direction), strict) for strict in holding[:1]]
    return region.search.region(facts)


def _changed(goal: Goal, variable: Term, new: Term) -> Goal | None:
    old = _inverse(new, variable, variable)
    if old is None or not goal.region.samples(new).finite(new):
        return None
    changed = Goal(_image(goal, variable, new), positive(substitute(goal.term, {variable: old}), goal.strict))
    return changed if changed.region.plausible(changed.formula) else None


def _move(goal: Goal, variable: Term, new: Term, changed: Goal, cost: int) -> Move:
    def build(theorem: Theorem) -> Theorem:
        back = goal.region.adopt(theorem, {variable: new})
        return same_sign(goal.region.identity(goal.term, back.conclusion.args[0]), back)

    return Move(cost, [changed], build)


def _shrinking(goal: Goal) -> Iterator[Term]:
    """The functions in the goal, their arguments, and the ratios of its variables."""
    functions = [atom for atom in atoms(goal.term) if atom.op in ("exp", "log", "sqrt") and atom.symbols]
    yield from functions
    for atom in functions:
        if len(variables(atom)) > 1:
            yield term_of(
                {monomial: scale for monomial, scale in polynomial(atom.args[0]).items() if monomial}
            )
    unknowns = variables(goal.term)
    if len(unknowns) == 2:
        yield from (normal(a / b) for a, b in (unknowns, reversed(unknowns)))


def shrink(goal: Goal) -> Moves:
    """Take a compound term for a variable, where that leaves fewer functions or variables."""
    before = weight(goal.term)
    for new in dict.fromkeys(_shrinking(goal)):
        for variable in variables(new):
            if changed := _changed(goal, variable, new):
                factors = changed.region.form(changed.term).factors
                after = max([weight(factor) for factor, _ in factors], default=(0, 0, 0))
                if (
                    after[:3] < before[:3]
                    and after[0] <= before[0]
                    and (after[0] < before[0] or after[2] < before[2] or new.op == "sqrt")
                ):
                    yield _move(goal, variable, new, changed, 0)
                    break


def limits(goal: Goal) -> Moves:
    """Bring an infinite end of a variable's range to 0."""
    region = goal.region
    for variable in variables(goal.term):
        rates = [
            part.args[0]
            for part in transcendental(goal.term)
            if part.op == "exp" and linear_in(part.args[0], variable)
        ]
        for direction in {1, -1} - {-bound.direction for bound in region.bounds(variable)}:
            outward = signed(variable, direction)
            options = [
                exp(-signed(rate, direction * region.samples(rate).sign(rate * variable)))
                for rate in rates[:1]
            ]
            if not options and not region.plausible(outward > 0):
                yield split(goal, outward >= 1, 1)
            for new in options or [1 / variable] * region.plausible(outward > 0):
                if changed := _changed(goal, variable, new):
                    yield _move(goal, variable, new, changed, 1)
