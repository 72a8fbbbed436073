"""The sampler: points that meet some facts. They steer the searches, and no proof rests on them."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple, TypeVar

from flint import fmpq

from deltaphi.proofs.evaluation import Number

Variable = TypeVar("Variable")
_GUESSES = 4  # For one variable, before the point is given up.


class Choices(NamedTuple):
    """The values that the facts allow a variable, once the variables before it have values.

    They lie between `low` and `high`, where None is infinite, and pass the test `accepts`.
    """

    low: Number | None
    high: Number | None
    accepts: Callable[[Number], bool]
    integer: bool = False
    roots: list[Number] | None = None  # The only values, if an equation fixes the variable.


def points(
    variables: Sequence[Variable],
    choices_for: Callable[[Variable, dict[Variable, Number]], Choices],
    steps: Sequence[fmpq],
    attempts: int,
    random: Random,
) -> Iterator[dict[Variable, Number]]:
    """Choose the variables in turn, and change their order whenever one is left with no value.

    `steps` are the distances from the end of a range, or from 0, that are tried most often.
    """
    order = list(variables)
    for _ in range(attempts):
        values: dict[Variable, Number] = {}
        for variable in order:
            choices = choices_for(variable, values)
            options = _options(choices, list(values.values()), steps, random)
            if (value := next(filter(choices.accepts, options), None)) is None:
                random.shuffle(order)
                break
            values[variable] = value
        else:
            yield values


def _options(
    choices: Choices, earlier: list[Number], steps: Sequence[fmpq], random: Random
) -> Iterator[Number]:
    """Values at all scales, at and near the ends of the range, and at and near the earlier values."""
    low, high, _, integer, roots = choices
    if roots is not None:
        random.shuffle(roots)
        yield from (root for root in roots if not integer or root.q == 1)
        return
    for _ in range(_GUESSES):
        step = random.choice(steps) if random.random() < 0.6 else fmpq(random.randrange(1, 60), 17)
        if earlier and random.random() < 0.2:
            value = random.choice(earlier) * fmpq(random.choice((19, 20, 20, 21)), 20)
        elif low is not None and high is not None:
            near, far = (low, high) if random.random() < 0.5 else (high, low)
            value = (near + far * step) / (1 + step)
        elif low is not None:
            value = low + step
        else:
            value = step * random.choice((1, -1)) if high is None else high - step
        yield fmpq((value + fmpq(1, 2)).floor()) if integer else value
