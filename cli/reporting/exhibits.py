"""How the report presents the library: each problem's main theorems, and the instances for their charts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from deltaphi.cli.reporting import problems
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.players import Algorithm


@dataclass(frozen=True)
class Plan:
    """Where the charts of a theorem come from.

    The instance of each of the `sizes` is made by `build`, or else by the `adversary`, or else by the
    worst-case search. The run that is traced is on the instance that `random` makes, or else on that of the
    size `traced`. The `algorithm` is by default the theorem's namesake. If OPT is 0 on all of those,
    `lengthened` makes an instance of any length, on which it grows.
    """

    adversary: str | None = None
    traced: int = 8
    sizes: Sequence[int] = (2, 4, 8, 16, 32, 64)
    options: Mapping[str, Any] = field(default_factory=dict)
    algorithm: str | None = None
    build: Callable[[int], Instance] | None = None
    random: Callable[[Algorithm], Instance] | None = None
    lengthened: Callable[[int], Instance] | None = None
    unit: str | None = None
    note: str | None = None
    shows_slack: bool = False


SEARCHED = Plan(traced=16, sizes=(2, 4, 8, 16, 32))


Table = list[Sequence[object]]
"""Rows, of which the first holds the headings."""


def numbered(heading: str, columns: Mapping[str, Sequence[object]]) -> Table:
    """A table whose rows count from 1, as formulas do."""
    rows = enumerate(zip(*columns.values(), strict=True), 1)
    return [(heading, *columns), *[(number, *row) for number, row in rows]]


@dataclass(frozen=True)
class Exhibit:
    """A problem's main theorems, under a topic. Topics come in the order of `place`.

    `tables` lays out the JSON of an instance on which an erratum fails.
    """

    place: int
    topic: str
    theorems: Sequence[str]
    plans: Mapping[str, Plan] = field(default_factory=dict)
    tables: Callable[[Any], list[Table]] | None = None


@cache
def exhibits() -> list[Exhibit]:
    """The `EXHIBIT` of each module of `problems`, which is named after a problem, in the order of reading."""
    found = [
        import_module(f"{problems.__name__}.{each.name}").EXHIBIT for each in iter_modules(problems.__path__)
    ]
    return [Exhibit(0, "The method", ["potential-method"]), *sorted(found, key=lambda exhibit: exhibit.place)]
