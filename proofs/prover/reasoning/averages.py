"""Closes goals by averaging, by symmetry in two indices, or by undoing a log or a root around a sum.

`by_averaging` gets `exists i in 1..n: x[i] <= c` from `sum(i in 1..n: x[i]) <= n*c` and `n >= 1`.
`by_symmetry` compares products of two sums, as in Chebyshev's sum inequality. `by_isolating` reduces
`log(S) <= y` to `S <= exp(y)`.
"""

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    FALSE,
    ONE,
    ZERO,
    between,
    bind,
    body_at,
    make,
)
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.analysis.derived import side
from deltaphi.proofs.prover.analysis.lemmas import square_reflects
from deltaphi.proofs.prover.logic import at, exhibit, restated
from deltaphi.proofs.prover.reasoning.nearby import is_plausible
from deltaphi.proofs.prover.reasoning.tasks import Task
from deltaphi.proofs.prover.relevance.neighbourhood import has_sum, is_quantified
from deltaphi.proofs.prover.relevance.signs import positive, sign
from deltaphi.proofs.prover.relevance.totals import added_up
from deltaphi.proofs.prover.relevance.values import spread
from deltaphi.proofs.prover.sums.rewriting import (
    cofactor,
    monomials,
    outer_atoms,
    product,
    relation,
    total,
    varies,
)


def by_averaging(task: Task) -> Theorem | None:
    """Closes `exists i in a..b: f[i] <= g[i]` by a fixed index or an end, or else by `sum(f) <= sum(g)`.

    The terms are first cleared of the denominators that vary.

    Example: `exists i in 1..n: x[i] <= c` given `n >= 1`, `sum(i in 1..n: x[i]) <= n*c` for integer `n`.
    """
    goal, known = task.formula, task.known
    ranged = index_range(goal, known.fresh()) if goal.op == "exists" else None
    if ranged is None:
        return None
    low, high, _ = ranged
    for place in (*known.indices, low, high):
        if known.shows(between(low, place, high)) and (
            found := task.then(body_at(goal, place)).guess().prove()
        ):
            return exhibit(goal, place, found)
    inside = known.inside(low, high)
    claim = body_at(goal, inside.index).args[1]
    if claim.op not in ("<", "<=", ">", ">="):
        return None
    term = side(claim)
    for atom in outer_atoms(term):
        if atom.op == "/" and varies(atom, inside.index) and positive(inside, atom.args[1]):
            rest = normal(term - cofactor(term, atom) * atom)
            term = normal(cofactor(term, atom) + rest * atom.args[1])
    mean = task.then(make(relation(claim), bind("sum", *inside.ends, term), 0)).prove()
    nowhere = known.assuming(negation(goal)).inside(low, high)
    each = mean and task.then(negation(make(relation(claim), term, 0)), nowhere).scalar().prove()
    if mean is None or each is None:
        return None
    opposite = added_up(nowhere, restated(each, -term > 0 if relation(claim) == ">=" else -term >= 0), ZERO)
    links = [mean, spread(known, mean.conclusion.args[0]).equation, *opposite, *known.plain.values()]
    absurd = core.prove(
        [link for link in links if not is_quantified(normal(link.conclusion))], FALSE, task.budget, 0
    )
    return absurd and rules.contradiction(goal, absurd)


def by_symmetry(task: Task) -> Theorem | None:
    """Closes an inequality between products of two sums, as a sum over pairs: `h[i, j] + h[j, i] >= 0`.

    That gives Chebyshev's sum inequality, and Cauchy-Schwarz by Lagrange's identity. n counts as a sum of 1.

    Example: `sum(i in 1..n: x[i])*sum(i in 1..n: x[i]^3) <= n*sum(i in 1..n: x[i]^4)` given `n >= 0` for
    integer `n`.
    """
    if not task.is_comparison or relation(task.formula) != ">=":
        return None
    known = task.known
    whole = spread(known, side(task.formula))
    ranges = {atom.args[:2] for atom in outer_atoms(whole.new) if atom.op == "sum"}
    if len(ranges) != 1:
        return None
    rows = known.inside(*ranges.pop())
    cells, count = rows.inside(rows.low, rows.high), normal(rows.high - rows.low + 1)
    terms = []
    for coefficient, factors in monomials(whole.new):
        sums = [atom for atom in factors if atom.op == "sum" or atom is count]
        if len(sums) != 2:
            return None
        for places in ((rows.index, cells.index), (cells.index, rows.index)):
            pair = [
                ONE if atom is count else body_at(atom, place)
                for atom, place in zip(sums, places, strict=True)
            ]
            terms.append(product([coefficient / 2, *pair, *[atom for atom in factors if atom not in sums]]))
    each = task.then(total(terms) >= 0, cells)
    pointwise = each.scalar().prove() if is_plausible(each) else None
    summed = pointwise and added_up(rows, added_up(cells, pointwise, ZERO)[0], ZERO)[0]
    return summed and core.prove([summed, whole.equation], task.formula, task.budget, 0)


def by_isolating(task: Task) -> Theorem | None:
    """Closes `log(S) <= y` by `S <= exp(y)`, and `sqrt(S) <= y` by `S <= y^2`, where S has a sum.

    The same goes for `log(S) >= y`, and for a root on the larger side.

    Example: `sqrt(sum(i in 1..n: x[i]^2)) <= c*sqrt(n)` given `n >= 1`, `c >= 0`,
    `forall i in 1..n: 0 <= x[i] <= c` for integer `n`.
    """
    if not task.is_comparison or relation(task.formula) == "==" or task.is_guess:
        return None
    term, kind = side(task.formula), relation(task.formula)
    for atom in outer_atoms(term):
        slope = cofactor(term, atom)
        if atom.op not in ("log", "log2", "sqrt") or not has_sum(atom) or has_sum(slope):
            continue
        bound, inner = normal((slope * atom - term) / slope), atom.args[0]
        direction = 1 if positive(task.known, slope) else -1 if positive(task.known, -slope) else 0
        inverses = {"log": make("exp", bound), "log2": make("exp", bound * make("log", 2)), "sqrt": bound**2}
        if not direction:
            continue
        isolated = make(kind, direction * (inner - inverses[atom.op]), 0)
        lemma = task.then(isolated, without=[by_isolating]).prove()
        if lemma and atom.op == "sqrt":
            sides = {"x": bound, "y": atom} if direction > 0 else {"x": atom, "y": bound}
            signs = filter(None, [sign(task.known, bound), sign(task.known, inner)])
            links = [lemma, at(square_reflects(kind == ">"), **sides), *signs]
            if found := core.prove(links, task.formula, task.budget.part(task.seconds), 0):
                return found
        if lemma and (found := task.then(task.formula, task.known.knowing(lemma)).scalar().prove()):
            return found
    return None
