"""Sets with costs, and elements that lie in them."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from deltaphi.reference.display import counted
from deltaphi.reference.errors import InstanceError, UnsuitableInstanceError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.instances.entries import non_negative_entry
from deltaphi.reference.numbers import Rational, abbreviate
from deltaphi.reference.readers.json_fields import (
    check_keys,
    index_from,
    json_count,
    json_row,
    json_rows,
    number_texts,
    remembering,
)
from deltaphi.reference.values import number_from

MAX_SETS = 10_000_000


@dataclass(frozen=True, init=False)
class SetCoverInstance(Instance):
    """Elements to cover. Each lists its sets, stored in rising order without repeats. Costs default to 1."""

    problem_name = "set-cover"
    json_key = "elements"
    contents = "sets and elements"

    sets: int
    elements: tuple[tuple[int, ...], ...]
    costs: tuple[Fraction, ...]

    def __init__(
        self, sets: int, elements: Iterable[Iterable[int]], costs: Iterable[Rational] | None = None
    ) -> None:
        if type(sets) is not int or not 1 <= sets <= MAX_SETS:
            raise InstanceError(f"the number of sets must be a whole number from 1 to {MAX_SETS:,}")
        if costs is None:
            prices = (Fraction(1),) * sets
        else:
            prices = tuple(
                non_negative_entry(cost, "cost", "costs", index) for index, cost in enumerate(costs)
            )
        if len(prices) != sets:
            raise InstanceError(f"there are {len(prices)} costs for {sets} sets")
        rows = tuple(_element(tuple(members), sets, index) for index, members in enumerate(elements))
        vars(self).update(sets=sets, elements=rows, costs=prices)

    @property
    def has_equal_costs(self) -> bool:
        """Whether all sets cost the same."""
        return self.costs.count(self.costs[0]) == self.sets

    def with_unit_costs(self) -> "SetCoverInstance":
        """The same sets and elements, with every cost 1."""
        return SetCoverInstance(self.sets, self.elements)

    def __len__(self) -> int:
        return len(self.elements)

    @property
    def size(self) -> str:
        return f"{counted(len(self), 'element')} and {counted(self.sets, 'set')}"

    @property
    def objective(self) -> str:
        return f"covering LP of {self.size}"

    def to_json(self) -> dict[str, Any]:
        value = {"sets": self.sets, "elements": list(map(list, self.elements))}
        return value if set(self.costs) == {1} else value | {"costs": number_texts(self.costs)}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "SetCoverInstance":
        check_keys(value, {"elements", "sets"}, {"costs"})
        costs = value.get("costs")
        if costs is not None:
            costs = json_row(costs, "costs", remembering(number_from))
        return cls(json_count(value, "sets") or 0, json_rows(value, "elements", index_from), costs)


def _element(members: tuple[int, ...], sets: int, index: int) -> tuple[int, ...]:
    if not members:
        raise InstanceError("no set covers this element", "elements", index)
    if set(map(type, members)) != {int}:
        raise InstanceError("a set's index must be a whole number", "elements", index)
    ordered = tuple(sorted(set(members)))
    for end in (ordered[0], ordered[-1]):
        if not 0 <= end < sets:
            cause = f"there is no set {abbreviate(end)}; the sets are numbered 0 to {sets - 1}"
            raise InstanceError(cause, "elements", index)
    return ordered


def unequal_costs() -> UnsuitableInstanceError:
    """The refusal of an algorithm whose guarantee needs all sets to cost the same."""
    return UnsuitableInstanceError(
        "the sets have unequal costs, and this algorithm needs equal ones; "
        "pass --unit-costs to ignore the costs, or run covering-lp"
    )
