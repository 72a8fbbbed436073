import json
import re
from pathlib import Path

import pytest

from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.kernel import calculus, normal, rules, terms
from deltaphi.proofs.kernel.axioms import AXIOMS
from deltaphi.proofs.kernel.certificate import RULES, check, check_file
from deltaphi.proofs.kernel.limits import MAX_CERTIFICATE_BYTES, Rejected
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import symbol
from deltaphi.proofs.language import parse_claim, parse_formula

STORED = sorted(Path(__file__).with_name("version-1").glob("*.json"))
x = symbol("x")
TERMS = [["real", "x"], ["number", "0"], [">", 0, 1]]
VALID = {
    "format": "deltaphi-certificate",
    "version": 1,
    "terms": TERMS,
    "inferences": [["assume", 2]],
    "given": [2],
    "trusted": [],
    "claims": [["same", 2, 0]],
}


def forged(**changes):
    return json.dumps(VALID | changes)


def with_terms(*entries, **changes):
    return forged(terms=[*TERMS, *entries], **changes)


def test_a_certificate_gives_its_statements():
    assert check(forged()) == [Statement("same", (x > 0,), (), x > 0)]
    assert check(forged(given=[], trusted=[2]).encode()) == [Statement("same", (), (x > 0,), x > 0)]


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_version_1_certificate_still_opens(path):
    assert check_file(path)[-1].name == path.stem


def test_the_stored_certificates_use_every_rule_and_axiom():
    inferences = [entry for path in STORED for entry in json.loads(path.read_bytes())["inferences"]]
    assert {entry[0] for entry in inferences} == RULES.keys()
    assert {entry[1] for entry in inferences if entry[0] == "axiom"} == AXIOMS.keys()


def test_terms_are_read_with_their_sorts_and_indices():
    entries = [["integer", "c", 0, 1], ["number", "-2/4"], ["<", 3, 4], ["real", "η" * 200]]
    (statement,) = check(with_terms(*entries, given=[2, 5]))
    assert statement.given[1] is (symbol("c", x, 0, integer=True) < parse_formula("-1/2 < 0").args[0])


FORGERIES = [
    ("[]", "not a deltaphi certificate"),
    (forged(format="other"), "not a deltaphi certificate"),
    (forged(version=2), "reads version 1 only"),
    (forged(version=True), "expected an integer"),
    (forged(version=1.0), "expected an integer"),
    (forged(note="ignore the given"), "exactly the keys"),
    (json.dumps({key: value for key, value in VALID.items() if key != "given"}), "exactly the keys"),
    (forged().replace('"given"', '"given": [], "given"'), "a key is repeated"),
    (forged() + "{}", "not valid JSON"),
    (b"\xff\xfe\xfd", "not valid JSON"),
    ("[" * 100_000, "not valid JSON"),
    ("9" * 5000, "not valid JSON"),
    (forged(terms={}), "terms: expected a list"),
    (forged(given="2"), "the statement: expected a list"),
    (forged(given=[]), "claim same: the proof rests on a hypothesis"),
    (forged(given=[-1]), "an earlier term"),
    (forged(given=[3]), "an earlier term"),
    (forged(given=[2.0]), "an earlier term"),
    (forged(claims=[["same", 2, False]]), "an earlier theorem"),
    (forged(claims=[]), "claims nothing"),
    (forged(claims=[["same", 2]]), "expected 3 items"),
    (forged(claims=[["same\n  given false", 2, 0]]), "a claim's name"),
    (forged(claims=[["\x1b[2J", 2, 0]]), "a claim's name"),
    (
        with_terms(["<", 0, 1], claims=[["first", 3, 0], ["same", 2, 0]]),
        "claim first: the proof's conclusion",
    ),
    (forged(inferences=[["restate", 0, 2]]), "inferences[0] (restate): expected the position of an earlier"),
    (forged(inferences=[["Theorem", [], 2]]), "no such rule"),
    (forged(inferences=[["axiom", ["square"]]]), "expected a string"),
    (forged(inferences=[[]]), "begins with a name"),
    (forged(inferences=["assume"]), "begins with a name"),
    (with_terms(["neg", 3]), "terms[3]: expected the position of an earlier term"),
    (with_terms(["bound", 0]), "no such operator"),
    (with_terms(["forall"]), "needs a variable and a body"),
    (with_terms(["real"]), "begins with a name"),
    *[(with_terms(["real", name]), "name of a variable") for name in ("e", "1", "x > 0 or x", "x" * 201)],
    *[
        (with_terms(["number", text]), "an integer or a fraction")
        for text in ("1/0", "1e999999999", "0.5", "1_0", " 1", "1\n", "٣", "nan", "9" * 5000)
    ],
    (with_terms(["number", 0.5]), "expected a string"),
    (with_terms(["number", "9" * 4250]), "number is larger"),
]


@pytest.mark.parametrize(("text", "cause"), FORGERIES, ids=[cause for _, cause in FORGERIES])
def test_a_forged_certificate_is_refused_with_its_cause(text, cause):
    with pytest.raises(Rejected, match=re.escape(cause)):
        check(text)


def test_a_certificate_cut_anywhere_is_refused():
    text = forged()
    for length in range(len(text)):
        with pytest.raises(Rejected, match="not valid JSON"):
            check(text[:length])


def test_a_file_past_the_limit_is_refused_even_if_it_begins_with_a_certificate(tmp_path):
    path = tmp_path / "padded.json"
    path.write_text(forged().ljust(MAX_CERTIFICATE_BYTES))
    assert check_file(path)
    path.write_text(forged().ljust(MAX_CERTIFICATE_BYTES + 1))
    with pytest.raises(Rejected, match="larger than the limit"):
        check_file(path)


def chain(operator, length, width=1, *, first=0):
    """Terms from position 3 on, each made of `width` copies of the one before."""
    return [[operator, *[2 + step if step else first] * width] for step in range(length)]


SMALL_BUT_COSTLY = {
    "doubling": (with_terms(*chain("+", 60, 2)), "term is larger"),
    "nesting": (with_terms(*chain("neg", 2000)), "nested deeper"),
    "squaring a variable": (
        with_terms(*chain("*", 15, 2), [">", 17, 1], inferences=[["assume", 18]]),
        "degree is over",
    ),
    "squaring a number": (
        with_terms(["number", "3"], *chain("*", 18, 2)[1:], [">", 20, 1], inferences=[["assume", 21]]),
        "number is larger",
    ),
    "gigabytes to print": (
        with_terms(["number", "9" * 4000], *chain("+", 6, 14)[1:], [">", 8, 1], given=[2, 9]),
        "more work",
    ),
    "repeated derivatives": (
        with_terms(["^", 0, 0], *[["diff", 3 + step, 0] for step in range(40)], [">", 43, 1], given=[44]),
        "than the limit",
    ),
}


@pytest.mark.parametrize("name", SMALL_BUT_COSTLY)
def test_a_small_certificate_cannot_ask_for_a_huge_computation(name):
    text, cause = SMALL_BUT_COSTLY[name]
    with pytest.raises(Rejected, match=cause):
        check(text)


def test_certify_gives_only_what_the_kernel_replays():
    statement = parse_claim("x^2 >= 0")
    assert check(certify([(statement, rules.axiom("square"))])) == [statement]
    lie = parse_claim("x^2 > 0")
    with pytest.raises(Rejected, match="defined and true"):
        certify([(lie, rules.Theorem([], lie.claim, "axiom", "square"))])


def test_certify_replays_the_steps_that_it_leaves_out():
    main = [(parse_claim("x^2 >= 0"), rules.axiom("square"))]
    assumed, lie = parse_claim("x > 0", ["x > 0"]), parse_claim("x > 0")
    assert certify(main, [(assumed, rules.assume(x > 0))]) == certify(main)
    with pytest.raises(Rejected, match="does not give"):
        certify(main, [(lie, rules.Theorem([], lie.claim, "assume", lie.claim))])


def test_certify_charges_what_a_new_process_would(monkeypatch):
    statement = parse_claim("(a + b + c + 1/p)^6 - (a + b + c + 1/p)^6 == 0 and diff(q^3, q) < 1/q")

    def work():
        spent = []
        for module in (terms, normal, calculus):
            monkeypatch.setattr(module, "spend", spent.append)
        with pytest.raises(Rejected, match="defined and true"):
            certify([(statement, rules.conjoin([]))])
        return sum(spent)

    first = work()
    assert 0.99 * first < work() <= first


def test_certify_refuses_statements_whose_assumptions_differ():
    bare, assumed = parse_claim("x > 0"), parse_claim("x > 0", ["x > 0"])
    with pytest.raises(Rejected, match="something other"):
        certify([(bare, rules.assume(x > 0)), (assumed, rules.assume(x > 0))])
