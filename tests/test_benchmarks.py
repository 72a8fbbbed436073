"""The script that scores other solvers. A fault in it would flatter deltaphi."""

import json
import subprocess
import sys
from pathlib import Path

SOLVERS = Path(__file__).parents[1] / "benchmarks" / "solvers.py"


def test_a_peer_is_scored_by_its_answers(tmp_path):
    labels = [("x^2 + 1 >= 2*x", "true"), ("x^2 >= x", "false"), ("x >= 1", "true")]  # The last one is wrong.
    entries = [
        {"id": claim, "claim": claim, "given": [], "integers": [], "truth": truth} for claim, truth in labels
    ]
    (path := tmp_path / "claims.jsonl").write_text("\n".join(map(json.dumps, entries)))
    line = [sys.executable, SOLVERS, path, "--solver", "z3", "--solver", "sympy", "--timeout", "60"]
    printed = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    assert "| z3 | 2 | 1 |" in printed and "| sympy | 2 | 1 |" in printed
