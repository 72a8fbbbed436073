"""`Adversary`, a known construction of hard instances, and `Attack`, the result of playing one."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from deltaphi.adversaries.outcomes import Finding
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problem import Problem


class Story(NamedTuple):
    """What an adversary adds to its output: JSON keys, rows of text, and what to plot instead of the run."""

    keys: Mapping[str, object] = {}
    rows: Mapping[str, str] = {}
    picture: Any = None


@dataclass(frozen=True)
class Adversary:
    """A known construction of hard instances for one problem.

    `candidates` takes the victim (the algorithm under attack), the size and the seed, and yields instances.
    `victim` and `size` are the defaults, and `unit` says what the size counts, such as requests. `story`
    gives the additions to the report. `from_file`, if there is one, reads an instance and a start for `story`
    in place of building them.
    """

    problem: type[Problem]
    candidates: Callable[[Algorithm, int, int], Iterator[Instance]]
    victim: str
    unit: str
    size: int
    max_size: int
    story: Callable[["Attack"], Story] = lambda attack: Story()
    from_file: Callable[[Path], tuple[Instance, Any]] | None = None


@dataclass(frozen=True)
class Attack(Finding):
    """The worst of the instances that an adversary played, how many those were, and their mean cost."""

    played: int
    mean: Enclosure
    name: str
    adversary: Adversary = field(repr=False)
    seed: int = field(repr=False)
    start: Any = field(default=None, repr=False)

    @cached_property
    def story(self) -> Story:
        """The JSON keys, rows of text and picture that this adversary adds to the report."""
        return self.adversary.story(self)

    def to_json(self) -> dict[str, object]:
        return {**super().to_json(), "adversary": self.name, **self.story.keys}
