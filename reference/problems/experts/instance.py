"""Predictions of experts, and the outcomes."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from operator import ne
from typing import Any

from deltaphi.reference.display import counted
from deltaphi.reference.errors import InstanceError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.instances.entries import row_width
from deltaphi.reference.numbers import Rational
from deltaphi.reference.readers.json_fields import check_keys, json_row, json_rows, json_width
from deltaphi.reference.values import number_from

_VOTES = frozenset({0, 1})


class HasExperts(Instance):
    """The base of the instances in which each expert has a loss, or makes a mistake or none, at each step."""

    experts: int

    @property
    def size(self) -> str:
        return f"{counted(self.experts, 'expert')} in {counted(len(self), 'step')}"

    @abstractmethod
    def totals(self) -> tuple[Fraction, ...]:
        """What each expert loses in all."""


@dataclass(frozen=True, init=False)
class ExpertsInstance(HasExperts):
    """Yes-or-no questions: `predictions[step][expert]` and `outcomes[step]`, each 1 for yes or 0 for no."""

    problem_name = "experts"
    json_key = "predictions"
    contents = "experts' predictions and outcomes"
    read_options = ("outcome", "yes", "missing")

    predictions: tuple[tuple[int, ...], ...]
    outcomes: tuple[int, ...]
    experts: int

    def __init__(
        self, predictions: Iterable[Iterable[int]], outcomes: Iterable[int], experts: int | None = None
    ) -> None:
        rows = tuple(_bits(tuple(row), "predictions", step) for step, row in enumerate(predictions))
        answers = tuple(_bits((outcome,), "outcomes", step)[0] for step, outcome in enumerate(outcomes))
        experts = row_width(rows, experts, "predictions", "experts")
        if len(answers) != len(rows):
            raise InstanceError(f"there are {len(answers)} outcomes for {len(rows)} rows of predictions")
        vars(self).update(predictions=rows, outcomes=answers, experts=experts)

    def __len__(self) -> int:
        return len(self.outcomes)

    @property
    def objective(self) -> str:
        return f"mistakes of the best of {self.size}"

    def totals(self) -> tuple[Fraction, ...]:
        """Each expert's mistakes."""
        columns = zip(*self.predictions, strict=True) if self.outcomes else [()] * self.experts
        return tuple(Fraction(sum(map(ne, votes, self.outcomes))) for votes in columns)

    def to_json(self) -> dict[str, Any]:
        width = {} if self.outcomes else {"experts": self.experts}
        return {"predictions": list(map(list, self.predictions)), "outcomes": list(self.outcomes), **width}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "ExpertsInstance":
        check_keys(value, {"predictions", "outcomes"}, {"experts"})
        votes = json_rows(value, "predictions", _vote)
        return cls(votes, json_row(value["outcomes"], "outcomes", _vote), json_width(value, "experts", votes))


def _vote(value: object) -> Rational:
    return int(value) if isinstance(value, bool) else number_from(value)


def _bits(values: tuple[Any, ...], field: str, step: int) -> tuple[int, ...]:
    if not _VOTES.issuperset(values):
        raise InstanceError("a vote must be 0 or 1", field, step)
    try:
        # The quickest way to turn True into 1.
        return tuple(bytes(values))
    except TypeError:
        return tuple(map(int, values))
