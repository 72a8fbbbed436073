"""A step inequality as a statement about one step, from any state that meets the invariants.

A theorem that is written out at small sizes shows only the states that a few requests reach, and those may
ask too little of a potential. One step from any state asks what the proof will.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from deltaphi.proofs.finding.solver_cuts import is_algebraic
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import Term, equal, implies, make, rebuild, subterms, symbol
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.core.search import Fact
from deltaphi.proofs.prover.outlines.invariants import likely_invariant
from deltaphi.proofs.prover.outlines.probing import instances, opened
from deltaphi.proofs.prover.outlines.states import state_of
from deltaphi.proofs.prover.relevance.universals import is_member
from deltaphi.proofs.refuter.problem import conjuncts

_SECONDS = 1.5


def single_steps(facts: Sequence[Term], steps: Sequence[Term]) -> Iterator[Statement]:
    """Each of the steps that is about two successive states, with a variable for each member.

    It is left out if it, or a fact about its members, has a sum or a function such as exp.
    """
    parts = [part for whole in facts for part in conjuncts(whole)]
    if (state := state_of(parts)) is None:
        return
    known, budget = [Fact.of(rules.assume(part), 1) for part in parts], Budget(_SECONDS)
    with suppress(OutOfTime, Rejected):
        if (invariant := likely_invariant(state, known, budget)) is not None:
            known.append(Fact.of(rules.assume(invariant), 1))
        for premises, claim in [opened(step, known) for step in steps]:
            if state.time_before(claim) is not None and is_algebraic(claim):
                given = instances(known, premises, claim, budget)
                given += _alike(make("and", claim, *given))
                if all(map(is_algebraic, given)):
                    yield Statement("one step", tuple(map(_plain, given)), (), _plain(claim))


def _alike(formula: Term) -> Iterator[Term]:
    """That `task[t, a[t]] == task[t, b[t]]` if `a[t] == b[t]`, for members with a member in an index."""
    members = [
        part
        for part in subterms(formula)
        if is_member(part) and any(known.arity for index in part.args for known in index.symbols)
    ]
    for first, second in combinations(members, 2):
        if first.value == second.value:
            yield implies(make("and", *map(equal, first.args, second.args)), equal(first, second))


def _plain(term: Term) -> Term:
    """The term with a variable for each member."""
    if is_member(term):
        return symbol(show(normal(term)), integer=term.integer)
    return rebuild(term, tuple(map(_plain, term.args)))
