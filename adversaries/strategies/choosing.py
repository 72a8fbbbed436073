"""The strategy that suits an algorithm."""

from hypothesis.strategies import SearchStrategy

from deltaphi.adversaries.catalogue import tactics_for
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.registry import settled


def instances_for(
    algorithm: Algorithm | str | type[Player], max_width: int = 5, max_events: int = 10
) -> SearchStrategy[Instance]:
    """Instances that this algorithm is meant for.

    The events are the requests. The width is the size that is known in advance, such as the number of
    machines, or else about how many different items are requested.
    """
    algorithm = settled(algorithm)
    return tactics_for(algorithm.problem).strategy(algorithm, max_width, max_events)
