"""A certificate's argument in a few lines. Each line states a theorem that the certificate holds."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from functools import cache

from deltaphi.proofs.certificates import premises
from deltaphi.proofs.kernel.calculus import derivative
from deltaphi.proofs.kernel.certificate import THEOREM, _Reader
from deltaphi.proofs.kernel.normal import constant, normal, polynomial
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.statement import Statement, assumption
from deltaphi.proofs.kernel.terms import FALSE, ONE, TRUE, ZERO, Term
from deltaphi.proofs.prover.analysis import lemmas
from deltaphi.proofs.prover.analysis.derived import is_strict, side
from deltaphi.proofs.prover.analysis.phrasing import readable, readable_product
from deltaphi.proofs.prover.analysis.shapes import total, transcendental

MOST_LINES = 40
_DEPTH_OF_CHOICE = 8  # The inferences that lie between the mean value theorem and what is drawn from it.
Summands = Sequence[tuple[Term, Sequence[Theorem]]]


def explain(certificate: str) -> list[str]:
    """The steps of the proof of a certificate's main claim. Raises `Rejected` if the kernel refuses it."""
    reader, data = _Reader(), json.loads(certificate)
    statement = reader.statements(data)[-1]
    lines = list(dict.fromkeys(_Narrator(statement).tell(reader.tables[THEOREM][data["claims"][-1][2]])))
    if len(lines) >= MOST_LINES:
        lines[MOST_LINES - 2 :] = [f"The certificate has {len(lines) - MOST_LINES + 2} more such steps."]
    if statement.claim is FALSE:
        return [*lines, "So the assumptions contradict each other."]
    return [
        *lines,
        f"{'Hence' if lines else 'By simplifying and linear arithmetic,'} {show(statement.claim)}.",
    ]


@cache
def _reasons() -> dict[Term, str]:
    """The lemmas that a paper would name."""
    reasons = {
        lemmas.log_tangent().conclusion: "since log(u) <= u - 1",
        lemmas.exp_taylor(1).conclusion: "since 1 + u <= exp(u)",
    }
    for strict in (False, True):
        for lemma, reason in (
            (lemmas.log_reflects, "by comparing logarithms"),
            (lemmas.exp_reflects, "by comparing exponentials"),
            (lemmas.square_reflects, "by comparing squares"),
            (lemmas.log_monotone, "since log is increasing"),
            (lemmas.exp_monotone, "since exp is increasing"),
        ):
            reasons[lemma(strict).conclusion] = reason
    return reasons


def _text(term: Term) -> str:
    return show(readable(term))


def _summands(theorem: Theorem) -> Summands:
    found: Summands = theorem.origin[2] if theorem.origin[0] == "arithmetic" else ()  # type: ignore[assignment]
    return found


def _plain_sum(theorem: Theorem) -> list[Theorem]:
    """The facts, if the theorem is just their sum."""
    summands = _summands(theorem)
    return [facts[0] for _, facts in summands] if all(m is ONE and len(f) == 1 for m, f in summands) else []


def _source(theorem: Theorem) -> Theorem:
    while theorem.origin[0] == "restate":
        theorem = premises(theorem)[0]
    return theorem


def _factors(term: Term) -> list[tuple[Term, int]]:
    if term.op == "*":
        return [factor for argument in term.args for factor in _factors(argument)]
    whole = term.op == "^" and term.args[1].op == "number" and term.args[1].integer
    return [(term.args[0], int(term.args[1].value))] if whole else [(term, 1)]


def _factored(*terms: Term) -> Term:
    """A product as it stands in the certificate, not multiplied out."""
    powers, scale = Counter[Term](), Fraction(1)
    for factor, times in [factor for term in terms for factor in _factors(term)]:
        if (value := constant(polynomial(factor))) is not None:
            scale *= value**times
        else:
            powers[normal(factor)] += times
    factors = [(factor, times) for factor, times in powers.items() if times]
    for position, (factor, times) in enumerate(factors):
        if scale < 0 and times % 2 and min(polynomial(factor).values()) < 0:
            factors[position], scale = (normal(-factor), times), -scale
    return readable_product(factors, scale) if scale else ZERO


class _Narrator:
    """Walks a derivation from its premises to its conclusion, and words the inferences that carry an idea."""

    def __init__(self, statement: Statement) -> None:
        given = [normal(assumption(formula)) for formula in (*statement.given, *statement.trusted)]
        self._standing = {_text(part) for whole in given for part in (whole, *whole.args) if part.formula}
        self._taken = {symbol.name for formula in (*given, statement.claim) for symbol in formula.symbols}
        self._functions: dict[Term, str] = {}
        self._seen: set[Theorem] = set()

    def tell(self, root: Theorem) -> Iterator[str]:
        waiting: list[Theorem | Iterator[str]] = [root]
        while waiting:
            entry = waiting.pop()
            if not isinstance(entry, Theorem):
                yield from entry
            elif entry not in self._seen:
                self._seen.add(entry)
                needed, lines = self._step(entry)
                waiting += [lines, *reversed(needed)]

    def _step(self, theorem: Theorem) -> tuple[Sequence[Theorem], Iterator[str]]:
        """The theorems to explain first, and the lines for this one."""
        rule, earlier, added = theorem.origin[0], premises(theorem), _plain_sum(theorem)
        if rule == "instantiate" and not earlier[0].hypotheses and _is_lemma(earlier[0]):
            reason = _reasons().get(earlier[0].conclusion)
            return [], self._say(theorem, f"{_text(theorem.conclusion)}, {reason}") if reason else iter(())
        if rule == "apply" and earlier[0].origin[0] == "instantiate":
            lemma = premises(earlier[0])[0]
            if reason := _reasons().get(lemma.conclusion):
                last = premises(earlier[1])[-1:] if earlier[1].origin[0] == "conjoin" else earlier[1:]
                return last, self._say(theorem, f"{_text(theorem.conclusion)}, {reason}")
        if len(added) == 2 and (found := _mean_value(added[0])):
            return [found[1], added[1]], self._monotone(theorem, *found)
        if len(added) == 2 and added[0].conclusion.op == "==" and theorem.conclusion.op in (">", ">="):
            sign = _source(added[1])
            if theorem.conclusion.args[0] is added[0].conclusion.args[0] and len(_summands(sign)) == 1:
                return premises(sign), self._rewritten(theorem, added[0])
        if (bound := _enclosed(theorem)) is not None:
            words = f"{_text(theorem.conclusion.args[0])} > 0 by interval arithmetic, which gives at least"
            return [], self._say(theorem, f"{words} {bound}")
        if theorem.conclusion.op == "==" and any(transcendental(normal(s)) for s in theorem.conclusion.args):
            return [], iter(())
        if any(len(facts) > 1 or _is_square(facts) for _, facts in _summands(theorem)):
            return earlier, self._products(theorem)
        return earlier, iter(())

    def _say(self, theorem: Theorem, words: str) -> Iterator[str]:
        local = sorted({_text(hypothesis) for hypothesis in theorem.hypotheses} - self._standing)
        if normal(theorem.conclusion) is not TRUE:
            yield f"Where {' and '.join(local)}: {words}." if local else f"We have {words}."

    def _rewritten(self, theorem: Theorem, equation: Theorem) -> Iterator[str]:
        left, right = equation.conclusion.args
        before, after = _text(left), show(_factored(right))
        if before != after and len(polynomial(left)) > 1:
            yield from self._say(theorem, f"{before} = {after} {theorem.conclusion.op} 0")

    def _products(self, theorem: Theorem) -> Iterator[str]:
        summands = _summands(theorem)
        shown = show(total(_factored(scale, *[_base(fact) for fact in facts]) for scale, facts in summands))
        if normal(theorem.conclusion) is FALSE:
            yield from self._say(
                theorem, f"{shown} would be positive, but it expands to {_text(side(theorem.conclusion))}"
            )
        elif len(summands) > 1 or len(polynomial(side(theorem.conclusion))) > 1:
            relation = ">" if is_strict(theorem) else "=" if theorem.conclusion.op == "==" else ">="
            yield from self._say(theorem, f"{_text(side(theorem.conclusion))} = {shown} {relation} 0")

    def _monotone(self, theorem: Theorem, rule: Theorem, slope: Theorem, direction: int) -> Iterator[str]:
        point, low, high, term = (argument for argument in rule.origin if isinstance(argument, Term))
        anchor, variable = (low, high)[::direction]
        function, t = readable(term), show(point)
        if term not in self._functions:
            names = (f"{letter}{suffix or ''}" for suffix in range(len(self._taken) + 1) for letter in "fghk")
            self._functions[term] = next(name for name in names if name not in self._taken)
            self._taken.add(self._functions[term])
            rate = _text(derivative(term, point))
            yield f"Let {self._functions[term]}({t}) = {show(function)}, with derivative {rate}."
        name, relation = self._functions[term], ">" if is_strict(slope) else ">="
        sign = relation if direction > 0 else relation.replace(">", "<")
        between = f"{name}'({t}) {sign} 0 for {_text(low)} < {t} < {_text(high)}"
        start = ">" if is_strict(_plain_sum(theorem)[1]) else ">="
        yield from self._say(
            theorem, f"{between}, so {name}({_text(variable)}) {relation} {name}({_text(anchor)}) {start} 0"
        )


def _is_lemma(theorem: Theorem) -> bool:
    """Whether a theorem without hypotheses is a general fact, and not a part of the claim's own proof."""
    return theorem.origin[0] == "axiom" or theorem.conclusion in _reasons() or theorem.conclusion.op == "=="


def _is_square(facts: Sequence[Theorem]) -> bool:
    return any(not fact.hypotheses and fact.conclusion.args[0].op == "^" for fact in facts)


def _base(fact: Theorem) -> Term:
    formula = fact.conclusion
    return formula.args[0] if formula.op in (">", ">=") and formula.args[1] is ZERO else side(formula)


def _mean_value(theorem: Theorem) -> tuple[Theorem, Theorem, int] | None:
    """If the theorem comes from the sign of a derivative: the rule, that sign, and the direction."""
    if theorem.origin[0] != "contradiction":
        return None
    nearby, layer = [], [theorem]
    for _ in range(_DEPTH_OF_CHOICE):
        layer = list(dict.fromkeys(premise for known in layer for premise in premises(known)))
        nearby += layer
    rule = next((known for known in nearby if known.origin[0] == "mean_value"), None)
    for known in nearby:
        match _summands(known):
            case [(scale, [_]), (_, [_, slope])] if rule and known.conclusion is theorem.conclusion:
                return rule, slope, 1 if scale is ONE else -1
    return None


def _enclosed(theorem: Theorem) -> str | None:
    """The lower bound in a few digits, if the theorem is that an enclosure is positive."""
    match _summands(theorem):
        case [(scale, [bound]), (margin, [])] if scale is ONE and bound.origin[0] == "arithmetic":
            if bound.conclusion is (theorem.conclusion.args[0] >= margin) and transcendental(
                normal(bound.conclusion)
            ):
                digits = Context(prec=2, rounding=ROUND_DOWN)
                return f"{digits.divide(margin.value.numerator, margin.value.denominator):g}"
    return None
