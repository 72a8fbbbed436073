"""Two ways to prove a claim about integers that does not follow for real values.

One splits into `n <= k` and `n >= k + 1`, where the claim fails between k and k + 1. The other is induction
on an integer in an exponent, such as the n in `2^n >= n + 1`.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import cycle, islice
from math import ceil, floor

from flint import arb

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    COMPARISONS,
    ONE,
    Term,
    equal,
    make,
    number,
    substitute,
    symbol,
    unequal,
)
from deltaphi.proofs.prover.analysis.derived import chained, closed
from deltaphi.proofs.prover.analysis.region import Region, essential
from deltaphi.proofs.prover.analysis.relaxation import Relaxation
from deltaphi.proofs.prover.analysis.samples import PRECISION, Samples, draw, meeting
from deltaphi.proofs.prover.analysis.shapes import linear_in, mentions, transcendental, variables
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core import routine
from deltaphi.proofs.prover.logic import at, axiom, congruent, use
from deltaphi.reference.numbers.powers import midpoint
from deltaphi.reference.numbers.precision import precision

ProveDirectly = Callable[[Sequence[Theorem], Term], Theorem | None]

_LARGEST_GAP = 10**6
_LONGEST_STEP = 4
_NEAR_INTEGERS, _OFFSETS = 24, (1 / 64, 1 / 2, 63 / 64)


def failures(region: Region, goal: Term, integers: dict[Term, Term]) -> Samples:
    """Points of the region where the goal fails. Those just beside small integers are tried too."""
    samples = region.samples(goal)
    batches = [samples]
    for variable in [variable for variable in integers if variable in samples.columns and samples]:
        start = floor(midpoint(min(samples.of(variable), key=lambda value: abs(value).mid())))
        values = [arb(start + step + offset) for step in range(_NEAR_INTEGERS) for offset in _OFFSETS]
        columns = {v: list(islice(cycle(column), len(values))) for v, column in samples.columns.items()}
        batches.append(
            meeting(Samples(columns | {variable: values}, [False] * len(values), region.budget), region.facts)
        )
    for batch in batches:
        if failing := batch.where([not holds for holds in batch.truth(goal, lenient=True)]):
            break
    return failing


def gap(failing: Samples, integers: dict[Term, Term]) -> Term | None:
    """A condition `n <= k` such that the smallest failing point has n strictly between k and k + 1."""
    columns = {integer: failing.columns[v] for v, integer in integers.items() if v in failing.columns}
    if any(all(point.contains_integer() for point in row) for row in zip(*columns.values(), strict=True)):
        return None
    found = [
        (abs(midpoint(point)), position, integer <= floor(midpoint(point)))
        for position, (integer, column) in enumerate(columns.items())
        for point in column
        if abs(point) < _LARGEST_GAP and not point.contains_integer()
    ]
    return min(found, key=lambda entry: entry[:2])[2] if found else None


@cache
def _power_step() -> Theorem:
    """`n >= 0 implies x^(n + 1) == x*x^n`, for every x."""
    x, n = symbol("x"), symbol("n", integer=True)
    goal, zero = equal(x ** (n + 1), x * x**n), rules.assume(equal(x, 0))
    vanishes = use(axiom("power-of-zero", y=n + 1), routine(n + 1 > 0, rules.assume(n >= 0)))
    summands = [(ONE, [chained(congruent(zero, x, x ** (n + 1)), vanishes)]), (-(x**n), [zero])]
    elsewhere = use(axiom("power-step"), rules.assume(unequal(x, 0)))
    return closed(rules.cases(equal(x, 0), rules.arithmetic(goal, summands), elsewhere), n >= 0)


def power_steps(*formulas: Term) -> list[Theorem]:
    """The facts `x^(n + 1) == x*x^n`, with their premises, that link the powers of one base in the formulas.

    They are given for integer exponents that are at most `_LONGEST_STEP` apart.
    """
    powers = [
        p
        for formula in formulas
        for p in transcendental(normal(formula))
        if p.op == "^" and p.args[1].integer
    ]
    steps = {}
    for base, high in [power.args for power in powers]:
        for low in [power.args[1] for power in powers if power.args[0] is base]:
            apart = normal(high - low)
            if apart.op != "number" or apart.value > _LONGEST_STEP:
                continue
            for step in range(int(apart.value)):
                values = {"x": base, "n": normal(low + step)}
                steps[base, values["n"]] = [at(_power_step(), **values), axiom("power-step", **values)]
    return [theorem for pair in steps.values() for theorem in pair]


def least_value(facts: Sequence[Theorem], variable: Term) -> Term | None:
    """The least value that the facts' constant lower bounds allow an integer: 3 for `n > 5/2`.

    The facts are in normal form. None if none of them is such a bound.
    """
    starts = []
    for formula in [fact.conclusion for fact in facts if fact.conclusion.op in (">", ">=")]:
        parts = linear_in(formula.args[0], variable)
        if parts and parts[0].op == parts[1].op == "number" and parts[0].value > 0:
            bound = -parts[1].value / parts[0].value
            starts.append(floor(bound) + 1 if formula.op == ">" else ceil(bound))
    return number(max(starts)) if starts else None


def may_alternate(facts: Sequence[Theorem], goal: Term, budget: Budget) -> bool:
    """Whether a power in the goal has an integer exponent, and a base that the facts let be negative."""
    bases = [p.args[0] for p in transcendental(normal(goal)) if p.op == "^" and p.args[1].integer]
    if not bases:
        return False
    comparisons = [fact for fact in facts if fact.conclusion.op in COMPARISONS]
    problem = Relaxation(comparisons, make("and", *[base >= 0 for base in bases]))
    unknowns = {v for formula in (problem.goal, *problem.facts) for v in variables(formula)}
    ordered = tuple(sorted(unknowns, key=lambda variable: variable.value.name))
    with precision(PRECISION):
        return not draw(essential(problem.facts), ordered, budget).holds(normal(problem.goal))


def by_induction(
    facts: Sequence[Theorem], goal: Term, prove: ProveDirectly, stride: int = 1
) -> Theorem | None:
    """Induction on an integer in an exponent, from the number that the facts bound it by.

    It passes from n to n + `stride`. Two steps multiply a power by a square, whatever the sign of its base.
    """
    exponents = [part.args[1] for part in transcendental(normal(goal)) if part.op == "^"]
    for variable in dict.fromkeys(v for exponent in exponents for v in variables(exponent) if v.integer):
        start = least_value(facts, variable)
        if start is not None and (theorem := _induct(facts, goal, variable, start, prove, stride)):
            return theorem
    return None


def _induct(
    facts: Sequence[Theorem], goal: Term, variable: Term, start: Term, prove: ProveDirectly, stride: int
) -> Theorem | None:
    steady = [fact for fact in facts if not mentions(fact.conclusion, variable)]
    assumed = [rules.assume(fact.conclusion) for fact in steady]
    firsts = []
    for step in range(stride):
        if (first := prove(assumed, substitute(goal, {variable: start.value + step}))) is None:
            return None
        firsts.append(first)
    *run, following = [substitute(goal, {variable: normal(variable + step)}) for step in range(stride + 1)]
    held = rules.assume(make("and", *run))
    earliest, *later = [rules.conjunct(held, position) for position in range(stride)]
    local = [rules.assume(start <= variable), earliest, *power_steps(goal, following)]
    if (last := prove([*assumed, *local], following)) is None:
        return None
    everywhere = use(
        rules.induction(variable, start, held.conclusion),
        rules.conjoin(firsts),
        rules.generalise(variable, closed(rules.conjoin([*later, last]), start <= variable, held.conclusion)),
    )
    theorem = use(rules.specialise(everywhere, variable), routine(start <= variable, *facts))
    theorem = rules.conjunct(theorem, 0)
    for fact in steady:
        theorem = rules.cut(fact, theorem)
    return theorem
