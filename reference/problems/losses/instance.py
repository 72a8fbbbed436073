"""The losses of experts."""

from array import array
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, cached_property
from itertools import repeat
from operator import add
from typing import Any

from deltaphi.reference.errors import InstanceError
from deltaphi.reference.instances.entries import rational_entry, row_width
from deltaphi.reference.numbers import Rational, abbreviate, exact_sum
from deltaphi.reference.numbers.scaled import Scaled
from deltaphi.reference.problems.experts.instance import HasExperts
from deltaphi.reference.readers.json_fields import check_keys, json_rows, json_width, number_texts
from deltaphi.reference.values import number_from


class LossesInstance(HasExperts):
    """Losses of experts: `losses[step][expert]`, each in [−1, 1].

    `rows` has the same numbers as integers over a denominator for each step, and a row may be given so.
    """

    problem_name = "losses"
    json_key = "losses"
    contents = "experts' losses"

    def __init__(self, losses: Iterable[Iterable[Rational]], experts: int | None = None) -> None:
        self.rows = tuple(_row(row, step) for step, row in enumerate(losses))
        self.experts = row_width(self.rows, experts, "losses", "experts")

    @cached_property
    def losses(self) -> tuple[tuple[Fraction, ...], ...]:
        """Each step's losses. Equal ones share an object."""
        shared = cache(Fraction)
        return tuple(tuple(map(shared, row.numerators, repeat(row.denominator))) for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, LossesInstance)
            and self.experts == other.experts
            and self.losses == other.losses
        )

    def __hash__(self) -> int:
        return hash((self.losses, self.experts))

    def __repr__(self) -> str:
        return f"LossesInstance(losses={self.losses!r}, experts={self.experts})"

    @property
    def objective(self) -> str:
        return f"loss of the best of {self.size}"

    def totals(self) -> tuple[Fraction, ...]:
        """Each expert's total loss."""
        sums = {1: [0] * self.experts}
        for row in self.rows:
            sums[row.denominator] = list(map(add, sums.get(row.denominator, repeat(0)), row.numerators))
        return tuple(exact_sum(map(Fraction, column, sums)) for column in zip(*sums.values(), strict=True))

    def to_json(self) -> dict[str, Any]:
        width = {} if self.losses else {"experts": self.experts}
        return {"losses": list(map(number_texts, self.losses)), **width}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "LossesInstance":
        check_keys(value, {"losses"}, {"experts"})
        losses = json_rows(value, "losses", number_from)
        return cls(losses, json_width(value, "experts", losses))


def _row(losses: Iterable[Rational], step: int) -> Scaled:
    if not isinstance(losses, Scaled):
        losses = Scaled.of([rational_entry(loss, "loss", "losses", step) for loss in losses])
    if max(map(abs, losses.numerators), default=0) > losses.denominator:
        loss = next(loss for loss in losses if abs(loss) > 1)
        raise InstanceError(f"the loss {abbreviate(loss)} is outside [-1, 1]", "losses", step)
    fits_a_word = losses.denominator.bit_length() < 64
    return Scaled(array("q", losses.numerators), losses.denominator) if fits_a_word else losses
