"""Computing the families that a run does not record from equations among the theorem's hypotheses.

For example, `w[1] == 1` and `forall t in 1..T: w[t + 1] == w[t]/2` determine w.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from deltaphi.proofs.audit.scenes import Scene, unbound
from deltaphi.proofs.audit.shapes import offset, peeled
from deltaphi.proofs.kernel.terms import TRUE, Term, between, equal, make, substitute, subterms, symbol
from deltaphi.proofs.language.outline import Given, Outline


@dataclass(frozen=True)
class Rule:
    """A family is `value` where `condition` holds. Each index is a variable plus a shift."""

    given: Given
    indices: tuple[tuple[str, int], ...]
    condition: Term
    value: Term
    starts: bool  # Whether the first index is fixed, as in `w[1, i] == 1`.


def rules_of(theorem: Outline) -> dict[str, list[Rule]]:
    """By family, the hypotheses that read `forall ...: f[t + 1, i] == term` or `f[t]*factor == term`.

    The first rule that fits a member gives its value, so only the first is sure to hold. Starts come last.
    """
    rules: dict[str, list[Rule]] = {}
    for given in theorem.given:
        if (found := _rule(given)) is not None:
            rules.setdefault(found[0], []).append(found[1])
    return {
        name: sorted(listed, key=lambda rule: rule.starts)
        for name, listed in rules.items()
        if _reach_every_index(listed)
    }


def derivable(rules: Mapping[str, list[Rule]], point: Mapping[str, Any]) -> list[str]:
    """The families that the point lacks, and whose rules need nothing else that it lacks."""
    names = {name for name in rules if name not in point}
    while lacking := {
        name for name in names if any(unbound(rule.given.formula, point, names) for rule in rules[name])
    }:
        names -= lacking
    return sorted(names)


def is_chain(name: str, rules: list[Rule], scene: Scene) -> bool:
    """Whether a family's first index counts events, and its rules read it only at the event before."""
    ranges, time = peeled(rules[0].given.formula)[0], rules[0].indices[0][0]
    return any(
        known.variable.value.name == time and scene.counts_events(known.high) for known in ranges
    ) and all(
        offset(part.args[0], symbol(rule.indices[0][0], integer=True)) == rule.indices[0][1] - 1
        for rule in rules
        for term in (rule.condition, rule.value)
        for part in subterms(term)
        if part.op == "symbol" and part.value.name == name and part.args
    )


def _reach_every_index(rules: list[Rule]) -> bool:
    """Whether the rules can determine a family: a start alone cannot, nor a step to t + 1 without a start."""
    steps = [rule for rule in rules if not rule.starts]
    return bool(steps) and (len(steps) < len(rules) or any(rule.indices[0][1] <= 0 for rule in steps))


def _rule(given: Given) -> tuple[str, Rule] | None:
    if given.defines is not None:
        member, value = given.defines
        return member.value.name, _definition(given, member, value)
    ranges, body = peeled(given.formula)
    conditions = [between(known.low, known.variable, known.high) for known in ranges]
    while body.op == "implies":
        conditions.append(body.args[0])
        body = body.args[1]
    if body.op != "==":
        return None
    member, value = body.args
    if member.op == "*" and len(member.args) == 2:
        member, value = member.args[0], value / member.args[1]
    if member.op != "symbol" or not member.args:
        return None
    variables = [known.variable for known in ranges]
    indices = []
    for position, index in enumerate(member.args):
        shifts = [
            (variable, shift) for variable in variables if (shift := offset(index, variable)) is not None
        ]
        variable, shift = shifts[0] if shifts else (_blank(position), 0)
        if shifts:
            variables.remove(variable)
        else:
            conditions.append(equal(variable, index))
        indices.append((variable.value.name, shift))
    if variables:
        return None
    starts = indices[0][0] == _blank(0).value.name
    return member.value.name, Rule(given, tuple(indices), make("and", *conditions), value, starts)


def _definition(given: Given, member: Term, value: Term) -> Rule:
    blanks = {index: _blank(position, index.integer) for position, index in enumerate(member.args)}
    indices = tuple((blank.value.name, 0) for blank in blanks.values())
    return Rule(given, indices, TRUE, substitute(value, blanks), starts=False)


def _blank(position: int, integer: bool = True) -> Term:
    return symbol(f"%index{position}", integer=integer)
