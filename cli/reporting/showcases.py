"""Each algorithm beside its theorem: one audited run, and an adversary at growing sizes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate
from math import log2, nan
from pathlib import Path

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


@dataclass(frozen=True)
class Showcase:
    """Two charts, what they were made from, and the audit of the run in the first."""

    charts: tuple[Chart, Chart]
    source: str
    audit: Audit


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
    against = f"against the adversary {plan.adversary}" if plan.adversary else "on the worst instances found"
    which = "a random instance" if plan.random else f"the one of {traced.size}"
    source = f"{algorithm}, {plan.note or f'{against}. The run is on {which}.'}"
    sweep = _by_size(algorithm, proof, plan, unit, list(map(hard, plan.sizes)))
    return Showcase((_over_a_run(audited, plan), sweep), source, audited)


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


def _over_a_run(audited: Audit, plan: Plan) -> Chart:
    rows = audited.trace
    lines = [Series("ALG", _totals(row.delta_alg for row in rows))]
    if audited.bound is not None:
        label = "conjectured bound" if audited.guarantee is None else "bound on ALG"
        lines.append(Series(label, [_rough(audited.bound)] * (len(rows) + 1), dashed=True))
    lines.append(Series("OPT", _totals(row.delta_opt for row in rows)))
    if plan.shows_slack:
        lines.append(Series(f"slack of the {audited.noun}", [nan, *[_rough(row.slack) for row in rows]]))
    elif any(row.delta_phi not in (None, Enclosure.exactly(0)) for row in rows):
        lines.append(Series("change in Φ", _totals(row.delta_phi for row in rows)))
    across = rows[0].place.split()[0] if len(rows) > 1 else audited.noun
    return Chart("Over one run", across, range(len(rows) + 1), lines)


def _by_size(
    algorithm: Algorithm, proof: str | Path | None, plan: Plan, unit: str, instances: Iterable[Instance]
) -> Chart:
    promised, rows = guarantee(algorithm, proof), []
    for instance in instances:
        result = run(algorithm, instance)
        assert result.optimum is not None
        best = result.optimum.value
        bound = None
        if promised is not None:
            bound = promised.judge(instance, result.cost, best, rounded=result.rounded).bound
        rows.append((_rough(result.cost), _rough(bound), _rough(best)))
    if all(best > 0 for *_, best in rows):
        title, sides = "ALG / OPT as size grows", [[row[side] / row[2] for row in rows] for side in (0, 1)]
    else:
        zero = not any(best for *_, best in rows)
        title = "ALG as size grows, where OPT is 0" if zero else "ALG − OPT as size grows"
        sides = [[row[side] - row[2] for row in rows] for side in (0, 1)]
    lines = [Series("forced by the adversary" if plan.adversary else "measured", sides[0])]
    if promised is not None:
        lines.append(Series("the theorem's bound", sides[1], dashed=True))
    names = [str(size) for size in plan.sizes]
    return Chart(title, unit, list(map(log2, plan.sizes)), lines, discrete=True, names=names, from_zero=True)
