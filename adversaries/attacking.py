"""The adversaries by name, and playing one against a victim."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from deltaphi.adversaries.constructions import experts, flow_time, load_balancing, set_cover
from deltaphi.adversaries.exchange import MAX_JOBS, random_jobs
from deltaphi.adversaries.outcomes import Finding, keeping, measure, require_repeatable
from deltaphi.reference.catalogue import name_of_problem
from deltaphi.reference.errors import InputError, unknown_name
from deltaphi.reference.instances import Instance
from deltaphi.reference.numbers import Enclosure, exact_sum
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problem import Problem
from deltaphi.reference.problems.experts.problem import Experts
from deltaphi.reference.problems.flow_time.problem import FlowTime
from deltaphi.reference.problems.load_balancing.problem import LoadBalancing
from deltaphi.reference.problems.set_cover.problem import SetCover
from deltaphi.reference.registry import settled
from deltaphi.reference.watching import watching


@dataclass(frozen=True)
class Adversary:
    """A construction, what its size counts, and the victim and size that it takes by default."""

    problem: type[Problem]
    candidates: Callable[[Algorithm, int, int], Iterator[Instance]]
    victim: str
    unit: str
    size: int
    max_size: int


_VOTES, _FLOW, _LOADS = Experts, FlowTime, LoadBalancing
ADVERSARIES: Mapping[str, Adversary] = {
    "two-experts": Adversary(_VOTES, experts.two_experts, "weighted-majority", "steps", 20, 200_000),
    "halving": Adversary(_VOTES, experts.halving, "halving", "experts", 16, 2**20),
    "weighted-majority": Adversary(
        _VOTES, experts.weighted_majority, "weighted-majority", "experts", 256, 2**16
    ),
    "randomized-weighted-majority": Adversary(
        _VOTES, experts.randomized_weighted_majority, "randomized-weighted-majority", "experts", 256, 4096
    ),
    "non-clairvoyant": Adversary(_FLOW, flow_time.non_clairvoyant, "round-robin", "jobs", 100, 20_000),
    "round-robin": Adversary(_FLOW, flow_time.round_robin, "round-robin", "jobs", 100, 10_000),
    "set-cover": Adversary(SetCover, set_cover.set_cover, "set-cover", "sets", 16, 512),
    "load-balancing": Adversary(_LOADS, load_balancing.tournament, "softmax-greedy", "machines", 16, 2048),
    "load-balancing-random": Adversary(
        _LOADS, load_balancing.random_retirement, "softmax-greedy", "machines", 5, 1024
    ),
    "softmax-star": Adversary(_LOADS, load_balancing.softmax_star, "softmax-greedy", "machines", 16, 2048),
    "srpt-exchange": Adversary(_FLOW, random_jobs, "srpt", "jobs", 4, MAX_JOBS),
}


@dataclass(frozen=True)
class Attack(Finding):
    """The worst of the instances that an adversary played, how many those were, and their mean cost.

    For `load-balancing-random` on up to 5 machines they are all the orders, so `mean` is the expectation.
    """

    played: int
    mean: Enclosure


def adversary(name: str) -> Adversary:
    """The adversary with this name."""
    if name not in ADVERSARIES:
        raise unknown_name("adversary", name, ADVERSARIES)
    return ADVERSARIES[name]


def attack(
    name: str, algorithm: Algorithm | str | None = None, size: int | None = None, seed: int = 0
) -> Attack:
    """Play the named adversary against an algorithm. Raises `VictimError` if the algorithm fails.

    The cost is that of a fresh run on the finished instance, so the instance replays to it.
    """
    chosen = adversary(name)
    victim = settled(algorithm or chosen.victim)
    size = chosen.size if size is None else size
    if victim.problem is not chosen.problem:
        attacked, solved = name_of_problem(chosen.problem), name_of_problem(victim.problem)
        raise InputError(f"{name} attacks {attacked}, but {victim.name} solves {solved}")
    if not 1 <= size <= chosen.max_size:
        raise InputError(
            f"the size of {name} counts {chosen.unit}, from 1 to {chosen.max_size:,}, not {size}"
        )
    with watching(victim):
        findings = [_replay(victim, instance) for instance in chosen.candidates(victim, size, seed)]
    worst = max(findings, key=lambda finding: (finding.ratio or finding.regret).lower)
    require_repeatable(victim, worst)
    lower = exact_sum(finding.cost.lower for finding in findings) / len(findings)
    upper = exact_sum(finding.cost.upper for finding in findings) / len(findings)
    return Attack(worst.instance, worst.cost, worst.optimum, len(findings), Enclosure(lower, upper))


def _replay(victim: Algorithm, instance: Instance) -> Finding:
    with keeping(lambda: instance):
        return measure(victim, instance)
