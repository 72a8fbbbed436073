"""Turning a walk in the graph, whose items are renamed at each node, into requests on real items."""

from collections.abc import Iterable
from itertools import count, islice

from deltaphi.adversaries.ratios.certificates import Play
from deltaphi.adversaries.ratios.search.products import Product, in_order, places
from deltaphi.reference.labels import relabelled
from deltaphi.reference.values import value_to_json


class Walker:
    """Follows edges from the start, and keeps track of which item each side holds under each number."""

    def __init__(self, product: Product) -> None:
        self._product = product
        self._own = 0, product.own.start
        self._rival = 0, product.rival.start

    def follow(self, edges: Iterable[int]) -> Play:
        """The requests and the rival's decisions along these edges."""
        return [self._step(edge) for edge in edges]

    def repeat(self, cycle: list[int]) -> tuple[Play, Play]:
        """Go round a cycle until the items, too, are where they were. Return the way there, and the loop."""
        play: Play = []
        seen: dict[object, int] = {}
        while (here := (self._own, self._sorted())) not in seen:
            seen[here] = len(play)
            play += self.follow(cycle)
        return play[: seen[here]], play[seen[here] :]

    def _sorted(self) -> tuple[int, tuple[int, ...]]:
        """The rival, with its alike items in the order of the node's view."""
        (state, items), held = self._rival, self._own[1]
        groups = self._product.rival.alike[state]
        return state, in_order(items, groups, lambda item: (places([item], held), item))

    def _step(self, edge: int) -> tuple[object, object]:
        product, contest = self._product, self._product.contest
        (own, held), (rival, items) = self._own, self._sorted()
        index, choice = product.choice(edge)
        used = [*held, *[item for item in items if item not in held]]

        def item_named(name: int) -> int:
            unused = (item for item in count() if item not in used)
            return used[name] if name < len(used) else next(islice(unused, name - len(used), None))

        # The sides are asked under the node's names, as when the graph was built.
        request = product.requests(len(used))[index]
        (move,), names = product.own.outcomes(own, range(len(held)), request)
        self._own = move.state, tuple(item_named(names[source]) for source in move.sources)
        moves, names = product.rival.outcomes(rival, places(items, used), request)
        move = moves[choice]
        self._rival = move.state, tuple(item_named(names[source]) for source in move.sources)
        decision = relabelled(move.decision, lambda serial: contest.item(item_named(names[serial])))
        request = relabelled(request, lambda name: contest.item(item_named(name)))
        return value_to_json(request), value_to_json(decision)
