"""The best potential that is a combination of given features, by an exact linear program.

The program asks for the least c, and coefficients x, with over + x·(the features' rise) ≤ c·under on every
edge. Its dual has a weight for each edge, and few rows: the weighted rises cancel, the weighted `under` is at
most 1, and the weighted `over` is greatest. The simplex method solves the dual, with the edges as columns.
"""

from collections.abc import Callable
from fractions import Fraction
from math import lcm

import numpy as np

from deltaphi.adversaries.ratios.certificates import Bound
from deltaphi.adversaries.ratios.contests import Features, measure
from deltaphi.adversaries.ratios.search.products import Numbering, Product, spelled
from deltaphi.adversaries.ratios.search.walks import INFINITY, Array
from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import format_rational


def best_formula(
    product: Product, features: Features, tick: Callable[[], None]
) -> tuple[dict[str, str] | None, Bound, list[tuple[int, int, str, str, str]]]:
    """The coefficients, their potential, and the edges that show that no others are better."""
    names, points, point_of = _measured(product, features, tick)
    graph, contest = product.graph, product.contest
    # Edges that agree in their costs and in the features at both ends are one column.
    key = point_of[graph.sources] * len(points) + point_of[graph.targets]
    for amounts in (graph.over, graph.under):
        distinct, numbers = np.unique(amounts, return_inverse=True)
        key = np.unique(key, return_inverse=True)[1] * len(distinct) + numbers
    edges = np.unique(key, return_index=True)[1]
    rises = points[point_of[graph.targets[edges]]] - points[point_of[graph.sources[edges]]]
    unit = lcm(product.scale, *[value.denominator for value in points.flat])
    over, under = (
        amounts[edges].astype(object) * (unit // product.scale) for amounts in (graph.over, graph.under)
    )
    rows = np.column_stack([over, under, np.frompyfunc(int, 1, 1)(rises * unit)])
    distinct_rows = {tuple(row): edge for row, edge in zip(rows.tolist(), edges.tolist(), strict=True)}
    columns, edge_of = np.array(list(distinct_rows), object), list(distinct_rows.values())
    prices, weights = _solve(columns, tick)

    common = Fraction(lcm(*[weight.denominator for weight in weights.values()]))
    common /= np.gcd.reduce(np.array([int(weight * common) for weight in weights.values()] or [1], object))
    listed = []
    for column, weight in weights.items():
        edge, costs = edge_of[column], [Fraction(amount, unit) for amount in columns[column, :2]]
        over_text, under_text, weight_text = map(format_rational, (*costs, weight * common))
        listed.append(
            (int(graph.sources[edge]), int(graph.targets[edge]), over_text, under_text, weight_text)
        )
    if prices is None:
        return None, Bound(INFINITY, [0] * len(point_of)), listed
    ratio, *factors = prices
    values = points.dot(np.array(factors, object))
    values -= min(values)
    q = lcm(ratio.denominator, *[value.denominator for value in values])
    bound = Bound((int(ratio * q), q), np.frompyfunc(int, 1, 1)(values * q)[point_of].tolist())
    if contest.maximise and not ratio:
        return None, bound, listed
    # Where the problem maximises, the ratio is the reciprocal, and the inequality is divided accordingly.
    texts = [format_rational(factor / ratio if contest.maximise else factor) for factor in factors]
    return dict(zip(names, texts, strict=True)), bound, listed


def _measured(
    product: Product, features: Features, tick: Callable[[], None]
) -> tuple[list[str], Array, Array]:
    """The features' names, the distinct rows of their values, and each node's row."""
    points, point_of, names = Numbering(), [], None
    for state, rival, view in product.nodes():
        tick()
        held = product.own.sizes[state]
        _, there = product.rival.objects(rival, spelled(view, held))
        values = measure(features, *product.own.objects(state, range(held)), there)
        names = names or list(values)
        if values.keys() != set(names):
            raise InputError(f"the features must always have the same names, not {names} and {list(values)}")
        point_of.append(points[tuple(values[name] for name in names)])
    return names or [], np.array(points.listed, object), np.array(point_of, np.int64)


def _solve(columns: Array, tick: Callable[[], None]) -> tuple[list[Fraction] | None, dict[int, Fraction]]:
    """Each column is (over, under, rises...). Return (c, x...) if there are any, and the dual's weights.

    This is the revised simplex method, with Bland's rule, which cannot cycle. Each feature's equation is two
    inequalities, so that the slacks are a first basis.
    """
    gains, rises = columns[:, 0], columns[:, 2:]
    matrix = np.column_stack([columns[:, 1], -rises, rises])
    size, count = matrix.shape[1], rises.shape[1]
    identity = np.identity(size, int).astype(object)
    gains, matrix = np.concatenate([[0] * size, gains]), np.concatenate([identity, matrix])
    basis, inverse = list(range(size)), identity * Fraction(1)
    while True:
        tick()
        values, prices = inverse[:, 0], gains[basis].dot(inverse)
        unit = lcm(*[price.denominator for price in prices])
        profits = gains * unit - matrix.dot(np.frompyfunc(int, 1, 1)(prices * unit))
        if not (profitable := np.flatnonzero(profits > 0)).size:
            factors = prices[1 : 1 + count] - prices[1 + count :]
            return [prices[0], *factors], _weights(basis, values, size)
        entering = int(profitable[0])
        direction = inverse.dot(matrix[entering])
        limits = [(values[row] / rate, basis[row], row) for row, rate in enumerate(direction) if rate > 0]
        if not limits:
            return None, _weights([*basis, entering], [*-direction, Fraction(1)], size)
        row = min(limits)[2]
        pivot = inverse[row] / direction[row]
        inverse = inverse - np.outer(direction, pivot)
        inverse[row], basis[row] = pivot, entering


def _weights(basis: list[int], values: "Array | list[Fraction]", slacks: int) -> dict[int, Fraction]:
    pairs = zip(basis, values, strict=True)
    return {column - slacks: value for column, value in pairs if column >= slacks and value}
