"""Drawing, mutating and simplifying members of a domain, for the searches. Items are 0 to `labels` - 1."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import islice, takewhile
from random import Random
from typing import Any

from deltaphi.adversaries.tactics import complexity, simpler_numbers
from deltaphi.reference.domains import Domain, Integers, Interval, Items, Subsets, Tuples
from deltaphi.reference.numbers import Rational
from deltaphi.reference.values import rank

_FEW = 12
_GRIDS = (1, 2, 4, 12, 60)


def any_value(domain: Domain, labels: int, random: Random) -> Any:
    """A random member. The ends of a range, and simple numbers, are the likeliest."""
    match domain:
        case Items():
            return random.randrange(labels)
        case Integers():
            low, high = _ends(domain)
            return (
                random.choice([low, high]) if random.random() < 0.3 else random.randint(int(low), int(high))
            )
        case Interval():
            low, high = _ends(domain)
            grid = random.choice(_GRIDS)
            return low + (high - low) * Fraction(random.randint(0, grid), grid)
        case Tuples():
            return tuple(any_value(entry, labels, random) for entry in domain.entries)
        case Subsets():
            available = list(_some(domain.of, max(labels, domain.least), random))
            most = len(available) if domain.most is None else min(domain.most, len(available))
            return frozenset(random.sample(available, random.randint(min(domain.least, most), most)))
    return random.choice(list(domain.members()))


def nearby_value(domain: Domain, value: Any, labels: int, random: Random) -> Any:
    """A member that differs a little from `value`. Numbers can leave the usual part of an endless range."""
    moved = None
    match domain:
        case Integers():
            moved = random.choice([value - 1, value + 1, 2 * value, value // 2])
        case Interval():
            low, high = _ends(domain)
            step = (high - low) * Fraction(random.choice([-1, 1]), random.choice([4, 12, 60, 600]))
            moved = random.choice([value + step, value + step, 2 * value, value / 2])
        case Tuples() if value:
            at = random.randrange(len(value))
            return (
                *value[:at],
                nearby_value(domain.entries[at], value[at], labels, random),
                *value[at + 1 :],
            )
        case Subsets():
            moved = value ^ {any_value(domain.of, labels, random)}
    if moved is not None and moved in domain and random.random() < 0.7:
        return moved
    return any_value(domain, labels, random)


def simpler_values(domain: Domain, value: Any) -> list[Any]:
    """Members that are simpler than `value`, the simplest first."""
    options: list[Any]
    match domain:
        case Items():
            return list(range(min(value, _FEW))) if isinstance(value, int) else []
        case Integers() | Interval():
            ends = [end for end in (domain.low, domain.high) if end is not None]
            shorter = [end for end in ends if complexity(end) < complexity(value)]
            options = [*shorter, *simpler_numbers(Fraction(value))]
        case Tuples():
            pairs = enumerate(zip(domain.entries, value, strict=True))
            return [
                (*value[:at], new, *value[at + 1 :]) for at, pair in pairs for new in simpler_values(*pair)
            ]
        case Subsets():
            options = [value - {member} for member in sorted(value, key=rank)]
        case _:
            return list(takewhile(lambda member: member != value, islice(domain.members(), _FEW)))
    return [domain.read(option) for option in options if option in domain]


def palette(domain: Domain, labels: int) -> list[Any]:
    """Every member of a small domain, or else a few typical ones."""
    return list(_some(domain, labels, Random(0)))


def _some(domain: Domain, labels: int, random: Random) -> Iterable[Any]:
    if isinstance(domain, Items):
        return range(labels)
    if domain.count is not None and domain.count <= 8 * _FEW:
        return domain.members()
    return dict.fromkeys(any_value(domain, labels, random) for _ in range(max(_FEW, 4 * labels)))


def _ends(domain: Integers | Interval) -> tuple[Rational, Rational]:
    """The ends of a range, or of the part of an endless one that is usually searched."""
    low = domain.low if domain.low is not None else min(0, domain.high or 0) - _FEW
    return low, domain.high if domain.high is not None else max(0, low) + _FEW
