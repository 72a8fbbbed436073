"""A theorem's bound on the cost, read from its `let bound` line. It needs no trace."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deltaphi.proofs.audit.checking import Checker
from deltaphi.proofs.audit.problems import recorder_for
from deltaphi.proofs.audit.scenes import Scene, fractional, member_text, number_named, symbols_of, unbound
from deltaphi.proofs.audit.shapes import replaced
from deltaphi.proofs.audit.theorems import theorem_for
from deltaphi.proofs.evaluation import Truth, Undefined, enclose, evaluate
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel.terms import BINDERS, Term, subterms, symbol
from deltaphi.proofs.library.shelf import Entry, is_from_library
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import Instance
from deltaphi.reference.numbers import Enclosure, abbreviate
from deltaphi.reference.players import Algorithm
from deltaphi.reference.running import prepare

_OPTIMUM, _COST, _UNIT = symbol("OPT"), symbol("#cost"), symbol("#unit")


@dataclass(frozen=True)
class Judgement:
    """A theorem's bound on one instance. `holds` is None without a cost, or if enclosures cannot decide.

    Without a bound, `reason` says why. The theorem then still `applies` if only its bound is missing.
    """

    bound: Enclosure | None
    holds: bool | None = None
    reason: str | None = None
    applies: bool = True


class Guarantee:
    """What a theorem claims of an algorithm with its options. Make it once, and `judge` many instances.

    Nothing is proved here, so the bound of a user's theorem is a mere claim until `audit` has proved it.
    """

    def __init__(self, algorithm: Algorithm, entry: Entry) -> None:
        theorem = entry.outline
        self.algorithm, self.entry, self.theorem = algorithm, entry, theorem
        self._recorder = recorder_for(algorithm)
        lets = theorem.abbreviations
        self._bound, self._no_bound = None, f"{theorem.name} has no line 'let bound = ...'"
        if (bound := number_named("bound", theorem)) is not None:
            optimum = lets["OPT"].value if "OPT" in lets else _OPTIMUM
            self._bound = _UNIT * replaced(bound.value, optimum, _OPTIMUM)
        # What the library's theorems ask of every entry of an instance, its constructor has checked.
        checked = is_from_library(theorem)
        self._conditions = [given for given in theorem.given if not (checked and _is_nested(given.formula))]
        self._integers = [known for known in symbols_of(theorem) if not (checked and known.arity)]

    @property
    def text(self) -> str:
        """The bound as the proof file writes it, and the abbreviations that it needs. There must be one."""
        if self._bound is None:
            raise InputError(f"{self.theorem.path}: {self._no_bound}, so it makes no claim about the cost")
        lets = self.theorem.abbreviations
        values = {
            name: let.text.partition("=")[2].strip() for name, let in lets.items() if not let.parameters
        }
        relation = ">=" if self.algorithm.problem.maximise else "<="
        text = f"{self._recorder.measure(self.algorithm)} {relation} {values['bound']}"
        # A `let` uses only earlier ones.
        for name, value in reversed(values.items()):
            if name not in ("OPT", "bound") and name in re.findall(r"\w+", text):
                text += f", with {name} = {value}"
        if is_from_library(self.theorem):
            return f"{text} (theorem {self.theorem.name})"
        return f"{text} (the line 'let bound' of {self.theorem.name}, taken without proof)"

    def judge(
        self, instance: Instance, cost: Enclosure | None, optimum: Enclosure, *, rounded: bool = True
    ) -> Judgement:
        """Evaluate the bound on this instance, and whether the cost meets it.

        `rounded` says whether the run may have rounded its numbers. Pass the run's own flag if you have it.
        """
        found = self._recorder.setting(self.algorithm, prepare(self.algorithm, instance), rounded)
        point: dict[str, Any] = {**found.point, "#unit": found.unit, "#cost": cost}
        point["OPT"] = optimum / Enclosure.exactly(found.unit or 1)
        if (reason := self._obstacle(point, optimum)) is not None:
            return Judgement(None, reason=reason, applies=False)
        if self._bound is None:
            return Judgement(None, reason=self._no_bound)
        if missing := unbound(self._bound, point):
            return Judgement(None, reason=f"the instance and the options do not settle {', '.join(missing)}")
        try:
            bound = enclose(self._bound, point)
        except Undefined:
            bound = None
        if bound is None:
            return Judgement(None, reason="the bound has no value here")
        if cost is None:
            return Judgement(bound)
        maximise = self.algorithm.problem.maximise
        lesser, greater = (bound, cost) if maximise else (cost, bound)
        if lesser.upper <= greater.lower or lesser.lower > greater.upper:
            return Judgement(bound, lesser.upper <= greater.lower)
        truth = evaluate(self._bound <= _COST if maximise else self._bound >= _COST, point)
        return Judgement(bound, {Truth.TRUE: True, Truth.FALSE: False}.get(truth))

    def may_apply(self, instance: Instance) -> bool:
        """Whether nothing rules the theorem out before the optimum is known."""
        return self._obstacle(self._recorder.setting(self.algorithm, instance).point, None) is None

    def _obstacle(self, point: dict[str, Any], optimum: Enclosure | None) -> str | None:
        if optimum is not None and (need := self._recorder.obstacle(self.algorithm, optimum)) is not None:
            return f"{self.theorem.name} needs {need}"
        for name, (indices, value) in fractional(self._integers, point).items():
            found = value if isinstance(value, Enclosure) else abbreviate(fraction(value))
            return f"{self.theorem.name} needs an integer {member_text(name, indices)}, and it is {found}"
        for given in self._conditions:
            if not unbound(given.formula, point) and self._is_broken(given.formula, point):
                return f"{self.theorem.name} needs {given.text}"
        return None

    def _is_broken(self, condition: Term, point: dict[str, Any]) -> bool:
        if not _is_nested(condition):
            return Truth.TRUE not in evaluate(condition, point)
        return Checker(Scene(self.theorem, point, {}, str)).check(condition).violation is not None


def guarantee(algorithm: Algorithm, proof: str | Path | None = None) -> Guarantee | None:
    """The bound of the algorithm's own theorem, or of the theorem or file `proof`, if there is one."""
    entry = theorem_for(algorithm, proof)
    return None if entry is None else Guarantee(algorithm, entry)


def _is_nested(formula: Term) -> bool:
    return sum(part.op in BINDERS for part in subterms(formula)) > 1
