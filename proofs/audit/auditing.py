"""Running an algorithm, and evaluating its theorem on the trace."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path
from typing import Any

from deltaphi.proofs.audit.checking import Checker, Failure
from deltaphi.proofs.audit.families import arity
from deltaphi.proofs.audit.guarantees import guarantee
from deltaphi.proofs.audit.recorders import RECORDERS
from deltaphi.proofs.audit.recorders.base import Recorder
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.audit.tracing import Row, rows_of, step_inequality
from deltaphi.proofs.kernel.terms import Term, between, symbol
from deltaphi.proofs.language.mathml import typeset_text
from deltaphi.proofs.library.shelf import is_from_library
from deltaphi.reference import running
from deltaphi.reference.display import Html, fields, table
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import Instance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.players import Algorithm
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.runners import Progress

WORK_LIMIT = 250_000
"""The units of work after which an audit leaves out the rest of a run. It is a count, not a time."""


@dataclass(frozen=True)
class Violation:
    """The first event at which a line of the proof file fails, and the comparison that does.

    `step` is the line's name. `event` and `place` are None for a line that speaks of no one event. `left`
    and `right` are None where they have no value, and `relation` if no single comparison is at fault.
    `missing` is a member that the comparison reads and the run does not have, such as `p[1, 0]`.
    """

    step: str
    path: Path
    line: int
    text: str
    event: int | None
    place: str | None
    indices: dict[str, int]
    left: Enclosure | None
    relation: str | None
    right: Enclosure | None
    missing: str | None = None


@dataclass
class Audit:
    """A run, its theorem's bound, and what evaluating the theorem on its trace found.

    `reason` says why there is no `guarantee`, and `assumptions` are the theorem's `trust` lines. The audit
    covers the first `audited` of the run's `events`, which are counted in `noun`s. `checks` evaluations came
    out true, and `undecided` ones could not be settled, the first of each line being among the `doubts`.
    `unchecked` gives, for each line left out, the symbols that the run does not show, and `unused` lists
    those that it shows and the theorem does not mention. `derived` families were computed from the theorem's
    own equations. `floats` are the entries of `state()` that held floats.
    """

    run: running.Run
    theorem: str | None = None
    guarantee: Enclosure | None = None
    holds: bool | None = None
    reason: str | None = None
    applies: bool = False
    from_library: bool = False
    assumptions: list[str] = field(default_factory=list)
    noun: str = "event"
    events: int = 0
    audited: int = 0
    checks: int = 0
    undecided: int = 0
    violations: list[Violation] = field(default_factory=list)
    doubts: list[Violation] = field(default_factory=list)
    unchecked: dict[str, list[str]] = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)
    derived: list[str] = field(default_factory=list)
    floats: list[str] = field(default_factory=list)
    trace: list[Row] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        """Whether a line of the theorem or its bound was shown not to hold."""
        return bool(self.violations) or self.holds is False

    def _repr_html_(self) -> str:
        """The run, its guarantee, how much was checked, and each violation."""
        verdicts = {
            "theorem": self.theorem,
            "on trust": "; ".join(self.assumptions) or None,
            "guarantee": self.guarantee or f"none: {self.reason}",
            "holds": self.holds,
            f"{self.noun}s audited": f"{self.audited:,} of {self.events:,}",
            "checks that held": self.checks,
            "undecided": self.undecided or None,
            "unchecked": ", ".join(self.unchecked) or None,
            "violations": len(self.violations),
        }
        violations = [
            (bad.step, bad.place, Html(typeset_text(bad.text)), bad.left, bad.relation, bad.right)
            for bad in self.violations
        ]
        header = ("violated", "at", "formula", "left", "", "right")
        return self.run._repr_html_() + fields(verdicts) + (table(violations, header) if violations else "")


def audit(
    algorithm: Algorithm | str,
    instance: Instance,
    *,
    proof: str | Path | None = None,
    whole: bool = False,
    trace: bool = False,
    timeout: float | None = None,
    progress: Progress | None = None,
    searching: Progress | None = None,
    checked: Progress | None = None,
) -> Audit:
    """Run an algorithm, and check its theorem's hypotheses, step inequality and conclusion on the trace.

    `proof` names another theorem of the library, or a proof file. Nothing is proved here. A long run is
    audited up to `WORK_LIMIT`, unless `whole` or `trace` is set. `timeout` is for the optimum.
    `progress` is told the steps played, `searching` the optimum's seconds, and `checked` the checks made.
    """
    if isinstance(algorithm, str):
        algorithm = load_algorithm(algorithm)
    instance = running.prepare(algorithm, instance)
    promised, recorder = guarantee(algorithm, proof), None
    if promised is not None and promised.may_apply(instance):
        limit = inf if whole or trace else WORK_LIMIT
        recorder = RECORDERS[algorithm.problem](algorithm, instance, promised.theorem, limit)
    run = recorded_run(algorithm, instance, recorder, timeout, progress, searching)
    if promised is None:
        return Audit(run, reason=f"{algorithm.name} has no theorem")
    assert run.optimum is not None
    judged = promised.judge(instance, run.cost, run.optimum.value, rounded=run.rounded)
    result = Audit(run, promised.theorem.name, judged.bound, judged.holds, judged.reason, judged.applies)
    result.from_library = is_from_library(promised.theorem)
    result.assumptions = [f"{given.name}: {given.text}" for given in promised.theorem.given if given.trusted]
    if recorder is not None and judged.applies:
        for scene in recorder.scenes(run) if recorder.is_affordable else ():
            _check(scene, result, trace, checked)
        result.noun, result.events, result.audited = recorder.noun, recorder.events, recorder.audited
        result.floats = sorted(recorder.floats)
        if trace and not result.trace:
            # With no step inequality to cut it up, the run is one event, and the columns still add up.
            result.trace = [Row(1, "the whole run", run.cost, None, run.optimum.value, None)]
    return result


def recorded_run(
    algorithm: Algorithm,
    instance: Instance,
    recorder: Recorder | None,
    timeout: float | None,
    progress: Progress | None,
    searching: Progress | None = None,
) -> running.Run:
    """Run an algorithm under the eyes of a recorder."""
    if recorder is None or not recorder.watches:
        return running.run(algorithm, instance, timeout=timeout, progress=progress, searching=searching)

    def factory(*size: int) -> Any:
        player = algorithm.factory(*size)
        if not isinstance(state := player.state(), Mapping):
            raise InputError("state() must return a dict from names to numbers")
        recorder.begin(state)
        return player

    watched = replace(algorithm, factory=factory)
    run = running.run(
        watched, instance, timeout=timeout, observer=recorder.observe, progress=progress, searching=searching
    )
    return replace(run, algorithm=algorithm)


def _check(scene: Scene, result: Audit, trace: bool, progress: Progress | None) -> None:
    if scene.cost is not None and scene.unit:
        ends = {"#least": scene.cost.lower / scene.unit, "#most": scene.cost.upper / scene.unit}
        scene = replace(scene, point=scene.point | ends)
    checker, found = Checker(scene), []
    result.derived = sorted({*result.derived, *checker.derived})
    lines = list(_lines(checker))
    used = {(known.name, known.arity) for *_, formula in lines for known in formula.symbols}
    shown = {(name, arity(value)) for name, value in scene.point.items() if name.isidentifier()}
    result.unused = sorted(name + f"[{', '.join('_' * count)}]" * bool(count) for name, count in shown - used)
    for name, line, text, formula in lines:
        if lacking := checker.lacks(formula):
            result.unchecked[name] = lacking
            continue
        outcome = checker.check(formula)
        result.checks += outcome.checks
        result.undecided += outcome.undecided
        if outcome.violation is not None:
            found.append(_named(scene, name, line, text, outcome.violation))
        if outcome.doubt is not None:
            result.doubts.append(_named(scene, name, line, text, outcome.doubt))
        if progress is not None:
            progress(result.checks, None)
    # A false start comes before every event, and a false conclusion after them.
    result.violations += sorted(
        found, key=lambda bad: bad.event or (inf if bad.step in ("show", "ALG") else 0)
    )
    if trace:
        result.trace += rows_of(checker)


def _lines(checker: Checker) -> Iterator[tuple[str, int, str, Term]]:
    """The name, line, text and formula of all that is audited."""
    theorem = checker.scene.theorem
    for given in theorem.given:
        if given not in checker.defining:
            yield given.name or f"line {given.line}", given.line, given.text, given.formula
    for step in filter(None, (step_inequality(theorem), theorem.steps[-1])):
        yield step.name, step.line, step.text, step.formula
    cost = theorem.abbreviations.get("ALG")
    if (
        cost is not None
        and not cost.parameters
        and not cost.value.formula
        and "#least" in checker.scene.point
    ):
        text = f"{cost.text}, which must be the cost of the run"
        yield "ALG", cost.line, text, between(symbol("#least"), cost.value, symbol("#most"))


def _named(scene: Scene, name: str, line: int, text: str, failure: Failure) -> Violation:
    place = None if failure.event is None else scene.place(failure.event)
    sides = failure.left, failure.relation, failure.right, failure.missing
    return Violation(name, scene.theorem.path, line, text, failure.event, place, failure.indices, *sides)
