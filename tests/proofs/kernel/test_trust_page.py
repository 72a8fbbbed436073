"""docs/trust.md says what the kernel and the library hold."""

import ast
import json
import re
from pathlib import Path

from deltaphi.proofs import kernel
from deltaphi.proofs.kernel import limits
from deltaphi.proofs.kernel.axioms import AXIOMS
from deltaphi.proofs.kernel.certificate import RULES, check
from deltaphi.proofs.kernel.printing import show, show_statement
from deltaphi.proofs.kernel.terms import SIGNATURES
from deltaphi.proofs.library.shelf import library

PAGE = (Path(__file__).parents[3] / "docs" / "trust.md").read_text(encoding="utf-8")


def section(title):
    return PAGE.split(f"\n## {title}\n")[1].split("\n## ")[0]


def table(title):
    """The rows that begin with code, by their first cell."""
    rows = [line[2:-2].split(" | ") for line in section(title).splitlines() if line.startswith("| `")]
    return {first.strip("`"): rest for first, *rest in rows}


def written(shape):
    if isinstance(shape, list):
        return f"[{written(shape[0])}, ...]"
    if isinstance(shape, tuple):
        return f"[{', '.join(map(written, shape))}]"
    return {int: "position", str: "name"}.get(shape, shape)


def lines_of_code(path):
    text = path.read_text(encoding="utf-8")
    bare = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Expr)]
    docstrings = [node for node in bare if isinstance(node.value, ast.Constant)]
    prose = {number for node in docstrings for number in range(node.lineno, node.end_lineno + 1)}
    lines = enumerate(text.splitlines(), 1)
    return sum(number not in prose and line.strip()[:1] not in ("", "#") for number, line in lines)


def test_the_page_lists_every_axiom_as_the_kernel_prints_it():
    assert table("Axioms") == {name: [f"`{show(axiom)}`"] for name, axiom in AXIOMS.items()}


def test_the_page_lists_every_rule_with_its_arguments_and_counterparts():
    rows = table("Rules")
    assert {name: row[0] for name, row in rows.items()} == {
        name: f"`{written(shape)[1:-1]}`" for name, (_, shape) in RULES.items()
    }
    assert all(len(row) == 4 and all(row) for row in rows.values())


def test_the_page_lists_every_operator_of_the_format():
    named = set(re.findall(r"`([^`\s]+)`", section("Certificates")))
    assert SIGNATURES.keys() - {"symbol", "bound"} <= named


def test_the_page_gives_every_limit():
    actual = {name: f"{value:,}" for name, value in vars(limits).items() if name.startswith("MAX_")}
    assert {name: row[0] for name, row in table("Limits").items()} == actual


def test_the_example_certificate_proves_what_the_page_says():
    text = re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1]
    assert json.loads(text)["version"] == 1
    assert f"```\n{show_statement(check(text)[-1])}\n```" in PAGE


def test_the_page_gives_the_size_of_the_kernel():
    stated = int(re.search(r"about\s([\d,]+) lines of code", PAGE)[1].replace(",", ""))
    assert abs(sum(map(lines_of_code, Path(kernel.__file__).parent.glob("*.py"))) - stated) <= 25


def test_the_library_takes_nothing_on_trust_as_the_page_says():
    assert "The library has no `trust` line." in section("Assumptions of the library")
    lines = [line for block in library().blocks.values() for line in block.lines]
    assert {"given", "show"} <= {line.keyword for line in lines}
    assert "trust" not in {line.keyword for line in lines}
