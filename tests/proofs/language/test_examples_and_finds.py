import pytest

from deltaphi.proofs.language import parse_claim, parse_example, parse_outlines
from deltaphi.reference.errors import InputError

CLAIM = parse_claim("sum(t in 1..T, i in 1..n: y[t, i]) <= c", [], ["T, n"])


def outline(*lines):
    return parse_outlines("\n".join(["theorem one", *lines]))[0]


def equations(example):
    return [str(assignment.formula) for assignment in example.assignments]


def test_an_example_gives_variables_then_members_then_families():
    assert equations(parse_example("y[t, i] = t/n, T = 2, y[1, i] = 0, y[T, 2] = 1/2", CLAIM)) == [
        "T == 2",
        "y[T, 2] == 1/2",
        "forall integer i: y[1, i] == 0",
        "forall integer t: forall integer i: y[t, i] == t/n",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("N = 2", "N is not in the statement"),
        ("c = d", "d is not in the statement"),
        ("T = 1/2", "T is an integer"),
        ("T = 1, T = 2", "two values"),
        ("y[t, i] = 1, y[s, j] = 2", "two values"),
        ("y[1] = 0", "1 index here"),
        ("2 = T", "expected a variable"),
    ],
)
def test_a_bad_example_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_example(text, CLAIM)


def test_a_theorem_holds_its_examples_its_waiver_and_its_find():
    read = outline(
        "example x = 1",
        "find a, greatest c in terms of s",
        "trust cases",
        "example x = 2",
        "show a*x + s >= c",
    )
    assert [equations(example) for example in read.examples] == [["x == 1"], ["x == 2"]]
    assert read.trusts_cases and not read.given
    find = read.find
    assert str((find.unknowns, find.objective, find.greatest, find.parameters)) == "((a, c), c, True, (s,))"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("find a, c", "exactly one"),
        ("find least a, greatest c", "exactly one"),
        ("find least d", "not a variable"),
        ("find least w", "a family"),
        ("find a, least a", "twice"),
        ("find a least c", "commas"),
        ("find least a\nfind least c", "one 'find' line"),
    ],
)
def test_a_bad_find_is_refused(line, cause):
    with pytest.raises(InputError, match=cause):
        outline(line, "show a + w[1] >= c")


def test_the_new_words_are_not_reserved():
    read = outline("trust cases-1: 0 <", "example and 1 <", "find", "show", "example + find > 0")
    assert (read.examples, read.find, read.trusts_cases) == ((), None, False)
    assert str(read.statement.trusted) == "(0 < example and 1 < find,)"
    with pytest.raises(InputError, match="cases is a word of the language"):
        outline("trust cases", ": x > 0", "show x > 0")
