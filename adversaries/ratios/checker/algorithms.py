"""Checking the certificate of an algorithm's ratio.

The potential Φ must never be negative, and every edge must satisfy q·over + ΔΦ ≤ p·under. Summed along any
play, that gives q·over ≤ p·under + Φ(start). A loop whose totals have the quotient p/q shows that no smaller
quotient would do, and a play that meets the sum with equality shows the same of the constant.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from operator import sub
from typing import Any, NamedTuple

from deltaphi.adversaries.ratios.certificates import (
    Bound,
    Formula,
    Play,
    Quotient,
    RatioCertificate,
    additive_of,
    ratio_of,
    text_of,
)
from deltaphi.adversaries.ratios.checker.graphs import CheckedGraph
from deltaphi.adversaries.ratios.checker.machines import fingerprint
from deltaphi.adversaries.ratios.contests import Contest, Features, measure
from deltaphi.reference.errors import InputError, ProblemError
from deltaphi.reference.labels import relabelled
from deltaphi.reference.numbers import Rational, parse_rational
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.rules import Move
from deltaphi.reference.values import Written


class Turn(NamedTuple):
    """A request, with the algorithm's move and the rival's."""

    request: Any
    own: Move
    rival: Move


class Imbalance(NamedTuple):
    """One of the weighted edges which together show that no formula in the features has a better ratio.

    `before` has both sides' configurations before the step, and `rise` the change of each feature.
    """

    weight: Rational
    request: Any
    cost: Rational
    rival_cost: Rational
    before: tuple[Any, Any]
    rise: Mapping[str, Rational]


class Checked(NamedTuple):
    """The result of a check: the number of edges, the replayed plays, and the edges that limit a formula."""

    edges: int
    prefix: list[Turn]
    loop: list[Turn]
    strict: list[Turn]
    imbalances: list[Imbalance]


def check(
    contest: Contest,
    certificate: RatioCertificate,
    features: Features | None = None,
    progress: Callable[[int], None] = lambda _: None,
) -> Checked:
    """Raise a CertificateError unless the certificate proves its ratio, constant and strict ratio."""
    bound, strict, formula = certificate.bound, certificate.strict_bound, certificate.formula
    bounds = [bound, strict, *([formula.bound, formula.least] if formula else [])]
    for each in bounds:
        require(min(each.quotient) >= 0 and max(each.quotient) > 0, "a quotient is no ratio")
        require(len(each.potential) == len(certificate.nodes) > 0, "each node needs one potential")
        require(min(each.potential) >= 0, "a potential is negative")
    require(strict.potential[0] == 0, "the strict potential does not start at 0")
    numbers = ratio_of(bound.quotient, contest.maximise), additive_of(bound, contest.maximise)
    shown = list(map(text_of, (*numbers, ratio_of(strict.quotient, contest.maximise))))
    stated = [certificate.ratio, certificate.additive, certificate.strict]
    require(shown == stated, "the numbers that it states are not those of its potentials")

    graph = CheckedGraph(contest, certificate)
    listed = {(source, target): dict[Any, Any]() for source, target, *_ in (formula.edges if formula else ())}
    edges = _check_edges(graph, bounds, listed, progress)

    (p, q), start = bound.quotient, len(certificate.prefix)
    turns, prints = replay(contest, [*certificate.prefix, *certificate.loop], start)
    require(prints[0] == prints[1], "the loop does not return to its first state")
    over, under = _totals(contest, turns[start:])
    forced = _attains(over, under, (p, q)) if certificate.loop else p == 0
    require(forced, "the loop does not force the ratio")
    _check_additive(contest, bound, certificate.additive_play)
    strict_turns = replay(contest, certificate.strict_play)[0]
    totals = _totals(contest, strict_turns) if strict_turns else bound.quotient
    forced = _attains(*totals, strict.quotient) or strict.quotient[0] == 0
    require(forced, "no play forces the strict ratio")
    require((formula is None) == (features is None), "--features must be given if, and only if, it has them")
    imbalances = _check_formula(graph, formula, features, listed) if formula and features else []
    return Checked(edges, turns[:start], turns[start:], strict_turns, imbalances)


def _attains(over: Rational, under: Rational, quotient: Quotient) -> bool:
    """Whether `over` is positive and `over/under` is exactly the quotient, which may be infinite."""
    return over > 0 and over * quotient[1] == under * quotient[0]


def _check_additive(contest: Contest, bound: Bound, play: Play) -> None:
    (p, q), (over, under) = bound.quotient, _totals(contest, replay(contest, play)[0])
    require(q * over - p * under == bound.potential[0], "no play needs the whole additive constant")


def _check_edges(
    graph: CheckedGraph,
    bounds: Sequence[Bound],
    listed: Mapping[tuple[int, int], dict[Any, Any]],
    progress: Callable[[int], None],
) -> int:
    """Check q·over + ΔΦ ≤ p·under for each bound on each edge, and return the number of edges.

    For each pair of nodes in `listed`, this fills in a request for each (over, under) of an edge between
    them.
    """
    sign, edges = -1 if graph.contest.maximise else 1, 0
    # For each bound: its potential, and what it is charged for a unit of each side's cost, or credited.
    accounts: list[tuple[list[int], Any, int, Any]] = []
    for bound in [bound for place, bound in enumerate(bounds) if bound not in bounds[:place]]:
        p, q = bound.quotient
        credit, charge = (q, p) if graph.contest.maximise else (p, q)
        credits = cache(lambda costs, rate=sign * credit: [rate * cost for cost in costs])
        accounts.append((bound.potential, bound.potential.__getitem__, sign * charge, credits))
    sources = {source for source, _ in listed}
    for node, bundles in graph.edges():
        for request, cost, targets, costs in bundles:
            edges += len(targets)
            for potential, at, charge, credits in accounts:
                if charge * cost + max(map(sub, map(at, targets), credits(costs))) > potential[node]:
                    raise CertificateError(f"a potential does not pay for a step from node {node}")
            for target, rival_cost in zip(targets, costs, strict=True) if node in sources else ():
                listed.get((node, target), {})[graph.contest.oriented(cost, rival_cost)] = request
        if node % 64 == 0:
            progress(node)
    return edges


def replay(contest: Contest, play: Play, start: int = 0) -> tuple[list[Turn], list[object]]:
    """Run a play on new players with real items, not labels, and return its turns.

    Also return the fingerprints of both sides' states after `start` steps and at the end.
    """
    own, rival = contest.own, contest.rival
    player, at, other, there = own.player(), own.rules.start(), rival.player(), rival.rules.start()

    def fingerprints() -> object:
        return fingerprint((player, at), own.fixed), fingerprint((other, there), rival.fixed)

    turns, prints = [], []
    for step in range(len(play) + 1):
        if step == start:
            prints.append(fingerprints())
        if step == len(play):
            prints.append(fingerprints())
            break
        try:
            request = own.rules.requests.read(play[step][0])
            decision = rival.rules.admit(there, request, Written(play[step][1]))
        except ProblemError:
            raise
        except InputError as error:
            raise CertificateError(f"step {step + 1} of a play: {error}") from None
        (move,) = own.moves(player, at, request)
        (reply,) = (
            [rival.move(there, request, decision)] if other is None else rival.moves(other, there, request)
        )
        at, there = move.after, reply.after
        turns.append(Turn(request, move, reply))
    return turns, prints


def _totals(contest: Contest, turns: Sequence[Turn]) -> tuple[Rational, Rational]:
    return contest.oriented(sum(turn.own.cost for turn in turns), sum(turn.rival.cost for turn in turns))


def _check_formula(
    graph: CheckedGraph,
    formula: Formula,
    features: Features,
    listed: Mapping[tuple[int, int], dict[Any, Any]],
) -> list[Imbalance]:
    """The formula must give its potential, and its edges must show that no formula is better.

    They do if each feature's rises cancel over them, and their totals have the formula's quotient.
    """
    contest, values, places = graph.contest, [], []
    for state, rival, names in graph.nodes:
        own = graph.own.states[state]
        labels = [contest.label(name) for name in graph.named(names, own.size)]
        places.append((own.at, relabelled(graph.rival.states[rival].at, labels.__getitem__)))
        values.append(measure(features, graph.own.player(state, contest.label), *places[-1]))
    require(all(each.keys() == values[0].keys() for each in values), "the features' names change")
    (p, q), potential = formula.bound.quotient, formula.bound.potential
    scale = p if contest.maximise else q
    require((formula.coefficients is None) == (q == 0 or scale == 0), "it lacks its formula")
    if formula.coefficients is not None:
        require(formula.coefficients.keys() == values[0].keys(), "it is for other features")
        factors = {name: _number(text) for name, text in formula.coefficients.items()}
        sums = [scale * sum(factors[name] * value for name, value in each.items()) for each in values]
        require(len(set(map(sub, sums, potential))) == 1, "the formula does not give its potential")

    imbalances, over, under = [], Fraction(0), Fraction(0)
    for source, target, *texts in formula.edges:
        top, bottom, weight = map(_number, texts)
        require(weight > 0 and (top, bottom) in listed[source, target], "it lists a step that is none")
        over, under = over + weight * top, under + weight * bottom
        rise = {name: values[target][name] - value for name, value in values[source].items()}
        request, costs = listed[source, target][top, bottom], contest.oriented(top, bottom)
        imbalances.append(Imbalance(weight, request, *costs, places[source], rise))
    cancel = all(sum(edge.weight * edge.rise[name] for edge in imbalances) == 0 for name in values[0])
    require(cancel, "the features do not cancel over its steps")
    require(p == 0 or _attains(over, under, (p, q)), "its steps do not force the formula's ratio")
    top, bottom = formula.least.quotient
    require(top * q == p * bottom, "the least potential is for another ratio than the formula's")
    _check_additive(contest, formula.least, formula.additive_play)
    return imbalances


def _number(text: str) -> Rational:
    try:
        return parse_rational(text)
    except InputError as error:
        raise CertificateError(str(error)) from None
