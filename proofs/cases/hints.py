"""The facts and hints of a proof file that may help to prove that its hypotheses rule out a case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem, assume, conjunct, discharge, generalise
from deltaphi.proofs.kernel.statement import assumption
from deltaphi.proofs.kernel.terms import Term, make, symbol
from deltaphi.proofs.language.outline import Citation, Outline

if TYPE_CHECKING:
    from deltaphi.proofs.prover.outlines.steps import Proof


@dataclass(frozen=True)
class Hints:
    """The named hypotheses and the proved steps, the hints of `show`, and the theorems that it may cite."""

    known: Sequence[tuple[str, Theorem]] = ()
    citations: Sequence[Citation] = ()
    splits: Sequence[Term] = ()
    theorems: Mapping[str, Theorem | None] = field(default_factory=dict)


def hints_of(outline: Outline, proof: "Proof", theorems: Mapping[str, Theorem | None]) -> Hints:
    """Collect an outline's hints. A nested step becomes an implication from its local assumptions."""
    stated = (*outline.statement.given, *outline.statement.trusted)
    allowed = {normal(assumption(given)) for given in stated}
    known = [
        (given.name, _itself(assume(assumption(given.formula)), given.formula))
        for given in outline.given
        if given.name and given.formula in stated
    ]
    known += [(it.name.rpartition("/")[2], _itself(fact, it.claim)) for it, fact in proof.certifiable]
    for result in [result for result in proof.steps if "." in result.name]:
        if (fact := result.theorem) is not None:
            fact = _itself(fact, result.step.formula)
            for local in reversed(result.context.given[len(outline.given) :]):
                fact = discharge(assumption(local), fact)
            if fact.hypotheses <= allowed:
                known.append((result.step.name, _general(fact, stated)))
    last = outline.steps[-1]
    names = {name for name, _ in known} | theorems.keys()
    citations = [citation for citation in last.citations if citation.name in names]
    return Hints(known, citations, last.splits, theorems)


def _itself(fact: Theorem, formula: Term) -> Theorem:
    """From a formula together with the condition for it to have a value, the formula alone."""
    paired = fact.conclusion is not formula and fact.conclusion.op == "and" and len(fact.conclusion.args) == 2
    return conjunct(fact, 1) if paired else fact


def _general(fact: Theorem, stated: Sequence[Term]) -> Theorem:
    """The fact for all values of the variables that the hypotheses do not mention."""
    for name, integer, arity in sorted(fact.conclusion.symbols - make("and", *stated).symbols):
        fact = fact if arity else generalise(symbol(name, integer=integer), fact)
    return fact
