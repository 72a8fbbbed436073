"""Names are offered and found by the language's own rules of reach. A `§` marks the cursor."""

import json
import re
from pathlib import Path

import pytest

from deltaphi.cli.editor import hovering
from deltaphi.cli.editor.navigation import LINE_WORDS, Navigator
from deltaphi.cli.editor.text import Text
from deltaphi.proofs.language import layout
from deltaphi.proofs.language.calls import CALLABLE
from deltaphi.proofs.library.shelf import library

FILE = """\
# See ![a](b) and <img src=c>
theorem sum-first
  let far = 2
  step inside: true
    let near = 1
  show far > 1 by inside
theorem main
  integer n
  given big: n > rate
  let η = 1/n
  step first: true
    let local = 1
    step hidden: {0}
  obtain some: exists integer k, j in 1..n: k > j
  step second: {1}
    step under: true
    {2}
  step later: true
  show true
theorem below
  show true
"""


def at_cursor(typed, slot):
    written = FILE.format(*[typed if place == slot else "true" for place in range(2)], typed * (slot == 2))
    return Navigator(Text(written.replace("§", "")), Path("t.proof")), written.index("§")


@pytest.mark.parametrize(
    ("typed", "slot", "line"),
    [
        ("true by fir§st", 1, 11),
        ("true by big, summing first§(1)", 1, 11),
        ("true by §under", 1, 16),
        ("by big(1, 2), und§er", 2, 16),
        ("true by sum-§first", 1, 2),
        ("n-§η² > 0", 1, 10),
        ("e§ta > 0", 1, 10),
        ("§n > 0", 1, 8),
        ("§j > 0", 1, 14),
        ("§local > (", 0, 12),
        ("true by sum-first(n = §n)", 1, 8),
        ("true by sum-first(§n = n)", 1, None),
        ("§local > 0", 1, None),
        ("§far > 0", 1, None),
        ("§k > 0", 0, None),
        ("§first > 0", 1, None),
        ("true by §hidden", 1, None),
        ("true by §later", 1, None),
        ("true by §second", 1, None),
        ("true by §below", 1, None),
        ("true # §n", 1, None),
    ],
)
def test_a_name_leads_to_its_definition_if_that_is_in_reach(typed, slot, line):
    navigator, cursor = at_cursor(typed, slot)
    found = navigator.definition(cursor)
    assert (found and found[1].line.number) == line


def test_after_by_come_the_facts_in_reach_and_then_the_theorems():
    navigator, cursor = at_cursor("true by §", 1)
    offered = [name.word for name in navigator.choices(cursor).names]
    assert offered[:5] == ["under", "some", "first", "big", "sum-first"]
    assert set(offered[4:]) == {n for n, block in library().blocks.items() if block.head.keyword == "theorem"}


def test_in_a_formula_come_the_variables():
    navigator, cursor = at_cursor("1 + ra§", 1)
    choices = navigator.choices(cursor)
    assert {name.word for name in choices.names} == {"n", "η", "k", "j"}
    assert (choices.variables, choices.span) == (["rate"], (cursor - 2, cursor))
    assert "log" in choices.keywords and "step" not in choices.keywords


def test_a_theorem_is_shown_without_its_proof_and_with_its_comment_escaped():
    navigator, cursor = at_cursor("true by sum-§first", 1)
    assert hovering.meaning(navigator.definition(cursor)[1]) == [
        "```deltaphi\ntheorem sum-first\n  let far = 2\n  show far > 1\n```",
        r"See \!\[a\](b) and \<img src=c\>",
    ]
    assert hovering.escaped("Say x, y in 1..n. a://b www.c") == r"Say x, y in 1..n. a\://b www\.c"
    assert hovering.fenced("a\n````\nb") == "`````deltaphi\na\n````\nb\n`````"


def test_positions_count_utf16_units():
    text = Text("a\r\n𝑥 + y\n")
    assert (text.position(6), text.offset(1, 5)) == ((1, 5), 6)
    assert (text.offset(1, 99), text.offset(99, 0)) == (7, 8)


def test_the_completions_and_the_grammar_know_the_words_of_the_language():
    words = {*layout._HEADS, *layout.STEPS, *layout._THEOREM_WIDE, *layout._VECTORS, "let", "by"}
    assert set(LINE_WORDS) == words
    folder = Path(__file__).parents[3] / "examples/editor/vscode"
    (listed,) = json.loads((folder / "package.json").read_text())["contributes"]["grammars"]
    grammar = json.loads((folder / listed["path"]).read_text())
    assert grammar["scopeName"] == listed["scopeName"]
    rules = [rule.get("match") or rule["begin"] for rule in grammar["patterns"] if "include" not in rule]
    assert [w for w in [*words, "stepper"] if not any(re.match(r, f"{w} x") for r in rules)] == ["stepper"]
    rules = [rule["match"] for rule in grammar["repository"]["formula"]["patterns"]]
    assert [name for name in CALLABLE if not any(re.match(r, f"{name}(x)") for r in rules)] == []
