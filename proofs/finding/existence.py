"""Proving a claim that begins with `exists`, by finding its values."""

import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import NamedTuple

from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.finding.evidence import folded
from deltaphi.proofs.finding.regions import BITS, Region
from deltaphi.proofs.finding.task import Task, Values
from deltaphi.proofs.finding.trials import try_claim
from deltaphi.proofs.finding.writing import briefly
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import Symbol, Term, make, rebuild, substitute, symbol, unbind
from deltaphi.proofs.language import parse_term
from deltaphi.proofs.language.outline import Find, Given, Outline, Step
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.outlines.steps import prove_outline
from deltaphi.proofs.refuter import refute
from deltaphi.proofs.refuter.families import has_families
from deltaphi.proofs.refuter.problem import conjuncts
from deltaphi.proofs.verdicts import Verdict
from deltaphi.reference.numbers.precision import precision

_DRAWS, _MOST_SIMPLE, _PROOF_SECONDS = 60, 16, 2.0


class Exhibit(NamedTuple):
    """Values for the leading `exists` variables, and the certificate of the claim that they give."""

    values: dict[str, str]
    certificate: str


def exhibit(statement: Statement, budget: Budget) -> Exhibit | None:
    """Values that make the claim true. They may depend on its free variables."""
    unknowns, body = list[Term](), statement.claim
    while body.op == "exists":
        unknown, body = unbind(body, statement.claim, *statement.given, *unknowns)
        unknowns.append(unknown)
    inner = _opened(statement._replace(claim=body))
    if not all(unknown.value in body.symbols for unknown in unknowns):
        return None
    with suppress(OutOfTime, Rejected):
        for values in _candidates(statement, inner, unknowns, budget):
            witnesses = tuple(values[unknown] for unknown in unknowns)
            step = Step("show", 1, "", statement.claim, witnesses=witnesses)
            outline = Outline(
                statement.name, Path(), 0, tuple(Given(None, 0, "", it) for it in statement.given), (step,)
            )
            proof = prove_outline(outline, lambda _: None, _PROOF_SECONDS, within=budget)
            if proof.theorem is not None:
                texts = {unknown.value.name: briefly(values[unknown]) for unknown in unknowns}
                return Exhibit(texts, certify([(statement, proof.certifiable[-1][1])]))
            budget.check()
    return None


def _opened(statement: Statement) -> Statement:
    """The statement with each `forall` variable that has no range made a free one."""

    def opened(formula: Term, *taken: Term) -> Term:
        if formula.op == "forall" and index_range(formula, unbind(formula)[0]) is None:
            return opened(unbind(formula, *taken)[1], *taken)
        if formula.op == "implies":
            return rebuild(formula, (formula.args[0], opened(formula.args[1], *taken)))
        return (
            rebuild(formula, tuple(opened(it, *taken) for it in formula.args))
            if formula.op == "and"
            else formula
        )

    return statement._replace(claim=opened(statement.claim, statement.claim, *statement.given))


def _candidates(
    statement: Statement, inner: Statement, unknowns: list[Term], budget: Budget
) -> Iterator[Values]:
    free = statement.claim.symbols.union(*[given.symbols for given in statement.given])
    if not has_families(inner):
        share = budget.part(budget.left / 4)
        for values in _simple(inner, unknowns, free):
            filled = inner._replace(claim=substitute(inner.claim, values))
            if share.left > 0 and not refute(filled, share, 1):
                yield values
    from deltaphi.proofs.finding.solving import findings

    plain = tuple(
        symbol(it.name, integer=it.integer) for it in sorted(statement.claim.symbols) if not it.arity
    )
    whole = [it.value.name for it in (*unknowns, *plain) if it.integer]
    for parameters, greatest in product(dict.fromkeys([(), plain]), (False, True)):
        task = Task(inner, Find(0, "", tuple(unknowns), unknowns[-1], greatest, parameters))
        results = findings(task, try_claim, budget.part(budget.left / 2))
        if found := next((result for result in results if result.verdict is Verdict.PROVED), None):
            results.close()
            yield {unknown: parse_term(found.values[unknown.value.name], whole) for unknown in unknowns}


def _simple(inner: Statement, unknowns: list[Term], free: frozenset[Symbol]) -> list[Values]:
    """Simple values, and those at or near which a part of the claim changes, the shortest first."""
    own = free.union(*[unknown.symbols for unknown in unknowns])
    parts = [part for part in conjuncts(inner.claim) if part.symbols <= own]
    region = Region((), make("and", *parts, *[it >= 0 for it in unknowns]), free, frozenset())
    chance, found = random.Random(0), list[Values]()
    with precision(BITS):
        for _ in range(_DRAWS):
            place = region.draw({known.name: chance.randrange(1, 9) for known in sorted(free)}, chance)
            if place is not None and all(slot.share.q <= 4 for slot in place):
                values = {name: folded(value) for name, value in region.terms(place, {}).items()}
                if values not in found:
                    found.append(values)
    return sorted(found, key=lambda values: len(str(values)))[:_MOST_SIMPLE]
