"""A statement prepared for the search for counterexamples, and the rigorous test of each candidate."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, fmpq

from deltaphi.proofs.evaluation import Evaluator, Number, Truth, Undefined, as_ball, evaluate
from deltaphi.proofs.evaluation.arithmetic import as_integer, fraction, is_exact
from deltaphi.proofs.kernel.calculus import expand
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import Term, as_term, bit_length, substitute, subterms, symbol
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.verdicts import Verdict

Candidate: TypeAlias = dict[str, Any]
"""Exact numbers by name. A value may also be a term in the names before it, and then moves with them."""

STEPS = 20_000  # The indices of sums and quantifiers that one evaluation may visit.
MAX_BITS = 8192  # A recurrence that squares its numbers is not followed past this.
_MAX_PRECISION, _MAX_DOUBTFUL = 4096, 3
_MAX_CLOSED_SIZE = 400
VERDICTS = {Truth.FALSE: Verdict.REFUTED, Truth.UNDEFINED: Verdict.UNDEFINED}
_TIED = Truth.TRUE | Truth.FALSE


def conjuncts(formula: Term) -> Iterator[Term]:
    """The parts of a conjunction, however it is nested."""
    if formula.op == "and":
        for part in formula.args:
            yield from conjuncts(part)
    else:
        yield formula


def exact(value: Fraction | float) -> Number:
    """A fraction or a float as an `int` or an `fmpq`."""
    top, bottom = value.as_integer_ratio()
    return top if bottom == 1 else fmpq(top, bottom)


def as_closed(value: Any) -> Term:
    """A value of a closed point as a term."""
    return value if isinstance(value, Term) else as_term(fraction(value))


def rounded(value: Number) -> int:
    """The integer nearest to an exact number."""
    return int((value + fmpq(1, 2)).floor())


def nearby(value: Number) -> Number | None:
    """An exact number itself, or the middle of a ball. None if that is far too large or small to write."""
    if is_exact(value):
        return value
    ball = as_ball(value)
    if not ball.is_finite():
        return None
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent) if abs(exponent) < 2 * _MAX_PRECISION else None


class Problem:
    """A statement without families. `doubtful` keeps a few candidates that evaluation could not settle."""

    def __init__(self, statement: Statement, budget: Budget) -> None:
        self.given = [part for whole in (*statement.given, *statement.trusted) for part in conjuncts(whole)]
        self.claim = statement.claim
        nodes = [node for formula in (*self.given, self.claim) for node in subterms(formula)]
        self.budget, self._size = budget, sum(formula.size for formula in (*self.given, self.claim))
        known = sorted({known for node in nodes for known in node.symbols})
        self.variables = [symbol(name, integer=integer) for name, integer, _ in known]
        self.constant_bits = max(map(_constant_bits, nodes))
        self.precision = 192 + 2 * self.constant_bits
        self.doubtful: list[Candidate] = []
        # Elsewhere two sides that agree to the working precision are no sign of a fault.
        self._ties_matter = any(
            node.op in ("<", ">", "!=", "not", "implies", "floor", "ceil", "if")
            for node in subterms(expand(self.claim))
        )

    def evaluator(self, candidate: Candidate) -> Evaluator:
        """An evaluator with enough bits for the cancellation that the candidate's numbers can cause."""
        heights = [fmpq(value).height_bits() for value in candidate.values() if is_exact(value)]
        precision = min(self.precision + 4 * max(heights, default=0), _MAX_PRECISION)
        self.budget.spend("candidate", 1 + len(candidate))
        self.budget.spend("node", self._size * (1 + precision / 512))
        return Evaluator(candidate, precision, steps=STEPS)

    def fault(self, candidate: Candidate) -> Verdict | None:
        """How the claim fails at a candidate, if it certainly does and the assumptions certainly hold."""
        try:
            at = self.evaluator(candidate)
            truth = at.truth(self.claim)
            tied = truth is _TIED and not self._ties_matter
            if truth is Truth.TRUE or (tied and self.variables):
                return None
            if not all(map(at.allows, self.given)):
                return None
            return self._confirm(self.closed(candidate))
        except Undefined:  # One of the candidate's own terms has no value.
            return None

    def _confirm(self, point: Candidate) -> Verdict | None:
        whole = (point[variable.value.name] for variable in self.variables if variable.integer)
        if not all(value.integer if isinstance(value, Term) else type(value) is int for value in whole):
            return None
        self.budget.spend("confirmation", self._size)
        truth = evaluate(self.claim, point, steps=STEPS)
        if truth is Truth.TRUE:
            return None
        assumed = [evaluate(given, point, steps=STEPS) for given in self.given]
        if truth in VERDICTS and all(given is Truth.TRUE for given in assumed):
            # A closed form that may have no value must not pass for a number.
            terms = [value for value in point.values() if isinstance(value, Term)]
            if all(evaluate(term * 0 <= 0, {}) is Truth.TRUE for term in terms):
                return VERDICTS[truth]
        if any(len(found) > 1 for found in (truth, *assumed)):
            self.budget.spend("doubt", self._size)
        if all(Truth.TRUE in given for given in assumed) and point not in self.doubtful:
            # A tie is likelier to be a fault than a value that is too large to compute.
            self.doubtful.insert(len(self.doubtful) if Truth.UNDEFINED in truth else 0, point)
            del self.doubtful[_MAX_DOUBTFUL:]
        return None

    def closed(self, candidate: Candidate) -> Candidate:
        """The same point, with each value a rational or a term without variables. Raises `Undefined`."""
        point: Candidate = {}
        for name, value in candidate.items():
            if isinstance(value, Term):
                value = self.at(value, point)
                if value.size > _MAX_CLOSED_SIZE:
                    raise Undefined("the closed form is too long")
                number = Evaluator({}, self.precision, symbolic=True).value(value)
                short = is_exact(number) and fmpq(number).height_bits() <= _MAX_PRECISION
                value = number if short else value if _is_power_of_ten(value) else normal(value)
            whole = None if isinstance(value, Term) else as_integer(value)
            point[name] = value if whole is None else whole
        return point

    def at(self, term: Term, point: Candidate) -> Term:
        """A term with the values of a closed point for its variables."""
        values = {v: point[v.value.name] for v in self.variables if v.value in term.symbols}
        return substitute(expand(term), {v: as_closed(x) for v, x in values.items()})


def _is_power_of_ten(term: Term) -> bool:
    """Whether the term is one that the normal form would write out in full."""
    return term.op == "^" and term.args[0] is as_term(10)


def _constant_bits(node: Term) -> int:
    """About how many bits a constant has, such as `1/3` or `10^40`."""
    if node.op == "number":
        return bit_length(node.value)
    if node.op != "^" or node.symbols or node.loose:
        return 0
    try:
        size = abs(abs(as_ball(Evaluator({}, steps=0).value(node))).log_base(2))
    except Undefined:
        return 0
    return int(float(size)) if size < arb(_MAX_PRECISION) else 0
