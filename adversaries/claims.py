"""What `falsify` tries to break: a user's bound in the claim language, or a theorem of the library."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import cast

from deltaphi.adversaries.outcomes import Finding
from deltaphi.proofs.audit import guarantee
from deltaphi.proofs.evaluation import Truth, evaluate
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.language import parse_claim
from deltaphi.reference.catalogue import ALGORITHMS
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import FlowTimeInstance, Instance, LoadBalancingInstance, SetCoverInstance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problem import Problem
from deltaphi.reference.problems.covering_lp.problem import OfflineCover
from deltaphi.reference.problems.experts.instance import HasExperts
from deltaphi.reference.problems.experts.problem import Experts
from deltaphi.reference.problems.flow_time.problem import FlowTime
from deltaphi.reference.problems.load_balancing.problem import LoadBalancing
from deltaphi.reference.problems.losses.problem import ExpertLosses
from deltaphi.reference.problems.set_cover.problem import SetCover
from deltaphi.reference.registry import load_algorithm

_COVERING = (("m", "sets"), ("n", "elements"))
_LEARNING = (("n", "N", "experts"), ("T", "steps"))
# The names of an instance's width and of its number of events.
_SIZES: dict[type[Problem], tuple[tuple[str, ...], tuple[str, ...]]] = {
    FlowTime: ((), ("n", "jobs")),
    SetCover: _COVERING,
    OfflineCover: _COVERING,
    LoadBalancing: (("m", "machines"), ("n", "jobs")),
    Experts: _LEARNING,
    ExpertLosses: _LEARNING,
}
_OPTION_SYMBOLS = {
    "epsilon": ("eps", "ε"),
    "eta": ("η",),
    "delta": ("δ",),
    "speed": ("s",),
    "target": ("T",),
    "budget": ("B", "T"),
}
_TOO_CLOSE = "the two sides could not be told apart"
_ANSWERS: dict[Truth, bool | str] = {
    Truth.TRUE: True,
    Truth.FALSE: False,
    Truth.UNDEFINED: "a term has no value",
}


@dataclass(frozen=True)
class Claim:
    """`holds` answers True or False only when that is certain, and otherwise gives the reason."""

    text: str
    holds: Callable[[Finding], bool | str]


def user_claim(algorithm: Algorithm, bound: str, given: Iterable[str] = ()) -> Claim:
    """Read a bound and its conditions, and refuse a name that has no meaning for this algorithm."""
    width_names, length_names = _SIZES[algorithm.problem]
    statement = parse_claim(bound, given, [*width_names, *length_names], spare_integers=True)
    nothing = Enclosure.exactly(0)
    known = _values(algorithm, nothing, nothing, 1, 1)
    for term in (statement.claim, *statement.given):
        for symbol in sorted(term.symbols):
            if symbol.arity or symbol.name not in known:
                written = symbol.name + "[...]" * bool(symbol.arity)
                raise InputError(
                    f"the bound uses the unknown name {written}; for {algorithm.name} the names are "
                    + ", ".join(known)
                )

    def holds(finding: Finding) -> bool | str:
        instance = finding.instance
        point = _values(algorithm, finding.cost, finding.optimum, _width(instance), len(instance))
        if any(evaluate(condition, point) != Truth.TRUE for condition in statement.given):
            return "a condition is not met"
        return _ANSWERS.get(evaluate(statement.claim, point), _TOO_CLOSE)

    conditions = " and ".join(map(show, statement.given))
    return Claim(show(statement.claim) + (conditions and f", given {conditions}"), holds)


def library_claim(algorithm: Algorithm, proof: str | Path | None = None) -> Claim:
    """The bound of the theorem or file `proof`, or else of the algorithm's own theorem.

    A user's class that has none is held to that of the reference algorithm for its problem.
    """
    promised = guarantee(algorithm, proof)
    if promised is None and algorithm.name not in ALGORITHMS:
        model = load_algorithm(_nearest_reference(algorithm))
        promised = guarantee(replace(algorithm, options={**model.options, **algorithm.options}), model.name)
    if promised is None:
        raise InputError(
            f"{algorithm.name} has no guarantee; give a claim with --bound or a theorem with --proof"
        )

    def holds(finding: Finding) -> bool | str:
        judgement = promised.judge(finding.instance, finding.cost, finding.optimum)
        return (judgement.reason or _TOO_CLOSE) if judgement.holds is None else judgement.holds

    return Claim(promised.text, holds)


def _nearest_reference(algorithm: Algorithm) -> str:
    return {
        FlowTime: "srpt" if algorithm.clairvoyant else "round-robin",
        SetCover: "set-cover",
        OfflineCover: "covering-lp-feasibility" if "budget" in algorithm.options else "covering-lp",
        LoadBalancing: "softmax-greedy",
        Experts: "randomized-weighted-majority" if algorithm.randomized else "weighted-majority",
        ExpertLosses: "multiplicative-weights",
    }[algorithm.problem]


def _values(
    algorithm: Algorithm, cost: Enclosure, optimum: Enclosure, width: int, length: int
) -> dict[str, Enclosure | Fraction | int]:
    problem, options = algorithm.problem, algorithm.options
    width_names, length_names = _SIZES[problem]
    groups: list[tuple[tuple[str, ...], Enclosure | Fraction | int]] = [
        (("cost", "ALG", "alg"), cost),
        (("optimum", "OPT", "opt"), optimum),
        (width_names, width),
        (length_names, length),
    ]
    if problem is Experts:
        groups.append((("M", "Mstar", "M_star"), optimum))
    if problem.by_regret:
        groups.append((("regret",), cost - optimum))
    if problem is LoadBalancing and "epsilon" in options:
        groups.append((("c",), 2 - options["epsilon"]))
    groups += [((name, *_OPTION_SYMBOLS[name]), value) for name, value in options.items()]
    values: dict[str, Enclosure | Fraction | int] = {}
    for names, value in groups:
        for name in names:
            values.setdefault(name, value)
    return values


def _width(instance: Instance) -> int:
    match instance:
        case FlowTimeInstance():
            return 1
        case SetCoverInstance():
            return instance.sets
        case LoadBalancingInstance():
            return instance.machines
        case _:
            return cast(HasExperts, instance).experts
