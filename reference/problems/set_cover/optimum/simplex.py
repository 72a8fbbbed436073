"""The covering LP in exact arithmetic: the vertex of a basis, and pivots to an optimal one.

Minimise c·x subject to Ax − s = 1 and x, s ≥ 0. Variables are numbered with the sets first, and then one
surplus per element. Costs are integers here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deltaphi.reference.problems.set_cover.optimum.linear import solve

Elements = Sequence[Sequence[int]]
Basis = frozenset[int]


@dataclass(frozen=True)
class Vertex:
    """The value and the reduced cost of every variable, each list over its own denominator.

    The reduced cost of a surplus is the dual value of its element.
    """

    values: list[int]
    value_denominator: int
    reduced_costs: list[int]
    cost_denominator: int

    @property
    def optimal(self) -> bool:
        return min(self.values) >= 0 and min(self.reduced_costs) >= 0


@dataclass(frozen=True)
class CoveringProgram:
    """For each element its sets, and for each set its cost."""

    elements: Elements
    costs: Sequence[int]

    def greedy_basis(self) -> Basis:
        """Return a basis whose vertex covers each element in turn with the set that is best value."""
        sets = len(self.costs)
        members: list[set[int]] = [set() for _ in range(sets)]
        for element, row in enumerate(self.elements):
            for index in row:
                members[index].add(element)
        uncovered = set(range(len(self.elements)))
        basis = []
        for element, row in enumerate(self.elements):
            if element in uncovered:
                best = min(
                    row, key=lambda index: (self.costs[index] << 16) // len(members[index] & uncovered)
                )
                uncovered -= members[best]
                basis.append(best)
            else:
                basis.append(sets + element)
        return frozenset(basis)

    def vertex(self, basis: Basis) -> Vertex:
        """Return the vertex of a basis. A singular one raises ZeroDivisionError."""
        costs = [*self.costs, *[0] * len(self.elements)]
        return Vertex(*self._values(basis, [1] * len(self.elements)), *self._reduced_costs(basis, costs))

    def pivots(self, basis: Basis) -> Iterator[Vertex]:
        """Walk from any basis to an optimal vertex, by Terlaky's criss-cross rule, which cannot cycle."""
        sets = len(self.costs)
        while not (vertex := self.vertex(basis)).optimal:
            yield vertex
            pairs = enumerate(zip(vertex.values, vertex.reduced_costs, strict=True))
            wrong = next(variable for variable, pair in pairs if min(pair) < 0)
            if wrong in basis:
                rates, _ = self._reduced_costs(basis, [int(v == wrong) for v in range(len(vertex.values))])
            else:
                column = [(e + sets == wrong) - (wrong in row) for e, row in enumerate(self.elements)]
                rates = [-rate for rate in self._values(basis, column)[0]]
            basis ^= {wrong, next(variable for variable, rate in enumerate(rates) if rate > 0)}
        yield vertex

    def _core(self, basis: Basis) -> tuple[list[int], list[int], list[list[int]]]:
        """Return the basic sets, the tight elements, and the square matrix where they meet."""
        sets = len(self.costs)
        chosen = sorted(variable for variable in basis if variable < sets)
        place = {index: position for position, index in enumerate(chosen)}
        tight = [element for element in range(len(self.elements)) if sets + element not in basis]
        return chosen, tight, [[place[i] for i in self.elements[e] if i in place] for e in tight]

    def _values(self, basis: Basis, demands: Sequence[int]) -> tuple[list[int], int]:
        chosen, tight, ones = self._core(basis)
        numerators, denominator = solve(ones, [demands[element] for element in tight])
        x = [0] * len(self.costs)
        for index, numerator in zip(chosen, numerators, strict=True):
            x[index] = numerator
        surpluses = [
            sum(filter(None, map(x.__getitem__, row))) - demand * denominator
            for row, demand in zip(self.elements, demands, strict=True)
        ]
        return x + surpluses, denominator

    def _reduced_costs(self, basis: Basis, costs: Sequence[int]) -> tuple[list[int], int]:
        sets = len(self.costs)
        chosen, tight, ones = self._core(basis)
        # A surplus is Ax − 1, so its cost can be charged to the sets of its element.
        charged = list(costs[:sets])
        for row, cost in zip(self.elements, costs[sets:], strict=True):
            for index in row if cost else ():
                charged[index] += cost
        transposed: list[list[int]] = [[] for _ in chosen]
        for position, row in enumerate(ones):
            for column in row:
                transposed[column].append(position)
        duals, denominator = solve(transposed, [charged[index] for index in chosen])
        reduced = [cost * denominator for cost in charged] + [0] * len(self.elements)
        for element, dual in zip(tight, duals, strict=True):
            reduced[sets + element] = dual
            for index in self.elements[element] if dual else ():
                reduced[index] -= dual
        return reduced, denominator
