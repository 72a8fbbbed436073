"""The adversaries by name, and playing one against a victim."""

from fractions import Fraction
from pathlib import Path

from deltaphi.adversaries.adversary import Adversary, Attack
from deltaphi.adversaries.catalogue import ADVERSARIES
from deltaphi.adversaries.outcomes import Finding, keeping, measure, reporting_to, require_repeatable
from deltaphi.reference.catalogue import name_of_problem
from deltaphi.reference.errors import InputError, unknown_name
from deltaphi.reference.instances import Instance
from deltaphi.reference.numbers import Enclosure, exact_sum
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.problem import Problem
from deltaphi.reference.registry import settled
from deltaphi.reference.runners import Progress
from deltaphi.reference.tables import is_file_name
from deltaphi.reference.watching import watching


def adversary(name: str, problem: type[Problem] | None = None) -> Adversary:
    """The adversary with this name, or the one that `ratio` saved in this file, for this problem."""
    if is_file_name(name):
        from deltaphi.adversaries.ratios.playing import saved_adversary

        return saved_adversary(name, problem)
    if name not in ADVERSARIES:
        raise unknown_name("adversary", name, ADVERSARIES)
    return ADVERSARIES[name]


def attack(
    name: str,
    algorithm: Algorithm | str | type[Player] | None = None,
    size: int | None = None,
    seed: int = 0,
    *,
    schedule: Path | None = None,
    progress: Progress | None = None,
) -> Attack:
    """Play the named adversary against an algorithm. Raises `VictimError` if the algorithm fails.

    The cost is that of a fresh run on the finished instance, so the instance replays to it.
    `schedule` is a file to start from, for an adversary that takes one. `progress` is told the steps of
    each game in turn.
    """
    victim = settled(algorithm or adversary(name).victim)
    chosen = adversary(name, victim.problem)
    if schedule is not None and (chosen.from_file is None or size is not None):
        takers = ", ".join(name for name, each in ADVERSARIES.items() if each.from_file)
        raise InputError(f"--schedule is for {takers} alone, and takes the place of --size")
    size = chosen.size if size is None else size
    if not issubclass(victim.problem, chosen.problem):
        attacked, solved = name_of_problem(chosen.problem), name_of_problem(victim.problem)
        raise InputError(f"{name} attacks {attacked}, but {victim.name} solves {solved}")
    if not 1 <= size <= chosen.max_size:
        raise InputError(
            f"the size of {name} counts {chosen.unit}, from 1 to {chosen.max_size:,}, not {size}"
        )
    start = None
    with watching(victim), reporting_to(progress):
        if schedule is not None and chosen.from_file is not None:
            instance, start = chosen.from_file(schedule)
            findings = [_replay(victim, instance)]
        else:
            findings = [_replay(victim, instance) for instance in chosen.candidates(victim, size, seed)]
    worst = max(findings, key=_badness)
    require_repeatable(victim, worst)
    lower = exact_sum(finding.cost.lower for finding in findings) / len(findings)
    upper = exact_sum(finding.cost.upper for finding in findings) / len(findings)
    mean = Enclosure(lower, upper)
    return Attack(
        victim, worst.instance, worst.cost, worst.optimum, len(findings), mean, name, chosen, seed, start
    )


def _badness(finding: Finding) -> Fraction:
    """A key that is greatest for the worst finding: the ratio, negated for a gain, or else the regret."""
    if finding.ratio is None:
        return finding.regret.lower
    return -finding.ratio.upper if finding.algorithm.problem.maximise else finding.ratio.lower


def _replay(victim: Algorithm, instance: Instance) -> Finding:
    with keeping(lambda: instance):
        return measure(victim, instance)
