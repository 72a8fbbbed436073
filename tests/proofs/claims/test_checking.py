import json
import random
import time
from fractions import Fraction
from pathlib import Path

import pytest

from deltaphi.proofs.claims import checking, stages
from deltaphi.proofs.claims.batches import read_batch
from deltaphi.proofs.claims.checking import Claim, check, check_batch
from deltaphi.proofs.kernel import certificate, rules
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.terms import FALSE, make, substitute, symbol
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover import budget
from deltaphi.proofs.prover.budget import Budget
from deltaphi.reference.errors import InputError

AMPLE = 120
FILES = sorted((Path(__file__).parents[3] / "benchmarks").glob("*claims.jsonl"))
LABELLED = [json.loads(line) for path in FILES for line in path.read_text().splitlines()]
BY_ID = {entry["id"]: entry for entry in LABELLED}
VERDICTS = {"true": "proved", "false": "refuted", "undefined": "undefined"}


def claim_of(entry):
    return Claim(entry["claim"], entry["given"], entry["integers"])


def verdicts(claims, timeout=AMPLE):
    return [result.verdict for result in check_batch(claims, timeout=timeout)]


def test_every_false_or_undefined_claim_of_the_benchmark_gets_its_verdict():
    faulty = [entry for entry in LABELLED if entry["truth"] != "true"]
    assert verdicts(map(claim_of, faulty)) == [VERDICTS[entry["truth"]] for entry in faulty]


def test_no_true_claim_in_a_sample_of_the_benchmark_gets_a_wrong_verdict():
    sample = random.Random(0).sample([entry for entry in LABELLED if entry["truth"] == "true"], 30)
    assert set(verdicts(map(claim_of, sample), timeout=2)) <= {"proved", "unknown"}


def test_the_certificate_proves_the_claim_as_parsed():
    result = check("log(x) <= x - 1", ["x > 0"], timeout=AMPLE)
    assert certificate.check(result.certificate) == [parse_claim("log(x) <= x - 1", ["x > 0"])]
    assert result.point == {"x": "1"}


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    [
        ("x == x", ["x < 0", "x > 1"], []),
        ("1/0 > x", ["x^2 < 0"], []),
        ("1 < 2", ["exp(x) < 1 + x"], []),
        ("x > 0", ["log(x) < 1", "x < 0"], []),
        ("n >= 0", ["0 < n < 1"], ["n"]),
    ],
)
def test_contradictory_assumptions_are_vacuous_even_if_the_claim_is_evident(claim, given, integers):
    result = check(claim, given, integers, timeout=AMPLE)
    assert result.verdict == "vacuous"
    assert certificate.check(result.certificate)[0].claim is FALSE


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("sum(i in 1..n: i) == n*(n + 1)/2", "n >= 0"),
        ("sum(k in 1..n: 1/k) <= 1 + log(n)", "n > 0"),
        ("log(n) <= sum(i in 1..2: i)", "1 <= n <= 2"),
    ],
)
def test_a_sum_is_unrolled_or_taken_by_induction_on_its_end(claim, given):
    result = check(claim, [given], ["n"], timeout=AMPLE)
    assert certificate.check(result.certificate) == [parse_claim(claim, [given], ["n"])]


def test_a_prover_that_cheats_gets_no_proved(monkeypatch):
    monkeypatch.setattr(stages.scalar, "prove", lambda facts, goal, budget: rules.assume(goal))
    assert stages.decide(parse_claim("x^2 >= 0"), Budget(0.2)).verdict == "unknown"


@pytest.mark.parametrize(
    ("hang", "crowding"),
    [(lambda: time.sleep(10**6), 1), (lambda: sum(range(10**15)), 10**6)],
    ids=["idle", "busy"],
)
def test_a_search_that_hangs_is_stopped(hang, crowding, monkeypatch):
    monkeypatch.setattr(checking, "decisions", lambda *_: hang())
    monkeypatch.setattr(budget, "_START_SECONDS", 0)
    monkeypatch.setattr(budget, "_CROWDING", crowding)
    result = check("x^2 >= 0", timeout=0.1)
    assert (result.verdict, result.note) == ("unknown", "the time limit was reached")


def test_waiting_for_a_core_does_not_use_up_the_time_limit(monkeypatch):
    def late(*arguments):
        time.sleep(0.3)
        return stages.decisions(*arguments)

    monkeypatch.setattr(checking, "decisions", late)
    assert check("x^2 >= 0", timeout=0.1).verdict == "proved"


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_a_time_limit_must_be_positive(timeout):
    with pytest.raises(InputError, match="time limit"):
        check("1 < 2", timeout=timeout)


def test_a_claim_gets_the_same_answer_in_a_batch_as_alone():
    claims = [claim_of(BY_ID[name]) for name in ("pinsker-2", "chord-4", "x-over-e-2", "amgm3-1")]
    together = list(check_batch(claims, timeout=AMPLE))
    for claim, result in reversed(list(zip(claims, together, strict=True))):
        alone = check(claim.claim, claim.given, claim.integers, timeout=AMPLE)
        assert (alone.verdict, alone.witness, alone.point) == (result.verdict, result.witness, result.point)


def renamed(formulas, variables, chance):
    names = chance.sample(["N", "S", "I", "beta", "gamma", "zeta", "k"], len(variables))
    new = {old: symbol(name, integer=old.integer) for old, name in zip(variables, names, strict=True)}
    return [substitute(formula, new) for formula in formulas]


def moved(formulas, variables, chance):
    (left, right), relation = formulas[0].args, formulas[0].op
    sides = chance.choice([(left - right, 0), (0, right - left), (-right, -left)])
    return [make(relation, *sides), *formulas[1:]]


def scaled(formulas, variables, chance):
    factor = Fraction(chance.randint(2, 9), chance.choice([1, 7, 1000]))
    return [make(formulas[0].op, *[factor * side for side in formulas[0].args]), *formulas[1:]]


def substituted(formulas, variables, chance):
    if not variables:
        return formulas
    old = chance.choice(variables)
    new = chance.choice([old + 1, -old] if old.integer else [old + 1, -old, 2 * old, old / 3 - 1])
    return [substitute(formula, {old: new}) for formula in formulas]


def changed(entry, change, chance):
    statement = parse_claim(entry["claim"], entry["given"], entry["integers"])
    formulas = [statement.claim, *statement.given]
    variables = [symbol(name, integer=whole) for name, whole, _ in sorted(make("and", *formulas).symbols)]
    formulas = change(formulas, variables, chance)
    integers = [known.name for known in make("and", *formulas).symbols if known.integer]
    return Claim(show(formulas[0]), [show(formula) for formula in formulas[1:]], integers)


@pytest.mark.parametrize("change", [renamed, moved, scaled, substituted])
def test_a_harmless_change_keeps_the_verdict(change):
    chance = random.Random(change.__name__)
    sample = chance.sample(LABELLED[:122], 10)
    claims = [changed(entry, change, chance) for entry in sample]
    assert verdicts(claims) == [VERDICTS[entry["truth"]] for entry in sample]


def pushed(formulas, variables, chance):
    (left, right), relation = formulas[0].args, formulas[0].op
    return [make(relation, left + Fraction(-1 if ">" in relation else 1, 10**9), right), *formulas[1:]]


TIGHT = """amgm3-1 nesbitt-1 eta-tuning-4 log-tangent-1 chernoff-1 x-over-e-1 freedman-1 cosh-1 chord-4
compound-1 one-over-e-1 two-power-1 pinsker-1 hoeffding-1 log-sum-1 self-bounding-1 const-golden-1"""


def test_a_tight_claim_pushed_over_its_edge_is_refuted():
    claims = [changed(BY_ID[name], pushed, None) for name in TIGHT.split()]
    assert set(verdicts(claims)) == {"refuted"}


@pytest.mark.parametrize("name", TIGHT.split()[3::4])
def test_the_prover_alone_does_not_prove_a_pushed_claim(name, monkeypatch):
    monkeypatch.setattr(stages, "refute", lambda *_: None)
    assert verdicts([changed(BY_ID[name], pushed, None)], timeout=0.5) == ["unknown"]


@pytest.mark.parametrize("arguments", [(42,), ("x > 0", [1]), ("x > 0", None), (["x > 0"],)])
def test_what_is_not_text_is_refused(arguments):
    with pytest.raises(InputError, match="must be a"):
        check(*arguments)


@pytest.mark.parametrize(
    ("extra", "refused"),
    [
        ({"where": ["x > 1"]}, True),
        ({"Givens": "x > 1", "given": ["x > 0"]}, True),
        ({"side": ["x > 1"]}, True),
        ({"note": "x > 1", "truth": "true", "settled": True}, False),
    ],
)
def test_a_batch_line_with_assumptions_under_another_key_is_refused(tmp_path, extra, refused):
    (tmp_path / "claims.jsonl").write_text(json.dumps({"claim": "x^2 > x"} | extra))
    (line,) = read_batch(tmp_path / "claims.jsonl")
    assert isinstance(line.claim, InputError) is refused
