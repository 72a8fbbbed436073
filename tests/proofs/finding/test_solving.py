import csv
import json
import random
from fractions import Fraction
from pathlib import Path

import pytest

from deltaphi.proofs.claims.stages import decide
from deltaphi.proofs.finding.results import Outcome
from deltaphi.proofs.finding.task import Task
from deltaphi.proofs.kernel.certificate import check_file
from deltaphi.proofs.language import parse_term, read_outlines
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.verdicts import Verdict

TASKS = Path(__file__).parents[3] / "benchmarks" / "find"
CONSTANTS = [json.loads(line) for line in (TASKS / "constants.jsonl").read_text().splitlines()]
POTENTIALS = list(csv.DictReader((TASKS / "answers.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize(
    ("claim", "given", "aim", "integers", "values"),
    [
        ("log(1 + x) >= x - c*x^2", ["x >= -1/2"], "least c", [], {"c": "4*log(2) - 2"}),
        ("log(1 + x) >= x - c*x^2", ["x >= 0"], "least c", [], {"c": "1/2"}),
        ("x/(x + 1) <= c", ["x >= 0"], "least c", [], {"c": "1"}),
        ("1/(1 - x) <= 1 + 2*x", ["0 <= x <= b"], "greatest b", [], {"b": "1/2"}),
        ("x^2 <= 4", ["1 <= x <= b"], "least b", [], {"b": "1"}),
        ("2^n > n^2", ["n >= b"], "least b", ["n", "b"], {"b": "5"}),
        ("r > 1 and r/log(r) <= c", [], "r, least c", [], {"r": "exp(1)", "c": "exp(1)"}),
        ("r > 1 and 1 + 2*r^3/(r - 1) <= c", [], "r, least c", [], {"r": "3/2", "c": "29/2"}),
        ("abs(1 - r*x) <= c", ["1 <= x <= 10"], "r, least c", [], {"r": "2/11", "c": "9/11"}),
        (
            "(if x >= p then x/p else x) <= c",
            ["1 <= x <= 9", "p > 0"],
            "p, least c",
            [],
            {"p": "3", "c": "3"},
        ),
        (
            "(if n < k then n else k + 3) <= c*min(n, 4)",
            ["n >= 1", "k >= 1"],
            "k, least c",
            ["n", "k"],
            {"k": "4", "c": "7/4"},
        ),
        ("sum(i in 1..n: i) <= c*n^2", ["n >= 1"], "least c", ["n"], {"c": "1"}),
    ],
)
def test_the_best_value_is_found_and_shown_sharp(solve, claim, given, aim, integers, values):
    found = solve(claim, given, aim, integers)
    assert (found.verdict, found.values, found.sharp) == (Verdict.PROVED, values, True)
    assert found.bounds.upper - found.bounds.lower < Fraction(1, 10**20)


@pytest.mark.parametrize(
    ("claim", "given", "aim", "values"),
    [
        ("x <= c*y", ["s > 2", "y >= 0", "x <= y + 2*x/s"], "least c", {"c": "s/(s - 2)"}),
        ("r > 0 and s/r + r <= c", ["s > 0"], "r, least c", {"r": "sqrt(s)", "c": "2*sqrt(s)"}),
        ("log(1 + s*x) >= s*x - c*x^2", ["s > 0", "x >= 0"], "least c", {"c": "s^2/2"}),
        ("s*x + 1 - x <= c", ["s > 0", "0 <= x <= 1"], "least c", {"c": "max(s, 1)"}),
    ],
)
def test_a_formula_is_found_and_has_no_bounds(solve, claim, given, aim, values):
    found = solve(claim, given, aim, parameters=["s"])
    assert (found.values, found.sharp, found.bounds) == (values, True, None)


def test_without_a_closed_form_the_bounds_agree_to_ten_digits(solve):
    found = solve("log(1 - x) >= -x - x^2", ["0 <= x <= b"], "greatest b")
    assert (found.verdict, found.sharp) == (Verdict.PROVED, False)
    assert Fraction("0.68380262375202") in found.bounds
    assert found.bounds.lower == Fraction(found.values["b"]) > found.bounds.upper - Fraction(1, 10**11)


@pytest.mark.parametrize(
    ("claim", "given", "aim", "outcome"),
    [
        ("x < c", ["0 <= x <= 1"], "least c", Outcome.NOT_ATTAINED),
        ("r > 0 and 1 + 1/r <= c", [], "r, least c", Outcome.NOT_ATTAINED),
        ("1/(1 - x) > 0", ["0 <= x <= b"], "greatest b", Outcome.NOT_ATTAINED),
        ("log(1 + x) <= x", ["0 <= x <= b"], "greatest b", Outcome.UNBOUNDED),
        ("x^2 <= c*x", ["x >= 0"], "least c", Outcome.IMPOSSIBLE),
        ("x < 0", ["0 <= x <= b"], "greatest b", Outcome.IMPOSSIBLE),
    ],
)
def test_where_no_value_is_best_it_says_why(solve, claim, given, aim, outcome):
    found = solve(claim, given, aim)
    assert (found.outcome, found.sharp) == (outcome, False)
    assert bool(found.values) == (outcome is not Outcome.IMPOSSIBLE)


@pytest.mark.parametrize(
    ("claim", "given", "aim"),
    [("x <= c", ["x <= 10^12"], "least c"), ("x >= 0", ["0 <= b <= x <= 10^12"], "greatest b")],
)
def test_a_best_value_beyond_the_search_is_not_called_missing(solve, claim, given, aim):
    assert solve(claim, given, aim).outcome not in (Outcome.IMPOSSIBLE, Outcome.UNBOUNDED)


def test_hypotheses_that_contradict_each_other_are_called_vacuous(solve):
    found = solve("x <= c", ["x <= 1", "x >= 2"], "least c")
    assert (found.verdict, found.outcome) == (Verdict.VACUOUS, Outcome.UNKNOWN)


def test_a_value_just_past_a_simple_one_is_not_taken_for_it(solve):
    found = solve("x <= c", ["x <= 1 + 1/10^13"], "least c")
    assert found.outcome is not Outcome.NOT_ATTAINED
    assert 1 + Fraction(1, 10**13) in found.bounds


def test_the_certificates_pass_the_kernel(solve, tmp_path):
    found = solve("x*y <= c*(x^2 + 4*y^2)", [], "least c")
    assert found.values == {"c": "1/4"}
    for certificate in (found.certificate, *found.sharpness):
        (tmp_path / "proof.json").write_text(certificate)
        assert check_file(tmp_path / "proof.json")


def _is_proved_past_the_best(task, best, others, seed):
    chance, objective = random.Random(seed), task.aim.objective
    gain = Fraction(chance.randrange(1, 10), 10 ** chance.randrange(2, 9))
    values = {it: parse_term(others[it.value.name]) for it in task.aim.unknowns if it is not objective}
    values[objective] = parse_term(best) - task.sign * gain
    return decide(task.with_values(values), Budget(0.3)).verdict is Verdict.PROVED


@pytest.mark.parametrize("row", CONSTANTS, ids=lambda row: row["id"])
def test_a_constant_moved_past_its_best_value_is_never_proved(task, row):
    direction = "least" if "least" in row else "greatest"
    aim = ", ".join([*row["unknown"], f"{direction} {row[direction]}"])
    asked = task(row["claim"], row["given"], aim, row["integers"], row["parameters"])
    assert not _is_proved_past_the_best(
        asked, row["answer"] or row["approximately"], row["others"], row["id"]
    )


@pytest.mark.parametrize("row", POTENTIALS, ids=lambda row: row["name"])
def test_a_potential_moved_past_its_best_value_is_never_proved(row):
    (outline,) = read_outlines(TASKS / f"{row['name']}.proof")
    others = dict(item.split(" = ") for item in row["others"].split("; "))
    assert not _is_proved_past_the_best(
        Task(outline.statement, outline.find), row["best"], others, row["name"]
    )


def test_constants_whose_values_do_not_matter_come_out_as_zero(solve):
    found = solve("x + a - b <= c and x + b - a <= c", ["0 <= x <= 1"], "a, b, least c")
    assert found.values == {"a": "0", "b": "0", "c": "1"}
