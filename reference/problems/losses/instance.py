"""The losses of experts."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from deltaphi.reference.errors import InstanceError
from deltaphi.reference.instances.entries import rational_entry, row_width
from deltaphi.reference.numbers import Rational, abbreviate, exact_sum
from deltaphi.reference.problems.experts.instance import HasExperts
from deltaphi.reference.readers.json_fields import check_keys, json_rows, json_width, number_texts
from deltaphi.reference.values import number_from


@dataclass(frozen=True, init=False)
class LossesInstance(HasExperts):
    """Losses of experts: `losses[step][expert]`, each in [−1, 1]."""

    problem_name = "losses"
    json_key = "losses"
    contents = "experts' losses"

    losses: tuple[tuple[Fraction, ...], ...]
    experts: int

    def __init__(self, losses: Iterable[Iterable[Rational]], experts: int | None = None) -> None:
        rows = tuple(tuple(_loss(loss, step) for loss in row) for step, row in enumerate(losses))
        vars(self).update(losses=rows, experts=row_width(rows, experts, "losses", "experts"))

    def __len__(self) -> int:
        return len(self.losses)

    @property
    def objective(self) -> str:
        return f"loss of the best of {self.size}"

    def totals(self) -> tuple[Fraction, ...]:
        """Each expert's total loss."""
        return tuple(map(exact_sum, zip(*self.losses, strict=True) if self.losses else [()] * self.experts))

    def to_json(self) -> dict[str, Any]:
        width = {} if self.losses else {"experts": self.experts}
        return {"losses": list(map(number_texts, self.losses)), **width}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "LossesInstance":
        check_keys(value, {"losses"}, {"experts"})
        losses = json_rows(value, "losses", number_from)
        return cls(losses, json_width(value, "experts", losses))


def _loss(value: object, step: int) -> Fraction:
    loss = rational_entry(value, "loss", "losses", step)
    if abs(loss.numerator) > loss.denominator:
        raise InstanceError(f"the loss {abbreviate(loss)} is outside [-1, 1]", "losses", step)
    return loss
