"""sympy confirms the library's identities and derivatives on its own, with no help from the prover.

An identity is an equation between variables and numbers that a step claims. Equations about sums or about
members of a family follow from what is assumed of the family, and are not identities. Nor is `i == j`.
"""

import pytest
import sympy

from deltaphi.proofs import to_sympy
from deltaphi.proofs.kernel.calculus import expand
from deltaphi.proofs.kernel.terms import subterms, unbind
from deltaphi.proofs.library.shelf import library

INEQUALITIES = (sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge)


def conclusions(formula, premises=()):
    """The parts of a formula under `forall`, `implies` and `and`, each with the premises on the way."""
    if formula.op == "forall":
        yield from conclusions(unbind(formula)[1], premises)
    elif formula.op == "implies":
        supposed = [part for part, inner in conclusions(formula.args[0]) if not inner]
        yield from conclusions(formula.args[1], (*premises, *supposed))
    elif formula.op == "and":
        for part in formula.args:
            yield from conclusions(part, premises)
    else:
        yield formula, premises


def is_scalar(formula):
    plain = all(part.op not in ("sum", "forall", "exists") for part in subterms(formula))
    return plain and not any(known.arity for known in formula.symbols)


def claims(steps, premises, prefix):
    for step in steps:
        found = list(conclusions(step.formula, premises))
        yield from [(f"{prefix}/{step.name}", part, known) for part, known in found if is_scalar(part)]
        yield from claims(step.steps, found[-1][1], f"{prefix}/{step.name}")


def library_claims(errata):
    for outline in [library().entry(name).outline for name in library().blocks]:
        if bool(outline.repair) == errata:
            given = [part for line in outline.given for part, inner in conclusions(line.formula) if not inner]
            yield from claims(outline.steps, tuple(given), outline.name)


def confirms(left, right, premises=()):
    """Whether sympy reduces the difference to 0, given the premises' equations and lower bounds."""
    difference = to_sympy(left - right).doit()
    relations = [to_sympy(premise) for premise in premises if is_scalar(premise)]
    for equation in [relation for relation in relations if isinstance(relation, sympy.Eq)]:
        if equation.lhs.is_Symbol:
            difference = difference.subs(equation.lhs, equation.rhs)
        elif equation.free_symbols == difference.free_symbols:
            unknown = min(equation.free_symbols, key=str)
            difference = difference.subs(sympy.solve(equation, unknown, dict=True)[0])
    moved = {}
    for bound in [relation for relation in relations if isinstance(relation, INEQUALITIES)]:
        least = bound.lts.subs(moved)
        if bound.gts.is_Symbol and bound.gts not in moved and (least.is_Rational or least.is_positive):
            moved[bound.gts] = (least if least.is_Rational else 0) + sympy.Dummy(positive=True)
    return sympy.simplify(sympy.expand_log(difference.subs(moved))) == 0


CLAIMS = list(library_claims(errata=False))
IDENTITIES = [claim for claim in CLAIMS if claim[1].op == "==" and any(side.args for side in claim[1].args)]
DERIVATIVES = {part: name for name, formula, _ in CLAIMS for part in subterms(formula) if part.op == "diff"}


def test_the_identities_of_the_notes_are_among_those_found():
    assert len(IDENTITIES) >= 30 and len(DERIVATIVES) >= 4
    assert any(
        "(M - N)^2" in repr(formula) for name, formula, _ in IDENTITIES if name == "inequality-4/square"
    )


@pytest.mark.parametrize(("name", "formula", "premises"), IDENTITIES, ids=[name for name, *_ in IDENTITIES])
def test_sympy_confirms_an_identity(name, formula, premises):
    assert confirms(*formula.args, premises)


@pytest.mark.parametrize("term", DERIVATIVES, ids=DERIVATIVES.values())
def test_sympy_finds_the_derivative_that_the_kernel_does(term):
    assert confirms(term, expand(term))


def test_sympy_confirms_no_identity_that_the_notes_misprint():
    misprints = [claim for claim in library_claims(errata=True) if claim[1].op == "=="]
    assert len(misprints) >= 3
    assert [name for name, formula, premises in misprints if confirms(*formula.args, premises)] == []
