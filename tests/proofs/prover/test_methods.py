"""The example in each method's docstring is proved, and the method has a part in the proof."""

import re
import subprocess
import sys
from functools import partial

import pytest

from deltaphi.proofs.certificates.writing import certify, derivation
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.statement import assumption, obligation
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover import algebra, analysis, goals
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.search import Fact
from deltaphi.proofs.prover.method import first_proof
from deltaphi.proofs.prover.methods import FORMULAS, POLYNOMIALS, REDUCTIONS
from deltaphi.proofs.prover.reasoning.methods import SUMS


def function_of(row):
    return row.run.func if isinstance(row.run, partial) else row.run


def each_function(*tables):
    functions = list(dict.fromkeys(function_of(row) for rows in tables for row in rows))
    names = [f"{function.__module__.rpartition('.')[2]}.{function.__name__}" for function in functions]
    return pytest.mark.parametrize("function", functions, ids=names)


def inferences(function, prove):
    """The inferences of an accepted proof of a function's example."""
    text = " ".join(function.__doc__.partition("Example:")[2].split())
    claim, *lists = re.fullmatch(r"`([^`]+)`(?: given (.+?))?(?: for integer (.+))?\.", text).groups()
    statement = parse_claim(claim, *[re.findall("`([^`]+)`", part or "") for part in lists])
    facts = [rules.assume(assumption(formula)) for formula in statement.given]
    theorem = prove(facts, obligation(statement.claim), Budget(5))
    assert theorem is not None
    certify([(statement, theorem)])
    return set(derivation(theorem))


def watched(rows, function, seen):
    """The rows, with what the function returns passed through `seen`."""

    def watching(row):
        return row._replace(run=lambda *arguments: seen(row.run(*arguments)))

    return [watching(row) if function_of(row) is function else row for row in rows]


def kept(results, result):
    results.append(result)
    return result


@each_function(*FORMULAS.values())
def test_a_method_for_formulas_proves_its_example_alone(function):
    own = [row for rows in FORMULAS.values() for row in rows if function_of(row) is function]
    assert inferences(function, partial(first_proof, own))


@each_function(POLYNOMIALS)
def test_a_method_for_polynomials_proves_its_example(function):
    def is_used(rows):
        signs = []
        used = inferences(function, partial(algebra.prove, watched(rows, function, partial(kept, signs))))
        return used & {vars(sign).get("theorem") for sign in signs if sign}

    # An example that is short enough to read may fall to an earlier method, unless that is held back.
    held_back = [row if function_of(row) is function else row._replace(most=0) for row in POLYNOMIALS]
    assert is_used(POLYNOMIALS) or is_used(held_back)


@each_function(*REDUCTIONS.values())
def test_a_reduction_proves_its_example_when_it_follows_the_free_ones(function):
    theorems = []

    def seen(moves):
        for move in moves:
            yield move._replace(build=lambda *parts, build=move.build: kept(theorems, build(*parts)))

    def promoted(rows):
        return sorted(
            rows, key=lambda row: (row.least > 0, row.least > 0 and function_of(row) is not function)
        )

    table = {op: watched(promoted(rows), function, seen) for op, rows in REDUCTIONS.items()}
    assert inferences(function, partial(analysis.prove, table)) & set(theorems)


@each_function(SUMS)
def test_a_method_for_sums_proves_its_example(function, monkeypatch):
    theorems = []
    rows = watched(SUMS, function, partial(kept, theorems))
    monkeypatch.setattr(goals, "SUMS", sorted(rows, key=lambda row: row in SUMS))
    monkeypatch.setattr(goals, "_WITHOUT_HINTS", goals._REASONING)

    def prove(facts, goal, budget):
        return goals.Prover(budget).prove(goal, [], [Fact.of(fact, 1) for fact in facts])

    assert inferences(function, prove) & set(theorems)


def test_a_claim_without_sums_does_not_load_the_methods_for_them():
    code = (
        "import sys, deltaphi.proofs as p; assert p.check('x^2 >= 0').verdict == 'proved';"
        "sys.exit('deltaphi.proofs.prover.reasoning' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
