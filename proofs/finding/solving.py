"""The order of the work: estimate, guess exact values, prove that they work, and rule out better ones."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from deltaphi.proofs.evaluation import enclose
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.finding import formulas
from deltaphi.proofs.finding.cuts import Cut
from deltaphi.proofs.finding.estimating import Ending, Estimate, estimate
from deltaphi.proofs.finding.excluding import Excluder, Exclusion
from deltaphi.proofs.finding.guessing import decimals, fits, guesses, last_place
from deltaphi.proofs.finding.regions import BITS
from deltaphi.proofs.finding.requirements import requirements
from deltaphi.proofs.finding.results import Found, Outcome
from deltaphi.proofs.finding.task import Task, Values
from deltaphi.proofs.finding.trials import Trial, try_claim, written
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.terms import Term, number
from deltaphi.proofs.language import parse_term
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.verdicts import Verdict, list_values
from deltaphi.reference.numbers import Enclosure, format_decimal
from deltaphi.reference.numbers.precision import precision

Attempt = Callable[[Task, Values, Budget], Trial]

_SIZES = (4, 10, 20)  # How many sizes of a statement with families are written out, at first and on failure.
_RESTARTS, _MOST_GUESSES = 6, 3
_DIGITS = (12, 7, 3)  # Those of the decimals that are tried, if no closed form is proved.
_FIRST_SAMPLES, _MORE_SAMPLES = 4, (6, 9, 13)


def findings(task: Task, attempt: Attempt, budget: Budget) -> Iterator[Found]:
    """Results as they are reached. Each is right, and replaces the one before."""
    with precision(BITS), suppress(OutOfTime, Rejected):
        yield from _Solver(task, attempt, budget).run()


class _Missed(Exception):
    """A value was refuted by a case that the estimate did not know."""

    def __init__(self, witness: dict[str, str]) -> None:
        self.witness = witness


class _Solver:
    def __init__(self, task: Task, attempt: Attempt, budget: Budget) -> None:
        self.task, self.attempt, self.budget = task, attempt, budget
        self.objective, self.name = task.aim.objective, task.aim.objective.value.name
        self.needs = requirements(task, _SIZES[0], budget)
        self.estimates: list[Estimate] = []
        self.more: list[Cut] = []

    def run(self) -> Iterator[Found]:
        for restart in range(1, _RESTARTS):
            try:
                yield from self._formula() if self.task.aim.parameters else self._constant()
                return
            except _Missed as missed:
                self._learn(missed.witness, restart)

    def _learn(self, witness: dict[str, str], restart: int) -> None:
        """Take up a case that the refuter found, and larger sizes."""
        if any(need.demand.source for need in self.needs):
            self.needs = requirements(self.task, _SIZES[min(restart, len(_SIZES) - 1)], self.budget)
        point = {name: parse_term(value) for name, value in witness.items()}
        for need in self.needs:
            if all(point.get(name) is number(size) for name, size in need.demand.sizes):
                self.more.append(Cut(need, need.region.locate(point, self.estimates[0].values)))

    def _try(self, values: Values, *, tight: bool = False) -> tuple[Found, Trial]:
        """The verdict at some values. Unless they may be too `tight`, a refutation restarts the search."""
        trial = self.attempt(self.task, values, self.budget)
        if trial.witness is not None and not tight:
            raise _Missed(trial.witness)
        proved = trial.verdict is Verdict.PROVED
        texts = {show(unknown): written(value) for unknown, value in values.items()}
        return Found(
            trial.verdict,
            Outcome.WORKS if proved else Outcome.UNKNOWN,
            texts,
            note="no better value was found, but none is ruled out" if proved else trial.note,
            assumptions=trial.assumptions,
            certificate=trial.certificate if proved else None,
            text=trial.text,
        ), trial

    def _excluder(self, seconds: float = 6) -> Excluder:
        return Excluder(self.task, self.estimates, self.budget.part(seconds))

    def _constant(self) -> Iterator[Found]:
        earlier = self.estimates[0] if self.estimates else None
        found = estimate(
            self.task, self.needs, {}, self.budget.part(self.budget.left * 0.7), earlier, self.more
        )
        self.estimates = [found]
        if found.ending is Ending.IMPOSSIBLE:
            yield self._impossible()
            return
        if found.ending is Ending.UNBOUNDED:
            yield from self._unbounded(found)
            return
        yield Found(
            note=f"the best {self.name} seems to be about {format_decimal(fraction(found.values[self.name]))}"
        )
        strict = any(cut.requirement.strict for cut in found.cuts) or bool(self.task.limits)
        unproved: list[Values] = []
        with suppress(OutOfTime):
            share = self.budget.part(self.budget.left / 2)
            for values in islice(guesses(self.task, self.needs, found, share), _MOST_GUESSES):
                result, _ = self._try(values, tight=strict)
                if result.verdict is Verdict.PROVED:
                    yield result
                    yield self._sharpened(result, values)
                    return
                unproved.append(values)
                if result.verdict is Verdict.UNKNOWN:
                    yield replace(
                        result, note=f"these values seem best, but were not proved{_because(result)}"
                    )
                    break
        yield from self._approximately(found, unproved)

    def _approximately(self, found: Estimate, unproved: Sequence[Values]) -> Iterator[Found]:
        """Decimals that work, and how near to the best they are."""
        for digits in _DIGITS:
            self.budget.check()
            values = decimals(self.task, found, digits)
            result, _ = self._try(values, tight=len(values) > 1 and digits != _DIGITS[-1] and bool(self.more))
            if result.verdict is Verdict.PROVED:
                break
        else:
            if not unproved:
                yield replace(
                    result, note=f"these values seem near the best, but were not proved{_because(result)}"
                )
            return
        yield result
        near = fraction(found.values[self.name])
        simple = [it for it in [near.limit_denominator(100)] if abs(it - near) < 1e-7]
        for limit, known in [(it[self.objective], it) for it in unproved[:1]] or [
            (number(it), {}) for it in simple
        ]:
            if exclusion := self._excluder(3).better_than(limit, known, or_equal=True):
                note = f"neither {self.name} = {written(limit)} nor any better value works"
                yield self._bounded(
                    replace(result, outcome=Outcome.NOT_ATTAINED, note=note), values, limit, exclusion
                )
                return
        seems = (
            f"the best value seems to be {written(unproved[0][self.objective])}, but that was not proved"
            if unproved
            else "no closed form was found"
        )
        yield self._enclosed(replace(result, note=seems), values)

    def _sharpened(self, result: Found, values: Values) -> Found:
        best = values[self.objective]
        if exclusion := self._excluder().better_than(best, values):
            return self._bounded(replace(result, outcome=Outcome.BEST, note=None), values, best, exclusion)
        return result if self.task.aim.parameters else self._enclosed(result, values)

    def _enclosed(self, result: Found, values: Values) -> Found:
        """The result with bounds, if a decimal a little better than the estimate is ruled out."""
        cost = self.task.sign * fraction(self.estimates[0].values[self.name])
        for digits in _DIGITS[:2]:
            unit = last_place(cost, digits)
            limit = number(self.task.sign * math.floor(cost / unit - Fraction(1, 2)) * unit)
            if exclusion := self._excluder(4).better_than(limit, {}):
                note = result.note if "ruled out" not in (result.note or "") else "no better value was found"
                return self._bounded(replace(result, note=note), values, limit, exclusion)
        return result

    def _bounded(self, result: Found, values: Values, limit: Term, exclusion: Exclusion) -> Found:
        """The result with the evidence that nothing beyond the limit works."""
        ends = [] if self.task.aim.parameters else [enclose(it, {}) for it in (limit, values[self.objective])]
        known = [end for end in ends if end is not None]
        bounds = (
            Enclosure(min(it.lower for it in known), max(it.upper for it in known)) if known[1:] else None
        )
        return replace(result, bounds=bounds, witnesses=exclusion.cases, sharpness=exclusion.certificates)

    def _impossible(self) -> Found:
        if exclusion := self._excluder(10).everything():
            note = "no values work: any choice fails, or leaves no case"
            return Found(
                Verdict.REFUTED,
                Outcome.IMPOSSIBLE,
                witnesses=exclusion.cases,
                note=note,
                sharpness=exclusion.certificates,
            )
        return Found(note="no values seem to work, but that was not proved")

    def _unbounded(self, found: Estimate) -> Iterator[Found]:
        """Values that work, and a proof that the objective may be as much better as one likes."""
        yield Found(note=f"{self.name} seems to have no bound, but that was not proved")
        start = number(-self.task.sign * 1000)
        held = estimate(
            self.task, self.needs, {self.name: int(start.value)}, self.budget, replace(found, values={})
        )
        values = {
            it: number(fraction(held.values[it.value.name]).limit_denominator(100))
            for it in self.task.aim.unknowns
        }
        result, _ = self._try(values)
        if result.verdict is not Verdict.PROVED:
            return
        yield replace(result, note=f"{self.name} seems to have no bound, but that was not proved")
        beyond = self.objective >= start if self.task.aim.greatest else self.objective <= start
        if not self.task.steps:
            trial = try_claim(self.task, values | {self.objective: self.objective}, self.budget, [beyond])
            if trial.verdict is Verdict.PROVED:
                yield replace(result, outcome=Outcome.UNBOUNDED, note=f"every {show(beyond)} works")

    def _formula(self) -> Iterator[Found]:
        self.estimates, samples, tried = [], formulas.samples(self.task), list[Values]()
        for count in (_FIRST_SAMPLES, *_MORE_SAMPLES):
            for sample in islice(samples, 2 * count):
                found = estimate(self.task, self.needs, sample, self.budget, None, self.more)
                where = list_values({name: format_decimal(fraction(value)) for name, value in sample.items()})
                if found.ending is Ending.IMPOSSIBLE:
                    yield Found(note=f"no values seem to work at {where}; a hypothesis may rule that out")
                    return
                self.estimates += [found] * (found.ending is not Ending.UNBOUNDED)
                if len(self.estimates) >= count:
                    break
            if not self.estimates:
                yield Found(note=f"{self.name} seems to have no bound, or the parameters no values")
                return
            yield Found(note="no formula was found" + _such_as(self.estimates[0], self.task))
            for values in self._candidates():
                if values not in tried and all(fits(self.task, values, one) for one in self.estimates):
                    tried.append(values)
                    result, trial = self._try(values, tight=True)
                    if result.verdict is Verdict.PROVED:
                        yield result
                        yield self._sharpened(result, values)
                        return
                    if result.verdict is Verdict.UNKNOWN:
                        yield replace(
                            result, note=f"these values seem best, but were not proved{_because(result)}"
                        )
                        return
                    samples = formulas.after(self.task, trial.witness or {}, samples)

    def _candidates(self) -> Iterator[Values]:
        yield from formulas.solved(self.task, self.estimates, self.budget)
        if (values := formulas.fitted(self.task, self.estimates)) is not None:
            yield values


def _because(result: Found) -> str:
    return f": {result.note}" if result.note else ""


def _such_as(found: Estimate, task: Task) -> str:
    texts = {name: format_decimal(fraction(value)) for name, value in found.values.items()}
    where = list_values({it.value.name: texts[it.value.name] for it in task.aim.parameters})
    name = task.aim.objective.value.name
    return f"; at {where}, the best {name} seems to be {texts[name]}"
