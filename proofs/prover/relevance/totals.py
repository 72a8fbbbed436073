"""Adding facts up over a range, with weights, and cancelling what telescopes."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice, product

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, bind, body_at, equal, is_variable, make, substitute
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.analysis.derived import side
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.logic import parts, restated
from deltaphi.proofs.prover.relevance.knowledge import Inside, Knowledge, instances, is_matched, remembered
from deltaphi.proofs.prover.relevance.signs import sign
from deltaphi.proofs.prover.relevance.universals import Rule, topics, topics_of_atom
from deltaphi.proofs.prover.relevance.values import met, spread
from deltaphi.proofs.prover.sums import laws, rewriting, theory
from deltaphi.proofs.prover.sums.rewriting import (
    cofactor,
    divided,
    monomials,
    moved,
    outer_atoms,
    relation,
    varies,
)

SIGNS = (">", ">=", "==")
_LONGEST_LAG = 3


@cache
def potential(term: Term, index: Term) -> Term:
    """The potential Phi whose difference `Phi[i + 1] - Phi[i]` is the telescoping part of a term.

    For `paid[t] + t*D[t + 1] - (t - 1)*D[t]` it is `(t - 1)*D[t]`. It is 0 if nothing telescopes.
    """
    found = ZERO
    for _ in range(_LONGEST_LAG):
        shapes = {
            make("*", coefficient, *factors): rewriting.product(
                [a for a in factors if a.args and varies(a, index)]
            )
            for coefficient, factors in monomials(term)
        }
        present = set(shapes.values())
        latest = rewriting.total([
            monomial
            for monomial, shape in shapes.items()
            if moved(shape, index, index - 1) in present and moved(shape, index, index + 1) not in present
        ])  # fmt: skip
        earlier = moved(latest, index, index - 1)
        found, term = found + earlier, normal(term - latest + earlier)
    return normal(found)


def summation(inside: Inside, term: Term, telescoping: Term = ZERO) -> Theorem:
    """`sum(term) == value`, multiplied out. The differences of `telescoping` are summed to its two ends."""
    known, ends = inside.outside, inside.ends
    known.budget.spend("law", term.size)
    law = None if telescoping is ZERO else met(known, theory.telescoped(bind("sum", *ends, telescoping)))
    if law is None:
        return spread(known, bind("sum", *ends, term)).equation
    differences, ends_apart = law.conclusion.args
    inner = spread(known, bind("sum", *ends, term) - differences)
    claim = equal(bind("sum", *ends, term), normal(inner.new + ends_apart))
    return rules.arithmetic(claim, [(ONE, [inner.equation]), (ONE, [law])])


def added_up(inside: Inside, pointwise: Theorem, telescoping: Term | None = None) -> list[Theorem]:
    """Add up a comparison that holds at each index, and cancel what telescopes.

    A strict one stays strict if the range is known not to be empty. Otherwise it gives two theorems: the weak
    one, and the strict one under that premise.
    """
    if telescoping is None:
        telescoping = potential(side(pointwise.conclusion), inside.index)
    term, kind = side(pointwise.conclusion), relation(pointwise.conclusion)
    summed = laws.summed(*inside.ends, restated(pointwise, make(kind, term, 0)))
    equation = summation(inside, term, telescoping)

    def simplified(whole: Theorem) -> Theorem:
        claim = make(whole.conclusion.op, equation.conclusion.args[1], 0)
        return rules.arithmetic(claim, [(ONE, [whole]), (-ONE, [equation])])

    weak, *strict = parts(summed)
    if not strict:
        return [simplified(weak)]
    if shown := met(inside.outside, strict[0]):
        return [simplified(shown)]
    nonempty = strict[0].conclusion.args[0]
    return [
        simplified(weak),
        rules.discharge(nonempty, simplified(rules.apply(strict[0], rules.assume(nonempty)))),
    ]


def weighted(inside: Inside, pointwise: Theorem, weight: Term) -> Theorem | None:
    """A comparison times a weight, or times its negative if that is `>= 0`.

    None for an inequality if the weight's sign is unknown.
    """
    term, kind = side(pointwise.conclusion), relation(pointwise.conclusion)
    if kind == "==" or weight is ONE:
        return rules.arithmetic(make(kind, weight * term, 0), [(weight, [pointwise])])
    for scale in (weight, -weight):
        if found := sign(inside, scale):
            both = ">" if kind == found.conclusion.op == ">" else ">="
            return rules.arithmetic(make(both, scale * term, 0), [(ONE, [found, pointwise])])
    return None


def pointwise_facts(inside: Inside, term: Term) -> list[Theorem]:
    """The comparisons that hold throughout a range and speak of the atoms that vary in a term."""
    found = {
        each.claim: each.theorem
        for atom in atoms_of(term)
        if atom.args and varies(atom, inside.index)
        for each in instances(inside, atom)
        if each.direct and not each.undecided and each.claim.op in SIGNS and varies(each.claim, inside.index)
    }
    for atom in outer_atoms(term):
        if atom.op == "sum" and varies(atom, inside.index):
            inner = [fact for fact in summed_facts(inside, atom) if fact.conclusion.op in SIGNS]
            found |= {normal(fact.conclusion): fact for fact in inner if normal(fact.conclusion).args}
        if varies(atom, inside.index):
            found |= {normal(fact.conclusion): fact for fact in triangle(inside, atom)}
    return [fact for whole in found.values() for fact in _without_abs(inside, whole)]


@remembered
def triangle(known: Knowledge, atom: Term) -> list[Theorem]:
    """`abs(sum(p[i]*x[i])) <= sum(p[i]*abs(x[i]))`, where p is not negative."""
    if atom.op != "abs" or (total := atom.args[0]).op != "sum":
        return []
    inside = known.inside(*total.args[:2])
    body = normal(body_at(total, inside.index))
    signed = [part for part in outer_atoms(body) if divided(body, part) is not None and sign(inside, part)]
    weight = rewriting.product(signed)
    rest, scale = divided(body, weight), sign(inside, weight)
    if rest is None or scale is None:
        return []
    size, bounds = make("abs", rest), []
    for term in (rest, -rest):
        below = core.routine(size - term >= 0)
        each = rules.arithmetic(weight * (size - term) >= 0, [(ONE, [scale, below])])
        bounds += added_up(inside, each, ZERO)
    whole = bind("sum", *inside.ends, weight * size)
    links = [spread(known, total).equation, spread(known, whole).equation]
    return [core.routine(atom <= whole, *bounds, *links)]


def _without_abs(known: Knowledge, fact: Theorem) -> Iterator[Theorem]:
    """The fact itself and, if it is like `abs(x) <= c`, also `x <= c` and `-x <= c`."""
    yield fact
    term = side(fact.conclusion)
    for atom in outer_atoms(term) if relation(fact.conclusion) != "==" else ():
        if atom.op == "abs" and (slope := cofactor(term, atom)).op == "number" and slope.value < 0:
            for argument in (atom.args[0], -atom.args[0]):
                claim = make(relation(fact.conclusion), term + slope * (argument - atom), 0)
                yield from filter(None, [core.prove([fact], claim, known.budget, 0)])


@remembered
def summed_facts(known: Knowledge, total: Term) -> list[Theorem]:
    """For the sum of a monomial: the facts about its term, each added up with a weight that yields that sum.

    For `sum(p[i]*x[i])`, the fact `x[i] <= 1` is added up with the weight `p[i]`.
    """
    inside = known.inside(*total.args[:2])
    body = normal(body_at(total, inside.index))
    wanted, found = Counter(monomials(body)[0][1]), []
    for fact in pointwise_facts(inside, body):
        weights, terms = dict[Term, None](), monomials(spread(inside, side(fact.conclusion)).new)
        for _, factors in terms:
            varying = Counter(atom for atom in factors if varies(atom, inside.index))
            if any(atom.args for atom in varying) and varying <= wanted:
                weights[rewriting.product(list((wanted - varying).elements()))] = None
        is_sign = len(terms) == 1 and relation(fact.conclusion) != "=="
        for weight in [] if is_sign else weights:
            known.budget.check()
            if scaled := weighted(inside, fact, weight):
                found += added_up(inside, scaled)
    return found


@remembered
def summed_rules(known: Knowledge, atom: Term) -> list[Theorem]:
    """Add up the rules about an atom: to its index, from its index, or over a variable that it lacks.

    For `Phi[T + 1]` and the rule `Phi[t + 1] <= Phi[t] + 1`, that is `Phi[T + 1] <= Phi[1] + T`.
    """
    found: list[Theorem] = []
    for rule in known.rules if is_matched(atom) else ():
        related = (
            varies(rule.claim, atom) if is_variable(atom) else not rule.families.isdisjoint(atom.symbols)
        )
        if related and rule.claim.op in SIGNS:
            for variable in rule.ranges:
                found += _over(known, rule, variable, atom)
    return [
        fact
        for fact in found
        if is_variable(atom) or not topics(normal(fact.conclusion)).isdisjoint(topics_of_atom(atom))
    ]


def _over(known: Knowledge, rule: Rule, variable: Term, atom: Term) -> Iterator[Theorem]:
    candidates = known.candidates(rule, atom)
    places = candidates.pop(variable)
    telescopes = potential(rule.claim.args[0], variable) is not ZERO
    is_regrouped = any(part.op == "sum" for part in outer_atoms(rule.claim.args[0]))
    is_about_indices = all(part.integer for part in atoms_of(rule.claim))
    if not telescopes and (places or (not is_regrouped and (atom.op == "sum" or is_about_indices))):
        return
    for chosen in islice(product(*candidates.values()), 2):
        values = dict(zip(candidates, chosen, strict=True))
        low, high = (normal(substitute(end, values)) for end in rule.ranges[variable])
        ranges = [(low, place) for place in places] + [(place, high) for place in places]
        for start, end in dict.fromkeys(ranges or [(low, high)]):
            is_within = known.shows(make("and", low <= start, end <= high, start <= end + 1))
            if (is_within or not places) and not known.shows(negation(start < end)):
                inside = known.inside(start, end)
                each = inside.at(rule, {v: values.get(v, inside.index) for v in rule.variables})
                if each and not each.undecided and each.claim.op in SIGNS:
                    yield from added_up(inside, each.theorem)
