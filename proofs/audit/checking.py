"""Checking the formulas of a theorem on a scene, at rising precision."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any

from deltaphi.proofs.audit.budget import Meter, OutOfWorkError
from deltaphi.proofs.audit.derivation import Rule, derivable, rules_of
from deltaphi.proofs.audit.families import Member, Table
from deltaphi.proofs.audit.model import Model
from deltaphi.proofs.audit.scenes import Scene, fractional, is_whole, member_text, symbols_of, unbound
from deltaphi.proofs.audit.shapes import Range, clauses, mentions, peeled, summand
from deltaphi.proofs.audit.walking import WINDOW, is_far_longer
from deltaphi.proofs.evaluation import Number, Truth, Undefined, as_ball, enclose, sign
from deltaphi.proofs.evaluation.arithmetic import as_integer, is_exact
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.terms import BINDERS, COMPARISONS, Term, subterms, symbol
from deltaphi.reference.numbers import Enclosure

# The bits of each attempt, and whether it keeps closed forms, which alone can show a tie.
_ATTEMPTS = ((192, False), (192, True), (1024, False), (8192, False), (65536, False))
# Where numbers are very long, a rough attempt comes first. Its balls are narrower than rounded odds.
_ROUGH_ATTEMPT = (384, False, True)
# Past this many undecided checks of one formula, the costly attempts are given up for it.
_PATIENCE = 20
_LONGEST_PART = 80  # A comparison is printed with each `let` replaced, which can make it very long.
_TRUE, _FAILED = int(Truth.TRUE), (int(Truth.FALSE), int(Truth.UNDEFINED))
_VALUE = symbol("#value")

Indices = dict[str, int]


@dataclass(frozen=True)
class Failure:
    """Where a formula is false, has no value, or could not be decided, and the comparison at fault."""

    event: int | None
    indices: Indices
    left: Enclosure | None = None
    relation: str | None = None
    right: Enclosure | None = None
    missing: str | None = None
    part: str | None = None


@dataclass
class Outcome:
    """The result of checking one formula at all of its indices.

    `checks` counts the evaluations that came out true, and `undecided` those that could not be settled.

    `cut_short` is set if the work ran out before the formula's last index.
    """

    checks: int = 0
    undecided: int = 0
    violation: Failure | None = None
    doubt: Failure | None = None
    cut_short: bool = False


class Checker:
    """Checks formulas on one scene. `derived` names the families computed from the theorem's own equations.

    `limit` is the work that its formulas are expected to take together. They may take twice as much.
    """

    def __init__(self, scene: Scene, limit: float = inf) -> None:
        self.scene, self._limit, self._meter = scene, limit, Meter(2 * limit)
        point, rules = scene.point, rules_of(scene.theorem)
        self.derived = derivable(rules, point)
        self.defining = [rules[name][0].given for name in self.derived]
        used = {name: rules[name] for name in self.derived}
        self._paid: Rule | None = None
        if "paid" in point and "paid" in rules and not self.lacks(rules["paid"][0].given.formula):
            # An algorithm that rounds its odds reports the expected loss as an enclosure.
            self._paid = rules["paid"][0]
            used["paid"] = [self._paid]
        self._chosen: dict[tuple[int, int], list[int]] = {}
        self._shared: dict[tuple[Any, ...], Number] = {}
        model = partial(Model, scene, used, self._shared, self._meter)
        self._models = self._exact_models = [model(*attempt) for attempt in _ATTEMPTS]
        if any(isinstance(family, Table) and family.is_long for family in point.values()):
            self._models = [model(*_ROUGH_ATTEMPT), *self._exact_models]

    def lacks(self, term: Term) -> list[str]:
        """The symbols of a term that have no values."""
        return unbound(term, self.scene.point, self.derived)

    def check(self, formula: Term) -> Outcome:
        """Check a formula at every index, and find the first event at which it fails."""
        outcome = Outcome()
        # A dear line must leave some work for those after it.
        self._meter.limit = max(self._meter.limit, self._meter.spent + self._limit / 10)
        for clause in clauses(formula):
            ranges, body = peeled(clause)
            if self.scene.sample is not None and self._takes_the_whole_run(body, ranges):
                continue
            order = list(ranges)
            if len(ranges) == 2 and self._models[0].is_slow_in(body, time := ranges[0].variable):
                order = order if mentions(ranges[1].low + ranges[1].high, time) else order[::-1]
            earlier = outcome.violation
            try:
                for outer in self._open_lines(body, order, outcome):
                    self._check_line(body, ranges, order[-1] if order else None, outer, outcome)
                    if outcome.violation is not earlier and self._counts_events(order[:1]):
                        break
            except (UnknownRangeError, Undefined):
                outcome.undecided += 1
                outcome.doubt = outcome.doubt or Failure(None, {})
            except OutOfWorkError:
                outcome.cut_short = True
        return outcome

    def fractional(self) -> dict[str, Member]:
        """For each symbol that is declared an integer but has a non-integer member, one such member.

        Of a derived family, only the members computed so far are examined.
        """
        symbols = symbols_of(self.scene.theorem)
        found = fractional(symbols, self.scene.point)
        if derived := {known.name for known in symbols if known.integer and known.name in self.derived}:
            for known in (self._shared, self._models[0].own, self._exact_models[0].own):
                for (name, *indices), value in known.items():
                    if name in derived and not (
                        is_whole(value) if is_exact(value) else as_ball(value).contains_integer()
                    ):
                        found.setdefault(name, (tuple(indices), value))
        return found

    def assignments(self, ranges: Sequence[Range], outer: Indices | None = None) -> Iterator[Indices]:
        """Every choice of values for the variables of nested ranges."""
        outer = outer or {}
        if not ranges:
            yield outer
            return
        for index in self._indices(ranges[0], outer):
            yield from self.assignments(ranges[1:], {**outer, ranges[0].variable.value.name: index})

    def event(self, ranges: Sequence[Range], indices: Indices) -> int | None:
        """The number of the event that the indices belong to."""
        for name, number in self.scene.events.items():
            for known in ranges:
                if any(end.name == name for end in known.high.symbols):
                    return number(indices[known.variable.value.name])
        return None

    def enclosure(self, term: Term, indices: Indices) -> Enclosure | None:
        """A term's value, with its sign settled if any attempt can. None if it may have none."""
        for model in self._exact_models:
            model.values.update(indices)
            try:
                value = model.value(term)
            except Undefined:
                return None
            if sign(value) is not None:
                break
        return enclose(_VALUE, {"#value": value if is_exact(value) else as_ball(value)}, bits=0)

    def truth(self, formula: Term, indices: Indices) -> int:
        """The `Truth` flags of a formula at these indices, at the first precision that decides it, if any."""
        for model in self._models:
            model.values.update(indices)
            if (truth := int(model.value(formula))) == _TRUE or truth in _FAILED:
                break
        return truth

    def _counts_events(self, ranges: Sequence[Range]) -> bool:
        return any(end.name in self.scene.events for known in ranges for end in known.high.symbols)

    def _indices(self, known: Range, outer: Indices) -> Sequence[int]:
        """The indices of a range, without the events that the scene's sample leaves out."""
        (low, high), sample = self._ends(known, outer), self.scene.sample
        if sample is None or not self.scene.counts_events(known.high):
            return range(low, high + 1)
        if (low, high) not in self._chosen:
            within = sample[bisect_left(sample, low) : bisect_right(sample, high)]
            self._chosen[low, high] = [
                *range(low, min(high + 1, 1)),
                *within,
                *range(max(low, sample[-1] + 1), high + 1),
            ]
        return self._chosen[low, high]

    def _takes_the_whole_run(self, body: Term, ranges: Sequence[Range]) -> bool:
        """Whether one evaluation goes through the events, and through a further range at each."""
        times = [known.variable for known in ranges if self.scene.counts_events(known.high)]
        for part in subterms(body):
            if part.op in BINDERS and any(inner.op in BINDERS for inner in subterms(part.args[-1])):
                # A quantifier's range stands first in its body.
                high = part.args[1] if part.op == "sum" else part.args[0].args[0]
                if self.scene.counts_events(high) or any(mentions(high, time) for time in times):
                    return True
        return False

    def _ends(self, known: Range, indices: Indices) -> tuple[int, int]:
        self._models[0].values.update(indices)
        low, high = (as_integer(self._models[0].value(end)) for end in (known.low, known.high))
        if low is None or high is None:
            raise UnknownRangeError
        return low, high

    def _open_lines(self, body: Term, order: Sequence[Range], outcome: Outcome) -> Iterator[Indices]:
        """The values of all variables but the last, leaving out the events that pass a window at a time.

        For `forall t in 1..T, x, y in 1..10`, 100 rows along t are quicker than 2,560 short ones along y.
        """
        quickest = self._models[0]
        if not (len(order) > 1 and self._counts_events(order[:1]) and quickest.has_columns(body)):
            yield from self.assignments(order[:-1])
            return
        time, *inner = order
        times, name, place = self._indices(time, {}), time.variable.value.name, 0
        is_regular = type(times) is range and not any(
            mentions(known.low + known.high, time.variable) for known in inner
        )
        along_last, failed_until = quickest.walker.course(body, inner[-1].variable), 0
        while place < len(times):
            if is_regular and place >= failed_until and along_last.prefers_rows:
                stop = min(len(times), place - place % WINDOW + WINDOW)
                if checks := self._check_window(body, order, range(times[place], times[stop - 1] + 1)):
                    outcome.checks, place = outcome.checks + checks, stop
                    continue
                failed_until = stop
            yield from self.assignments(inner[:-1], {name: times[place]})
            place += 1

    def _check_window(self, body: Term, order: Sequence[Range], times: range) -> int:
        """The count of checks at these events, or 0 unless rows along time show quickly that all are true."""
        quickest, checks = self._models[0], 0
        course = quickest.walker.course(body, order[0].variable)
        with suppress(UnknownRangeError, Undefined):
            for outer in self.assignments(order[1:-1]):
                if not is_far_longer(times, indices := self._indices(order[-1], outer)):
                    return 0
                for index in indices:
                    quickest.values.update({**outer, order[-1].variable.value.name: index})
                    if quickest.walker.row(course, times) is None:
                        return 0
                    checks += len(times)
            return checks
        return 0

    def _check_line(
        self, body: Term, ranges: Sequence[Range], last: Range | None, outer: Indices, outcome: Outcome
    ) -> None:
        """Walk along the last variable, stretch by stretch, up to the first violation."""
        variable = symbol("%none", integer=True) if last is None else last.variable
        indices = range(1) if last is None else self._indices(last, outer)
        quickest = self._models[0]
        quickest.values.update(outer)
        in_time = last is not None and self.scene.counts_events(last.high)
        for place, length, truth in quickest.walker.walk(
            course := quickest.walker.course(body, variable), indices, in_time
        ):
            if truth == _TRUE:
                outcome.checks += length if course.was_row else 1
                continue
            end = place + length
            while place < end:
                refined, span = truth, indices[end - 1] + 1 - indices[place]
                if truth not in _FAILED and self._is_solved(body, variable, indices[place]):
                    refined, span = _TRUE, 1
                elif truth not in _FAILED and outcome.undecided < _PATIENCE:
                    refined, span = self._refine(body, variable, indices[place], outer)
                at = outer if last is None else {**outer, variable.value.name: indices[place]}
                if self._note(refined, body, ranges, at, outcome):
                    return
                place = bisect_left(indices, indices[place] + span, place, end)
            quickest.values.update(outer)

    def _is_solved(self, body: Term, variable: Term, index: int) -> bool:
        """Whether this is the equation that gives `paid`, and its solution is within what the run reported.

        The solution then stands for `paid` in every line, so this one holds, though no ball shows a tie.
        """
        if self._paid is None or body is not peeled(self._paid.given.formula)[1]:
            return False
        if any(known.name == "paid" for known in self._paid.value.symbols | self._paid.condition.symbols):
            return False
        solved = self._models[0].solved
        return any(
            name == variable.value.name and ("paid", index + shift) in solved
            for name, shift in self._paid.indices
        )

    def _note(self, truth: int, body: Term, ranges: Sequence[Range], at: Indices, outcome: Outcome) -> bool:
        """Enter one evaluation in the outcome, and say whether it is a violation."""
        if truth == _TRUE:
            outcome.checks += 1
            return False
        event, earlier = self.event(ranges, at), outcome.violation
        if truth not in _FAILED:
            outcome.undecided += 1
            outcome.doubt = outcome.doubt or self._failure(body, at, event)
        elif earlier is None or (event or 0) < (earlier.event or 0):
            outcome.violation = self._failure(body, at, event)
        return truth in _FAILED

    def _refine(self, body: Term, variable: Term, index: int, outer: Indices) -> tuple[int, int]:
        for model in self._models[1:]:
            model.values.update(outer)
            truth, length = model.walker.stretch(model.walker.course(body, variable), index)
            if truth == _TRUE or truth in _FAILED:
                break
        return truth, length

    def _failure(self, formula: Term, indices: Indices, event: int | None, several: bool = False) -> Failure:
        """Go down into a formula that is not true, to a comparison that is not.

        The comparison is spelt out if it is one of `several` that `and` or `or` joins, and short.
        """
        ranges, body = peeled(formula)
        parts: Iterator[tuple[Term, Indices]] = iter(())
        if ranges:
            parts = ((body, inner) for inner in self.assignments(ranges, indices))
        elif formula.op in ("and", "or"):
            parts = ((part, indices) for part in formula.args)
        elif formula.op == "implies":
            parts = ((part, indices) for part in formula.args[::-1])
        failed = self.truth(formula, indices) in _FAILED
        for part, inner in parts:
            # An open formula is explained by its open part, though another part may be false.
            if (truth := self.truth(part, inner)) != _TRUE and (truth in _FAILED) == failed:
                return self._failure(part, inner, event, several or formula.op in ("and", "or"))
        named = {name.removeprefix("%"): index for name, index in indices.items()}
        if formula.op not in COMPARISONS:
            return Failure(event, named)
        left, right = (self.enclosure(side, indices) for side in formula.args)
        missing = next(self._missing(formula, indices), None) if left is None or right is None else None
        text = show(formula).replace("%", "") if several else None
        text = text if text is not None and len(text) <= _LONGEST_PART else None
        return Failure(event, named, left, formula.op, right, missing, text)

    def _missing(self, term: Term, indices: Indices) -> Iterator[str]:
        """The members that a term reads and that the run does not have, inner ones first."""
        if term.op in ("forall", "exists"):
            return
        if term.op == "sum":
            variable, body = summand(term)
            if any(self.enclosure(end, indices) is None for end in term.args[:2]):
                return
            # An index that strays does so at an end of the range.
            low, high = self._ends(Range(variable, *term.args[:2]), indices)
            for index in (low, high) if low <= high else ():
                yield from self._missing(body, {**indices, variable.value.name: index})
            return
        parts = term.args
        if term.op == "if":
            parts = (parts[0], parts[1 if self.truth(parts[0], indices) == _TRUE else 2])
        for part in parts:
            yield from self._missing(part, indices)
        if term.op == "symbol" and term.args and self.enclosure(term, indices) is None:
            places = [self.enclosure(index, indices) for index in term.args]
            if None not in places:
                yield member_text(term.value.name, places)


class UnknownRangeError(Exception):
    """The run does not settle the ends of a quantifier's range."""
