"""What a voter is told."""

from fractions import Fraction

from deltaphi.reference.players import Event


class Advice(Event, frozen=True):
    """The experts' predictions. `draw`, in [0, 1), comes only to a randomised rule."""

    predictions: tuple[int, ...]
    draw: Fraction | None = None


class Outcome(Event, frozen=True):
    """The right answer to the question just voted on."""

    outcome: int
