"""The vectors' cases. Each is as small as it can be while it catches the mistake that it names."""

from collections.abc import Iterator
from fractions import Fraction

from deltaphi.porting.making import TINY, UNDERFLOW, CaseMaker, numbers
from deltaphi.porting.transcripts import Case
from deltaphi.reference.problems.losses.instance import LossesInstance


def _losses(*rows: str) -> LossesInstance:
    return LossesInstance(map(numbers, rows))


def multiplicative_weights(case: CaseMaker) -> Iterator[Case]:
    level = ["0 0 0"] * 2
    yield case(
        "boundary", "A draw on a boundary given to the earlier expert", _losses(*level), draws="1/3 2/3"
    )
    yield case("ends", "Draws at the ends of the range", _losses(*level), draws=f"0 {1 - TINY}")
    near = f"{Fraction(1, 2) - TINY}"
    yield case("near-boundary", "A draw rounded to a double", _losses("0 0"), draws=near)
    yield case(
        "gains", "Negative losses clipped or taken as positive", _losses("-1 1 0", "-1/2 0 1", "0 0 0")
    )
    yield case(
        "linear", "The factor (1 - eta)^loss or exp(-eta loss)", _losses("1/2 1/3", "1 0", "0 0"), eta="1/2"
    )
    sinking = _losses(*["1 1"] * UNDERFLOW, "1 0", "0 0")
    yield case("underflow", "Weights in doubles, which all reach 0", sinking, eta="1/2", draws="1/2")
    soaring = _losses(*["-1 -1"] * 1800, "0 0")
    yield case("overflow", "Weights in doubles, which reach infinity", soaring, eta="1/2", draws="1/2")
