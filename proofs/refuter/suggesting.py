"""Values that z3 suggests for written-out formulas. They only say what backtracking tries first."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from deltaphi.proofs.evaluation import Evaluator, Undefined
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel.terms import BINDERS, Term, equal, make, number, subterms, symbol
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.backtracking import Hints
from deltaphi.proofs.refuter.problem import nearby
from deltaphi.proofs.refuter.reducing import Reducer, unknowns, waiting
from deltaphi.proofs.refuter.smt import FamilyScript, Untranslatable, is_curved, solve

_SECONDS = (0, 0.4, 2)  # What each effort allows z3 for one choice of sizes.


class _Script(FamilyScript):
    """An operation that z3 lacks, such as exp, is restricted to a few small arguments.

    That sets `is_narrowed`.
    """

    is_narrowed = False

    def translate(self, term: Term, *parts: str) -> str:
        try:
            return super().translate(term, *parts)
        except Untranslatable:
            self.is_narrowed = True
            return self._narrowed(term)

    def _narrowed(self, term: Term) -> str:
        if not term.symbols:
            if (near := nearby(Evaluator({}).value(term))) is None:
                raise Untranslatable(term.op)
            return self.name(number(fraction(near).limit_denominator(10**9)))
        inner, value = term.args[-1], symbol(f"#{len(self.lines)}")
        if term.op == "^":
            pairs = [(times, term.args[0] ** times) for times in (1, 2)] + [(0, number(1))]
        else:
            pairs = [(at, make(term.op, at)) for at in (1, 2, 3, 4)]
            if term.op == "exp":
                pairs.append((0, number(1)))
        self.require(make("or", *[make("and", equal(inner, at), equal(value, to)) for at, to in pairs]))
        return self.name(value)


def suggestions(
    formulas: Sequence[Term],
    parameters: Mapping[Term, Term],
    reducer: Reducer,
    effort: int,
    most_curved: int,
    budget: Budget,
) -> Hints | None:
    """What to try first for each variable. None if z3 finds that the formulas cannot be met.

    z3 is not asked if more than `most_curved` operations are not linear, since it may then not come back.
    """
    script, whole = _Script(), make("and", *formulas)
    curved = sum(map(is_curved, subterms(whole)))
    if curved > most_curved or any(part.op in BINDERS for part in waiting(whole)):
        return parameters.get
    import z3  # type: ignore[import-untyped]

    try:
        script.require(whole)
        indexed = {part.value for part in waiting(whole)}
        for variable in unknowns(whole):
            family, indices = reducer.members.get(variable, (None, ()))
            if family is not None and family in indexed:
                script.require(equal(variable, symbol(family.name, *indices, integer=family.integer)))
        inside = [node for node in subterms(whole) if node.op in ("exp", "log", "log2", "^")]
        inside = [node for node in inside if node.args[-1].op != "number"]
        for variable in dict.fromkeys(variable for node in inside for variable in unknowns(node)):
            if variable in parameters:
                script.require(equal(variable, parameters[variable]))
    except (Untranslatable, Undefined):
        return parameters.get
    model, impossible = solve(script, budget.part(_SECONDS[effort]), linear=not curved)
    if model is None:
        return None if impossible and not script.is_narrowed else parameters.get
    declared = {function.name(): function for function in model.decls()}

    def hint(variable: Term) -> Term | None:
        family, indices = reducer.members.get(variable, (variable.value, ()))
        if variable.value in script.functions:
            family, indices = variable.value, ()
        if (function := declared.get(script.functions.get(family))) is None:
            return None
        value: Any = model.eval(
            function(*[z3.RealVal(index, model.ctx) for index in indices]), model_completion=True
        )
        value = value.approx(12) if z3.is_algebraic_value(value) else value
        if z3.is_int_value(value):
            return number(value.as_long())
        return number(Fraction(value.as_fraction())) if z3.is_rational_value(value) else None

    return hint
