"""The Cauchy-Schwarz inequality, for the sums in play that fit it."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, Term, bind, body_at, implies, make, number, symbol
from deltaphi.proofs.prover.analysis.derived import added, closed
from deltaphi.proofs.prover.analysis.lemmas import square_reflects
from deltaphi.proofs.prover.logic import at, axiom, use
from deltaphi.proofs.prover.relevance.countermodels import Point, evaluate
from deltaphi.proofs.prover.relevance.knowledge import Inside, Knowledge, Prove
from deltaphi.proofs.prover.relevance.signs import sign
from deltaphi.proofs.prover.sums import laws
from deltaphi.proofs.prover.sums.rewriting import square_root


def _fits(first: Term, second: Term, middle: Term) -> Term:
    return make("and", first >= 0, second >= 0, middle**2 <= first * second)


@cache
def _two_terms() -> Theorem:
    """If `x^2 <= a*b` and `y^2 <= c*d` with a, b, c, d `>= 0`, then `(x + y)^2 <= (a + c)*(b + d)`."""
    a, b, x, c, d, y = map(symbol, "abxcdy")
    old, new = rules.assume(_fits(a, b, x)), rules.assume(_fits(c, d, y))
    (has_a, has_b, below), (has_c, has_d, under) = (
        [rules.conjunct(t, k) for k in range(3)] for t in (old, new)
    )
    cross = rules.arithmetic(a * d + b * c >= 0, [(ONE, [has_a, has_d]), (ONE, [has_b, has_c])])
    gaps = [(number(4), [below, has_c, has_d]), (number(4), [under, axiom("square", x=x)])]
    squared = rules.arithmetic(
        (2 * x * y) ** 2 <= (a * d + b * c) ** 2, [*gaps, (ONE, [axiom("square", x=a * d - b * c)])]
    )
    mixed = use(at(square_reflects(False), x=2 * x * y, y=a * d + b * c), cross, squared)
    sums = added(a + c >= 0, has_a, has_c), added(b + d >= 0, has_b, has_d)
    whole = rules.conjoin([*sums, added((x + y) ** 2 <= (a + c) * (b + d), below, under, mixed)])
    return closed(whole, old.conclusion, new.conclusion)


@cache
def _law() -> Theorem:
    """If `f >= 0`, `g >= 0` and `middle^2 <= f*g` at each index, the same holds of their sums."""
    n, names = laws.n, ("f", "g", "middle")
    terms = [symbol(name, laws.i) for name in names]
    sums = [laws.sum_of(term) for term in terms]
    last = [symbol(name, n + 1) for name in names]
    step = at(_two_terms(), **dict(zip("abxcdy", (*sums, *last), strict=True)))
    return laws.by_length(implies(laws.each(_fits(*terms)), _fits(*sums)), step)


def _proof(inside: Inside, first: Term, second: Term, middle: Term, prove: Prove) -> Theorem | None:
    each = prove(inside, _fits(first, second, middle))
    return each and rules.conjunct(
        laws.applied(_law(), *inside.ends, each, f=first, g=second, middle=middle), 2
    )


def among(known: Knowledge, totals: Sequence[Term]) -> Iterator[Theorem]:
    """Cauchy-Schwarz, `sum(h)^2 <= sum(f)*sum(g)`, as a conjecture for terms of these sums with `h^2 == f*g`.

    The constant 1 counts as a term too. Where f and g are squares, h may be the product of their roots.
    """
    for low, high in dict.fromkeys(total.args[:2] for total in totals):
        inside = known.inside(low, high)
        terms = [normal(body_at(total, inside.index)) for total in totals if total.args[:2] == (low, high)]
        point = Point(is_generic=True)
        sizes = {term: evaluate(term, point) for term in (*terms, ONE) if evaluate(term, point)}
        for first, second in combinations(sizes, 2):
            known.budget.check()
            wanted = sizes[first] * sizes[second]
            middles = [
                term for term, size in sizes.items() if math.isclose(size * size, wanted, rel_tol=1e-9)
            ]
            roots = [square_root(term) for term in (first, second)]
            if not middles and second is not ONE and roots[0] is not None and roots[1] is not None:
                middles = [normal(roots[0] * roots[1])]
            for middle in middles:
                if middle not in (first, second) and sign(inside, first) and sign(inside, second):
                    f, g, h = (bind("sum", *inside.ends, term) for term in (first, second, middle))
                    yield known.conjecture(h**2 <= f * g, partial(_proof, inside, first, second, middle))
