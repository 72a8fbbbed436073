from pathlib import Path

from deltaphi.proofs.finding.outlines import task_of
from deltaphi.proofs.finding.solving import findings
from deltaphi.proofs.finding.trials import ProofFile
from deltaphi.proofs.language.layout import split_blocks
from deltaphi.proofs.library.shelf import load_blocks
from deltaphi.proofs.prover.budget import Budget

PATH = Path(__file__).parents[3] / "examples/tcp/tcp.proof"


def test_the_potential_of_a_rule_by_cases_is_found_though_short_runs_ask_for_less():
    """With the threshold at 3/7 of the fee, four requests force no ratio above 37/12."""
    text = PATH.read_text().replace("request[t] > fee", "request[t] > 3*fee/7")
    text = text.replace("let ratio = 2", "find a, b, least ratio")
    text = text.replace("2*fee - delay[t] else delay[t]", "a*fee - delay[t] else b*delay[t]")
    (entry,) = load_blocks(split_blocks(text, PATH))
    results = findings(
        task_of(entry, entry.outline.find), ProofFile(text, PATH, "balance").attempt, Budget(25)
    )
    found = next(result for result in results if result.verdict == "proved")
    assert (found.values["ratio"], found.values["b"]) == ("10/3", "7/3")
