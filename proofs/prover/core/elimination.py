"""Removing atoms from rows: by solving equations, and by multiplying out denominators."""

from flint import fmpq

from deltaphi.proofs.kernel.normal import ATOMS
from deltaphi.proofs.prover.core.rows import UNIT, Row, Terms, combination, terms_of, times

_LONGEST_ROW = 120


def quotient(terms: Terms, atom: int, scale: fmpq) -> Terms:
    """`scale` times the monomials that contain an atom, each divided by it once. The others are dropped."""
    return {
        monomial[: monomial.index(atom)] + monomial[monomial.index(atom) + 1 :]: scale * coefficient
        for monomial, coefficient in terms.items()
        if atom in monomial
    }


def substituted(rows: list[Row]) -> list[Row]:
    """The rows after solving each equation that gives an atom's value. The same list if there is none."""
    while solvable := [
        (len(row.terms), -atom, position)
        for position, row in enumerate(rows)
        if row.relation == "==" and len(row.terms) < _LONGEST_ROW
        for atom in _isolated(row.terms)
    ]:
        # The newest atom of the shortest equation is most often the one that the equation defines.
        _, negated, position = min(solvable)
        equation = rows[position]
        rows = [_eliminate(row, -negated, equation) for row in rows if row is not equation]
    return rows


def _isolated(terms: Terms) -> list[int]:
    multiplied = {atom for monomial in terms if len(monomial) > 1 for atom in monomial}
    return [monomial[0] for monomial in terms if len(monomial) == 1 and monomial[0] not in multiplied]


def _eliminate(row: Row, atom: int, equation: Row) -> Row:
    while multiplier := quotient(row.terms, atom, -1 / equation.terms[atom,]):
        if len(row.terms) > _LONGEST_ROW:
            break
        row = combination((UNIT, (row,)), (multiplier, (equation,)))
    return row


def cleared(rows: list[Row]) -> list[Row]:
    """The rows that hold a quotient, multiplied through by each denominator whose sign is among the rows."""
    atoms = {atom for row in rows for monomial in row.terms for atom in monomial}
    result = rows
    # A denominator is older than its quotient, so the newest go first and nested ones clear fully.
    for atom in sorted((atom for atom in atoms if ATOMS[atom].op == "/"), reverse=True):
        denominator = terms_of(ATOMS[atom].args[1])
        sign = _multiple_of(denominator, ">", rows)
        inverse = _multiple_of(times(denominator, {(atom,): fmpq(1)}, {(): fmpq(-1)}), "==", rows)
        if sign is not None and inverse is not None:
            result = [_clear(row, atom, sign, inverse) for row in result]
    return [row for row, before in zip(result, rows, strict=True) if row is not before]


def _multiple_of(terms: Terms, relation: str, rows: list[Row]) -> tuple[Row, fmpq] | None:
    """A row that is a constant multiple of the polynomial, and that constant."""
    for row in rows:
        if row.relation == relation and row.terms.keys() == terms.keys() and terms:
            ratio = row.terms[max(terms)] / terms[max(terms)]
            if all(row.terms[monomial] == ratio * coefficient for monomial, coefficient in terms.items()):
                return row, ratio
    return None


def _clear(row: Row, atom: int, sign: tuple[Row, fmpq], inverse: tuple[Row, fmpq]) -> Row:
    # With u = 1/d and a row A + u*B: d*(A + u*B) - B*(d*u - 1) is d*A + B.
    while multiplier := quotient(row.terms, atom, -sign[1] / inverse[1]):
        if len(row.terms) > _LONGEST_ROW:
            break
        row = combination((UNIT, (sign[0], row)), (multiplier, (inverse[0],)))
    return row
