"""Writing a sum another way: in the other order, block by block, or cut where its term changes."""

from collections.abc import Iterator
from functools import cache, partial, reduce

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    between,
    bind,
    body_at,
    equal,
    implies,
    make,
    substitute,
    symbol,
)
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.core.triggers import linear
from deltaphi.proofs.prover.logic import instance
from deltaphi.proofs.prover.relevance.knowledge import Inside, Knowledge, Prove, instances, remembered
from deltaphi.proofs.prover.relevance.universals import bound_on, is_member
from deltaphi.proofs.prover.relevance.values import met, spread, summed_equation, with_values
from deltaphi.proofs.prover.sums import laws, theory
from deltaphi.proofs.prover.sums.laws import c, d, f, g, i, k, m, n, sum_of
from deltaphi.proofs.prover.sums.rewriting import cofactor, moved, outer_atoms, replaced, varies


def inner_sum(inside: Inside, total: Term) -> tuple[Term, Term] | None:
    """For a sum whose term is a multiple of another sum: that multiple, and the other sum."""
    body = normal(body_at(total, inside.index))
    inner = [atom for atom in outer_atoms(body) if atom.op == "sum"]
    if len(inner) == 1 and body.op != "+" and inner[0] not in outer_atoms(factor := cofactor(body, inner[0])):
        return factor, inner[0]
    return None


@remembered
def exchanged(known: Knowledge, total: Term) -> Theorem | None:
    """`sum == sum`, for a double sum in the other order. The inner range may be a triangle or a window."""
    rows = known.inside(*total.args[:2])
    if (found := inner_sum(rows, total)) is None:
        return None
    factor, inner = found
    if not any(varies(end, rows.index) for end in inner.args[:2]):
        return theory.swapped(total)
    cells = rows.inside(*inner.args[:2])
    row, column = rows.index, cells.index
    limits = [*_options(cells.low, "max", 1), *_options(cells.high, "min", -1)]
    ends = {1: [rows.low], -1: [rows.high]}
    for direction, limit in limits:
        if varies(limit, row):
            if (bound := bound_on(normal(direction * (column - limit) >= 0), row)) is None:
                return None
            ends[bound[0]].append(bound[1])
    first, last = (
        _extreme(known, op, [_widest(rows, limit, side) for side, limit in limits if side == wanted])
        for op, wanted in (("max", 1), ("min", -1))
    )
    columns = known.inside(first, last)
    start, end = (
        _extreme(columns, op, [moved(edge, column, columns.index) for edge in ends[side]])
        for op, side in (("max", 1), ("min", -1))
    )
    term = factor * body_at(inner, column)
    outer, nested = columns.index, columns.inside(start, end).index
    turned = moved(moved(moved(term, row, spare := cells.fresh()), column, outer), spare, nested)
    other = bind("sum", outer, first, last, bind("sum", nested, start, end, turned))
    whole = bind("sum", row, rows.low, rows.high, bind("sum", column, cells.low, cells.high, term))
    return known.conjecture(equal(total, other), partial(_by_rectangle, known, total, whole, other))


def _options(end: Term, op: str, direction: int) -> Iterator[tuple[int, Term]]:
    """The limits that an end of a range sets, each with the direction: 1 and `t - d` for `max(1, t - d)`."""
    if end.op == op:
        for argument in end.args:
            yield from _options(argument, op, direction)
    else:
        yield direction, end


def _widest(rows: Inside, limit: Term, direction: int) -> Term:
    line = linear(limit, rows.index)
    return moved(limit, rows.index, rows.low if line and direction * line[0].value > 0 else rows.high)


def _extreme(known: Knowledge, op: str, options: list[Term]) -> Term:
    """The `max` or `min` of some terms, less those that plainly never count."""

    def better(first: Term, second: Term) -> Term:
        for one, other in ((first, second), (second, first)):
            if known.shows(one >= other if op == "max" else one <= other):
                return one
        return normal(make(op, first, second))

    return reduce(better, options)


@cache
def _stretch_law() -> Theorem:
    """A sum whose terms vanish outside c..d is the sum over c..d."""
    window = laws.proved_law("window").conclusion
    inside = rules.assume(make("and", m <= c, d <= n))
    law = rules.apply(
        rules.apply(laws.proved_law("window"), rules.assume(window.args[0])), rules.conjunct(inside, 0)
    )
    same = core.routine(equal(sum_of(f), sum_of(g, c, d)), law, inside)
    return rules.discharge(window.args[0], rules.discharge(inside.conclusion, same))


def _filled(
    known: Knowledge, double: Term, around: Term, test: Term, names: tuple[Term, Term]
) -> Theorem | None:
    """The equation between a double sum and the sum over a whole rectangle, with 0 for the extra terms.

    The inner range becomes that of `around`. `test`, in the two indices `names`, says which terms are kept.
    """
    rows = known.inside(*double.args[:2])
    inner, cells = body_at(double, rows.index), rows.inside(*around.args[:2])
    term = body_at(inner, cells.index)
    masked = make(
        "if", normal(substitute(test, dict(zip(names, (rows.index, cells.index), strict=True)))), term, 0
    )
    values = {m: cells.low, n: cells.high, c: inner.args[0], d: inner.args[1]}
    law = instance(
        _stretch_law(), values | {symbol("f", cells.index): masked, symbol("g", cells.index): term}
    )
    ranges = [rules.assume(between(low, index, high)) for index, low, high in (rows.ends, cells.ends)]
    pointwise = body_at(law.conclusion.args[0], cells.index).args[1]
    bounds = [fact for claim, fact in known.plain.items() if all(atom.integer for atom in atoms_of(claim))]
    if (each := core.prove([*ranges, *bounds], pointwise, known.budget, 0)) is None:
        return None
    equation = met(rows, rules.apply(law, laws.throughout(*cells.ends, each)))
    return equation and summed_equation(rows, equation)


def _by_rectangle(known: Knowledge, total: Term, whole: Term, other: Term, _: Prove) -> Theorem | None:
    """Prove `total == other` by filling both double sums out to a rectangle, and swapping that."""
    rows = known.inside(*whole.args[:2])
    inner = body_at(whole, rows.index)
    row, column = rows.index, rows.fresh()
    test = between(inner.args[0], column, inner.args[1])
    by_rows = _filled(known, whole, other, test, (row, column))
    by_columns = _filled(known, other, whole, test, (column, row))
    swap = by_rows and theory.swapped(normal(by_rows.conclusion.args[0]))
    if by_rows is None or by_columns is None or swap is None:
        return None
    return core.prove(
        [by_rows, by_columns, swap, spread(known, whole - total).equation],
        equal(total, other),
        known.budget,
        0,
    )


@remembered
def by_value_of_index(known: Knowledge, total: Term) -> list[Theorem]:
    """`sum(k, sum(t, if a[t] == k then f[t, k] else 0))` is `sum(t, f[t, a[t]])`."""
    inside = known.inside(*total.args[:2])
    if (found := inner_sum(inside, total)) is None:
        return []
    tests = [part.args[0] for part in theory.factors(body_at(found[1], inside.fresh())) if part.op == "if"]
    if not any(test.op in ("==", "!=") and linear(test.args[0], inside.index) for test in tests):
        return []
    swap = theory.swapped(total)
    picked = swap and with_values(known, normal(swap.conclusion.args[1]))
    if swap is None or picked is None:
        return []
    return [rules.arithmetic(equal(total, picked.conclusion.args[1]), [(ONE, [swap]), (ONE, [picked])])]


@cache
def _blocks_law(rising: bool) -> Theorem:
    """The sums of f between the marks `mark[i]` and `mark[i + 1]` make one sum."""

    def mark(index: Term) -> Term:
        return symbol("mark", index, integer=True)

    def stretch(early: Term, late: Term) -> tuple[Term, Term]:
        first, second = mark(early), mark(late)
        low, high = (first, second) if rising else (second, first)
        return low <= high, bind("sum", laws.j, low + 1, high, symbol("f", laws.j))

    (ordered, block), (all_ordered, whole) = stretch(i, i + 1), stretch(m, n + 1)
    outer = stretch(m, n + 2)[1]
    cut = instance(laws.proved_law("cut"), {m: outer.args[0], n: outer.args[1], k: mark(n + 1)})
    claim = implies(m <= n + 1, make("and", all_ordered, equal(sum_of(block), whole)))
    return laws.by_length(implies(laws.each(ordered), claim), cut)


@remembered
def by_blocks(known: Knowledge, total: Term) -> list[Theorem]:
    """Merge a sum of adjacent blocks: `sum(i, sum(j in a[i] + 1..a[i + 1]: f[j]))` is one sum of `f[j]`.

    The blocks may also run backwards.
    """
    inside = known.inside(*total.args[:2])
    index, block, links = inside.index, normal(body_at(total, inside.index)), list[Theorem]()
    if block.op != "sum":
        return []
    place = inside.fresh()
    term = normal(body_at(block, place))
    for member in [atom for atom in atoms_of(term) if atom.op == "symbol" and varies(term, index)]:
        for line in filter(None, [linear(argument, place) for argument in member.args]):
            if (
                line[0] is ONE
                and not links
                and not varies(shifted := moved(term, place, place - line[1]), index)
            ):
                values = {m: block.args[0], n: block.args[1], k: line[1], symbol("f", place): shifted}
                shift = instance(laws.proved_law("shift"), values)
                links, block, term = (
                    [summed_equation(inside, shift)],
                    normal(shift.conclusion.args[1]),
                    shifted,
                )
    low, high, _ = block.args
    for rising, mark, following in ((True, normal(low - 1), high), (False, high, normal(low - 1))):
        is_chained = not varies(term, index) and moved(mark, index, index + 1) is following
        if is_chained and (ordered := inside.shows(low - 1 <= high)):
            law = laws.applied(
                _blocks_law(rising), *inside.ends, ordered, {symbol("f", place): term}, mark=mark
            )
            return [rules.conjunct(both, 1) for both in [met(known, law)] if both] + links
    return []


@remembered
def by_stretches(known: Knowledge, total: Term) -> Theorem | None:
    """`sum == sum + sum`, cut where a test such as `i < k` in its term changes."""
    inside = known.inside(*total.args[:2])
    index = inside.index
    for atom in atoms_of(normal(body_at(total, index))):
        test = normal(atom.args[0]) if atom.op == "if" else ZERO
        for part in test.args if test.op in ("and", "or") else (test,):
            for bound in [part.args[0] >= 0, part.args[0] > 0] if part.op in ("==", "!=") else [part]:
                edge = bound_on(normal(bound), index) if bound.formula else None
                if edge and not inside.shows(bound) and not inside.shows(negation(bound)):
                    direction, limit = edge
                    values = {m: inside.low, n: inside.high, k: limit - (1 if direction > 0 else 0)}
                    law = instance(
                        laws.proved_law("cut"), values | {symbol("f", index): body_at(total, index)}
                    )
                    if equation := met(known, law):
                        return equation
    return None


@remembered
def by_counting(known: Knowledge, total: Term) -> list[Theorem]:
    """`sum(t, f[a[t]])` is `sum(k, f[k]*count(t, a[t] == k))`, where k takes every value that a may have."""
    inside = known.inside(*total.args[:2])
    body, place = normal(body_at(total, inside.index)), inside.fresh()
    for label in [
        atom for atom in atoms_of(body) if is_member(atom) and atom.integer and varies(atom, inside.index)
    ]:
        term = replaced(body, label, place)
        claims = [
            replaced(each.claim, label, place) for each in instances(inside, label) if not each.undecided
        ]
        bounds = [bound for claim in claims if (bound := bound_on(normal(claim), place))]
        ends = {side: end for side, end in bounds if not varies(end, inside.index)}
        is_index = any(label in atom.args for atom in atoms_of(body) if is_member(atom))
        if is_index and not varies(term, inside.index) and len(ends) == 2:
            times = bind("sum", *inside.ends, make("if", equal(label, place), 1, 0))
            grouped = normal(bind("sum", place, ends[1], ends[-1], term * times))
            pieces = [
                fact
                for part in outer_atoms(spread(known, grouped).new)
                for fact in by_value_of_index(known, part)
            ]
            return [spread(known, grouped).equation, *pieces]
    return []
