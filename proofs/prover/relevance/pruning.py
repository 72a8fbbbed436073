"""Dropping the facts that cannot help a goal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from deltaphi.proofs.kernel.normal import negation
from deltaphi.proofs.kernel.terms import FALSE, Term
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.relevance.universals import is_compound
from deltaphi.proofs.prover.sums.rewriting import monomials

_UP, _DOWN, _EXACTLY, _TANGLED = "up", "down", "exactly", "tangled"


@cache
def _pulls(formula: Term) -> dict[Term, str]:
    """For each atom of a formula, how changing it alone could make the formula true.

    That is by going up, by going down or by taking an exact value. It is `_TANGLED` if none of these is
    clear.
    """
    if formula.op in ("and", "or"):
        found: dict[Term, str] = {}
        for part in formula.args:
            for atom, pull in _pulls(part).items():
                is_clear = formula.op == "or" and found.get(atom, pull) == pull
                found[atom] = pull if is_clear else _TANGLED
        return found
    found = {}
    for coefficient, factors in monomials(formula.args[0]):
        for atom in factors:
            if atom in found or factors.count(atom) > 1:
                found[atom] = _TANGLED
            elif len(factors) > 1 or formula.op in ("==", "!="):
                found[atom] = _EXACTLY
            else:
                found[atom] = _UP if coefficient.value > 0 else _DOWN
    inner = [part for atom in found for part in atoms_of(atom) if part is not atom]
    return found | dict.fromkeys(inner, _TANGLED)


def useful(facts: Sequence[Term], goal: Term) -> list[Term]:
    """The facts in normal form, less those that can be met whatever else holds.

    `x <= y` goes if nothing bounds y above, and so does a fact that no shared atoms tie to the goal.
    """
    if FALSE in facts or not goal.args:
        return list(facts)
    asides = {fact: total for fact in facts if (total := _empty_sum(fact)) is not None}
    kept = [fact for fact in facts if fact not in asides]
    while True:
        pulls: defaultdict[Term, list[str]] = defaultdict(list)
        for formula in (negation(goal), *kept):
            for atom, pull in _pulls(formula).items():
                pulls[atom].append(pull)
        free = {atom for atom, found in pulls.items() if _is_free(atom, found)}
        needed = [fact for fact in kept if free.isdisjoint(_pulls(fact))]
        if len(needed) == len(kept):
            return list(
                _connected([*kept, *[fact for fact, total in asides.items() if total in pulls]], goal)
            )
        kept = needed


@cache
def _empty_sum(fact: Term) -> Term | None:
    """For a fact such as `n >= 1 or sum(...) == 0`, the sum. Otherwise None.

    `useful` keeps such a fact only if the goal or a kept fact has that sum.
    """
    compound = [part for part in fact.args if is_compound(part)] if fact.op == "or" else []
    if len(compound) == 1 and compound[0].op == "==" and compound[0].args[0].op == "sum":
        return compound[0].args[0]
    return None


def _is_free(atom: Term, pulls: list[str]) -> bool:
    return atom.op in ("symbol", "sum") and (pulls == [_EXACTLY] or set(pulls) in ({_UP}, {_DOWN}))


def _connected(facts: list[Term], goal: Term) -> Iterator[Term]:
    reached, waiting = set(atoms_of(goal)), dict.fromkeys(facts)
    while touching := [fact for fact in waiting if not reached.isdisjoint(atoms_of(fact))]:
        for fact in touching:
            reached.update(atoms_of(fact))
            del waiting[fact]
            yield fact
