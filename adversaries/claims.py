"""What `falsify` tries to break: a user's bound in the claim language, or a theorem of the library."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from deltaphi.adversaries.catalogue import tactics_for
from deltaphi.adversaries.outcomes import Finding
from deltaphi.adversaries.tactics import Names
from deltaphi.proofs.audit import guarantee
from deltaphi.proofs.evaluation import Truth, evaluate
from deltaphi.proofs.kernel.calculus import defined
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.terms import Term, equal, make
from deltaphi.proofs.language import parse_claim
from deltaphi.reference.catalogue import ALGORITHMS
from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import Enclosure, Rational
from deltaphi.reference.players import Algorithm
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.settings import fields_of

_TOO_CLOSE = "the two sides could not be told apart"
_ANSWERS: dict[Truth, bool | str] = {
    Truth.TRUE: True,
    Truth.FALSE: False,
    Truth.UNDEFINED: "a term has no value",
}


@dataclass(frozen=True)
class Claim:
    """A claim about runs, as text and as a test.

    `holds` returns True or False only when that is certain, and otherwise a string that says why it cannot
    tell.
    """

    text: str
    holds: Callable[[Finding], bool | str]


def user_claim(algorithm: Algorithm, bound: str, given: Iterable[str] = ()) -> Claim:
    """Read a bound and its conditions, and refuse a name that has no meaning for this algorithm."""
    tactics = tactics_for(algorithm.problem)
    width_names, length_names = tactics.width_names, tactics.length_names
    sizes = [name for name in (*width_names, *length_names) if name not in _own_names(algorithm)]
    statement = parse_claim(bound, given, sizes, spare_integers=True)
    nothing = Enclosure.exactly(0)
    known = _values(algorithm, nothing, nothing, 1, 1)
    for term in (statement.claim, *statement.given):
        for symbol in sorted(term.symbols):
            if symbol.arity or symbol.name not in known:
                written = f"{symbol.name}[...]" if symbol.arity else symbol.name
                raise InputError(
                    f"the bound uses the unknown name {written}; for {algorithm.name} the names are "
                    + ", ".join(known)
                )

    # An instance that fails the premise of `A implies B` tests the bound no more than one that fails `given`.
    premises, conclusion = [], statement.claim
    while conclusion.op == "implies":
        premise, conclusion = conclusion.args
        premises.append(premise)
    infinite = list(_infinite_quotients(conclusion))

    def holds(finding: Finding) -> bool | str:
        instance = finding.instance
        point = _values(algorithm, finding.cost, finding.optimum, tactics.width(instance), len(instance))
        if any(evaluate(condition, point) != Truth.TRUE for condition in (*statement.given, *premises)):
            return "a condition is not met"
        truth = evaluate(statement.claim, point)
        if truth is Truth.UNDEFINED and any(evaluate(test, point) is Truth.TRUE for test in infinite):
            return False
        return _ANSWERS.get(truth, _TOO_CLOSE)

    conditions = " and ".join(map(show, statement.given))
    text = show(statement.claim)
    return Claim(f"{text}, given {conditions}" if conditions else text, holds)


def _infinite_quotients(bound: Term) -> Iterator[Term]:
    """Conditions under which a quotient with an upper bound is infinite, and so breaks that bound.

    For `cost/OPT <= 2` the condition is `OPT == 0 and cost > 0`.
    """
    if bound.op == "and":
        for part in bound.args:
            yield from _infinite_quotients(part)
    elif bound.op in ("<", "<=", ">", ">="):
        smaller, greater = bound.args if bound.op[0] == "<" else bound.args[::-1]
        if smaller.op == "/":
            yield make("and", equal(smaller.args[1], 0), smaller.args[0] > 0, defined(greater))


def library_claim(algorithm: Algorithm, proof: str | Path | None = None) -> Claim:
    """The bound of the theorem or file `proof`, or else of the algorithm's own theorem.

    A user's class that has none is held to that of the reference algorithm for its problem.
    """
    promised = guarantee(algorithm, proof)
    nearest = tactics_for(algorithm.problem).nearest_reference(algorithm)
    if promised is None and nearest is not None and algorithm.name not in ALGORITHMS:
        model = load_algorithm(nearest)
        promised = guarantee(replace(algorithm, options={**model.options, **algorithm.options}), model.name)
    if promised is None:
        raise InputError(
            f"{algorithm.name} has no guarantee; give a claim with --bound or a theorem with --proof"
        )

    def holds(finding: Finding) -> bool | str:
        judgement = promised.judge(finding.instance, finding.cost, finding.optimum)
        return (judgement.reason or _TOO_CLOSE) if judgement.holds is None else judgement.holds

    return Claim(promised.text, holds)


def _own_names(algorithm: Algorithm) -> dict[str, Rational]:
    """The numbers that the user named: the fields of the setting, and the options."""
    given = {**algorithm.options, **fields_of(algorithm.setting)}
    return {name: value for name, value in given.items() if type(value) in (int, Fraction)}


def _values(
    algorithm: Algorithm, cost: Enclosure, optimum: Enclosure, width: int, length: int
) -> dict[str, Enclosure | Rational]:
    """What each name in a bound stands for. The user's own names win over those of sizes."""
    problem, tactics = algorithm.problem, tactics_for(algorithm.problem)
    groups: Names = [
        (("cost", "ALG", "alg", "gain") if problem.maximise else ("cost", "ALG", "alg"), cost),
        (("optimum", "OPT", "opt"), optimum),
        (("regret",) if problem.by_regret else (), optimum - cost if problem.maximise else cost - optimum),
        (tactics.width_names, width),
        (tactics.length_names, length),
        *tactics.names(algorithm, optimum),
    ]
    values: dict[str, Enclosure | Rational] = {}
    for names, value in groups:
        for name in names:
            values.setdefault(name, value)
    own = _own_names(algorithm)
    if clash := own.keys() & {name for names, _ in groups[:3] for name in names}:
        raise InputError(
            f"in a bound, {min(clash)} is what a run gives; rename the field or option of that name"
        )
    return values | own
