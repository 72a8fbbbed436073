"""The main loop of `find`: estimate, guess exact values, prove that they work, rule out better ones."""

import math
from collections.abc import Callable, Generator, Iterator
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
from deltaphi.proofs.finding.guessing import (
    decimals,
    fits,
    guesses,
    last_place,
    rounded_up,
    simple_helpers,
    simple_limits,
)
from deltaphi.proofs.finding.regions import BITS
from deltaphi.proofs.finding.requirements import requirements
from deltaphi.proofs.finding.results import Found, Outcome
from deltaphi.proofs.finding.semidefinite import hardest
from deltaphi.proofs.finding.task import Task, Values
from deltaphi.proofs.finding.trials import Trial, work_throughout
from deltaphi.proofs.finding.writing import written
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.terms import Term, make, number
from deltaphi.proofs.language import parse_term
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.verdicts import Verdict, list_values
from deltaphi.reference.numbers import Enclosure, format_decimal
from deltaphi.reference.numbers.precision import precision

Attempt = Callable[[Task, Values, Budget], Trial]

_SIZES = (4, 10, 20)  # How many sizes of a statement with families are written out, at first and on failure.
_RESTARTS, _MOST_GUESSES = 6, 3
_DIGITS = (12, 7, 3)  # Those of the decimals that are tried, if no closed form is proved.
_WHOLE_RUN_SECONDS = 10
_BOUND_DIGITS = 25
_FIRST_SAMPLES, _MORE_SAMPLES = 4, (6, 9, 13)


def findings(task: Task, attempt: Attempt, budget: Budget) -> Generator[Found, None, None]:
    """Yield results as the search progresses. Each is valid by itself, and supersedes the one before."""
    with precision(BITS), suppress(OutOfTime, Rejected):
        result = Found()
        for result in _Solver(task, attempt, budget).run():
            yield result
        if (task.hints or task.single_steps) and result.outcome is Outcome.UNKNOWN:
            yield from _Solver(replace(task, hints=(), single_steps=()), attempt, budget).run()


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
        self.more = [] if task.aim.parameters else list(hardest(task, self.needs, {}, budget))

    def run(self) -> Iterator[Found]:
        for restart in range(1, _RESTARTS):
            try:
                yield from self._formula() if self.task.aim.parameters else self._constant()
                return
            except _Missed as missed:
                self._learn(missed.witness, restart)

    def _learn(self, witness: dict[str, str], restart: int) -> None:
        """Add the refuter's counterexample as a cut, and write out any families at more sizes."""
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
            note="no better value was found" if proved else trial.note,
            assumptions=trial.assumptions,
            certificate=trial.certificate if proved else None,
            text=trial.text,
        ), trial

    def _excluder(self, seconds: float = 6) -> Excluder:
        return Excluder(self.task, self.estimates, self.budget.part(seconds))

    def _estimate(self) -> Estimate:
        earlier, share = next(iter(self.estimates), None), self.budget.part(0.7 * self.budget.left)
        self.estimates = [estimate(self.task, self.needs, {}, share, earlier, self.more)]
        return self.estimates[0]

    def _grows(self, found: Estimate) -> bool:
        """Whether larger sizes of a statement with families ask for a worse objective."""
        if found.ending is Ending.IMPOSSIBLE or self.task.single_steps:
            return False
        if not any(need.demand.source for need in self.needs):
            return False
        for sizes in _SIZES[1:]:
            self.needs, former = requirements(self.task, sizes, self.budget), self.estimates[0]
            if abs(fraction(self._estimate().values[self.name] - former.values[self.name])) < 1e-9:
                return former is not found
        return True

    def _constant(self) -> Iterator[Found]:
        grows, found = self._grows(self._estimate()), self.estimates[0]
        if found.ending is Ending.IMPOSSIBLE:
            yield from self._impossible("no values seem to work, but that was not proved")
            return
        if found.ending is Ending.UNBOUNDED:
            yield from self._unbounded(found)
            return
        near = format_decimal(fraction(found.values[self.name]))
        if grows or found.creeps:
            yield Found(note=f"{self.name} = {near} seems too good, and larger cases seem to ask for more")
            yield from self._beyond(found)
            return
        yield Found(note=f"the best {self.name} seems to be about {near}")
        strict = any(cut.requirement.strict for cut in found.cuts) or bool(self.task.limits)
        unproved: list[Values] = []
        with suppress(OutOfTime):
            options = guesses(self.task, self.needs, found, self.budget.part(self.budget.left / 2))
            for values in islice(options, 0 if found.runs_away else _MOST_GUESSES):
                result, _ = self._try(values, tight=strict)
                if result.verdict is Verdict.PROVED:
                    yield result
                    yield self._sharpened(result, values)
                    return
                unproved.append(values)
                if result.verdict is Verdict.UNKNOWN:
                    yield _unproved(result)
                    break
        yield from self._approximately(found, next(iter(unproved), None))

    def _beyond(self, found: Estimate) -> Iterator[Found]:
        """The best of some simple values that are worse than the estimate."""
        proved = None
        for values in rounded_up(self.task, self.needs, found, self.budget.part(self.budget.left / 2)):
            result, _ = self._try(values, tight=True)
            if result.verdict is Verdict.PROVED:
                yield result
                yield (proved := self._sharpened(result, values))
            if result.verdict is not Verdict.PROVED or (proved and proved.sharp):
                break
        if proved is None:
            yield from self._impossible()

    def _approximately(self, found: Estimate, guess: Values | None) -> Iterator[Found]:
        """Decimals that work, and how near to the best they are. An exact `guess` was not proved."""
        for digits in _DIGITS:
            self.budget.check()
            values = decimals(self.task, found, digits)
            result, _ = self._try(values, tight=len(values) > 1 and digits != _DIGITS[-1] and bool(self.more))
            if result.verdict is Verdict.PROVED:
                break
        else:
            if result.verdict is Verdict.VACUOUS:
                yield from self._impossible("the values that seem to work leave no case")
            elif guess is None:
                yield _unproved(result)
            return
        yield result
        limits = guess or simple_limits(self.task, found)
        if limits and (exclusion := self._excluder(3).better_than(limits[self.objective], guess or {}, True)):
            note = f"neither {self.name} = {written(limits[self.objective])} nor any better value works"
            yield (
                result := self._bounded(replace(result, note=note), values, limits[self.objective], exclusion)
            )
            if self._is_approached(limits, values):
                yield replace(
                    result, outcome=Outcome.NOT_ATTAINED, note=f"{note}, but values ever nearer to it do"
                )
            return
        note = "no closed form was found"
        if guess is not None:
            note = f"{self.name} = {written(guess[self.objective])} seems best, but was not proved"
        yield self._enclosed(replace(result, note=note), values)

    def _is_approached(self, limits: Values, values: Values) -> bool:
        """Whether all values work on the way to the limits. An unknown without a limit goes to infinity."""
        limit, reached = limits[self.objective], values[self.objective]
        left = (self.objective - limit) / (reached - limit)
        path = {
            it: limits[it] + left * (value - limits[it]) if it in limits else value / left
            for it, value in values.items()
            if not it.integer
        }
        ends = (limit < self.objective, self.objective <= reached)
        span = make(
            "and", *((reached <= self.objective, self.objective < limit) if self.task.aim.greatest else ends)
        )
        moving = values | path | {self.objective: self.objective}
        return not self.objective.integer and work_throughout(self.task, moving, span, self.budget)

    def _sharpened(self, result: Found, values: Values) -> Found:
        """Try to prove that no better objective works than that of these proved values, or else bound it."""
        best = values[self.objective]
        if self.task.single_steps and not self.task.aim.parameters:
            # A single step may start from a state that no run reaches, so only whole runs rule values out.
            task = replace(self.task, single_steps=())
            with suppress(OutOfTime):
                whole = _Solver(task, self.attempt, self.budget.part(_WHOLE_RUN_SECONDS))
                whole._estimate()
                return whole._sharpened(result, values)
            return replace(result, note=f"{result.note}; better values are not ruled out")
        # Multipliers that are irrational are found at once or not at all.
        is_hard = len(values) > 1 and best.op != "number" and not best.symbols
        if exclusion := self._excluder(2.5 if is_hard else 6).better_than(best, values):
            return self._bounded(replace(result, outcome=Outcome.BEST, note=None), values, best, exclusion)
        return result if self.task.aim.parameters else self._enclosed(result, values)

    def _enclosed(self, result: Found, values: Values) -> Found:
        """The result with bounds, if a decimal a little better than the estimate is ruled out."""
        cost = self.task.sign * fraction(self.estimates[0].values[self.name])
        for digits in _DIGITS[:2]:
            unit = last_place(cost, digits)
            limit = number(self.task.sign * math.floor(cost / unit - Fraction(1, 2)) * unit)
            if exclusion := self._excluder(4).better_than(limit, {}):
                return self._bounded(result, values, limit, exclusion)
        return replace(result, note=f"{result.note}; better values are not ruled out")

    def _bounded(self, result: Found, values: Values, limit: Term, exclusion: Exclusion) -> Found:
        """The result with the evidence that nothing beyond the limit works."""
        ends = [] if self.task.aim.parameters else [enclose(it, {}) for it in (limit, values[self.objective])]
        known = [end for end in ends if end is not None]
        bounds = (
            Enclosure(min(it.lower for it in known), max(it.upper for it in known)) if known[1:] else None
        )
        if bounds is not None and not bounds.is_exact:
            unit = last_place(bounds.upper, _BOUND_DIGITS)
            bounds = Enclosure(math.floor(bounds.lower / unit) * unit, math.ceil(bounds.upper / unit) * unit)
        return replace(result, bounds=bounds, witnesses=exclusion.cases, sharpness=exclusion.certificates)

    def _impossible(self, otherwise: str | None = None) -> Iterator[Found]:
        """The proof that no values work. Where none is found, the note `otherwise`, if there is one."""
        if (exclusion := self._excluder(10).everything()) is None:
            if otherwise is not None:
                yield Found(note=otherwise)
            return
        result = Found(
            Verdict.REFUTED, Outcome.IMPOSSIBLE, note="no values work: each choice fails, or leaves no case"
        )
        yield replace(result, witnesses=exclusion.cases, sharpness=exclusion.certificates)

    def _unbounded(self, found: Estimate) -> Iterator[Found]:
        """Values that work, and a proof that the objective may be as much better as one likes."""
        note, start = f"{self.name} seems to have no bound, but that was not proved", -1000 * self.task.sign
        yield Found(note=note)
        values = simple_helpers(
            self.task, self.needs, {self.name: start}, replace(found, values={}), self.budget
        )
        if values is None:
            return
        result, _ = self._try(values)
        if result.verdict is not Verdict.PROVED:
            # With no case at all, any values seem to work.
            yield from [result] if result.verdict is Verdict.VACUOUS else []
            return
        yield replace(result, note=note)
        beyond = self.objective >= start if self.task.aim.greatest else self.objective <= start
        if work_throughout(self.task, values | {self.objective: self.objective}, beyond, self.budget):
            yield replace(
                result, outcome=Outcome.UNBOUNDED, note=f"there is no best value: every {show(beyond)} works"
            )

    def _formula(self) -> Iterator[Found]:
        self.estimates, samples, tried = [], formulas.samples(self.task), list[Values]()
        for count in (_FIRST_SAMPLES, *_MORE_SAMPLES):
            for sample in islice(samples, 2 * count):
                more = [*self.more, *hardest(self.task, self.needs, sample, self.budget)]
                found = estimate(self.task, self.needs, sample, self.budget, None, more)
                where = list_values({name: format_decimal(fraction(value)) for name, value in sample.items()})
                if found.ending is Ending.IMPOSSIBLE:
                    yield Found(note=f"no values seem to work at {where}; a hypothesis may rule that out")
                    return
                if found.ending is Ending.SETTLED:
                    self.estimates.append(found)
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
                        yield _unproved(result)
                        return
                    samples = formulas.after(self.task, trial.witness or {}, samples)

    def _candidates(self) -> Iterator[Values]:
        yield from formulas.solved(self.task, self.estimates, self.budget)
        if (values := formulas.fitted(self.task, self.estimates)) is not None:
            yield values


def _unproved(result: Found) -> Found:
    note = "these values seem best, but were not proved"
    return replace(result, note=f"{note}: {result.note}" if result.note else note)


def _such_as(found: Estimate, task: Task) -> str:
    texts = {name: format_decimal(fraction(value)) for name, value in found.values.items()}
    where = list_values({it.value.name: texts[it.value.name] for it in task.aim.parameters})
    name = task.aim.objective.value.name
    return f"; at {where}, the best {name} seems to be {texts[name]}"
