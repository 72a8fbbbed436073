"""What a balancer is told."""

from fractions import Fraction

from deltaphi.reference.players import Event


class Job(Event, frozen=True):
    """A job must be placed. None forbids a machine. `draw`, in [0, 1), comes only to a randomised rule."""

    times: tuple[Fraction | None, ...]
    draw: Fraction | None = None
