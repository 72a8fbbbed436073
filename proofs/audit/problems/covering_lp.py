"""Recording runs of the covering LP solvers, whose rounds are visible only through `state()`."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any, ClassVar

from deltaphi.proofs.audit.budget import Spread
from deltaphi.proofs.audit.families import Column, Sparse, Table
from deltaphi.proofs.audit.problems.set_cover import incidence, optimal_cover, sizes
from deltaphi.proofs.audit.recording import Recorder, Setting, number_or_row
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.evaluation.rows import Row
from deltaphi.proofs.library.shelf import library
from deltaphi.reference.numbers import Enclosure, abbreviate
from deltaphi.reference.players import Algorithm
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run

_KNAPSACK = {"weights", "bought", "part", "fraction", "price", "parts", "best", "least"}
_HEAVIEST = {"weights", "budget", "delta", "round", "chosen"}
_SEARCH = ("low", "high", "least")

_Rounds = dict[int, Mapping[str, Any]]
"""The state after each round that is kept."""


class SolverRecorder(Recorder):
    """Adds the optimum's `o[j]`, the number of rounds `R`, and what the two reference solvers do in each."""

    noun = "round"
    of_rival = ("o", "OPT")
    variants: ClassVar = {"covering-lp-feasibility": ("budget", "budget-search")}

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.spread = Spread(self.limit, None)
        self._rounds: _Rounds = {}
        self._starts: list[int] = []  # The first round on each budget.
        self._chosen: dict[int, int] = {}  # Of every round, since the answer is their average.
        self._last: Mapping[str, Any] = {}
        self._work_on_sets: float = 30 + sum(map(len, self.instance.elements)) / 50 + self.instance.sets / 8

    @classmethod
    def setting(cls, algorithm: Algorithm, instance: Any, rounded: bool = True) -> Setting:
        point = {
            **algorithm.options,
            **sizes(instance),
            "A": incidence(instance),
            "c": Column(instance.costs),
        }
        if "budget" not in algorithm.options:
            return Setting(point)
        unit = instance.costs[0] if instance.has_equal_costs else Fraction(1)
        return Setting(point | ({"B": algorithm.options["budget"] / unit} if unit else {}), unit)

    @property
    def least_work(self) -> float:
        # Checking that one set is the heaviest is far less work than checking a knapsack.
        return self._work_on_sets / (4 if self._chosen else 1) + len(self.instance) / 8

    @property
    def is_affordable(self) -> bool:
        """Always true, since checking one round takes work in proportion to the size of the instance."""
        return True

    def observe(self, step: Step) -> None:
        before, self._last = self._last, step.state()
        if step.decision is not None:
            return
        if self._last.keys() >= _HEAVIEST:
            self._chosen[step.number] = self._last["chosen"] + 1
            if self._last["budget"] != before.get("budget"):
                self._starts.append(step.number)
        if self._last.keys() >= _KNAPSACK or self._last.keys() >= _HEAVIEST:
            self._rounds[step.number] = self._last
        else:
            self.keep_state(step)
        stride = self.spread.stride
        self.count(self.least_work)
        # Any round may turn out to be the last on its budget, so it is kept until two more have come.
        for done in list(self._rounds) if self.spread.stride > stride else [step.number - 2]:
            if done <= step.number - 2 and not (self.spread.needs_row(done + 1) or done + 1 in self._starts):
                self._rounds.pop(done, None)

    def scenes(self, run: Run) -> list[Scene]:
        assert run.optimum is not None
        found = self.setting(self.algorithm, self.instance)
        point = found.point | {"o": Column(optimal_cover(run))}
        booked = {"paid": (run.cost or Enclosure.exactly(0)).lower, "charged": run.optimum.value.upper}
        if not self._last:
            self.answer_only = "the solver's rounds are hidden, so only its cover and its bound were checked"
        elif not any(self.instance.costs):
            self.answer_only = "every set is free, so only the cover and its bound were checked"
        if self.theorem.name == "budget-search":
            return self._search(run, point, booked)
        last = self.events
        if self._last.keys() >= _KNAPSACK and self._rounds:
            point |= self._knapsacks()
        elif self._last.keys() >= _HEAVIEST:
            point |= self._heaviest(self._rounds, 1, last)
            last += 1
        elif last:
            point = self.state_families() | point | {"R": last}
        scene = Scene(self.theorem, point, {"R": int}, self.place, run.cost, found.unit)
        return [replace(scene, ledger=_ledger(booked, last), sample=self.spread.sample)]

    def _weights(self, rounds: _Rounds) -> dict[int, Any]:
        after = {done + 1: number_or_row(state["weights"], "weights") for done, state in rounds.items()}
        return {1: [1] * len(self.instance)} | after

    def _knapsacks(self) -> dict[str, Any]:
        rounds, last = self._rounds.items(), self._rounds[self.events]
        return {
            "R": self.events,
            "K": last["parts"],
            "best": last["best"],
            "least": last["least"],
            "w": Table(self._weights(self._rounds)),
            "x": Sparse({at: state["bought"] for at, state in rounds}),
            "z": Sparse({at: {**state["bought"], state["part"]: state["fraction"]} for at, state in rounds}),
            "part": Column({at: state["part"] + 1 for at, state in rounds}),
            "price": Column({at: state["price"] for at, state in rounds}),
        }

    def _heaviest(self, rounds: _Rounds, start: int, count: int) -> dict[str, Any]:
        """The symbols of `count` rounds on one budget, the first of which is the run's round `start`."""
        weights = self._weights(rounds)
        chosen = {at: self._chosen.get(start + at - 1) for at in range(1, count + 1)}
        if count + 1 in weights:
            # The theorem also speaks of the round after the last, which a solver need not play.
            of_set, last = [0] * self.instance.sets, weights[count + 1]
            for weight, sets in zip(
                last.values if isinstance(last, Row) else last, self.instance.elements, strict=False
            ):
                for index in sets:
                    of_set[index] += weight
            chosen[count + 1] = of_set.index(max(of_set)) + 1
        return {"R": count, "w": Table(weights), "chosen": Column(chosen)}

    def _search(self, run: Run, point: dict[str, Any], booked: dict[str, Fraction]) -> list[Scene]:
        """A scene of `covering-lp-feasibility` for each budget that was tried, then one for the search."""
        assert run.optimum is not None
        figure, unit = library().entry("covering-lp-feasibility").outline, self.instance.costs[0]
        scenes, chosen = [], self.spread.sample
        for start, end in pairwise([*self._starts, self.events + 1]):
            rounds = {at - start + 1: state for at, state in self._rounds.items() if start <= at < end}
            sample = chosen and [at - start + 1 for at in chosen if start <= at < end]
            if sample == []:
                continue
            state = next(iter(rounds.values()))
            attempt = point | self._heaviest(rounds, start, end - start)
            attempt |= {"B": state["budget"], "delta": state["delta"]}
            place = partial("budget {}, round {}".format, abbreviate(attempt["B"] * unit))
            ledger = _ledger(booked, end - start + 1 if end > self.events else 0)
            scenes.append(Scene(figure, attempt, {"R": int}, place, None, unit, None, ledger, sample))
        search = point | {name: self._last[name] for name in _SEARCH if name in self._last}
        search["OPT"] = run.optimum.value.upper / (unit or 1)
        return [*scenes, Scene(self.theorem, search, {}, self.place, run.cost, unit)]


def _ledger(booked: dict[str, Fraction], last: int) -> dict[str, Any]:
    """For each name, a family that is its total at the `last` event, and 0 at every other.

    A solver's answer comes whole, so its cost and the optimum are booked at the end.
    """
    return {name: partial(_at, last, total) for name, total in booked.items()}


def _at(last: int, total: Fraction, event: int) -> Fraction:
    return total if event == last else Fraction(0)


RECORDER = SolverRecorder
