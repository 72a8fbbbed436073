"""Runs of the LP solvers. Their rounds show only in `state()`."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Any

from deltaphi.proofs.audit.families import Sparse, column, table
from deltaphi.proofs.audit.recorders.base import Recorder, number_or_row
from deltaphi.proofs.audit.recorders.covering import optimal_cover
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.audit.settings import setting
from deltaphi.proofs.library.shelf import library
from deltaphi.reference.numbers import Enclosure, abbreviate
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run

_KNAPSACK = {"weights", "bought", "part", "fraction", "price", "parts", "best", "least"}
_HEAVIEST = {"weights", "budget", "delta", "round", "chosen"}
_SEARCH = ("low", "high", "least")


class SolverRecorder(Recorder):
    """Adds the optimum's `o[j]`, the number of rounds `R`, and what the two reference solvers do in each."""

    noun = "round"

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.events = 0
        self._rounds: list[Mapping[str, Any]] = []
        self._last: Mapping[str, Any] = {}
        self._work_per_round: int = sum(map(len, self.instance.elements)) + self.instance.sets + 10

    @property
    def least_work(self) -> int:
        return self._work_per_round

    def observe(self, step: Step) -> None:
        if step.decision is not None:
            self._last = step.state()
            return
        self.events += 1
        if self.has_room:
            self.audited += 1
            self.work += self._work_per_round
            self._rounds.append(step.state())
            if not self._is_known(self._rounds[-1]):
                self.keep_state(step)

    def scenes(self, run: Run) -> list[Scene]:
        assert run.optimum is not None
        found = setting(self.algorithm, self.instance)
        point = found.point | {"o": column(optimal_cover(run))}
        cost = run.cost if self.audited == self.events else None
        booked = {"paid": (run.cost or Enclosure.exactly(0)).lower, "charged": run.optimum.value.upper}
        if self.theorem.name == "budget-search":
            return self._search(run, point, booked)
        last = self.audited
        if self._last.keys() >= _KNAPSACK and self._rounds:
            point |= self._knapsacks()
        elif self._last.keys() >= _HEAVIEST:
            point |= self._heaviest(self._rounds)
            last += 1
        elif self._rounds:
            point = self.state_families() | point | {"R": self.audited}
        return [
            Scene(self.theorem, point, {"R": int}, self.place, cost, found.unit, None, _ledger(booked, last))
        ]

    def _is_known(self, state: Mapping[str, Any]) -> bool:
        return state.keys() >= _KNAPSACK or state.keys() >= _HEAVIEST

    def _weights(self, rounds: list[Mapping[str, Any]]) -> list[list[Any]]:
        return [[1] * len(self.instance), *[number_or_row(state["weights"], "weights") for state in rounds]]

    def _knapsacks(self) -> dict[str, Any]:
        rounds, last = self._rounds, self._rounds[-1]
        return {
            "R": len(rounds),
            "K": last["parts"],
            "best": last["best"],
            "least": last["least"],
            "w": table(self._weights(rounds)),
            "x": Sparse([state["bought"] for state in rounds]),
            "z": Sparse([{**state["bought"], state["part"]: state["fraction"]} for state in rounds]),
            "part": column(state["part"] + 1 for state in rounds),
            "price": column(state["price"] for state in rounds),
        }

    def _heaviest(self, rounds: list[Mapping[str, Any]]) -> dict[str, Any]:
        weights = self._weights(rounds)
        # The theorem also speaks of the round after the last, which a solver need not play.
        of_set = [0] * self.instance.sets
        for weight, sets in zip(weights[-1], self.instance.elements, strict=False):
            for index in sets:
                of_set[index] += weight
        chosen = [*[state["chosen"] for state in rounds], of_set.index(max(of_set))]
        return {"R": len(rounds), "w": table(weights), "chosen": column(index + 1 for index in chosen)}

    def _search(self, run: Run, point: dict[str, Any], booked: dict[str, Fraction]) -> list[Scene]:
        """Figure 2 once for each budget that was tried, and then the search itself."""
        assert run.optimum is not None
        figure, unit = library().entry("covering-lp-feasibility").outline, self.instance.costs[0]
        known = [state for state in self._rounds if state.keys() >= _HEAVIEST]
        attempts = [list(rounds) for _, rounds in groupby(known, lambda state: state["budget"])]
        scenes = []
        for rounds in attempts:
            attempt = point | self._heaviest(rounds) | {"B": rounds[0]["budget"], "delta": rounds[0]["delta"]}
            place = partial("budget {}, round {}".format, abbreviate(attempt["B"] * unit))
            ledger = _ledger(booked, len(rounds) + 1 if rounds is attempts[-1] else 0)
            scenes.append(Scene(figure, attempt, {"R": int}, place, None, unit, None, ledger))
        search = point | {name: self._last[name] for name in _SEARCH if name in self._last}
        search["OPT"] = run.optimum.value.upper / (unit or 1)
        return [*scenes, Scene(self.theorem, search, {}, self.place, run.cost, unit)]


def _ledger(booked: dict[str, Fraction], last: int) -> dict[str, Any]:
    """A solver's answer comes whole, so the cost and the optimum are booked at its last event."""
    return {name: partial(_at, last, total) for name, total in booked.items()}


def _at(last: int, total: Fraction, event: int) -> Fraction:
    return total * (event == last)
