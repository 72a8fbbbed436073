"""Checking that an adversary's strategy forces a ratio on every deterministic algorithm.

The strategy answers each legal decision, and follows real offline solutions, of which the best is the rival.
Its potential rises by at most q·over - p·under on any step, so a play has q·over ≥ p·under, less a
constant. A stop is a step back to the start, and there the constant is 0. No cycle keeps `over` at 0, so it
grows without end, or is above 0 at a stop, and no smaller quotient could hold.
"""

from graphlib import CycleError, TopologicalSorter
from typing import Any

from deltaphi.adversaries.ratios.certificates import Quotient, Reply, Strategy
from deltaphi.adversaries.ratios.contests import Entrant
from deltaphi.reference.errors import InputError, ProblemError
from deltaphi.reference.numbers import Rational
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.values import Written

Position = tuple[Any, tuple[tuple[Any, Rational], ...]]
"""The algorithm's configuration, and each offline solution's, with how far it is behind the best."""


def check_strategy(problem: Entrant, strategy: Strategy | None, strict: bool) -> Quotient:
    """The quotient that a strategy forces, or a CertificateError. Only for a strict ratio may it stop."""
    if strategy is None:
        return 0, 1
    (p, q), potential, start = strategy.bound.quotient, strategy.bound.potential, problem.rules.start()
    require(p > 0 and q >= 0, "a strategy's quotient is no ratio")
    require(len(potential) == len(strategy.positions) > 0, "each position needs one potential")
    reached: dict[int, Position] = {0: (start, ((start, 0),))}
    idle: TopologicalSorter[int] = TopologicalSorter()
    for number, replies in enumerate(strategy.positions):
        require(number in reached, f"position {number} is not reached from an earlier one")
        try:
            steps = _steps(problem, reached[number], replies)
        except ProblemError:
            raise
        except InputError as error:
            raise CertificateError(f"position {number}: {error}") from None
        for step in steps:
            require(strict or step is not None, "the strategy stops, which shows only a strict ratio")
            to, position, over, under = step or (0, reached[0], 0, 0)
            require(0 <= to < len(potential), "a reply leads to no position")
            require(reached.setdefault(to, position) == position, f"position {to} stands for two positions")
            paid = potential[to] - potential[number] <= q * over - p * under
            require(paid, f"the strategy's potential fails on a step from position {number}")
            if over == 0:
                idle.add(to, number)
    try:
        idle.prepare()
    except CycleError:
        raise CertificateError("the strategy can go round a cycle that gains it nothing") from None
    return p, q


def _steps(
    problem: Entrant, position: Position, replies: list[Reply]
) -> list[tuple[int, Position, Rational, Rational] | None]:
    """For each reply: the next position's number, that position, `over` and `under`. None is a stop."""
    rules, (at, rivals) = problem.rules, position
    sign, blind = -1 if problem.setting.maximise else 1, problem.setting.decides_first
    if not replies:
        return [None]
    if not blind:
        same = all(reply.request == replies[0].request and reply.next is not None for reply in replies)
        require(same, "a request depends on the decision that answers it")
    first = None if blind else rules.requests.read(replies[0].request)
    decisions = [rules.admit(at, first, Written(reply.decision)) for reply in replies]
    require(set(decisions) == set(rules.listed(at, first)), "a legal decision has no reply")
    steps: list[tuple[int, Position, Rational, Rational] | None] = []
    for reply, decision in zip(replies, decisions, strict=True):
        if reply.next is None:
            steps.append(None)
            continue
        request, totals = rules.requests.read(reply.request) if blind else first, []
        for place, written in reply.rivals:
            require(0 <= place < len(rivals), "a reply extends no offline solution")
            there, behind = rivals[place]
            _, there, cost = problem.move(there, request, rules.admit(there, request, Written(written)))
            totals.append((there, behind + sign * cost))
        require(len(totals) > 0, "a reply follows no offline solution")
        least = min(total for _, total in totals)
        require(sign * least >= 0, "a reply gives up the best offline solution for a worse one")
        _, after, cost = problem.move(at, request, decision)
        over, under = (-least, cost) if problem.setting.maximise else (cost, least)
        following = after, tuple((there, total - least) for there, total in totals)
        steps.append((reply.next, following, over, under))
    return steps
