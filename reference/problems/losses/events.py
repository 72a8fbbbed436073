"""What a picker is told."""

from fractions import Fraction

from deltaphi.reference.players import Event


class Turn(Event, frozen=True):
    """An expert must be picked. `draw`, in [0, 1), comes only to a randomised rule."""

    draw: Fraction | None = None


class Losses(Event, frozen=True):
    """Every expert's loss in the turn just played."""

    losses: tuple[Fraction, ...]
