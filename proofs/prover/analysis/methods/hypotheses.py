"""Closes goals that follow from facts which themselves have exponentials, logarithms or powers.

For example, `t*log(c) >= log(n)` is the fact `t >= log(n)/log(c)` times `log(c)`, which is positive for
`c > 1`.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import permutations

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal, polynomial, term_of
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.analysis import lemmas
from deltaphi.proofs.prover.analysis.derived import same_sign
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.region import Region
from deltaphi.proofs.prover.analysis.shapes import log, positive, transcendental
from deltaphi.proofs.prover.failures import Unproved
from deltaphi.proofs.prover.logic import at, axiom, clash, use

_SECONDS = 0.15
_DEEPEST = 3  # Products of hints are slow, so they are tried only near the top of a proof.
_MOST_ATOMS = 14


def _orders(region: Region, op: str, arguments: list[Term], focus: set[Term]) -> Iterator[Theorem]:
    """That exp or log keeps the order of two arguments, for the pairs whose order seems fixed."""
    for x, y in permutations(arguments, 2):
        if (x in focus or y in focus) and (x.symbols or y.symbols) and region.plausible(x <= y):
            monotone = lemmas.exp_monotone if op == "exp" else lemmas.log_monotone
            yield from (at(monotone(False), x=x, y=y), at(monotone(True), x=y, y=x))
            if region.plausible(x < y):
                yield from (at(monotone(True), x=x, y=y), at(monotone(False), x=y, y=x))


def _logarithms(region: Region, fact: Term) -> Iterator[Theorem]:
    """From a fact `a >= b` between two positive monomials, `log(a) >= log(b)`. The same with `>` or `==`."""
    terms = polynomial(fact.args[0]) if fact.op in (">", ">=", "==") else {}
    larger, smaller = (term_of({m: sign * c for m, c in terms.items() if sign * c > 0}) for sign in (1, -1))
    if len(terms) == 2 and region.show(smaller > 0) and region.show(larger > 0):
        lemma = lemmas.log_monotone(fact.op == ">")
        orders = [(smaller, larger), (larger, smaller)] if fact.op == "==" else [(smaller, larger)]
        for x, y in orders:
            yield use(
                at(lemma, x=x, y=y),
                region.need(x > 0),
                region.need(y > 0),
                region.need(positive(y - x, fact.op == ">")),
            )


def _hints(goal: Goal, logarithms: bool) -> list[Theorem]:
    """Facts for the core solver about each exp, log and power: its simpler form, its tangent, its order."""
    region = goal.region
    hints = [found for fact in region.facts for found in _logarithms(region, fact)] if logarithms else []
    formulas = [goal.formula, *[normal(hint.conclusion) for hint in hints], *region.facts]
    present = dict.fromkeys(atom for formula in formulas for atom in transcendental(formula))
    functions = list(present)[:_MOST_ATOMS]
    arguments: dict[str, dict[Term, None]] = {"exp": {ZERO: None}, "log": {ONE: None}}
    focus = set()
    for atom in functions:
        with suppress(Unproved):
            if (simple := region.simplified(atom)) is not atom:
                hints.append(region.identity(atom, simple))
        op, argument = atom.op, atom.args[0]
        if op == "^" and (sign := region.show(argument > 0)):
            hints.append(use(axiom("power", x=argument, y=atom.args[1]), sign))
            op, argument = "exp", normal(atom.args[1] * log(argument))
        if op == "exp" and argument.symbols:
            hints.append(at(lemmas.exp_taylor(1), x=argument))
        if op == "log" and (sign := region.show(argument > 0)):
            hints += [sign, use(at(lemmas.log_tangent(), x=argument), sign)]
        if op in arguments:
            arguments[op][argument] = None
            if atom in (transcendental(goal.formula) or functions):
                focus.add(argument)
    orders = [order for op, listed in arguments.items() for order in _orders(region, op, list(listed), focus)]
    return [*hints, lemmas.exp_zero(), lemmas.log_one(), *orders]


def _hypotheses(goal: Goal) -> list[Term]:
    """The facts with a function of a variable, other than those that only make the goal defined."""
    needed = {normal(part.args[0] > 0) for part in transcendental(goal.formula) if part.op != "exp"}
    facts = [fact for fact in goal.region.facts if fact.op != "!=" and fact not in needed]
    return [fact for fact in facts if any(part.symbols for part in transcendental(fact))]


def instances(goal: Goal, effort: int, algebraic: bool) -> Moves:
    """Closes goals that share functions with the facts: the core solver gets their laws, tangents and order.

    Unless `algebraic`, a goal without an exp, a log or a power is left to other methods.
    Example: `L <= log(m)/log(c) + k` given `c > 1`, `m >= 1`, `c^L <= P`, `P <= m*c^k`.
    """
    region, hypotheses = goal.region, _hypotheses(goal)
    if not algebraic and not transcendental(goal.formula):
        return

    def attempt(logarithms: bool) -> Theorem | None:
        facts = [*region.assumed, *_hints(goal, logarithms)]
        return core.prove(facts, goal.formula, region.budget.part(_SECONDS), effort)

    if region.search.is_given(hypotheses) and (not effort or region.search.depth <= _DEEPEST):
        if any(atom.op in ("exp", "^") for fact in hypotheses for atom in transcendental(fact)):
            yield Move(0, [], partial(attempt, True))
        yield Move(0, [], partial(attempt, False))


def multiples(goal: Goal) -> Moves:
    """Closes goals that are a fact times something positive, once both are simplified.

    Example: `t*log(c) >= log(n)` given `c > 1`, `n > 0`, `t >= log(n)/log(c)`.
    """
    region = goal.region
    own = {factor for factor, _ in region.form(goal.term).factors}
    for fact in region.facts:
        usable = fact.op == ">" or (fact.op == ">=" and not goal.strict)
        if (
            usable
            and fact.symbols >= goal.term.symbols
            and transcendental(fact)
            and transcendental(goal.term)
        ):
            side = fact.args[0]
            if any(times == 1 and factor in own for factor, times in region.form(side).factors):
                ratio = region.form(goal.term / side).term
                yield Move(
                    0, [Goal(region, positive(ratio, goal.strict))], partial(_multiple, goal, fact, ratio)
                )


def _multiple(goal: Goal, fact: Term, ratio: Term, sign: Theorem) -> Theorem:
    whole = ratio * fact.args[0]
    product = rules.arithmetic(positive(whole, goal.strict), [(ONE, [sign, rules.assume(fact)])])
    return same_sign(goal.region.identity(goal.term, whole), product)


def contrapose(goal: Goal) -> Moves:
    """Closes goals that are simpler than a fact: it denies the goal, and refutes the fact.

    Example: `x <= 2*a*log(a)` given `a > 0`, `x > 0`, `x <= a*log(x)`.
    """
    region = goal.region
    hardness = sum(bool(part.symbols) for part in transcendental(goal.formula))
    # Where no point is found, a constant such as log(3) may be what makes the facts clash.
    facts = _hypotheses(goal) if region.samples() else [fact for fact in region.facts if transcendental(fact)]
    for fact in sorted(facts, key=lambda fact: -len(transcendental(fact))):
        if not region.samples() or (region.search.is_given([fact]) and len(transcendental(fact)) > hardness):
            others = [other for other in region.facts if other is not fact]
            denial = Goal(region.search.region([*others, negation(goal.formula)]), negation(fact))
            yield Move(1, [denial], partial(_refuted, goal, fact))


def _refuted(goal: Goal, fact: Term, denial: Theorem) -> Theorem:
    return rules.contradiction(goal.formula, clash(rules.assume(fact), denial))
