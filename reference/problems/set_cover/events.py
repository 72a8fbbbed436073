"""What an online cover is told."""

from deltaphi.reference.players import Event


class Element(Event, frozen=True):
    """An element that lies in these sets must be covered."""

    sets: tuple[int, ...]
