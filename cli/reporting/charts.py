"""Line charts, laid out here and drawn by the template as SVG, so the page needs no plotting library."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, isfinite, log10

_LARGEST = 1e100


@dataclass(frozen=True)
class Series:
    """A line. A value that is not finite leaves a gap."""

    label: str
    values: Sequence[float]
    dashed: bool = False

    @property
    def is_point(self) -> bool:
        """Whether it has only one value, and so is drawn as a ring."""
        return sum(map(is_drawable, self.values)) == 1


@dataclass(frozen=True)
class Axis:
    """Maps the values from `low` to `high` on to the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: Sequence[float], start: float, end: float) -> "Axis":
        """An axis that holds the values, with a margin."""
        shown = [value for value in values if is_drawable(value)] or [0]
        low, high = min(shown), max(shown)
        size = max(abs(low), abs(high))
        margin = (high - low) / 25 if high - low > max(size * 1e-9, 1 / _LARGEST) else max(size, 1) / 2
        return cls(low - margin, high + margin, start, end)

    def at(self, value: float) -> float:
        """The pixel of a value."""
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    def ticks(self, whole: bool = False) -> list[tuple[float, str]]:
        """A few round values, with their labels."""
        rough = (self.high - self.low) / 6
        step = min(s for factor in (1, 2, 5, 10) if (s := factor * 10.0 ** floor(log10(rough))) >= rough)
        step = max(step, 1) if whole else step
        counts = range(ceil(self.low / step), floor(self.high / step) + 1)
        digits = max(6, len(str(max(-counts.start, counts.stop))) + 1)
        return [(count * step, f"{count * step:.{digits}g}".replace("-", "−")) for count in counts]


@dataclass(frozen=True)
class Chart:
    """Series over shared `positions`. A `discrete` chart has a dot at each, and `marked` is one to point out.

    `across` and `up` say what the axes measure. With `names`, the positions are labelled by those and not
    by their values.
    """

    title: str
    across: str
    up: str
    positions: Sequence[float]
    series: Sequence[Series]
    discrete: bool = False
    names: Sequence[str] = ()
    marked: int | None = None
    from_zero: bool = False

    @cached_property
    def x(self) -> Axis:
        """The horizontal axis."""
        return Axis.around(self.positions, 62, 392)

    @cached_property
    def y(self) -> Axis:
        """The vertical axis."""
        values = [value for line in self.series for value in line.values]
        return Axis.around([*values, 0] if self.from_zero else values, 206, 16)

    def x_ticks(self) -> list[tuple[float, str]]:
        """The labelled places on the horizontal axis."""
        if self.names:
            return list(zip(self.positions, self.names, strict=True))
        return self.x.ticks(whole=all(position % 1 == 0 for position in self.positions))

    def points(self, line: Series) -> list[tuple[float, float] | None]:
        """The pixels of a series, with None for a gap."""
        pairs = zip(self.positions, line.values, strict=True)
        return [(self.x.at(x), self.y.at(y)) if is_drawable(y) else None for x, y in pairs]

    def path(self, line: Series) -> str:
        """A series as SVG path data."""
        points = self.points(line)
        return "".join(
            f"{'L' if before else 'M'}{point[0]} {point[1]}"
            for before, point in zip([None, *points], points, strict=False)
            if point
        )


def is_drawable(value: float) -> bool:
    """Whether a chart can show this value."""
    return isfinite(value) and abs(value) < _LARGEST
