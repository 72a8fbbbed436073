"""Hypotheses that are written like a program's assignment, and so forbid the change that they describe.

`w[t] == w[t]*(1 - eta)` lacks its `t + 1`. It forces w[t] or eta to be 0, and then most bounds follow.
`x[t] >= K implies x[t] == 0` lacks it too, and for K > 0 it rules out every run that comes to K.
"""

from collections.abc import Iterator

from deltaphi.proofs.cases.needs import Need
from deltaphi.proofs.cases.proving import plain_part, theorem_of
from deltaphi.proofs.cases.shaping import replaced
from deltaphi.proofs.kernel.normal import polynomial
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, make, subterms, unbind
from deltaphi.proofs.prover.budget import Budget

_BRANCH_SECONDS = 0.05


def idle_updates(statement: Statement) -> list[Need]:
    """For each hypothesis written like an assignment, the need for a case in which its two sides differ.

    If the hypothesis is an equation, no case can meet that need.
    """
    assumed = (*statement.given, *statement.trusted)
    scope = make("and", statement.claim, *assumed)
    setting = tuple(part for part in plain_part(*assumed).given if part.op != "implies")
    return [need for given in assumed for need in _walk(given, (), scope, setting)]


def _walk(formula: Term, path: tuple[Term, ...], scope: Term, setting: tuple[Term, ...]) -> Iterator[Need]:
    if formula.op == "forall":
        variable, body = unbind(formula, scope, *path)
        yield from _walk(body, (*path, variable), scope, setting)
    elif formula.op == "implies":
        yield from _walk(formula.args[1], (*path, formula.args[0]), scope, setting)
    elif formula.op == "and":
        for part in formula.args:
            yield from _walk(part, path, scope, setting)
    elif formula.op in ("==", "<=", ">=") and (
        target_of(formula) is not None or _undoes_its_test(formula, path, setting)
    ):
        yield Need((*path, make("!=", *formula.args)), update=formula)


def _undoes_its_test(comparison: Term, path: tuple[Term, ...], setting: tuple[Term, ...]) -> bool:
    """Whether an equation gives a tested variable or member a value that the tests on its path exclude.

    The `setting` holds hypotheses such as `K > 0`. A test that it excludes already is let be.
    """
    target, tests = comparison.args[0], [part for part in path if part.formula]
    if comparison.op != "==" or target.op != "symbol":
        return False
    if not any(target in subterms(test) for test in tests):
        return False

    def is_excluded(*conditions: Term) -> bool:
        return theorem_of(plain_part(*setting, *conditions), Budget(_BRANCH_SECONDS)) is not None

    return is_excluded(*tests, comparison) and not is_excluded(*tests)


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
