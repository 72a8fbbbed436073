"""Finding one case, and confirming it.

Hypotheses over finite ranges are evaluated, exactly or in balls. One about every index, such as
`forall t: y[t] > 0`, is proved in the kernel, once each family has a formula for all of its members.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, product

from deltaphi.proofs.cases.implicit import enclosed
from deltaphi.proofs.cases.proving import theorem_of
from deltaphi.proofs.cases.shaping import Formulas, filled_in, recursions, templates, with_formulas, witnessed
from deltaphi.proofs.evaluation import Truth, evaluate
from deltaphi.proofs.kernel.calculus import defined
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import FALSE, TRUE, ZERO, Symbol, Term, implies, make, subterms
from deltaphi.proofs.language.printing import show
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.refuter.families import Families, has_families
from deltaphi.proofs.refuter.problem import Candidate, conjuncts
from deltaphi.proofs.refuter.solving import solutions
from deltaphi.proofs.refuter.witnesses import point_meeting, texts
from deltaphi.reference.numbers import Enclosure, format_decimal

_STEPS = 50_000  # The indices of sums and quantifiers that confirming one hypothesis may visit.
_TEMPLATES = (3, 12, 100)  # How many choices of formulas each effort tries.


@dataclass(frozen=True)
class Case:
    """Confirmed values. `formulas` stand for some symbols, and members that have no value there are 0.

    The values that have `intervals` are rounded, and an exact case lies within those.
    """

    families: Families
    formulas: Formulas
    values: Candidate
    intervals: Mapping[str, Enclosure] = field(default_factory=dict)

    def meets(self, formula: Term) -> bool:
        """Whether a formula in the statement's symbols is certainly true here."""
        formula = with_formulas(formula, self.formulas)
        point = self.families.point({**self.values, **self.intervals}, formula.symbols)
        return evaluate(formula, point, steps=_STEPS) is Truth.TRUE

    def described(self, symbols: frozenset[Symbol]) -> dict[str, str]:
        """The values of these symbols in the claim language. A family's members that are left out are 0."""
        names = {known.name for known in symbols}
        shown: Candidate = {known.name: 0 for known in symbols if not known.arity}
        for written, value in self.values.items():
            name = written if written.partition("[")[0] in names else written.removeprefix("_")
            if name.partition("[")[0] in names and (isinstance(value, Term) or value != 0):
                shown[name] = value
        general = {
            show(target): show(filled_in(value, self.values, symbols | target.symbols))
            for target, value in self.formulas
            if value is not ZERO
        }
        near = {name: format_decimal(it.lower) for name, it in self.intervals.items() if name in shown}
        return texts(shown) | near | general


def find_case(
    given: Sequence[Term], formulas: Formulas, total: frozenset[Symbol], effort: int, budget: Budget
) -> Case | None:
    """A case in which all the given formulas hold, and some families are as `formulas` say.

    The definitions of the `total` families are known to have a value at every index.
    """
    rough = None
    with suppress(OutOfTime, Rejected, RecursionError):
        given = witnessed([with_formulas(part, formulas) for part in given])
        rough = _find_roughly(given, formulas, total, budget.part(budget.left / 4)) if effort else None
        for shape, shaped in _shapes(given, effort):
            # A guess at the formulas is right at once or not at all, and a rough case is hard to better.
            if case := _find(shaped, (*formulas, *shape), total, 0 if shape or rough else effort, budget):
                return case
    return rough


def _find_roughly(
    given: list[Term], formulas: Formulas, total: frozenset[Symbol], budget: Budget
) -> Case | None:
    """A case in which equations are solved numerically."""
    families = Families(Statement("case", tuple(given), (), FALSE))
    has_equations = any(node.op == "==" for node in subterms(make("and", *families.given)))
    if has_equations and families.definitions.keys() <= total:
        with suppress(OutOfTime, Rejected):
            for values in solutions(families.given, families.definitions, 0, budget, rough=True):
                if intervals := enclosed(families, values, budget):
                    return Case(families, formulas, values, intervals)
    return None


def _shapes(given: list[Term], effort: int) -> Iterator[tuple[Formulas, list[Term]]]:
    """The hypotheses as they are, and then with formulas for the families that they tie at every index."""
    yield (), given
    forward = list(recursions(given))
    yield from (((), way) for way in forward)
    for base in map(tuple, [given, *forward[:1]]):
        options = templates(Families(Statement("", base, (), FALSE)))
        ranked = sorted(islice(product(*[range(len(each)) for each in options]), 5000), key=sum)
        for ranks in ranked[: _TEMPLATES[effort]] if options else ():
            shape = tuple(each[rank] for each, rank in zip(options, ranks, strict=True))
            yield shape, [with_formulas(part, shape) for part in base]


def _find(
    given: Sequence[Term], formulas: Formulas, total: frozenset[Symbol], effort: int, budget: Budget
) -> Case | None:
    statement = Statement("case", tuple(given), (), FALSE)
    families = Families(statement)
    if not has_families(statement) and (point := point_meeting(statement, budget, effort)) is not None:
        return Case(families, formulas, point)
    doubts = 0
    for values in solutions(families.given, families.definitions, effort, budget):
        budget.spend("confirmation", len(values) + sum(formula.size for formula in given))
        if (unsettled := _unsettled(families, values, total, budget)) is None:
            continue
        if all(_is_proved(formula, families, values, budget) for formula in unsettled):
            return Case(families, formulas, values)
        if (doubts := doubts + 1) > 2 * effort:
            break
    return None


def _unsettled(
    families: Families, values: Candidate, total: frozenset[Symbol], budget: Budget
) -> list[Term] | None:
    """What evaluation leaves in doubt, or None if it shows that a hypothesis fails."""
    left = []
    numbers = [value * 0 <= 0 for value in values.values() if isinstance(value, Term)]
    for part in [*numbers, *conjuncts(make("and", *families.given))]:
        if Truth.TRUE not in (truth := families.truth(part, values, budget, _STEPS)):
            return None
        left += [] if truth is Truth.TRUE else [part]
    doubted = [
        it for family, it in zip(families.definitions, families.defining, strict=True) if family not in total
    ]
    return [*left, *[need for need in map(defined, doubted) if need is not TRUE]]


def _is_proved(formula: Term, families: Families, values: Candidate, budget: Budget) -> bool:
    """Whether the kernel accepts that a formula holds at the values. It may use the definitions."""
    kept = frozenset(families.definitions)
    if not kept.isdisjoint(formula.symbols):
        # As a premise, a definition must be shown to have a value. As a hypothesis it would be taken to.
        formula = implies(make("and", *families.defining), formula)
    statement = Statement("case", (), (), filled_in(formula, values, kept))
    return theorem_of(statement, budget.part(budget.left / 3)) is not None
