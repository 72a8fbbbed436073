"""The library's theorems hold as stated, and no longer once a bound is tightened or a hypothesis dropped."""

import gc
import json
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import pytest

from deltaphi.proofs.language import parse_outlines
from deltaphi.proofs.library.shelf import library
from deltaphi.proofs.prover.outlines.steps import StepProof, prove_outline

# For each theorem: a piece of its text, a tighter one that is false, and the first step that then fails.
TIGHTENED = {
    "potential-method": ("- Phi[a] <= ratio*sum", "- Phi[a] < ratio*sum", "show"),
    "srpt": ("let bound = OPT", "let bound = 99/100*OPT", "show"),
    "non-clairvoyant-lower-bound": (
        "feasible and ALG >= (k + 1)/3*OPT",
        "feasible and ALG >= k^2*OPT",
        "show",
    ),
    "round-robin": ("let bound = c*OPT", "let bound = OPT/s", "show"),
    "set-cover": ("let bound = 2*log(m + 1)*OPT", "let bound = 2*log(m)*OPT", "repaired"),
    "softmax-greedy": ("let bound = 1 + log(1", "let bound = 99/100 + log(1", "tracked"),
    "softmax-doubling": ("let bound = 4*allowed", "let bound = 1/2*allowed", "show.targets"),
    "load-balancing-lower-bound": (">= floor(log2(m)) + 1", ">= floor(log2(m)) + 2", "show"),
    "halving": ("let bound = log2(n)", "let bound = log(n)", "show"),
    "weighted-majority": ("let bound = (2 + 2*epsilon)*OPT", "let bound = 3/2*OPT", "show"),
    "randomized-weighted-majority": ("*OPT + log(n)/epsilon", "*OPT + log(n)/(2*epsilon)", "show"),
    "two-experts-lower-bound": ("ALG >= 2*OPT", "ALG >= 201/100*OPT", "show"),
    "multiplicative-weights": ("abs(y[t, k])) + log(n)/eta", "abs(y[t, k])) + log(n)/(2*eta)", "show"),
    "regret": ("<= max(2*sqrt(B*log(n)), 4*log(n))", "<= 2*sqrt(abs(B)*log(n))", "given-best"),
    "covering-lp": ("let bound = OPT/(1 - delta)", "let bound = OPT", "near-optimal"),
    "covering-lp-feasibility": ("implies B < OPT", "implies 2*B < OPT", "refusal"),
    "adaptive-weighted-majority": ("(log(2)*OPT + log(8*n))/log(8/7)", "log(2)*OPT/log(8/7)", "show"),
}

# For each theorem: a hypothesis without which it is false, and the first step that then fails.
DROPPED = {
    "potential-method": ("amortised", "show"),
    "srpt": ("rival-capacity", "busy.compared"),
    "non-clairvoyant-lower-bound": ("capacity", "backlog.each"),
    "round-robin": ("equal-shares", "amortised"),
    "set-cover": ("start", "in-range"),
    "softmax-greedy": ("greedy", "choice.compared"),
    "softmax-doubling": ("refused", "feasible-target-survives"),
    "load-balancing-lower-bound": ("any-choice", "round.outcomes"),
    "halving": ("perfect", "survives"),
    "weighted-majority": ("majority", "total-falls.half"),
    "randomized-weighted-majority": ("expectation", "positive"),
    "two-experts-lower-bound": ("adversary", "always-wrong"),
    "multiplicative-weights": ("losses", "positive"),
    "regret": ("update", "theorem-1"),
    "covering-lp": ("feasible", "still-feasible"),
    "covering-lp-feasibility": ("passed", "covered.weights"),
    "adaptive-weighted-majority": ("majority", "total-falls.half"),
}


@cache
def theorem(name):
    return prove_outline(library().entry(name).outline, theorem, 20).theorem


class Failed(Exception):
    pass


def first_failure(outline, seconds):
    def stop(*fields):
        if not (result := StepProof(*fields)).proved:
            raise Failed(result.name)
        return result

    # One full collection of the suite's heap would use up a step's budget.
    gc.freeze()
    with patch("deltaphi.proofs.prover.outlines.steps.StepProof", stop), pytest.raises(Failed) as failure:
        prove_outline(outline, theorem, seconds)
    return str(failure.value)


def assert_fails_first_at(step, outline):
    # A false step uses up its budget, so that is short. On a slow machine a true one may need the second try.
    assert first_failure(outline, 1.2) == step or first_failure(outline, 10) == step


def without(name, steps):
    return tuple(
        replace(s, citations=tuple(c for c in s.citations if c.name != name), steps=without(name, s.steps))
        for s in steps
    )


def test_the_whole_library_is_proved_and_the_kernel_accepts_its_certificates(deltaphi, tmp_path):
    verified = deltaphi("verify", "--json", "--timeout", 20, "--certificates", tmp_path)
    report = json.loads(verified.stdout)
    assert verified.returncode == 0
    assert {entry["verdict"] for entry in report["theorems"]} == {"proved"}
    assert {entry["name"] for entry in report["theorems"]} >= TIGHTENED.keys()
    assert not any(entry["assumptions"] for entry in report["theorems"])
    assert {entry["verdict"] for entry in report["errata"]} == {"refuted", "undefined"}
    certificates = sorted(tmp_path.glob("*.json"))
    assert len(certificates) == len(report["theorems"])
    assert deltaphi("recheck", *certificates).returncode == 0


@pytest.mark.parametrize("name", TIGHTENED)
def test_a_bound_tightened_past_the_truth_is_not_proved(name):
    right, wrong, step = TIGHTENED[name]
    path = library().entry(name).outline.path
    text = path.read_text()
    start = text.index(f"theorem {name}\n")
    assert right in text[start:]
    outlines = parse_outlines(text[:start] + text[start:].replace(right, wrong, 1), path)
    assert_fails_first_at(step, next(outline for outline in outlines if outline.name == name))


@pytest.mark.parametrize("name", DROPPED)
def test_a_theorem_without_a_needed_hypothesis_is_not_proved(name):
    hypothesis, step = DROPPED[name]
    outline = library().entry(name).outline
    kept = tuple(given for given in outline.given if given.name != hypothesis)
    assert len(kept) == len(outline.given) - 1
    assert_fails_first_at(step, replace(outline, given=kept, steps=without(hypothesis, outline.steps)))
