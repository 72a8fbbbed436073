"""Recording runs of any problem that is defined by its methods, with symbols derived from those methods."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from deltaphi.proofs.audit.budget import Spread
from deltaphi.proofs.audit.families import Column
from deltaphi.proofs.audit.labels import ChangingSet, Labels, copied, holds_floats, width
from deltaphi.proofs.audit.recording import Recorder, Setting
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.numbers import Rational
from deltaphi.reference.optima.decisions import DecisionsCertificate
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problem import replaces
from deltaphi.reference.rules import Rules, TooLargeError
from deltaphi.reference.runners import Step
from deltaphi.reference.runners.requests import Request, RequestRunner
from deltaphi.reference.running import Run
from deltaphi.reference.settings import fields_of
from deltaphi.reference.values import describe

_RIVAL = "rival_"
_WORK_PER_ENTRY, _WORK_PER_MEMBER = 0.3, 0.003
_MOVES_TO_EXPLORE = 2_000


class _Walk:
    """Plays one side's decisions, and keeps what the theorem asks of its configurations."""

    def __init__(self, rules: Rules, prefix: str, wanted: set[str]) -> None:
        self._rules, self._prefix, self._wanted = rules, prefix, wanted
        self._at, self._step = rules.walker()
        self.costs: list[Rational] = []
        self.decisions: list[Any] = []
        self.rows: dict[str, dict[int, Any]] = {}
        self._sets: dict[str, ChangingSet] = defaultdict(ChangingSet)
        self.work = 0.0  # That of the last configuration kept.
        self._keep(everything=True)
        self.work = 0.0

    def take(self, request: Any, decision: Any, is_needed: bool) -> None:
        """Play a decision. The configuration that it leads to is kept if it `is_needed`."""
        self._at, cost = self._step(self._at, request, decision)
        self.costs.append(cost)
        self.decisions.append(decision)
        if is_needed and not self._wanted.isdisjoint(self.rows):
            self._keep(everything=False)

    def _keep(self, everything: bool) -> None:
        at, row = self._at, len(self.costs) + 1
        values = {"configuration": at}
        if replaces(type(self._rules.setting), "symbols"):
            at = copied(at) if isinstance(at, list | set) else at
            if not isinstance(more := self._rules.call("symbols", at), Mapping):
                raise self._rules.fault("symbols", (at,), f"must return a dict, not {describe(more)}")
            values = {**more, **values}
        self.work = 0.0
        for key, value in values.items():
            if (name := f"{self._prefix}{key}") in self._wanted or everything:
                is_set = isinstance(value, set | frozenset)
                kept = self._sets[name].at(row, value) if is_set else copied(value)
                self.rows.setdefault(name, {})[row] = kept
                self.work += len(value) * _WORK_PER_MEMBER if is_set else width(kept) * _WORK_PER_ENTRY

    def thin(self, spread: Spread) -> None:
        """Drop the configurations that are no longer needed. Sets stay, since each rests on those before."""
        for name, rows in self.rows.items():
            self.rows[name] = {
                row: kept for row, kept in rows.items() if spread.needs_row(row) or name in self._sets
            }

    def timed(self) -> dict[str, dict[int, Any]]:
        """By name, the value at each event."""
        return self.rows | {f"{self._prefix}decision": dict(enumerate(self.decisions, 1))}


class RequestRecorder(Recorder):
    """Adds `decision[t]`, `configuration[t]`, `cost[t]` and the problem's `symbols`, and the rival's."""

    noun = "request"
    reserved = ("configuration", "paid", "cost")
    claims = ("ALG <= bound", "sum(t in 1..T: cost[t]) <= bound")

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._rules = Rules(self.instance.setting)
        # What is asked of the rival alone is kept for the algorithm too, to know what it will cost.
        self._ours = _Walk(self._rules, "", {name.removeprefix(_RIVAL) for name in self.arities})
        self._player: Any = None
        self._width = 1

    @classmethod
    def setting(cls, algorithm: Algorithm, instance: Any, rounded: bool = True) -> Setting:
        return Setting(_given(algorithm, instance, Labels(), {}))

    @property
    def least_work(self) -> float:
        return self.prices.event(1) / 2

    def tells_of_the_algorithm(self, name: str) -> bool:
        return name != "OPT" and not name.startswith(_RIVAL)

    def begin(self, player: Any, state: Mapping[str, object]) -> None:
        self._player = player
        for name, value in self.entries(state).items():
            if name in self.arities and name not in self.reserved:
                self.states[name] = {1: self.copy(value, name)}

    def entries(self, state: Mapping[str, object]) -> Mapping[str, object]:
        """The player's attributes count as its state, unless `state()` has the same names."""
        return {**getattr(self._player, "__dict__", {}), **state}

    def copy(self, value: Any, name: str) -> Any:
        if holds_floats(value := copied(value)):
            self.floats.add(name)
        self._width = max(self._width, width(value))
        return value

    def observe(self, step: Step) -> None:
        assert isinstance(step.event, Request)
        self._ours.take(step.event.request, step.decision, self.spread.needs_row(step.number + 1))
        self.keep_state(step)
        widest, stride = max(self._width, width(step.event.request), width(step.decision)), self.spread.stride
        # The rival's configurations are not known yet, and are taken to be like the algorithm's.
        self.count(self.least_work + _WORK_PER_ENTRY * widest + 2 * self._ours.work, ahead=self.least_work)
        if self.spread.stride > stride:
            self._ours.thin(self.spread)

    def scenes(self, run: Run) -> list[Scene]:
        assert run.optimum is not None and isinstance(run.optimum.certificate, DecisionsCertificate)
        assert isinstance(run.runner, RequestRunner)
        rival, labels = _Walk(self._rules, _RIVAL, set(self.arities)), Labels()
        moves = zip(self.instance.requests, run.optimum.certificate.decisions, strict=True)
        for event, (request, decision) in enumerate(moves, 1):
            rival.take(request, decision, self.spread.needs_row(event + 1))
        given = self.setting(self.algorithm, self.instance).point
        given |= _given(self.algorithm, self.instance, labels, self.arities)
        timed = self.states | self._ours.timed() | rival.timed() | self.more_of_the_rival(rival.decisions)
        labels.learn(value for rows in timed.values() for value in rows.values())
        point = {}
        for name, rows in timed.items():
            if self.arities.get(name) == 0 and name in self.states:
                point[name] = labels.symbol(rows[1], 0)
            else:
                point[name] = labels.symbol(rows, self.arities.get(name), timed=True)
        point |= {"rival_cost": Column(rival.costs), "OPT": sum(rival.costs)}
        paid = self._ours.costs
        if self.algorithm.randomized:
            point["drawn_cost"], paid = Column(paid), run.runner.expected_costs or paid
        if (cost := self.judged_cost(run)) is not None:
            point |= {"cost": Column(paid), "ALG": sum(paid) if "ALG" in self.arities else cost}
        point = given | {name: value for name, value in point.items() if name not in given}
        if any(arity == 0 and name not in point for name, arity in self.arities.items()):
            labels.learn(islice(self._explored(), _MOVES_TO_EXPLORE))
            named = {name: code for name, code in labels.constants().items() if self.arities.get(name) == 0}
            self.labels, point = set(named), named | point
        ledger = {"paid": [0, *paid].__getitem__, "charged": [0, *rival.costs].__getitem__}
        scene = Scene(
            self.theorem, point, {"T": int}, self.place, cost, ledger=ledger, sample=self.spread.sample
        )
        return [scene]

    def more_of_the_rival(self, decisions: Sequence[Any]) -> dict[str, dict[int, Any]]:
        """Further symbols that describe the rival, the offline optimum: by name, the value at each event."""
        return {}

    def _explored(self) -> Iterator[Any]:
        """The requests, and the decisions and configurations reachable from the start, breadth first.

        A theorem may name a label that never occurs in this run.
        """
        domain = self._rules.requests
        requests = list(
            islice(domain.members() if domain.count else dict.fromkeys(self.instance.requests), 50)
        )
        yield requests
        reached = [self._rules.start()]
        seen = set(reached)
        with suppress(TooLargeError):
            for at in reached:
                for request in requests:
                    for move in self._rules.moves(at, request):
                        yield move.decision, move.after
                        if move.after not in seen:
                            seen.add(move.after)
                            reached.append(move.after)


def _given(algorithm: Algorithm, instance: Any, labels: Labels, arities: Mapping[str, int]) -> dict[str, Any]:
    """The setting's fields, the options, `T` and the requests."""
    if not isinstance(instance, RequestInstance):
        raise InputError(
            f"{algorithm.problem.__name__} has a runner of its own, which the audit cannot follow"
        )
    fields = {**algorithm.options, **algorithm.other_options, **fields_of(instance.setting)}
    fields = {name: value for name, value in fields.items() if value is not None}
    labels.learn([instance.requests, *fields.values()])
    point = {name: labels.symbol(value, arities.get(name)) for name, value in fields.items()}
    requests = labels.symbol(dict(enumerate(instance.requests, 1)), arities.get("request"), timed=True)
    return point | {"T": len(instance), "request": requests}
