"""What `falsify` tries to break: a user's bound in the claim language, or a theorem of the library."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

from deltaphi.adversaries.outcomes import Finding
from deltaphi.proofs.evaluation import Truth, evaluate
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.language import parse_claim
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import FlowTimeInstance, Instance, LoadBalancingInstance, SetCoverInstance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.protocols import Algorithm, Problem

_COVERING = (("m", "sets"), ("n", "elements"))
_LEARNING = (("n", "N", "experts"), ("T", "steps"))
# The names of an instance's width and of its number of events.
_SIZES: dict[Problem, tuple[tuple[str, ...], tuple[str, ...]]] = {
    Problem.FLOW_TIME: ((), ("n", "jobs")),
    Problem.SET_COVER: _COVERING,
    Problem.COVERING_LP: _COVERING,
    Problem.LOAD_BALANCING: (("m", "machines"), ("n", "jobs")),
    Problem.EXPERTS: _LEARNING,
    Problem.LOSSES: _LEARNING,
}
_OPTION_SYMBOLS = {
    "epsilon": ("eps", "ε"),
    "eta": ("η",),
    "delta": ("δ",),
    "speed": ("s",),
    "target": ("T",),
    "budget": ("B", "T"),
}


@dataclass(frozen=True)
class Claim:
    """`holds` is None where the claim does not apply, has no value, or cannot be decided."""

    text: str
    holds: Callable[[Finding], bool | None]


def user_claim(algorithm: Algorithm, bound: str, given: Iterable[str] = ()) -> Claim:
    """Read a bound and its conditions, and refuse a name that has no meaning for this algorithm."""
    width_names, length_names = _SIZES[algorithm.problem]
    statement = parse_claim(bound, given, [*width_names, *length_names])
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

    def holds(finding: Finding) -> bool | None:
        instance = finding.instance
        point = _values(algorithm, finding.cost, finding.optimum, _width(instance), len(instance))
        if any(evaluate(condition, point) != Truth.TRUE for condition in statement.given):
            return None
        return {Truth.TRUE: True, Truth.FALSE: False}.get(evaluate(statement.claim, point))

    conditions = " and ".join(map(show, statement.given))
    return Claim(show(statement.claim) + (conditions and f", given {conditions}"), holds)


def library_claim(algorithm: Algorithm) -> Claim:
    """The library's guarantee for this algorithm."""
    raise InputError(f"give the claim to test on {algorithm.name} as a bound")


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
    if problem is Problem.EXPERTS:
        groups.append((("M", "Mstar", "M_star"), optimum))
    if problem in (Problem.EXPERTS, Problem.LOSSES):
        groups.append((("regret",), cost - optimum))
    if problem is Problem.LOAD_BALANCING and "epsilon" in options:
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
            return instance.experts
