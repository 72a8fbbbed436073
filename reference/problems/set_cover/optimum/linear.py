"""Exact solutions of square systems whose entries are 0 and 1."""

from collections.abc import Sequence
from typing import cast

from flint import fmpq_mat, fmpz_mat

# Below this order FLINT's dense solver beats any elimination in Python.
_DENSE_ORDER = 300
# The most entries that one sparse pivot may touch.
_MOST_FILL = 36

Row = dict[int, int]


def solve(ones: Sequence[Sequence[int]], right: Sequence[int]) -> tuple[list[int], int]:
    """Solve the system whose row i has ones in the columns `ones[i]`.

    Return the numerators and their positive denominator. A singular system raises ZeroDivisionError.
    """
    rows = {index: dict.fromkeys(columns, 1) for index, columns in enumerate(ones)}
    sides = list(right)
    pivots = _eliminate(rows, sides) if len(rows) > _DENSE_ORDER else []
    numerators, denominator = [0] * len(ones), 1
    if rows:
        unknowns = sorted(set(range(len(ones))).difference(column for column, _, _ in pivots))
        place = {column: index for index, column in enumerate(unknowns)}
        matrix = fmpz_mat(len(rows), len(rows))
        for index, row in enumerate(rows.values()):
            for column, entry in row.items():
                matrix[index, place[column]] = entry
        solution = matrix.solve(fmpz_mat(len(rows), 1, [sides[index] for index in rows]))
        scaled, common = cast(fmpq_mat, solution).numer_denom()
        denominator = int(common)
        for column, numerator in zip(unknowns, scaled.entries(), strict=True):
            numerators[column] = int(numerator)
    for column, row, side in reversed(pivots):
        known = sum(entry * numerators[other] for other, entry in row.items())
        numerators[column] = (side * denominator - known) * row[column]
    return numerators, denominator


def _eliminate(rows: dict[int, Row], sides: list[int]) -> list[tuple[int, Row, int]]:
    """Take the cheap pivots out of `rows`. Only entries of ±1 qualify, so that the rest stays integral."""
    holders: list[set[int]] = [set() for _ in rows]
    for index, row in rows.items():
        for column in row:
            holders[column].add(index)
    pivots = []
    pending = set(rows)
    while pending:
        index = pending.pop()
        row = rows[index]
        units = [column for column, entry in row.items() if abs(entry) == 1]
        if not units:
            continue
        pivot = min(units, key=lambda column: len(holders[column]))
        if (len(row) - 1) * (len(holders[pivot]) - 1) > _MOST_FILL:
            continue
        for column in row:
            holders[column].remove(index)
        for target in list(holders[pivot]):
            factor = rows[target][pivot] * row[pivot]
            sides[target] -= factor * sides[index]
            for column, entry in row.items():
                if value := rows[target].get(column, 0) - factor * entry:
                    rows[target][column] = value
                    holders[column].add(target)
                else:
                    del rows[target][column]
                    holders[column].remove(target)
            pending.add(target)
        for column in row:
            if len(holders[column]) == 1:
                pending |= holders[column]
        pivots.append((pivot, rows.pop(index), sides[index]))
    return pivots
