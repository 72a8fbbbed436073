"""The runner for online set cover: it presents elements, and checks that the algorithm covers each."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Self

from deltaphi.reference.instances import SetCoverInstance
from deltaphi.reference.numbers import Enclosure, Rational, exact_sum
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.set_cover.events import Element
from deltaphi.reference.problems.set_cover.instance import unequal_costs
from deltaphi.reference.runners.base import Observer, Progress, Runner
from deltaphi.reference.values import describe


class CoverRunner(Runner):
    """What the runners of both covering problems share."""

    x: list[Fraction]

    @classmethod
    def prepare(cls, algorithm: Algorithm, instance: SetCoverInstance) -> SetCoverInstance:
        return instance.with_unit_costs() if algorithm.unit_costs else instance

    @property
    def decisions(self) -> list[Fraction]:
        """The x of each set."""
        return self.x

    def _require_covered(self, sets: Iterable[int], least: Rational, element: int) -> None:
        coverage = exact_sum([self.x[index] for index in sets])
        if coverage < least:
            raise self._illegal(
                f"element {element} is covered to {describe(coverage)}, below {describe(least)}"
            )


class SetCoverRunner(CoverRunner):
    """Plays an online cover: `cover` one element after another. `x` holds the solution so far."""

    def __init__(
        self, algorithm: Algorithm, sets: int, observer: Observer | None = None, *, set_cost: Rational = 1
    ) -> None:
        super().__init__(algorithm, observer, sets)
        self.x = [Fraction(0)] * sets
        self._set_cost = set_cost
        self._elements: list[tuple[int, ...]] = []

    @classmethod
    def prepare(cls, algorithm: Algorithm, instance: SetCoverInstance) -> SetCoverInstance:
        if not (algorithm.unit_costs or instance.has_equal_costs):
            raise unequal_costs()
        return super().prepare(algorithm, instance)

    @classmethod
    def ready_for(cls, algorithm: Algorithm, instance: SetCoverInstance, observer: Observer | None) -> Self:
        return cls(algorithm, instance.sets, observer, set_cost=instance.costs[0])

    def cover(self, sets: Iterable[int]) -> Mapping[int, Rational]:
        """Present an element that lies in these sets, and return the new x of the sets that were raised."""
        event = Element(tuple(sorted(set(sets))))
        self._elements.append(event.sets)
        self.steps += 1
        raised = self._ask(self.player.decide, event)
        if not isinstance(raised, Mapping):
            raise self._illegal(
                f"the decision must be a dict from sets to their new x, not {describe(raised)}"
            )
        for index, value in raised.items():
            self._index(index, len(self.x), "set")
            if type(value) is not Fraction or value.numerator < 0:
                self._amount(value, f"x[{index}]")
            (top, bottom), (old_top, old_bottom) = value.as_integer_ratio(), self.x[index].as_integer_ratio()
            if top * old_bottom < old_top * bottom:
                raise self._illegal(f"x[{index}] falls from {describe(self.x[index])} to {describe(value)}")
            self.x[index] = value if isinstance(value, Fraction) else Fraction(value)
        self._require_covered(event.sets, 1, self.steps - 1)
        self._observe(event, raised)
        return raised

    def play(self, instance: SetCoverInstance, progress: Progress | None = None) -> None:
        """Cover every element."""
        for sets in instance.elements:
            self.cover(sets)
            self._report(progress, len(instance))

    @property
    def cost(self) -> Enclosure:
        """The cost of x."""
        return Enclosure.exactly(exact_sum(self.x) * self._set_cost)

    def instance(self) -> SetCoverInstance:
        """The elements so far."""
        return SetCoverInstance(len(self.x), self._elements, [self._set_cost] * len(self.x))

    def _state(self) -> dict[str, object]:
        return {"x": tuple(self.x)}
