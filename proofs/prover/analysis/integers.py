"""What to do where a claim on integers does not follow for real values: cut a gap, or use induction."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import cycle, islice
from math import floor

from flint import arb

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    ONE,
    Term,
    equal,
    number,
    substitute,
    symbol,
    unequal,
)
from deltaphi.proofs.prover.analysis.derived import chained, closed, routine
from deltaphi.proofs.prover.analysis.region import Region
from deltaphi.proofs.prover.analysis.samples import Samples, meeting
from deltaphi.proofs.prover.analysis.shapes import linear_in, mentions, transcendental, variables
from deltaphi.proofs.prover.logic import at, axiom, congruent, use
from deltaphi.reference.numbers.powers import midpoint

Prover = Callable[[Sequence[Theorem], Term], Theorem | None]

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
        batches.append(meeting(Samples(columns | {variable: values}, [False] * len(values)), region.facts))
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
    """How the powers of one base are related, where their exponents are integers a few apart."""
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
            for step in range(
                int(apart.value) if apart.op == "number" and apart.value <= _LONGEST_STEP else 0
            ):
                values = {"x": base, "n": normal(low + step)}
                steps[base, values["n"]] = [at(_power_step(), **values), axiom("power-step", **values)]
    return [theorem for pair in steps.values() for theorem in pair]


def by_induction(facts: Sequence[Theorem], goal: Term, prove: Prover) -> Theorem | None:
    """Induction on an integer in an exponent, from the number that the facts bound it by."""
    exponents = [part.args[1] for part in transcendental(normal(goal)) if part.op == "^"]
    for variable in dict.fromkeys(v for exponent in exponents for v in variables(exponent) if v.integer):
        bounds = [linear_in(f.conclusion.args[0], variable) for f in facts if f.conclusion.op in (">", ">=")]
        starts = [
            -b[1].value / b[0].value
            for b in bounds
            if b and b[0].op == b[1].op == "number" and b[0].value > 0
        ]
        if not starts:
            continue
        start = number(floor(max(starts)))
        if any(fact.conclusion is normal(variable > start) for fact in facts):
            start = number(start.value + 1)
        if theorem := _induct(facts, goal, variable, start, prove):
            return theorem
    return None


def _induct(
    facts: Sequence[Theorem], goal: Term, variable: Term, start: Term, prove: Prover
) -> Theorem | None:
    steady = [fact for fact in facts if not mentions(fact.conclusion, variable)]
    assumed = [rules.assume(fact.conclusion) for fact in steady]
    first = prove(assumed, substitute(goal, {variable: start}))
    following = substitute(goal, {variable: variable + 1})
    local = [rules.assume(start <= variable), rules.assume(goal), *power_steps(goal, following)]
    step = first and prove([*assumed, *local], following)
    if first is None or step is None:
        return None
    everywhere = use(
        rules.induction(variable, start, goal),
        first,
        rules.generalise(variable, closed(step, start <= variable, goal)),
    )
    theorem = use(rules.specialise(everywhere, variable), routine(start <= variable, *facts))
    for fact in steady:
        theorem = rules.cut(fact, theorem)
    return theorem
