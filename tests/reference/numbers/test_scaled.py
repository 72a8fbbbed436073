from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from deltaphi.reference.numbers.power_weights import PowerWeights
from deltaphi.reference.numbers.scaled import Scaled


def test_it_reads_as_a_tuple_of_fractions():
    scaled, plain = Scaled([2, 3, 0], 4), (Fraction(1, 2), Fraction(3, 4), Fraction(0))
    assert scaled == plain == scaled and scaled != plain[:2]
    assert (scaled[1:], scaled[-2], hash(scaled), repr(scaled)) == (
        plain[1:],
        plain[1],
        hash(plain),
        repr(plain),
    )


@given(steps=st.lists(st.tuples(st.lists(st.booleans(), min_size=3, max_size=3), st.booleans()), max_size=12))
def test_powers_are_right_however_often_they_are_asked_for(steps):
    weights = PowerWeights(3, Fraction(4, 9))
    for chosen, asked in [*steps, ([False] * 3, True)]:
        weights.shrink(chosen)
        if asked:
            assert weights.values() == tuple(Fraction(4, 9) ** exponent for exponent in weights.exponents)
