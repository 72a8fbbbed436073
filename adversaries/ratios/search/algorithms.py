"""Finding the certificate of an algorithm's ratio."""

from collections.abc import Callable

from deltaphi.adversaries.ratios.certificates import (
    Bound,
    Formula,
    Quotient,
    RatioCertificate,
    additive_of,
    ratio_of,
    text_of,
)
from deltaphi.adversaries.ratios.contests import Contest, Features
from deltaphi.adversaries.ratios.search.formulas import best_formula
from deltaphi.adversaries.ratios.search.plays import Walker
from deltaphi.adversaries.ratios.search.products import Product
from deltaphi.adversaries.ratios.search.walks import Walks


def find_certificate(
    contest: Contest, features: Features | None, progress: Callable[[int, int | None, str], None]
) -> RatioCertificate:
    """Build the graph, and find its worst cycle, its worst walk and its potentials."""
    product = Product(contest, lambda nodes: progress(nodes, None, " found"))
    graph = product.graph

    def tick() -> None:
        progress(len(graph.starts), None, " found; seeking the potential")

    def bound_of(quotient: Quotient, walks: Walks) -> Bound:
        # The graph's amounts are the costs times a scale, which the quotient now takes over.
        return Bound((quotient[0] * product.scale, quotient[1] * product.scale), walks.potential.tolist())

    quotient, cycle, walks = graph.worst_cycle(tick)
    strict, walk, strict_walks = graph.worst_walk(quotient, walks, tick)
    bound, walker = bound_of(quotient, walks), Walker(product)
    prefix = walker.follow(graph.way_to(graph.sources[cycle[0]]) if cycle else [])
    lead, loop = walker.repeat(cycle) if cycle else ([], [])
    formula = None
    if features is not None:
        coefficients, values, edges = best_formula(product, features, tick)
        least = graph.walks_at(values.quotient, tick)
        play = Walker(product).follow(graph.walk(least))
        formula = Formula(coefficients, values, edges, bound_of(values.quotient, least), play)
    return RatioCertificate(
        format="deltaphi-ratio",
        version=1,
        ratio=text_of(ratio_of(quotient, contest.maximise)),
        additive=text_of(additive_of(bound, contest.maximise)),
        strict=text_of(ratio_of(strict, contest.maximise)),
        renamed=contest.renamed,
        bound=bound,
        prefix=prefix + lead,
        loop=loop,
        additive_play=Walker(product).follow(graph.walk(walks)),
        strict_bound=bound_of(strict, strict_walks),
        strict_play=Walker(product).follow(walk),
        formula=formula,
        own=product.own.machine(),
        rival=product.rival.machine(),
        nodes=product.nodes(),
    )
