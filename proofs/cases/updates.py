"""Hypotheses that are written like a program's assignment, and so forbid the change that they describe.

`w[t] == w[t]*(1 - eta)` lacks its `t + 1`. It forces w[t] or eta to be 0, and then most bounds follow.
"""

from collections.abc import Iterator

from deltaphi.proofs.cases.needs import Need
from deltaphi.proofs.cases.shaping import replaced
from deltaphi.proofs.kernel.normal import polynomial
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, make, unbind


def idle_updates(statement: Statement) -> list[Need]:
    """For each hypothesis written like an assignment, the need for a case in which its two sides differ.

    If the hypothesis is an equation, no case can meet that need.
    """
    assumed = (*statement.given, *statement.trusted)
    scope = make("and", statement.claim, *assumed)
    return [need for given in assumed for need in _walk(given, (), scope)]


def _walk(formula: Term, path: tuple[Term, ...], scope: Term) -> Iterator[Need]:
    if formula.op == "forall":
        variable, body = unbind(formula, scope, *path)
        yield from _walk(body, (*path, variable), scope)
    elif formula.op == "implies":
        yield from _walk(formula.args[1], (*path, formula.args[0]), scope)
    elif formula.op == "and":
        for part in formula.args:
            yield from _walk(part, path, scope)
    elif formula.op in ("==", "<=", ">=") and target_of(formula) is not None:
        yield Need((*path, make("!=", *formula.args)), update=formula)


def target_of(comparison: Term) -> Term | None:
    """What a comparison seems to assign to. Only a member of a family may stand on the right."""
    left, right = comparison.args
    return left if _is_update(left, right) else right if right.args and _is_update(right, left) else None


def _is_update(target: Term, value: Term) -> bool:
    """Whether the value is the target plus something or, for a member of a family, times something.

    Other comparisons, such as `x == x^2` and `v == r + gamma*v`, describe a fixed point.
    """
    if target.op != "symbol" or (at_zero := replaced(value, target, ZERO)) is value:
        return False
    forms = [target + at_zero, *([target * replaced(value, target, ONE)] if target.args else [])]
    return bool(polynomial(value - target)) and any(not polynomial(value - form) for form in forms)
