"""Running an algorithm, and evaluating its theorem on the trace."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

from deltaphi.proofs.audit.budget import UNITS_PER_SECOND
from deltaphi.proofs.audit.checking import Checker, Failure
from deltaphi.proofs.audit.families import arity
from deltaphi.proofs.audit.guarantees import Guarantee, guarantee
from deltaphi.proofs.audit.odds import Replay
from deltaphi.proofs.audit.problems import recorder_for
from deltaphi.proofs.audit.recording import Recorder
from deltaphi.proofs.audit.results import Audit, Violation
from deltaphi.proofs.audit.scenes import Scene, member_text, number_named
from deltaphi.proofs.audit.tracing import Row, cost_rows, rows_of, step_inequality
from deltaphi.proofs.evaluation import enclose
from deltaphi.proofs.kernel.terms import Term, between, symbol
from deltaphi.proofs.library.shelf import Entry, is_from_library
from deltaphi.reference import running
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import Instance
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.readers.given import InstanceLike
from deltaphi.reference.registry import settled
from deltaphi.reference.runners import Progress, Step
from deltaphi.reference.runners.base import Early

WORK_LIMIT = 60 * UNITS_PER_SECOND
"""The units of work beyond which an audit spreads its checks over the run. It is a count, not a time."""

_REPLAY_SHARE = 1 / 20  # Of the limit, for replaying a randomised rule.
_LONG_SECONDS = 5


def audit(
    algorithm: Algorithm | str | type[Player],
    instance: InstanceLike,
    *,
    proof: str | Path | None = None,
    whole: bool = False,
    trace: bool = False,
    timeout: float | None = None,
    progress: Progress | None = None,
    searching: Progress | None = None,
    checked: Progress | None = None,
    announce: Callable[[str], None] | None = None,
    early: Early | None = None,
) -> Audit:
    """Run an algorithm, and check its theorem's hypotheses, step inequality and conclusion on the trace.

    `proof` names another theorem of the library, or a proof file. A user's theorem with a bound is proved
    too. A run that would take more than `WORK_LIMIT` is audited in part, unless `whole` or `trace` is set.
    `timeout` is for the optimum. `progress` is told the steps played, `searching` the optimum's seconds,
    `checked` the checks made, and `announce` what a long audit will cost. A run that `early`
    stops is not audited.
    """
    algorithm = settled(algorithm)
    instance = running.prepare(algorithm, instance)
    promised, kind, limit = (
        guarantee(algorithm, proof),
        recorder_for(algorithm),
        inf if whole or trace else WORK_LIMIT,
    )
    recorder = None
    if promised is not None and promised.may_apply(instance):
        recorder = kind(algorithm, instance, promised.theorem, limit)
    replay = Replay(algorithm) if kind.replays_draws else None
    run = recorded_run(
        algorithm,
        instance,
        recorder,
        replay,
        timeout=timeout,
        progress=progress,
        searching=searching,
        early=early,
    )
    if run.runner.stopped is not None:
        return Audit(run, reason="the run was stopped early", gaps=["every round, since the run did not end"])
    result = Audit(run, reason=f"{algorithm.name} has no theorem")
    if promised is not None:
        assert run.optimum is not None
        theorem = promised.theorem
        judged = promised.judge(instance, kind.judged_cost(run), run.optimum.value, rounded=run.rounded)
        result = Audit(run, theorem.name, judged.bound, judged.holds, judged.reason, judged.applies)
        result.assumptions = [f"{given.name}: {given.text}" for given in theorem.given if given.trusted]
        if recorder is not None and judged.applies:
            _check_run(recorder, result, trace, checked, announce)
        _settle_standing(promised, result)
    if trace and not result.trace:
        result.trace = cost_rows(run)
    if replay is not None:
        result.bias = replay.bias(inf if whole else WORK_LIMIT * _REPLAY_SHARE)
        result.replayed = replay.replayed
    return result


def recorded_run(
    algorithm: Algorithm,
    instance: Instance,
    recorder: Recorder | None,
    replay: Replay | None = None,
    **how: Any,
) -> running.Run:
    """Run an algorithm, passing each event to the recorder and the replay. `how` holds options of `run`."""
    recorder = recorder if recorder is not None and recorder.is_affordable else None

    def factory(*size: Any) -> Any:
        player = algorithm.factory(*size)
        if replay is not None:
            replay.size = size
        if recorder is not None:
            if not isinstance(state := player.state(), Mapping):
                raise InputError("state() must return a dict from names to numbers")
            recorder.begin(player, state)
        return player

    def observe(step: Step) -> None:
        for watcher in watchers:
            watcher.observe(step)

    watchers = [watcher for watcher in (recorder, replay) if watcher is not None]
    run = running.run(
        replace(algorithm, factory=factory), instance, observer=observe if watchers else None, **how
    )
    return replace(run, algorithm=algorithm)


def _check_run(
    recorder: Recorder,
    result: Audit,
    trace: bool,
    progress: Progress | None,
    announce: Callable[[str], None] | None,
) -> None:
    run = result.run
    assert run.optimum is not None
    scenes = recorder.scenes(run) if recorder.is_affordable else []
    result.noun, result.events, result.audited = recorder.noun, recorder.events, recorder.audited
    result.floats = sorted(recorder.floats)
    events = f"{result.events:,} {result.noun}s"
    part = f"{result.audited:,} of {events}, spread from the first to the last"
    whole = f"--audit-all takes them all, in about {_duration(recorder.whole_work)}"
    if result.audited < result.events:
        result.gaps.append(f"it covers {part if result.audited else f'none of {events}'}; {whole}")
    if announce is not None and recorder.spread.work > _LONG_SECONDS * UNITS_PER_SECOND:
        cost = f"will take about {_duration(recorder.spread.work)}"
        announce(
            f"the audit of {part}, {cost}; {whole}" if result.gaps else f"the audit of all {events} {cost}"
        )
    if run.cost is not None and recorder.judged_cost(run) is None:
        result.gaps.append("the cost is that of one seed, and its expectation is not known")
    used = {name for scene in scenes for name in _check(scene, recorder.limit, result, trace, progress)}
    if recorder.answer_only is not None and result.unchecked and (result.meets_bound or run.too_small):
        result.answer_only = recorder.answer_only
    elif result.unchecked:
        lacking = sorted({name for names in result.unchecked.values() for name in names})
        result.gaps.append(f"{', '.join(result.unchecked)}: the run does not show {', '.join(lacking)}")
    elif scenes and result.bound is None:
        used -= {*recorder.setting(run.algorithm, run.instance).point, *recorder.labels}
        if not any(map(recorder.tells_of_the_algorithm, used)):
            result.gaps.append(f"{result.theorem} mentions nothing that the algorithm did")
    if trace and not result.trace:
        # With no step inequality to cut it up, the run is one event, and the columns still add up.
        result.trace = cost_rows(run) or [Row(1, "the whole run", run.cost, None, run.optimum.value, None)]


def _settle_standing(promised: Guarantee, result: Audit) -> None:
    """Say whether the theorem is proved, and give a reason if its bound is no guarantee."""
    theorem = promised.theorem
    if is_from_library(theorem):
        result.proved = True
    elif number_named("bound", theorem) is None:
        if earlier := _with_a_bound(promised.entry):
            result.gaps.append(
                f"a file stands for its last theorem, and {theorem.name} has no bound; "
                f"move {earlier[-1]} to the end"
            )
    elif result.bound is not None:
        from deltaphi.proofs.audit.proving import standing

        conclusions = {step.line for step in theorem.steps}
        faults = [found for found in (*result.violations, *result.doubts) if found.step != "ALG"]
        met = not (result.gaps or result.unchecked) and all(found.line in conclusions for found in faults)
        if met and (false := [found for found in result.violations if found.line in conclusions]):
            result.proved, result.reason = (
                False,
                f"this run refutes the line {false[0].step} of {theorem.name}",
            )
            return
        found = standing(promised.entry, result.run, met=met, broken=met and result.meets_bound is False)
        result.proved, result.assumptions = found.proved, list(found.assumptions)
        result.reason = found.lack or result.reason
        if any(found.step == "ALG" for found in result.violations) and not faults:
            result.reason = result.reason or f"the ALG of {theorem.name} is not the cost"
    if result.answer_only is not None and result.guarantee is None:
        result.gaps.append(result.answer_only)


def _with_a_bound(entry: Entry) -> list[str]:
    """The theorems of an entry's file that have a bound."""
    others = map(entry.shelf.entry, entry.shelf.blocks)
    return [
        other.outline.name
        for other in others
        if other.repair is None and number_named("bound", other.outline)
    ]


def _duration(work: float) -> str:
    seconds = work / UNITS_PER_SECOND
    if seconds < 100:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 2 * 3600 else f"{seconds / 3600:,.0f} hours"


def _check(scene: Scene, limit: float, result: Audit, trace: bool, progress: Progress | None) -> set[str]:
    """Check the theorem's lines on a scene, and record the findings. Returns the scene's names
    that they use.
    """
    if scene.cost is not None and scene.unit and result.run.optimum is not None:
        cost, best = scene.cost, result.run.optimum.value
        ends = {"#least": cost.lower, "#most": cost.upper, "#lowest": best.lower, "#highest": best.upper}
        scene = replace(scene, point=scene.point | {name: end / scene.unit for name, end in ends.items()})
    checker, found = Checker(scene, limit), []
    result.derived = sorted({*result.derived, *checker.derived})
    lines = list(_lines(checker))
    used = {(known.name, known.arity) for *_, formula in lines for known in formula.symbols}
    used |= {(known.name, known.arity) for given in checker.defining for known in given.formula.symbols}
    shown = {(name, arity(value)) for name, value in scene.point.items()}
    result.unused = sorted(
        member_text(name, "_" * count) for name, count in shown - used if name.isidentifier()
    )
    for name, line, text, formula in lines:
        if lacking := checker.lacks(formula):
            result.unchecked[name] = lacking
            continue
        outcome = checker.check(formula)
        result.checks += outcome.checks
        if outcome.violation is not None:
            found.append(_named(scene, name, line, text, outcome.violation))
        # Outside a sample, values are missing that the run did have. A side that reads one has no value.
        doubt = outcome.doubt
        if doubt is not None and (scene.sample is None or None not in (doubt.left, doubt.right)):
            result.undecided += outcome.undecided
            result.doubts.append(_named(scene, name, line, text, doubt))
        cut = f"{name} was cut short, as too much work; --audit-all takes it whole"
        if outcome.cut_short and cut not in result.gaps:
            result.gaps.append(cut)
        if progress is not None:
            progress(result.checks, None)
    for name, (indices, value) in checker.fractional().items():
        left = enclose(symbol("value"), {"value": value})
        text = f"{name} is declared an integer, but {member_text(name, indices)} is {left}"
        found.append(_named(scene, f"integer {name}", scene.theorem.line, text, Failure(None, {}, left)))
    if result.bound is not None and not is_from_library(scene.theorem) and not _means_the_optimum(checker):
        result.reason = f"the OPT of {scene.theorem.name} is not the optimum"
    # A false start comes before every event, and a false conclusion after them.
    result.violations += sorted(
        found, key=lambda bad: bad.event or (inf if bad.step in ("show", "ALG") else 0)
    )
    if trace:
        result.trace += rows_of(checker)
    return {name for name, _ in used & shown}


def _means_the_optimum(checker: Checker) -> bool:
    """Whether the theorem's `let OPT`, if it has one, evaluates to the run's optimum.

    Its bound is computed with the optimum in place of that `let`, so the two must agree.
    """
    scene = checker.scene
    if (let := number_named("OPT", scene.theorem)) is None or "#lowest" not in scene.point:
        return True
    if checker.lacks(let.value):
        return False
    outcome = checker.check(between(symbol("#lowest"), let.value, symbol("#highest")))
    is_open = outcome.cut_short or (outcome.doubt is not None and scene.sample is None)
    return outcome.violation is None and not is_open


def _lines(checker: Checker) -> Iterator[tuple[str, int, str, Term]]:
    """The name, line number, text and formula of each line of the theorem that is audited."""
    theorem = checker.scene.theorem
    for given in theorem.given:
        if given not in checker.defining:
            yield given.name or f"line {given.line}", given.line, given.text, given.formula
    for step in filter(None, (step_inequality(theorem), theorem.steps[-1])):
        yield step.name, step.line, step.text, step.formula
    if (cost := number_named("ALG", theorem)) is not None and "#least" in checker.scene.point:
        text = f"{cost.text}, which must be the cost of the run"
        yield "ALG", cost.line, text, between(symbol("#least"), cost.value, symbol("#most"))


def _named(scene: Scene, name: str, line: int, text: str, failure: Failure) -> Violation:
    place = None if failure.event is None else scene.place(failure.event)
    sides = failure.left, failure.relation, failure.right, failure.missing, failure.part
    return Violation(name, scene.theorem.path, line, text, failure.event, place, failure.indices, *sides)
