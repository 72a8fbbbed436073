"""A certificate's argument in a few lines. Each line states a theorem that the certificate holds."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from functools import cache
from itertools import count

from deltaphi.proofs.certificates.writing import derivation, premises
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.axioms import AXIOMS
from deltaphi.proofs.kernel.calculus import derivative, expand
from deltaphi.proofs.kernel.certificate import THEOREM, Reader
from deltaphi.proofs.kernel.normal import constant, normal, polynomial
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.statement import Statement, assumption
from deltaphi.proofs.kernel.terms import FALSE, ONE, TRUE, ZERO, Term, make
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.analysis import lemmas
from deltaphi.proofs.prover.analysis.derived import is_strict, side
from deltaphi.proofs.prover.analysis.phrasing import readable, readable_product
from deltaphi.proofs.prover.analysis.relaxation import literals
from deltaphi.proofs.prover.analysis.shapes import atoms, log, total, transcendental
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.verdicts import plain

MOST_LINES = 40
_LONGEST = 240  # Characters in a line of a step's argument.
_INDUCT, _DIVIDE = "Use induction on", "Divide by the denominators, whose signs are known."
_DEPTH_OF_CHOICE = 8  # The inferences that lie between the mean value theorem and what is drawn from it.
_SMALL_LEMMA = 30  # Inferences.

Summands = Sequence[tuple[Term, Sequence[Theorem]]]
# What must be told before a theorem, and the lines of the theorem itself.
_Step = tuple[Sequence[Theorem | Iterator[str]], Iterator[str]]


def explain(certificate: str) -> list[str]:
    """The steps of the proof of a certificate's main claim. Raises `Rejected` if the kernel refuses it."""
    reader, data = Reader(), json.loads(certificate)
    statement = reader.statements(data)[-1]
    lines = plain(_shortened(_Narrator(statement, ()).tell(reader.tables[THEOREM][data["claims"][-1][2]])))
    if statement.claim is FALSE:
        return [*lines, "So the assumptions contradict each other."]
    return [
        *lines,
        f"{'Hence' if lines else 'By simplifying and linear arithmetic,'} {show(statement.claim)}.",
    ]


def argument(step: Statement, theorem: Theorem, known: Iterable[Theorem]) -> list[str]:
    """Lines that explain the proof of a step, leaving out the `known` theorems. Formulas stand in backticks.

    Overlong lines are dropped, as are those that only announce an induction, which the step's hints already
    name, or the clearing of denominators.
    """
    lines = _Narrator(step, known).tell(theorem)
    return _shortened(
        line for line in lines if len(line) <= _LONGEST and not line.startswith((_INDUCT, _DIVIDE))
    )


def _shortened(told: Iterable[str]) -> list[str]:
    lines = list(dict.fromkeys(told))
    if len(lines) >= MOST_LINES:
        lines[MOST_LINES - 2 :] = [f"The certificate has {len(lines) - MOST_LINES + 2} more such steps."]
    return lines


@cache
def _reasons() -> dict[Term, str]:
    """For the statement of each lemma that a paper would name, the words that cite it."""
    reasons = {
        AXIOMS["square"]: "as a square",
        lemmas.log_tangent().conclusion: "since `log(u) <= u - 1`",
        lemmas.exp_taylor(1).conclusion: "since `1 + u <= exp(u)`",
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
    """The (multiplier, facts) pairs of an `arithmetic` inference. Any other inference has none."""
    found: Summands = theorem.origin[2] if theorem.origin[0] == "arithmetic" else ()  # type: ignore[assignment]
    return found


def _plain_sum(theorem: Theorem) -> list[Theorem]:
    """The facts, if the theorem is just their sum."""
    summands = _summands(theorem)
    return [facts[0] for _, facts in summands] if all(m is ONE and len(f) == 1 for m, f in summands) else []


def _source(theorem: Theorem) -> Theorem:
    """The theorem before any `restate` inferences."""
    while theorem.origin[0] == "restate":
        theorem = premises(theorem)[0]
    return theorem


def _factors(term: Term) -> list[tuple[Term, int]]:
    """The factors of a product or quotient, with their exponents: `a^2/b` gives `[(a, 2), (b, -1)]`."""
    match term.op, term.args:
        case "*", factors:
            return [found for factor in factors for found in _factors(factor)]
        case "/", (top, bottom):
            return _factors(top) + [(factor, -times) for factor, times in _factors(bottom)]
        case "neg", (inner,) if inner.op == "/":
            return _factors(inner.args[0] / -inner.args[1])
        case "^", (base, exponent) if exponent.op == "number" and exponent.integer:
            return [(factor, times * int(exponent.value)) for factor, times in _factors(base)]
    return [(term, 1)]


def _factored(*terms: Term) -> Term:
    """A product as it stands in the certificate, not multiplied out."""
    powers, scale = Counter[Term](), Fraction(1)
    for factor, times in [factor for term in terms for factor in _factors(term)]:
        if (value := constant(polynomial(factor))) is None:
            powers[normal(factor)] += times
        else:
            scale *= value**times
    return readable_product([item for item in powers.items() if item[1]], scale) if scale else ZERO


def _expression(summands: Summands) -> str:
    return show(total(_factored(scale, *map(_base, facts)) for scale, facts in summands))


class _Narrator:
    """Walks a derivation from its premises to its conclusion, and words the inferences that carry an idea."""

    def __init__(self, statement: Statement, known: Iterable[Theorem]) -> None:
        self._given = literals([rules.assume(assumption(f)) for f in (*statement.given, *statement.trusted)])
        formulas = [normal(expand(statement.claim)), *[fact.conclusion for fact in self._given]]
        self._standing = {_text(fact.conclusion) for fact in self._given}
        self._taken = {symbol.name for formula in formulas for symbol in formula.symbols}
        self._algebraic = not any(map(transcendental, formulas))
        self._functions: dict[Term, str] = {}
        self._seen: set[Theorem] = set()
        # A proof from the cache has copies of the theorems that it cites, so they are known by what they say.
        self._known = {(theorem.conclusion, theorem.hypotheses) for theorem in known}

    def tell(self, root: Theorem) -> Iterator[str]:
        waiting: list[Theorem | Iterator[str]] = [root]
        while waiting:
            entry = waiting.pop()
            if not isinstance(entry, Theorem):
                yield from entry
            elif entry not in self._seen and (entry.conclusion, entry.hypotheses) not in self._known:
                self._seen.add(entry)
                needed, lines = self._lemma(entry) or self._sum(entry) or self._other(entry)
                waiting += [lines, *reversed(needed)]

    def _lemma(self, theorem: Theorem) -> _Step | None:
        """The step for an instance of a general lemma, such as `log(u) <= u - 1`. None for anything else."""
        earlier = premises(theorem)
        applied = theorem.origin[0] == "apply"
        instance = earlier[0] if applied else theorem
        if instance.origin[0] != "instantiate" or not _is_lemma(lemma := premises(instance)[0]):
            return None
        reason, formula = _reasons().get(lemma.conclusion), theorem.conclusion
        if reason is None:
            return None if applied else ([], iter(()))
        if lemma.conclusion is lemmas.log_tangent().conclusion and applied:
            u = _factored(formula.args[0].args[0])
            return [], self._say(theorem, f"`{show(log(u) <= u - 1)}`, {reason}")
        if lemma.conclusion is AXIOMS["square"]:
            return [], self._say(theorem, f"`{show(_factored(formula.args[0]))} >= 0`, {reason}")
        # The last premise is the comparison that the lemma carries over. The others are signs.
        last = premises(earlier[1])[-1:] if applied and earlier[1].origin[0] == "conjoin" else earlier[1:]
        return last, self._say(theorem, f"`{_text(formula)}`, {reason}")

    def _sum(self, theorem: Theorem) -> _Step | None:
        """The step for a sum of two facts that argues by monotonicity, or rewrites a term of known sign."""
        added = _plain_sum(theorem)
        if len(added) != 2 or theorem.conclusion.op not in (">", ">="):
            return None
        if found := _mean_value(added[0]):
            return [self._introduce(found[0]), found[1], added[1]], self._monotone(theorem, *found)
        equation, sign = added[0], _source(added[1])
        simplifies = equation.conclusion.op == "==" and equation.origin[0] != "apply"
        if (
            simplifies
            and theorem.conclusion.args[0] is equation.conclusion.args[0]
            and len(_summands(sign)) == 1
        ):
            return _unsquared(premises(sign)), self._rewritten(theorem, sign)
        return None

    def _other(self, theorem: Theorem) -> _Step:
        formula, earlier, summands = theorem.conclusion, premises(theorem), _summands(theorem)
        if (bound := _enclosed(theorem)) is not None:
            words = f"`{_text(formula.args[0])} >= {bound} > 0`, by interval arithmetic"
            return [], self._say(theorem, words)
        if theorem.origin[0] == "apply" and _is_carried_over(earlier[0]):
            return earlier[:1], iter(())
        if theorem.origin[0] == "induction":
            variable, start = (show(term) for term in theorem.origin[1:3] if isinstance(term, Term))
            return [], iter([f"{_INDUCT} `{variable}`, from `{start}`."])
        if formula.op == "==" and summands and transcendental(normal(formula)):
            return [], iter(())
        if any(len(facts) > 1 or _is_square(facts) for _, facts in summands):
            return _unsquared(earlier), self._products(theorem)
        return earlier, iter(())

    def _say(self, theorem: Theorem, words: str) -> Iterator[str]:
        """The line "We have ...", or "Where `h`: ..." if the theorem needs hypotheses beyond the givens."""
        parts = {
            part for whole in theorem.hypotheses for part in (whole.args if whole.op == "and" else [whole])
        }
        local = [h for h in sorted(parts, key=_text) if _text(h) not in self._standing]
        for hypothesis in local.copy():
            others = [rules.assume(other) for other in local if other is not hypothesis]
            if normal(theorem.conclusion) is not FALSE and core.prove(
                [*self._given, *others], hypothesis, Budget(0.05), 0
            ):
                local.remove(hypothesis)
        if normal(theorem.conclusion) is not TRUE:
            yield (
                f"Where `{show(make('and', *map(readable, local)))}`: {words}."
                if local
                else f"We have {words}."
            )

    def _rewritten(self, theorem: Theorem, sign: Theorem) -> Iterator[str]:
        left, ((_, factors),) = theorem.conclusion.args[0], _summands(sign)
        before, after = _text(left), _expression(_summands(sign))
        if len(polynomial(left)) > 1 and before != after and (len(factors) > 1 or _is_square(factors)):
            yield from self._say(theorem, f"`{before} = {after} {theorem.conclusion.op} 0`")

    def _products(self, theorem: Theorem) -> Iterator[str]:
        summands, formula = _summands(theorem), theorem.conclusion
        shown = _expression(summands)
        if any(
            fact.conclusion.op == "==" and "/" in {a.op for a in atoms(side(fact.conclusion))}
            for fact in premises(theorem)
        ):
            if self._algebraic:
                yield _DIVIDE
        elif normal(formula) is FALSE:
            # Where each summand is a single product, they plainly cancel.
            if self._algebraic and any(len(polynomial(_base(fact))) > 1 for fact in premises(theorem)):
                yield from self._say(
                    theorem, f"`{shown}` would be positive, but it expands to `{_text(side(formula))}`"
                )
        elif transcendental(normal(formula)):
            if len(summands) > 1:
                yield from self._say(theorem, f"`{_text(formula)}`, by the bounds above")
        elif len(polynomial(side(formula))) > (1 if self._algebraic else 3):
            relation = ">" if is_strict(theorem) else "=" if formula.op == "==" else ">="
            yield from self._say(theorem, f"`{_text(side(formula))} = {shown} {relation} 0`")

    def _introduce(self, rule: Theorem) -> Iterator[str]:
        """The line "Let `f(t) = ...`, so that `f'(t) = ...`", once for each function of a `mean_value`."""
        point, _, _, term = (argument for argument in rule.origin if isinstance(argument, Term))
        if term not in self._functions:
            names = (f"{letter}{suffix or ''}" for suffix in count() for letter in "fgh")
            name = self._functions[term] = next(name for name in names if name not in self._taken)
            self._taken.add(name)
            rate = _text(derivative(term, point))
            yield f"Let `{name}({show(point)}) = {_text(term)}`, so that `{name}'({show(point)}) = {rate}`."

    def _monotone(self, theorem: Theorem, rule: Theorem, slope: Theorem, direction: int) -> Iterator[str]:
        """The line "`f'(t) >= 0` for `a < t < b`, so `f(b) >= f(a) >= 0`", or its mirror image."""
        point, low, high, term = (argument for argument in rule.origin if isinstance(argument, Term))
        (anchor, variable), t = (low, high)[::direction], show(point)
        name, relation = self._functions[term], ">" if is_strict(slope) else ">="
        sign = relation if direction > 0 else relation.replace(">", "<")
        between = f"`{name}'({t}) {sign} 0` for `{_text(low)} < {t} < {_text(high)}`"
        start = ">" if is_strict(_plain_sum(theorem)[1]) else ">="
        yield from self._say(
            theorem, f"{between}, so `{name}({_text(variable)}) {relation} {name}({_text(anchor)}) {start} 0`"
        )


def _is_lemma(theorem: Theorem) -> bool:
    """Whether a theorem is a general fact, and not a part of the claim's own proof."""
    formula = theorem.conclusion
    law = (formula.args[-1] if formula.op == "implies" else formula).op == "=="
    small = not transcendental(normal(formula)) and len(derivation(theorem)) < _SMALL_LEMMA
    return not theorem.hypotheses and (theorem.origin[0] == "axiom" or formula in _reasons() or law or small)


def _is_carried_over(implication: Theorem) -> bool:
    """Whether the implication is an instance of an earlier step, and not of a general lemma.

    Its premise is then routine, and is not told.
    """
    while implication.origin[0] == "apply":
        implication = premises(implication)[0]
    return implication.origin[0] == "instantiate" and not _is_lemma(premises(implication)[0])


def _is_square(facts: Sequence[Theorem]) -> bool:
    return any(not fact.hypotheses and fact.conclusion.args[0].op == "^" for fact in facts)


def _unsquared(facts: Sequence[Theorem]) -> list[Theorem]:
    return [fact for fact in facts if not _is_square([fact])]


def _base(fact: Theorem) -> Term:
    """The term whose sign a fact gives. For `e > 0` or `e >= 0` that is `e`, as written."""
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
    """If the theorem gets `e > 0` from an interval bound `e >= c`, then `c` rounded down to two digits."""
    match _summands(theorem):
        case [(scale, [bound]), (margin, [])] if scale is ONE and bound.origin[0] == "arithmetic":
            if bound.conclusion is (theorem.conclusion.args[0] >= margin) and transcendental(
                normal(bound.conclusion)
            ):
                digits = Context(prec=2, rounding=ROUND_DOWN)
                return f"{digits.divide(margin.value.numerator, margin.value.denominator):g}"
    return None
