"""Contradictions among polynomial facts, found by multiplying facts so that their monomials cancel."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import combinations

from flint import fmpq

from deltaphi.proofs.kernel.normal import Monomial
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.elimination import cleared, substituted
from deltaphi.proofs.prover.core.rows import UNIT, Row, absurdity, combination, square
from deltaphi.proofs.prover.core.simplex import NOUGHT, Simplex, satisfies

_MOST_PRODUCTS = 2500
_HIGHEST_DEGREE = 8
_ROWS_PER_ROUND = 12


def refute(rows: list[Row], near: set[int], effort: int, budget: Budget) -> Theorem | None:
    """Falsehood from rows that are consistent while each monomial is read as a separate unknown.

    `near` are the atoms of the goal and of the cited facts. The rows about those alone are tried first.
    """
    close = [row for row in rows if all(near.issuperset(monomial) for monomial in row.terms)]
    selections = [_variants(close), _variants(rows)] if len(close) < len(rows) else [_variants(rows)]
    # Each attempt: whether to solve equations, the most factors in a product, and the rounds of multiplying.
    attempts = [(True, 1, 0), (False, 2, 1), (True, 2, 1), (True, 3, 1)]
    if effort > 1:
        attempts += [(False, 3, 1), (True, 2, 2), (True, 4, 1), (True, 3, 2)]
    tried = set()
    for solved, factors, rounds in attempts:
        for variants in selections:
            pool = _pool(base := variants(solved), factors, rounds, budget)
            budget.spend("product", sum(len(row.terms) for row in pool))
            if (id(base), len(pool)) not in tried:
                tried.add((id(base), len(pool)))
                if (absurd := _solve(_useful(pool), budget)) is not None:
                    return absurd
    return None


def _variants(rows: list[Row]) -> Callable[[bool], list[Row]]:
    """A function that gives the rows, together with their forms without denominators.

    If its argument is true, the equations among the rows are first solved and substituted.
    """

    plain = cache(lambda: _distinct([*rows, *cleared(rows)]))

    @cache
    def variant(solve: bool) -> list[Row]:
        solved = substituted(rows) if solve else rows
        return plain() if solved is rows else _distinct([*solved, *cleared(solved)])

    return variant


def _distinct(rows: Iterable[Row]) -> list[Row]:
    """The rows, less positive multiples of earlier ones, and less the constant ones that hold."""
    kept: dict[object, Row] = {}
    for row in rows:
        if any(row.terms) or not satisfies((row.terms.get((), fmpq(0)), fmpq(0)), row.relation):
            scale = abs(row.terms[max(row.terms)]) if row.terms else 1
            key = frozenset((monomial, str(c / scale)) for monomial, c in row.terms.items())
            kept.setdefault((key, row.relation), row)
    return list(kept.values())


@cache
def _splits(monomial: Monomial) -> list[tuple[Monomial, Monomial]]:
    """Every way to write a monomial as a divisor, not 1, times the rest."""
    positions = range(len(monomial))
    return sorted({
        (tuple(monomial[k] for k in chosen), tuple(monomial[k] for k in positions if k not in chosen))
        for size in positions
        for chosen in combinations(positions, size + 1)
    })  # fmt: skip


def _nonlinear(rows: Iterable[Row]) -> list[Monomial]:
    found = {monomial for row in rows for monomial in row.terms if 1 < len(monomial) <= _HIGHEST_DEGREE}
    return sorted(found, key=lambda monomial: (len(monomial), monomial))


def _squares(monomials: list[Monomial]) -> Iterator[Row]:
    """The squares of the atoms that repeat, and those of the sums and differences that could cancel."""
    roots = sorted({(a,) for monomial in monomials for a, times in Counter(monomial).items() if times > 1})
    present = set(monomials)
    for root in roots:
        yield square({root: fmpq(1)})
    for first, second in [*combinations(roots, 2), *[(root, ()) for root in roots]]:
        if not second or first + second in present:
            yield from (square({first: fmpq(1), second: fmpq(sign)}) for sign in (1, -1))


def _covers(
    monomial: Monomial, having: dict[Monomial, list[tuple[int, bool]]], most: int, most_long: int
) -> Iterator[tuple[int, ...]]:
    """The positions of up to `most` rows whose product holds the monomial, as `x > 1` and `y > 1` do `x*y`.

    `having` lists the rows in which each monomial occurs, and whether each is long: of over two terms.
    """
    for divisor, rest in _splits(monomial):
        if divisor[0] == monomial[0] and (most > 1 or not rest):
            for position, is_long in having.get(divisor, ()):
                if is_long and not most_long:
                    continue
                long_left = most_long - 1 if is_long else most_long
                for others in _covers(rest, having, most - 1, long_left) if rest else [()]:
                    yield position, *others


def _pool(rows: list[Row], factors: int, rounds: int, budget: Budget) -> list[Row]:
    """The rows, and products of them in which one of their monomials occurs."""
    if not rounds:
        return rows
    base = [*rows, *_squares(_nonlinear(rows))]
    equations: defaultdict[Monomial, list[int]] = defaultdict(list)
    inequalities: defaultdict[Monomial, list[tuple[int, bool]]] = defaultdict(list)
    for position, row in enumerate(base):
        for monomial in row.terms:
            if row.relation == "==":
                equations[monomial].append(position)
            else:
                inequalities[monomial].append((position, len(row.terms) > 2))
    pool, done = list(base), set[Monomial]()
    made: set[tuple[Monomial, tuple[int, ...]]] = set()

    def candidates(monomial: Monomial) -> Iterator[tuple[Monomial, tuple[int, ...]]]:
        for divisor, rest in _splits(monomial):
            if rest and divisor in equations:
                yield from ((rest, (position,)) for position in equations[divisor])
        for chosen in _covers(monomial, inequalities, 2, 2):
            if len(chosen) == 2:
                yield (), tuple(sorted(chosen))
        for chosen in _covers(monomial, inequalities, factors, 1) if factors > 2 else ():
            if len(chosen) > 2:
                yield (), tuple(sorted(chosen))

    for _ in range(rounds):
        targets = _nonlinear(pool)
        if factors > 2:
            # A product of three bounds also holds the products of two of their atoms.
            targets += [divisor for whole in targets for divisor, _ in _splits(whole) if len(divisor) > 1]
        for monomial in [target for target in dict.fromkeys(targets) if target not in done]:
            budget.check()
            done.add(monomial)
            for multiplier, chosen in candidates(monomial):
                if (multiplier, chosen) not in made and len(made) < _MOST_PRODUCTS:
                    made.add((multiplier, chosen))
                    scale = {multiplier: fmpq(1)} if multiplier else UNIT
                    pool.append(combination((scale, tuple(base[k] for k in chosen))))
    return pool


def _useful(pool: list[Row]) -> list[Row]:
    """The pool, after repeatedly dropping each row with a monomial that no other row could cancel."""
    rising: defaultdict[Monomial, set[Row]] = defaultdict(set)  # The rows with a positive multiple of each.
    falling: defaultdict[Monomial, set[Row]] = defaultdict(set)
    for row in pool:
        is_equation = row.relation == "=="  # It may be used with either sign.
        for monomial, coefficient in row.terms.items():
            is_positive = coefficient > NOUGHT[0]
            if is_equation or is_positive:
                rising[monomial].add(row)
            if is_equation or not is_positive:
                falling[monomial].add(row)
    dropped: set[Row] = set()
    waiting = {*rising, *falling}
    while waiting:
        monomial = waiting.pop()
        up, down = rising[monomial], falling[monomial]
        can_cancel = up and down and len(up | down) > 1
        if monomial and not can_cancel:
            for row in up | down:
                dropped.add(row)
                for other in row.terms:
                    rising[other].discard(row)
                    falling[other].discard(row)
                waiting.update(row.terms)
    return [row for row in pool if row not in dropped]


def _solve(pool: list[Row], budget: Budget) -> Theorem | None:
    """Add only the rows that the current point breaks, since most products never matter."""
    simplex = Simplex(budget)
    while True:
        budget.check()
        broken = []
        for row in pool:
            if not satisfies(simplex.value(row.terms), row.relation):
                broken.append(row)
                if len(broken) == _ROWS_PER_ROUND:
                    break
        if not broken:
            return None
        for row in broken:
            if conflict := simplex.add(row):
                return absurdity(conflict)
        if conflict := simplex.check():
            return absurdity(conflict)
        pool = [row for row in pool if row not in broken]


def factors(rows: Iterable[Row]) -> list[int]:
    """The atoms that are multiplied by something."""
    return sorted({atom for monomial in _nonlinear(rows) for atom in monomial})
