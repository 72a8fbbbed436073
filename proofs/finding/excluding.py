"""Choosing the points at which to instantiate a statement, so as to prove that no better value works.

These points are the witnesses. For `x^2 <= c*x` on `0 <= x <= 2`, the witness x = 2 rules out every c < 2.
`evidence.py` makes the proof.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from types import MappingProxyType
from typing import NamedTuple

from flint import fmpq

from deltaphi.proofs.evaluation import Evaluator
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.finding import equations
from deltaphi.proofs.finding.cuts import Cut, simple_shares
from deltaphi.proofs.finding.estimating import Estimate
from deltaphi.proofs.finding.evidence import Facts, Witness, folded
from deltaphi.proofs.finding.guessing import numbers_of
from deltaphi.proofs.finding.regions import BITS
from deltaphi.proofs.finding.task import Task, Values
from deltaphi.proofs.finding.writing import briefly
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.terms import ONE, Term, fresh, make, number, substitute
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.refuter.problem import exact

_PLAN_SECONDS, _MOST_WITNESSES = 2.5, 40
_NEAR = Fraction(1, 16)  # Objectives within this of the best have witnesses that move with them.


class Exclusion(NamedTuple):
    """Witnesses, and the certificates that the excluded values fail at them."""

    witnesses: Sequence[Witness]
    certificates: tuple[str, ...]

    @property
    def cases(self) -> tuple[dict[str, str], ...]:
        """The witnesses in the claim language, each with its sizes."""
        cases = [
            {name: str(size) for name, size in it.demand.sizes}
            | {name.value.name: briefly(value) for name, value in it.point.items()}
            for it in self.witnesses
        ]
        return tuple(case for count, case in enumerate(cases) if case and case not in cases[:count])


class _Plan(NamedTuple):
    """Witnesses for the objectives that meet some formulas. `limits` hold the variable `small`."""

    supposed: Sequence[Term]
    witnesses: Sequence[Witness]
    limits: Sequence[Witness] = ()
    renaming: Values | None = None
    meaning: Mapping[Term, Term] = MappingProxyType({})  # The inverse of the renaming.
    with_case: bool = False


class Excluder:
    """Proofs that the values in some range do not work. It has an estimate for each sample of parameters."""

    def __init__(self, task: Task, estimates: Sequence[Estimate], budget: Budget) -> None:
        self.task, self.estimates, self.budget = task, estimates, budget
        self.objective = task.aim.objective
        formulas = [it.claim for it in (task.statement, *task.steps)] + list(task.statement.given)
        self.small, self.gain = (
            fresh(name, False, *formulas, *task.aim.unknowns, *task.aim.parameters)
            for name in ("small", "gain")
        )

    def better_than(self, best: Term, values: Values, or_equal: bool = False) -> Exclusion | None:
        """Try to prove that no objective better than `best` works, nor `best` itself if `or_equal`.

        `values` holds the exact values of those unknowns that have been found.
        """
        lead = self.task.sign * (best - self.objective)
        strict = ">" if self.task.aim.greatest else "<"
        op = f"{strict}=" if or_equal else strict
        return self._first(self._plans(make(op, self.objective, best), lead, best, values, or_equal))

    def everything(self) -> Exclusion | None:
        """Try to prove that no values of the unknowns work."""
        cuts = self.estimates[0].cuts
        size = 1 + make("+", *[unknown**2 for unknown in self.task.aim.unknowns])
        moving = [cut for cut in reversed(cuts) if cut.extreme][:2]
        plans = [[_Plan([], self._plain(cuts), with_case=self._may_be_empty)]]
        for small in (1 / (2 * size), 1 / (2 * size) ** 2, make("exp", -size)) if moving else ():
            plans += [
                [_Plan([], [*self._plain(it for it in cuts if not it.place), _witness(cut, {}, small)])]
                for cut in moving
            ]
        return self._first(plans)

    @property
    def _may_be_empty(self) -> bool:
        """Whether the hypotheses mention an unknown, so that some values may leave no case at all."""
        unknowns = {unknown.value for unknown in self.task.aim.unknowns}
        return any(unknowns & given.symbols for given in self.task.domain)

    def _first(self, options: Iterable[Sequence[_Plan]]) -> Exclusion | None:
        """Carry out each list of plans in turn. Gives the evidence of the first whose plans all succeed."""
        with suppress(OutOfTime):
            for plans in options:
                certificates = []
                for plan in plans:
                    self.budget.check()
                    if (certificate := self._carry_out(plan)) is None:
                        break
                    certificates.append(certificate)
                else:
                    used = [
                        _moved(it, plan.meaning) for plan in plans for it in (*plan.witnesses, *plan.limits)
                    ]
                    return Exclusion([it for it in used if not it.demand.is_hint], tuple(certificates))
        return None

    def _carry_out(self, plan: _Plan) -> str | None:
        budget = self.budget.part(_PLAN_SECONDS)
        facts = Facts(self.task, plan.supposed, budget, plan.renaming)
        # Values a little off the best show which derivative is not always 0.
        numbers = self.estimates[0].values
        moved = {
            name: value + fmpq(1, 1013 + 7 * place) for place, (name, value) in enumerate(numbers.items())
        }
        with suppress(Rejected):
            if plan.with_case:
                facts.add_case()
            for witness in plan.witnesses:
                facts.add(witness)
            if all(facts.add_limit(witness, self.small, Evaluator(moved, BITS)) for witness in plan.limits):
                return facts.contradiction(budget)
        return None

    def _plans(
        self, better: Term, lead: Term, best: Term, values: Values, or_equal: bool
    ) -> Iterator[list[_Plan]]:
        standing = self._plain(cut for cut in self.estimates[0].cuts if not cut.place)
        tight = list(self._tight(values))
        plain = [witness for cut, witness in tight if not cut.extreme]
        limits = [witness for cut, witness in tight if cut.extreme]
        if jumps := [] if self.task.aim.parameters else self._failing(best, or_equal):
            yield [_Plan([better], [*standing, *jumps])]
        if tight:
            yield [_Plan([better], [*standing, *plain], limits)]
        if self._may_be_empty and not limits:
            yield [_Plan([better], [*standing, *plain], with_case=True)]
        if limits and not values and not or_equal:
            close = [_moved(witness, {self.small: number(Fraction(1, 10**16))}) for witness in limits]
            yield [_Plan([better], [*standing, *plain, *close])]
        if any(unknown.integer for unknown in self.task.aim.unknowns) or not limits:
            others = self._plain(cut for one in self.estimates for cut in one.cuts if not cut.extreme)
            if not tight or len(self.task.aim.unknowns) > 1:
                marked = self._plain(
                    cut for one in self.estimates for cut in (*one.marked, *one.cuts) if not cut.free
                )
                if any(unknown.integer for unknown in self.task.aim.unknowns):
                    yield [_Plan([better], [*plain, *marked], limits)]
                yield [_Plan([better], [*plain, *others], limits)]
        if not tight or self.objective.integer:
            return
        renaming, meaning = {self.objective: best - self.task.sign * self.gain}, {self.gain: lead}
        # Close to the best, the witnesses move with the objective. Further off, they stay where they got to.
        scale = 1 + make("+", *[parameter**2 for parameter in self.task.aim.parameters])
        shares = [
            self.gain / scale,
            self.gain / (64 * scale),
            (self.gain / scale) ** 2,
            make("exp", -4 / self.gain),
        ]
        reaches = [number(_NEAR), _NEAR / scale, _NEAR / scale**2][: 3 if self.task.aim.parameters else 1]
        for small, reach in [(it, reaches[0]) for it in shares] if limits else [(ONE, it) for it in reaches]:
            near = [*plain, *[_moved(witness, {self.small: small}) for witness in limits]]
            edge = {self.objective: best - self.task.sign * reach, self.gain: reach}
            window = [self.gain >= 0 if or_equal else self.gain > 0, self.gain <= reach]
            far = _Plan([lead > reach], [*standing, *[_moved(witness, edge) for witness in near]])
            yield [_Plan(window, [*standing, *near], (), renaming, meaning), far]

    def _tight(self, values: Values) -> Iterator[tuple[Cut, Witness]]:
        """The binding cuts, at their exact points if those can be found."""
        seen: list[object] = []
        for one in self.estimates:
            if len(values) > 1 and (numbers := numbers_of(values, one.values)) is not None:
                one = one.at(numbers)
            rough = any(
                cut.place[axis].share.q > 60
                for cut in one.tight
                for axis in cut.free
                if axis not in cut.extreme
            )
            exactly = (
                equations.solve(self.task, one.values, one.tight, values, self.budget)
                if rough and values
                else None
            )
            shapes = []
            for count, cut in enumerate(one.tight):
                witness = _witness(cut, exactly.shares[count] if exactly else {}, self.small)
                shape = (cut.requirement, [slot[:2] for slot in cut.place])
                if shape not in seen:
                    shapes.append(shape)
                    yield cut, witness
            seen += shapes

    def _failing(self, best: Term, or_equal: bool) -> list[Witness]:
        """For a lone unknown, a simple cut that fails just past the best, at a point that stays put."""
        one, name = self.estimates[0], self.objective.value.name
        if len(self.task.aim.unknowns) > 1 or best.op != "number":
            return []
        gain = 0 if or_equal else 1 if self.objective.integer else Fraction(1, 10**20)
        beyond = best.value - self.task.sign * gain
        numbers = {name: exact(beyond)}
        for cut in sorted((*one.tight, *one.cuts), key=lambda cut: len(cut.free))[:_MOST_WITNESSES]:
            if one.gauge.passes(cut, numbers):
                continue
            for axis in cut.free:
                slot = cut.place[axis]
                for share in (*simple_shares(slot), *_roundings(slot.share)):
                    if not one.gauge.passes(
                        other := cut.with_slot(axis, slot._replace(share=share)),
                        {name: exact(best.value)} if cut.extreme else numbers,
                    ):
                        cut = other
                        break
            at_best = not one.gauge.passes(cut, {name: exact(best.value)})
            if at_best or not one.tight:
                point = cut.requirement.region.terms(cut.place, {})
                witness = Witness(cut.requirement.demand, cut.requirement.part, point)
                return [_moved(witness, {self.objective: best if at_best else number(beyond)})]
        return []

    def _plain(self, cuts: Iterable[Cut]) -> list[Witness]:
        """The newest of some cuts, at points that are simple or else rounded."""
        witnesses: list[Witness] = []
        for cut in reversed(list(cuts)):
            if (witness := _witness(cut, {}, number(Fraction(1, 10**6)))) not in witnesses:
                witnesses.append(witness)
        return witnesses[:_MOST_WITNESSES]


def _roundings(share: fmpq) -> Iterator[fmpq]:
    """Ever longer decimals near a share."""
    for digits in (2, 4, 7, 10, 13, 16):
        yield from (
            it
            for it in (fmpq((share * 10**digits).ceil(), 10**digits), fmpq(10**digits))
            if it < 1 or share > 1
        )


def _witness(cut: Cut, shares: dict[int, Term], small: Term) -> Witness:
    rounded = {axis: number(fraction(cut.place[axis].share).limit_denominator(10**7)) for axis in cut.free}
    point = cut.requirement.region.terms(cut.place, rounded | shares | cut.approach(small))
    return _moved(Witness(cut.requirement.demand, cut.requirement.part, point), {})


def _moved(witness: Witness, values: Mapping[Term, Term]) -> Witness:
    return witness._replace(
        point={name: folded(substitute(it, values)) for name, it in witness.point.items()}
    )
