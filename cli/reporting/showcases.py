"""Each algorithm beside its theorem: one audited run, and an adversary at growing sizes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate
from math import isnan, log2, nan
from pathlib import Path
from typing import NamedTuple

from deltaphi.adversaries.attacking import attack
from deltaphi.adversaries.catalogue import ADVERSARIES
from deltaphi.adversaries.search.worst import worst_case
from deltaphi.cli.reporting.charts import Chart, Series
from deltaphi.cli.reporting.exhibits import SEARCHED, Plan, exhibits
from deltaphi.proofs.audit import Audit, audit, guarantee
from deltaphi.proofs.library.shelf import Entry, library
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.players import Algorithm
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.running import run

_TRIES = 150
_LENGTHS = (2, 16, 32, 48, 64, 80)


@dataclass(frozen=True)
class Showcase:
    """Charts, what they were made from, and the audit of the run in the first."""

    charts: tuple[Chart, ...]
    source: str
    audit: Audit


class _Measure(NamedTuple):
    """ALG, the theorem's bound on it and OPT, on one instance."""

    cost: float
    bound: float
    best: float


def library_showcase(entry: Entry) -> Showcase | None:
    """The showcase of one of the library's theorems, if it is about an algorithm."""
    name = entry.outline.name
    plan = next((exhibit.plans[name] for exhibit in exhibits() if name in exhibit.plans), None)
    if plan is None or entry.shelf is not library():
        return None
    return showcase(load_algorithm(plan.algorithm or name, plan.options), plan)


def showcase(algorithm: Algorithm, plan: Plan = SEARCHED, proof: str | Path | None = None) -> Showcase:
    """The charts of any algorithm. With no plan of its own, the instances come from the worst-case search."""
    hard = cache(partial(_hard_instance, algorithm, plan))
    traced = plan.random(algorithm) if plan.random else hard(plan.traced)
    audited = audit(algorithm, traced, proof=proof, trace=True)
    unit = plan.unit or (ADVERSARIES[plan.adversary].unit if plan.adversary else "size")
    maker = f"the adversary “{plan.adversary}”" if plan.adversary else "the worst-case search"
    which = "a random instance of" if plan.random else "one of them, with"
    instances = f"The instances of growing size come from {maker}. The run is on {which} {traced.size}."
    source = f"Algorithm: {algorithm}. {plan.note or instances}"
    charts = [
        _over_a_run(audited),
        _by_size(_measured(algorithm, proof, map(hard, plan.sizes)), plan, unit, algorithm.problem.maximise),
        _potential_or_slack(audited, plan),
    ]
    if plan.lengthened is not None:
        source += " In the last chart only the number of steps grows."
        charts.append(_by_optimum(_measured(algorithm, proof, map(plan.lengthened, _LENGTHS))))
    return Showcase(tuple(filter(None, charts)), source, audited)


def _hard_instance(algorithm: Algorithm, plan: Plan, size: int) -> Instance:
    if plan.build is not None:
        return plan.build(size)
    if plan.adversary is not None:
        return attack(plan.adversary, algorithm, size).instance
    return worst_case(algorithm, size, seconds=5, tries=_TRIES, jobs=1).instance


def _rough(value: Enclosure | None) -> float:
    return nan if value is None else float(value.lower)


def _totals(changes: Iterable[Enclosure | None]) -> list[float]:
    return list(accumulate(map(_rough, changes), initial=0.0))


def _steps(audited: Audit) -> tuple[str, range]:
    """The label of a run's time axis, such as "step", and its positions: 0 to the number of steps."""
    rows = audited.trace
    named = len(rows) < 2 or audited.noun in rows[0].place
    return audited.noun if named else rows[0].place.split()[0], range(len(rows) + 1)


def _over_a_run(audited: Audit) -> Chart:
    ours = Series("ALG", _totals(row.delta_alg for row in audited.trace))
    best = Series("OPT", _totals(row.delta_opt for row in audited.trace))
    maximise = audited.run.algorithm.problem.maximise
    lines = [ours, best]
    if audited.bound is not None:
        level, steps = _rough(audited.bound), len(audited.trace)
        label = "lower bound" if maximise else "upper bound"
        if audited.guarantee is None:
            label = f"conjectured {label}"
        # The bound is on the final total. A line that others cross on the way would look like a violation.
        crossed = maximise or any(value > level for value in (*ours.values, *best.values))
        values = [nan if crossed else level] * steps + [level]
        lines.insert(1, Series(f"{label} on the final ALG", values, dashed=True))
    across, moments = _steps(audited)
    return Chart("Over one run", across, f"{'gain' if maximise else 'cost'} so far", moments, lines)


def _potential_or_slack(audited: Audit, plan: Plan) -> Chart | None:
    """Φ or the slack over the run. It has a chart of its own, since the bound says nothing of it."""
    rows = audited.trace
    if plan.shows_slack:
        title, up = "The slack over the run", "slack"
        line = Series(f"slack of the {audited.noun}", [nan, *[_rough(row.slack) for row in rows]])
    elif any(row.delta_phi not in (None, Enclosure.exactly(0)) for row in rows):
        title, up = "The potential over the run", "change in Φ"
        line = Series("Φ, less its first value", _totals(row.delta_phi for row in rows))
    else:
        return None
    across, moments = _steps(audited)
    return Chart(title, across, up, moments, [line], from_zero=True)


def _measured(
    algorithm: Algorithm, proof: str | Path | None, instances: Iterable[Instance]
) -> list[_Measure]:
    promised, rows = guarantee(algorithm, proof), []
    for instance in instances:
        result = run(algorithm, instance)
        assert result.optimum is not None
        best = result.optimum.value
        bound = None
        if promised is not None:
            bound = promised.judge(instance, result.cost, best, rounded=result.rounded).bound
        rows.append(_Measure(_rough(result.cost), _rough(bound), _rough(best)))
    return rows


def _beside_bound(label: str, costs: list[float], bounds: list[float]) -> list[Series]:
    if all(map(isnan, bounds)):
        return [Series(label, costs)]
    return [Series(label, costs), Series("the theorem's bound", bounds, dashed=True)]


def _by_size(rows: list[_Measure], plan: Plan, unit: str, maximise: bool) -> Chart:
    if all(row.best > 0 for row in rows):
        up, costs, bounds = "ALG / OPT", [r.cost / r.best for r in rows], [r.bound / r.best for r in rows]
    else:
        up, costs, bounds = "ALG − OPT", [r.cost - r.best for r in rows], [r.bound - r.best for r in rows]
    title = f"{up} as size grows"
    if not any(row.best for row in rows):
        up, title = "ALG", "ALG as size grows, where OPT is 0"
    if maximise:
        title += ": higher is better"
    lines = _beside_bound("forced by the adversary" if plan.adversary else "measured", costs, bounds)
    names, places = [str(size) for size in plan.sizes], list(map(log2, plan.sizes))
    return Chart(title, f"{unit} (log scale)", up, places, lines, discrete=True, names=names, from_zero=True)


def _by_optimum(rows: list[_Measure]) -> Chart:
    lines = _beside_bound("measured", [row.cost for row in rows], [row.bound for row in rows])
    title = "ALG as OPT grows: the slope is the factor on OPT"
    return Chart(title, "OPT", "ALG", [row.best for row in rows], lines, discrete=True, from_zero=True)
