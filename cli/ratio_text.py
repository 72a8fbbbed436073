"""A ratio in words."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from deltaphi.adversaries.ratios.checker.algorithms import Turn
from deltaphi.adversaries.ratios.contests import Entrant
from deltaphi.adversaries.ratios.results import BestRatio, Bounds, Ratio
from deltaphi.reference.display import counted
from deltaphi.reference.errors import InputError
from deltaphi.reference.labels import relabelled
from deltaphi.reference.numbers import Rational, format_quantity, format_rational
from deltaphi.reference.settings import fields_of
from deltaphi.reference.values import describe, frozen, show_value

_MOST_TURNS = 40


def describe_result(result: Ratio | BestRatio, output: Path | None, certificate: Path | None) -> str:
    """The text that `deltaphi ratio` prints."""
    rows, table = (
        (_algorithm_rows(result), _table(result)) if isinstance(result, Ratio) else (_best_rows(result), [])
    )
    for name, path in (("instance", output), ("certificate", certificate)):
        if path is not None:
            rows[name] = f"saved in {path}"
    return "\n".join([*[f"{name:<11} {text}" for name, text in rows.items()], *table])


def _algorithm_rows(result: Ratio) -> dict[str, str]:
    own, rival, maximise = result.contest.own, result.contest.rival, result.contest.maximise
    rows = {"algorithm": _named(own, str(own.algorithm))}
    if rival.algorithm is not None or rival.setting != own.setting:
        rows["rival"] = _named(rival, str(rival.algorithm or "the optimum"))
    bounded = result.certificate.bound.quotient[0] == 0
    if bounded:
        rows["strict"] = _number(result.strict)
    rows["ratio"] = _number(result.ratio)
    if result.certificate.formula is not None:
        if result.ratio != result.exact:
            rows["ratio"] += f" from these features; the exact ratio is {_number(result.exact)}"
        if result.coefficients is not None:
            rows["potential"] = _formula(result.coefficients)
    if bounded and result.ratio == result.exact:
        whose = "rival's whole gain" if maximise else "algorithm's whole cost"
        rows["ratio"] += f", since the {whose} is bounded"
    if result.additive is not None:
        rows["additive"] = _number(result.additive)
    rows.setdefault("strict", _number(result.strict))
    size = f"{counted(result.states, 'state')} and {counted(result.checked.edges, 'step')}"
    rows["checked"] = f"{size}, up to the names of items" if result.contest.renamed else size
    return rows


def _best_rows(result: BestRatio) -> dict[str, str]:
    table = result.table
    rows = {"problem": _named(table.contest.own, result.certificate.problem)}
    numbers = {"ratio": _bounds(result.bounds), "strict": _bounds(result.strict_bounds)}
    if result.bounds.met and result.certificate.strategy is None:
        rows["strict"] = numbers["strict"]
        numbers["ratio"] += ", since the totals are bounded"
    rows["ratio"] = numbers["ratio"]
    if result.bounds.met and result.additive is not None:
        rows["additive"] = _number(result.additive)
    rows["strict"] = numbers["strict"]
    rows["algorithm"] = f"a table of {counted(len(table.certificate.own.alike), 'state')}"
    if (strategy := result.certificate.strategy or result.certificate.strict_strategy) is not None:
        rows["adversary"] = f"a strategy of {counted(len(strategy.positions), 'position')}"
    if not result.settled:
        rows["unsettled"] = "the time or the limit on size was reached; --seconds gives longer"
    return rows


def _table(result: Ratio) -> list[str]:
    """The steps that explain the result."""
    verb = "gains" if result.contest.maximise else "pays"
    if result.certificate.formula is not None and result.ratio != result.exact:
        return _imbalances(result, verb)
    opening, loop = result.opening, result.checked.loop
    if not (turns := loop or opening):
        return []
    own = format_rational(sum(turn.own.cost for turn in turns))
    rival = format_rational(sum(turn.rival.cost for turn in turns))
    outcome = f"the algorithm {verb} {own} and the rival {rival}"
    if not loop:
        return ["", f"On these requests {outcome}:", *_turns(turns, verb)]
    lead = "From the start"
    if opening:
        listed = [show_value(turn.request) for turn in opening[:_MOST_TURNS]]
        if len(opening) > _MOST_TURNS:
            listed.append("...")
        noun = "requests" if len(opening) > 1 else "request"
        lead = f"After the {noun} {' '.join(listed)}"
    repeat = f"repeat this loop of {counted(len(loop), 'request')}"
    return ["", f"{lead}, {repeat}.", f"Each time round, {outcome}:", *_turns(loop, verb)]


def _turns(turns: Sequence[Turn], verb: str) -> list[str]:
    """A table of the turns. It omits the configurations if each is the same as the decision before it."""
    shows_after = not all(move.decision == move.after for turn in turns for move in (turn.own, turn.rival))
    headings = [verb, "and has"] if shows_after else [verb]
    rows = [["request", "algorithm", *headings, "rival", *headings]]
    for turn in turns[:_MOST_TURNS]:
        values = [turn.request]
        for move in (turn.own, turn.rival):
            values += [move.decision, move.cost, move.after] if shows_after else [move.decision, move.cost]
        rows.append([_shown(value) for value in values])
    lines = list(_aligned(rows))
    if len(turns) > _MOST_TURNS:
        lines.append(f"  and {len(turns) - _MOST_TURNS:,} more; --output saves them all")
    return lines


def _imbalances(result: Ratio, verb: str) -> list[str]:
    edges = result.checked.imbalances
    rows = [
        ["times", "algorithm at", "rival at", "request", f"algorithm {verb}", f"rival {verb}", *edges[0].rise]
    ]
    for edge in edges:
        values = relabelled((*edge.before, edge.request), result.contest.item)
        rises = [f"{'+' if rise > 0 else ''}{format_rational(rise)}" for rise in edge.rise.values()]
        rows.append([*map(_shown, (edge.weight, *values, edge.cost, edge.rival_cost)), *rises])
    own = format_rational(sum(edge.weight * edge.cost for edge in edges))
    rival = format_rational(sum(edge.weight * edge.rival_cost for edge in edges))
    return [
        "",
        "Over these steps the change in each feature adds up to 0, so no such potential helps with them.",
        f"In all, the algorithm {verb} {own} and the rival {rival}:",
        *_aligned(rows),
    ]


def _aligned(rows: Sequence[Sequence[str]]) -> Iterable[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _formula(coefficients: Mapping[str, Fraction]) -> str:
    """The potential as a weighted sum of its features, such as `3·matching + distances`."""
    text = ""
    for name, factor in coefficients.items():
        if factor:
            plus, minus = (" + ", " - ") if text else ("", "-")
            sign = plus if factor > 0 else minus
            text += sign + (name if abs(factor) == 1 else f"{format_rational(abs(factor))}·{name}")
    return text or "0"


def _named(entrant: Entrant, name: str) -> str:
    fields = fields_of(entrant.setting).items()
    return ", ".join([name, *[f"{field} {_shown(value)}" for field, value in fields if value is not None]])


def _shown(value: Any) -> str:
    try:
        text = show_value(frozen(value))
    except InputError:
        text = describe(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def _number(value: Rational | None) -> str:
    return "none" if value is None else format_quantity(value, whole=True)


def _bounds(bounds: Bounds) -> str:
    if bounds.met:
        return _number(bounds.lower)
    upper = "with no upper bound found" if bounds.upper is None else f"and at most {_number(bounds.upper)}"
    return f"at least {_number(bounds.lower)}, {upper}"
