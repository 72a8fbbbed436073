from fractions import Fraction

import pytest

from deltaphi.reference import InputError
from deltaphi.reference.domains import Integers, Interval, Items, Subsets, Tuples, Vectors
from deltaphi.reference.problem import Problem

WEATHER = ["snow", "sun"]
ACCESSES = Tuples(["read", "write"], Items())
SETS = Subsets(range(9))


@pytest.fixture
def requests(read):
    def requests(domain, name, text, columns=None):
        class Anything(Problem):
            def start(self):
                return 0

            def requests(self):
                return domain

            def decisions(self, at, request):
                return [0]

            def step(self, at, request, decision):
                return 0, 0

        return list(read(text, name, Anything, columns=columns).requests)

    return requests


@pytest.mark.parametrize(
    ("domain", "name", "text", "columns", "expected"),
    [
        (Items(), "t.txt", "1\n2\n\n3", None, [1, 2, 3]),
        (Items(), "t.txt", "x\nmax\npage\n", None, ["x", "max", "page"]),
        (Items(), "t.txt", "# a trace\n7\n8\n", None, [7, 8]),
        (Items(), "t.csv", "a\nb\na\n", None, ["a", "b", "a"]),
        (Items(), "t.csv", "x\na\n", "1", ["x", "a"]),
        (Items(), "t.csv", "Trace of March\nPage\na\nb\n", None, ["a", "b"]),
        (Items(), "t.csv", "time,page,size\n1,a,5\n2,b,5\n", None, ["a", "b"]),
        (Items(), "t.csv", "step,url\n1,a\n2,b\n", None, ["a", "b"]),
        (Items(), "t.csv", "time,lba\n1,7\n2,8\n", "2", [7, 8]),
        (Items(), "t.csv", "op,url\nget,a\nput,b\n", "url", ["a", "b"]),
        (Items(), "t.txt", "0.5 7\n0.9 8\n", "2", [7, 8]),
        (Integers(), "t.csv", "node\n0\n1\n", None, [0, 1]),
        (Interval(), "t.csv", "step;price\n1;0,5\n2;2\n", None, [Fraction(1, 2), 2]),
        (WEATHER, "t.csv", "Snow\nsun\n", None, WEATHER),
        (WEATHER, "t.csv", "day,weather\nMon,snow\nTue,sun\n", None, WEATHER),
        (ACCESSES, "t.txt", "read a\nwrite 7\n", None, [("read", "a"), ("write", 7)]),
        (ACCESSES, "t.csv", "id,op,what\n1,read,a\n2,write,7\n", None, [("read", "a"), ("write", 7)]),
        (Vectors(Integers(), 2), "t.csv", "y,x\n1,2\n", "x,y", [(2, 1)]),
        (SETS, "t.csv", "1,2,\n5\n", None, [{1, 2}, {5}]),
        (SETS, "t.txt", "[1, 2]\n[]\n", None, [{1, 2}, set()]),
        (SETS, "t.csv", "first,second\n1,2\n5,\n", "1-", [{1, 2}, {5}]),
    ],
)
def test_each_row_is_a_request(requests, domain, name, text, columns, expected):
    assert requests(domain, name, text, columns) == expected


@pytest.mark.parametrize(
    ("domain", "name", "text", "columns", "message"),
    [
        (Items(), "t.txt", "lba\n1\n2\n", None, "'lba', may be a header or a request"),
        (Items(), "t.csv", "lba\n1\n2\n", "1", "may be a header"),
        (Items(), "t.csv", "url\na\nb\na\n", None, "may be a header"),
        (Items(), "t.csv", "op,url\nget,a\nput,b\n", "2", "may be a header"),
        (Items(), "t.csv", "op,lba\n1,7\n1,8\n", None, "a request is one value, not 2"),
        (Items(), "t.csv", "page\n1\n2\nTotal\n", None, "line 4: this row sums up"),
        (Items(), "t.csv", "op,lba\n1,7\n", "url", "no header names 'url'"),
        (Items(), "t.csv", "page\n-\n1\n2\n", None, "line 2: '-' alone is no number"),
        (Interval(), "t.csv", "price\nNaN\n2\n", None, "line 2: 'NaN' is not a number"),
        *[
            (Interval(), "t.csv", f"{cell}\n2\n", None, "may be a header")
            for cell in ("NaN", "#N/A", "about 1")
        ],
        (Tuples(WEATHER, Integers()), "t.csv", "sun,lots\nsun,2\n", None, "may be a header"),
        (Interval(), "t.csv", 'price\n1\n""\n2\n', None, "line 3: the request is missing"),
        (Integers(), "t.txt", "O\n1\n", None, "may be a header"),
        (WEATHER, "t.csv", "snwo\nsun\n", None, "may be a header"),
        (WEATHER, "t.txt", "snow\nrain\n", None, "line 2: 'rain' is not one of"),
        (Vectors(Integers(), 2), "t.csv", "0,5\n1,3\n2,4\n", None, "counts up by one"),
        (SETS, "t.csv", "a,b\n0,1\n", None, "give the columns that hold them"),
        (SETS, "t.txt", "1 2\n\n5\n", None, "line 2: the row may be the empty set"),
        (SETS, "t.txt", "[1]\n", "1", "--columns is for a table"),
    ],
)
def test_a_row_or_column_that_may_be_no_request_is_refused(requests, domain, name, text, columns, message):
    with pytest.raises(InputError, match=message):
        requests(domain, name, text, columns)
