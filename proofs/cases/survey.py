"""Searching for cases until every need of a statement is met or excused.

A need for two members of a range is excused if the hypotheses without a sum or a quantifier forbid it. For
example, `n <= 1` excuses the need for two members of `1..n`.
"""

from collections.abc import Sequence
from dataclasses import replace

from deltaphi.proofs.cases.collapse import Collapse, collapse, vanishing
from deltaphi.proofs.cases.hints import Hints
from deltaphi.proofs.cases.needs import Need, Range, needs
from deltaphi.proofs.cases.proving import plain_part, theorem_of
from deltaphi.proofs.cases.searching import Case, find_case
from deltaphi.proofs.cases.shaping import Formulas, of_example
from deltaphi.proofs.cases.updates import idle_updates
from deltaphi.proofs.cases.zeros import Quantity, quantities
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import Symbol, Term, make
from deltaphi.proofs.language.outline import Example
from deltaphi.proofs.language.printing import show
from deltaphi.proofs.language.slips import gives_a_value
from deltaphi.proofs.prover.budget import Budget

_EXCUSE_SECONDS = (0.05, 0.3, 0.3)
_ZERO_SECONDS = 1.0
_ROUNDED = "the decimals of the case are rounded; an exact case was shown to lie beside them"


class Survey:
    """The cases found so far, and the needs that are still `missing`.

    `total` are the defined families that are known to have a value at every index. If the cases are `waived`,
    none is needed, though hypotheses that contradict each other outright still collapse.
    """

    def __init__(
        self,
        statement: Statement,
        examples: Sequence[Example] = (),
        total: frozenset[Symbol] = frozenset(),
        waived: bool = False,
    ) -> None:
        self.statement = statement
        self.missing = [Need(required=False)] if waived else [*needs(statement), *idle_updates(statement)]
        self._waived = waived
        self._given, self._total = (*statement.given, *statement.trusted), total
        self._scope = make("and", statement.claim, *self._given)
        self._cases: list[Case] = []
        self._unused = list(examples)  # The examples that have given no case yet.
        self._starts: dict[Example, tuple[list[Term], Formulas]] = {}
        self._faults: dict[Example, str] = {}
        for example in examples:
            try:
                self._starts[example] = of_example(example, self._scope)
            except Rejected as error:
                self._faults[example] = str(error)

    @property
    def points(self) -> tuple[dict[str, str], ...]:
        """The cases, with their values in the claim language."""
        return tuple(case.described(self._scope.symbols) for case in self._cases)

    @property
    def suffices(self) -> bool:
        """Whether the cases are those that `proved` needs."""
        return not any(need.required for need in self.missing)

    def advance(self, effort: int, budget: Budget) -> None:
        """Search with one effort, 0 to 2: from each example, for all sizes at once, then need by need."""
        for example, start in self._starts.items():
            for wanted in dict.fromkeys([self._sizes(), ()]) if example in self._unused else ():
                if self._seek(wanted, start, effort, budget.part(budget.left / 2)):
                    self._unused.remove(example)
                    break
        unaided: tuple[list[Term], Formulas] = ([], ())
        if not self._cases and (sizes := self._sizes()):
            self._seek(sizes, unaided, effort, budget.part(budget.left / 2))
        # The need of any case at all comes last, since a case for another meets it too.
        for need in sorted(
            self.missing, key=lambda need: (not need.conditions, not need.required, len(need.path))
        ):
            if need.update is not None and need.update.op == "==":
                continue  # The sides of an equation differ in no case.
            if need in self.missing and (left := self._after_excuses(need, effort, budget)) is not None:
                for start in (unaided, *[it for key, it in self._starts.items() if key not in self._unused]):
                    if left in self.missing and self._seek(
                        left.conditions, start, effort, budget.part(budget.left / 2)
                    ):
                        self.missing = [other for other in self.missing if other != left]

    def _sizes(self) -> tuple[Term, ...]:
        return tuple(need.conditions[0] for need in self.missing if need.range and not need.path)

    def _seek(
        self, conditions: Sequence[Term], start: tuple[list[Term], Formulas], effort: int, budget: Budget
    ) -> bool:
        case = find_case([*self._given, *start[0], *conditions], start[1], self._total, effort, budget)
        if case is not None:
            self._cases.append(case)
            self.missing = [need for need in self.missing if not case.meets(need.formula)]
        return case is not None

    def _after_excuses(self, need: Need, effort: int, budget: Budget) -> Need | None:
        """The need itself or, if it is excused, what remains of it: a need for one member, or None.

        It is excused if the hypotheses without a sum or a quantifier forbid its range two members.
        """
        if need.range is None or need.members < 2:
            return need
        if need.is_backward and not self._is_meant(need.range):
            return need
        if (
            theorem_of(plain_part(*self._given, *need.conditions), budget.part(_EXCUSE_SECONDS[effort]))
            is None
        ):
            return need
        left = replace(need, members=1) if need.range.claimed and need.required else None
        self.missing = [other for other in self.missing if other != need] + ([left] if left else [])
        if left and any(case.meets(left.formula) for case in self._cases):
            self.missing.remove(left)
            return None
        return left

    def _is_meant(self, backward: Range) -> bool:
        """Whether a range that looks reversed is taken to be deliberate.

        It is if the claim gives a value, or if its mirror image occurs too, as `n + 1..0` does beside `1..n`
        in a sum from sympy.
        """
        mirror = normal(backward.high + 1), normal(backward.low - 1)
        ranges = [need.range for need in needs(self.statement) if need.range]
        return gives_a_value(self.statement.claim) or any(
            (normal(low), normal(high)) == mirror for low, high, _ in ranges
        )

    def collapse(self, hints: Hints, budget: Budget) -> Collapse | None:
        """A proof that no case can meet one of the missing needs, or None.

        The most basic fault is tried first: that a range is empty, before that it never has two members.
        """
        suspects = []
        for need in list(self.missing):
            if (left := self._after_excuses(need, 2, budget)) is not None:
                weaker = replace(left, members=min(left.members, 1))
                met = any(case.meets(weaker.formula) for case in self._cases) or (
                    weaker != left
                    and self._seek(weaker.conditions, ([], ()), 0, budget.part(budget.left / 10))
                )
                suspects += [left] if met else [weaker, left]
        suspects = sorted(
            dict.fromkeys(suspects), key=lambda need: (need.update is not None, need.members, len(need.path))
        )
        for share in (0.25, 1.0):
            turn = budget.part(share * budget.left)
            for place, need in enumerate(suspects):
                part = turn.part(turn.left / min(len(suspects) - place, 3))
                if found := collapse(self.statement, need, hints, part):
                    return found
        return None

    def vanishing(self, hints: Hints, budget: Budget) -> Collapse | None:
        """A proof that the hypotheses force a quantity to be 0, as it is in every case so far, or None."""

        def still_zero(listed: list[Quantity], cases: Sequence[Case | None]) -> list[Quantity]:
            return [one for one in listed if not any(case and case.meets(one.varies) for case in cases)]

        budget = budget.part(_ZERO_SECONDS)
        suspects = still_zero([] if self._waived else quantities(self.statement), self._cases)
        suspects = [one for one in suspects if any(case.meets(one.exists) for case in self._cases)]
        while suspects:
            first, *suspects = suspects
            case = find_case([*self._given, first.varies], (), self._total, 0, budget.part(budget.left / 4))
            if case is None and (
                found := vanishing(self.statement, first, hints, budget.part(budget.left / 2))
            ):
                return found
            suspects = still_zero(suspects, [case])
        return None

    def remarks(self, budget: Budget) -> list[str]:
        """Whether a case is rounded, and what is wrong with each example that gave no case."""
        return [_ROUNDED for case in self._cases if case.intervals][:1] + [
            f"the example {example.text} gives no case: {self._fault(example, budget)}"
            for example in self._unused
        ]

    def _fault(self, example: Example, budget: Budget) -> str:
        if example in self._faults:
            return self._faults[example]
        equations, formulas = self._starts[example]
        for count, given in enumerate(self._given, 1):
            if not find_case([*self._given[:count], *equations], formulas, self._total, 0, budget):
                return f"no way was found to meet {show(given, self._scope)}"
        return "it was not confirmed in time"

    def request(self, where: str) -> str:
        """The note for a claim that has a certificate but lacks a case. `where` says how to give one."""
        need = next(need for need in self.missing if need.required)
        wanted = "that meets them" if not need.conditions else f"in which they hold and {need}"
        return f"the claim follows from the hypotheses, but no case was found {wanted}; give one with {where}"
