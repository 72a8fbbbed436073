"""Proving that the hypotheses rule out a case that is needed, and saying which of them are at fault.

This is called a collapse: the hypotheses allow no case, or only trivial ones. `needs.py` says which cases are
needed.

From `forall t in 1..T: w[t] <= w[t + 1] <= w[t] - 1` and T >= 1, the kernel accepts a contradiction. The
report is then "the hypotheses force T = 0", whatever the claim.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from deltaphi.proofs.cases.hints import Hints
from deltaphi.proofs.cases.needs import Need
from deltaphi.proofs.cases.proving import has_binders, hypotheses, plain_part, theorem_of
from deltaphi.proofs.cases.updates import target_of
from deltaphi.proofs.cases.zeros import Quantity, set_to_zero
from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import constant, normal, polynomial
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.statement import Statement, assumption, obligation
from deltaphi.proofs.kernel.terms import FALSE, Term, is_variable, make, number, subterms, unbind
from deltaphi.proofs.language.outline import Citation
from deltaphi.proofs.language.printing import show
from deltaphi.proofs.prover import logic, scalar
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import conjuncts

_PLAIN_SECONDS = 0.05


@dataclass(frozen=True)
class Collapse:
    """A proof that a needed case does not exist.

    `cause` explains it in words, `culprits` are the hypotheses that the proof uses, and `certificate` is the
    proof itself.
    """

    cause: str
    culprits: tuple[Term, ...]
    certificate: str


def collapse(statement: Statement, need: Need, hints: Hints, budget: Budget) -> Collapse | None:
    """A kernel proof that the hypotheses contradict the conditions of `need`, or None if none is found."""
    absurd = statement._replace(given=(*statement.given, *need.conditions), claim=FALSE)
    if (theorem := _absurdity(absurd, hints, budget)) is None:
        return None
    return _certified(statement, absurd, theorem, partial(_cause, statement, need))


def vanishing(statement: Statement, quantity: Quantity, hints: Hints, budget: Budget) -> Collapse | None:
    """A kernel proof that the hypotheses force a quantity to be 0, or None if none is found."""
    zero = statement._replace(claim=quantity.vanishes)
    if (lemma := theorem_of(zero, budget, hints.known)) is None:
        return None
    absurd = statement._replace(given=(*statement.given, make("not", zero.claim)), claim=FALSE)
    denial = rules.assume(assumption(absurd.given[-1]))
    if (theorem := scalar.prove([lemma, denial], obligation(FALSE), Budget(_PLAIN_SECONDS))) is None:
        return None
    cause = f"the hypotheses force {quantity.name} to be 0; if that is meant, assume it with '== 0'"
    found = _certified(statement, absurd, theorem, lambda _: cause)
    if found is None or not found.culprits or set_to_zero(make("and", *found.culprits), statement):
        return None
    return found


def _certified(
    statement: Statement, absurd: Statement, theorem: Theorem, cause: Callable[[bool], str]
) -> Collapse | None:
    """The collapse, if the kernel accepts it. `cause` is told whether any hypothesis is at fault."""
    try:
        certificate = certify([(absurd, theorem)])
    except Rejected:
        return None
    assumed = (*statement.given, *statement.trusted)
    culprits = tuple(given for given in assumed if normal(assumption(given)) in theorem.hypotheses)
    return Collapse(cause(bool(culprits)), culprits, certificate)


def _absurdity(absurd: Statement, hints: Hints, budget: Budget) -> Theorem | None:
    """A proof that the hypotheses contradict each other, or None.

    For quantified hypotheses it tries, in order: their first two instances, their sums over their ranges,
    their first and last instances, and the citations and splits of the `show` step.
    """
    facts = hypotheses(absurd)
    if not has_binders(*[fact.conclusion for fact in facts]):
        return theorem_of(absurd, budget, hints.known)
    scope = make("and", *absurd.given, *absurd.trusted)
    laws = [fact for fact in facts if fact.conclusion.op == "forall"]
    first, outer = (
        [("", instance) for law in laws for instance in _first_instances(law, scope, ends)]
        for ends in (False, True)
    )
    summable = [(f"#{place}", law) for place, law in enumerate(laws) if _is_summable(law.conclusion)]
    sums = [Citation(name, summed=True) for name, _ in summable]
    attempts = [(first, [], list[Term]()), ([*hints.known, *summable], sums, []), (outer, [], [])]
    if hints.citations or hints.splits:
        attempts.append(([*hints.known], [*hints.citations], [*hints.splits]))
    for place, (known, citations, splits) in enumerate(attempts):
        part = budget.part(budget.left / (len(attempts) - place))
        if (theorem := theorem_of(absurd, part, known, citations, splits, hints.theorems.get)) is not None:
            return theorem
    return None


def _first_instances(fact: Theorem, scope: Term, ends: bool) -> Iterator[Theorem]:
    """A fact at the first and second member of each range or, with `ends`, at the first and last."""
    formula = fact.conclusion
    ranged = formula.op == "forall" and index_range(formula, unbind(formula, scope)[0])
    if not ranged:
        yield fact
        return
    for index in (ranged[0], ranged[1] if ends else normal(ranged[0] + 1)):
        guarded = rules.specialise(fact, index)
        guard = guarded.conclusion.args[0]
        for part in logic.parts(rules.apply(guarded, rules.assume(guard))):
            yield from (rules.discharge(guard, inner) for inner in _first_instances(part, scope, ends))


def _is_summable(law: Term) -> bool:
    ranged = index_range(law, unbind(law)[0])
    return ranged is not None and all(part.op in ("<=", "==", ">=") for part in conjuncts(ranged[2]))


def _cause(statement: Statement, need: Need, has_culprits: bool) -> str:
    if need.update is not None and (target := target_of(need.update)) is not None:
        return (
            f"{show(target)} stands on both sides of a hypothesis, so it can never change; "
            "give the new value its own index or name or, if this is meant, compare the difference with 0"
        )
    if need.update is not None:
        return (
            f"{show(need.update)} contradicts the test before it, so that branch is never taken; "
            "give the new value its own index or name or, if this is meant, assume that the test fails"
        )
    if need.range is None:
        if not need.path:
            return "the hypotheses contradict each other"
        fact = f"the premise {show(need.path[-1])} never holds"
        return f"{fact} under the hypotheses" if has_culprits else fact
    fact = f"the range {need.range} " + ("is empty" if need.members == 1 else "never has two members")
    if need.is_backward:
        return f"{fact}; a range counts upward, so its ends may be swapped"
    if (forced := _forced(statement, need)) is None:
        return fact
    who = "the hypotheses and the premise" if need.path else "the hypotheses"
    return f"{who} force {forced}, so {fact}"


def _forced(statement: Statement, need: Need) -> str | None:
    """What the hypotheses force on the variable in a range's length, such as "T = 0" if `1..T` is empty."""
    size = normal(need.range.high - need.range.low) if need.range else number(0)
    variable = next((node for node in subterms(size) if is_variable(node)), None)
    if variable is None or not all(part.formula for part in need.path):
        return None
    if (offset := constant(polynomial(size - variable))) is None:
        return None
    most = need.members - 2 - offset
    less = plain_part(*statement.given, *statement.trusted, *need.path, variable < most)
    return f"{show(variable)} {'=' if theorem_of(less, Budget(_PLAIN_SECONDS)) else '<='} {most}"
