from fractions import Fraction

import pytest

from deltaphi import InputError, Integers, Interval, Items, Subsets, Tuples, Vectors
from deltaphi.reference import Choices

HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    ("domain", "raw", "value"),
    [
        (Integers(1), "7", 7),
        (Interval(0, 1), "0.5", HALF),
        (Interval(0, 1), 1, Fraction(1)),
        (Items(), " 7", 7),
        (Items(), "007", "007"),
        (Choices(["rent", "buy"]), "BUY", "buy"),
        (Choices([0, HALF]), "0.50", HALF),
        (Choices(["1/2", "1"]), "1/2", "1/2"),
        (Choices([True, False, None]), "false", False),
        (Choices([frozenset({1, 2}), (3, 4)]), [2, 1], frozenset({1, 2})),
        (Tuples(["read", "write"], Items()), ["read", "4"], ("read", 4)),
        (Vectors(Interval(-1, 1), 2), ["1/2", -1], (HALF, -1)),
        (Subsets(range(3)), ["2", 0], frozenset({0, 2})),
    ],
)
def test_a_domain_reads_its_members(domain, raw, value):
    assert (domain.read(raw), type(domain.read(raw))) == (value, type(value))
    assert value in domain


@pytest.mark.parametrize(
    ("domain", "raw", "message"),
    [
        (Integers(1, 3), 4, "at least 1 and at most 3"),
        (Integers(), "1/2", "whole number"),
        (Interval(0, 1), 0.5, "float"),
        (Items(), "", "an integer or a name"),
        (Choices(["ab", "AB"]), "Ab", "may be any of"),
        (Choices([(1, 2)]), [2, 1], "is not one of"),
        (Vectors([0, 1], 2), [0], "expected 2 entries, not 1"),
        (Subsets(range(3), least=1), [], "needs at least 1"),
        (Subsets(range(3)), [1, 0, 1], "each of its members once"),
    ],
)
def test_anything_else_is_refused(domain, raw, message):
    with pytest.raises(InputError, match=message):
        domain.read(raw)
    assert raw not in domain


@pytest.mark.parametrize(
    ("domain", "count"), [(Integers(2, 4), 3), (Vectors([0, 1, 2], 2), 9), (Subsets(range(4), 1, 2), 10)]
)
def test_a_finite_domain_lists_what_it_counts(domain, count):
    assert domain.count == len(set(domain.members())) == count
