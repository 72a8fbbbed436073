"""Set cover as it is published: OR-Library's two layouts, and Steiner triples."""

from collections.abc import Sequence

from deltaphi.reference.errors import InputError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.numbers import Rational, abbreviate
from deltaphi.reference.problems.set_cover.instance import MAX_SETS, SetCoverInstance
from deltaphi.reference.readers.cells import located
from deltaphi.reference.readers.layouts import NumbersLayout
from deltaphi.reference.readers.options import Format
from deltaphi.reference.readers.published import Numbers


def _scp(source: Numbers) -> Instance:
    elements, sets = source.count(0, "the number of elements"), source.count(1, "the number of sets")
    spans = source.lists(2 + sets, elements, "element", gap=0)
    costs = _costs(source, range(2, 2 + sets))
    with located(lambda element: f"{source.line(spans[element].start - 1)}, element {element + 1}"):
        return SetCoverInstance(sets, [source.indices(span, sets, "set") for span in spans], costs)


def _rail(source: Numbers) -> Instance:
    elements, sets = source.count(0, "the number of elements"), source.count(1, "the number of sets")
    spans = source.lists(2, sets, "set", gap=1)
    # If there are more elements than numbers, one of this many is in no set.
    rows: dict[Rational, list[int]] = {row + 1: [] for row in range(min(elements, len(source.values)))}
    for index, span in enumerate(spans):
        for element in source.values[span]:
            if element in rows:
                rows[element].append(index)
            elif not 0 < element <= elements or element.denominator > 1:
                raise source.stray(span, element, elements, "element")
    costs = _costs(source, [span.start - 2 for span in spans])
    with located(lambda element: f"element {element + 1}"):
        return SetCoverInstance(sets, rows.values(), costs)


def _steiner(source: Numbers) -> Instance:
    sets, elements = source.count(0, "the number of sets"), source.count(1, "the number of elements")
    source.expect_end(2 + 3 * elements)
    rows = []
    for start in range(2, len(source.values), 3):
        rows.append(source.indices(slice(start, start + 3), min(sets, MAX_SETS), "set"))
        if len(set(rows[-1])) < 3:
            raise InputError(f"{source.line(start)}: a triple must name three different sets")
    return SetCoverInstance(sets, rows)


def _costs(source: Numbers, positions: Sequence[int]) -> list[Rational]:
    costs = [source.values[position] for position in positions]
    if (least := min(costs, default=0)) < 0:
        raise InputError(
            f"{source.line(positions[costs.index(least)])}: the cost {abbreviate(least)} is negative"
        )
    return costs


LAYOUTS = (
    NumbersLayout(Format.SCP, _scp),
    NumbersLayout(Format.RAIL, _rail),
    NumbersLayout(Format.STEINER, _steiner),
)
