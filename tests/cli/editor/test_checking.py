"""Each verdict, and each fault in a text, becomes a remark in the right place."""

from pathlib import Path

import pytest

from deltaphi.cli.editor import checking
from deltaphi.cli.editor.checking import Severity
from deltaphi.cli.editor.text import Text
from deltaphi.proofs.library.verifying import verify, verify_entries

ERROR, WARNING, INFORMATION, HINT = Severity


def messages(written, timeout=0.5):
    sent = []
    checking.check(Text(written), Path("/a:1: b.proof"), timeout, sent.append)
    return sent


def assert_remarks(written, *expected):
    """Each is the marked text, the severity, and the beginning of the message."""
    found = sorted(remark for message in messages(written) for remark in message.remarks)
    marked = [(Text(written).plain[slice(*remark.span)], remark.severity) for remark in found]
    assert marked == [one[:2] for one in expected]
    assert [r.message[: len(one[2])] for r, one in zip(found, expected, strict=True)] == [
        e[2] for e in expected
    ]


def test_each_kind_of_failure_is_told_in_its_place():
    assert_remarks(
        """
        theorem hole
          given x >= 0
          show 1/x > 0
        theorem empty
          given x > 1
          given x < 0
          show x == 7
        theorem trusting
          trust big: x > 1
          show x > 0
        erratum holds
          show 1 < 2
          repair trusting
        erratum fails
          show x < 2
          repair trusting
        """,
        ("show 1/x > 0", ERROR, "undefined at x = 0"),
        ("empty", ERROR, "vacuous: "),
        ("given x > 1", ERROR, "this hypothesis helps"),
        ("given x < 0", ERROR, "this hypothesis helps"),
        ("trusting", INFORMATION, "on trust: big: x > 1"),
        ("show 1 < 2", ERROR, "an erratum must fail, but this is proved"),
    )


def test_a_fault_in_one_theorem_leaves_the_others_checked():
    assert_remarks(
        """
        theorem broken
          show x >= )
        theorem needy
          show 1 < 2 by broken
        theorem misspelt
          show 1 < 2 by sum-frist
        theorem unsolved
          find least c
          show 2*x <= x^2 + c
        theorem false-one
          show 2 < 1
        """,
        (")", ERROR, "expected"),
        ("needy", WARNING, "not checked: it needs a theorem that has an error, on line 3"),
        ("show 1 < 2 by sum-frist", ERROR, "no hypothesis, earlier step or theorem within reach is named"),
        ("unsolved", WARNING, "not checked: unsolved has constants to find"),
        ("show 2 < 1", ERROR, "false as it stands"),
    )


@pytest.mark.parametrize(
    ("written", "marked", "cause"),
    [
        ("", "", "the file holds no theorem"),
        ("\ufeffhello\n", "hello", "expected 'theorem NAME'"),
        ("theorem t\r  given x > 0\r", "theorem", "t has no 'show' line"),
        ("theorem t\n  show x >", "show x >", "expected"),
        ("theorem t\n  trust x > 0\n  show x > 0", "x", "expected a name and a colon"),
    ],
)
def test_a_text_that_does_not_parse_is_an_error_at_its_place(written, marked, cause):
    assert_remarks(written, (marked, ERROR, cause))


def test_a_reading_has_the_sorts_of_its_variables():
    parsed = messages("theorem t\n  integer n\n  show 2n + |x| >= 2n")[0]
    assert parsed.readings[3] == ("2*n + abs(x) >= 2*n", ["n"], ["x"])


def test_an_open_step_is_a_warning_once_it_has_had_the_full_time(monkeypatch):
    monkeypatch.setattr(checking, "_GLANCE_SECONDS", 0.03)
    fermat = "integer a, b, c\n  given a >= 1 and b >= 1\n  show a^5 + b^5 != c^5"
    _, *told = messages(f"theorem bad\n  show 1 < 0\ntheorem hard\n  {fermat}\n", timeout=0.06)
    counts = [(message.name, message.final, len(message.remarks)) for message in told]
    assert counts == [("bad", True, 1), ("hard", False, 0), ("hard", True, 1)]
    (warning,) = told[-1].remarks
    assert warning.severity is WARNING
    assert warning.message.startswith("not proved: no proof was found of ") and "c^5" in warning.message


def test_a_kept_proof_is_replayed_without_a_glance(monkeypatch, tmp_path):
    monkeypatch.setenv("DELTAPHI_CACHE", str(tmp_path))
    written, passes = "theorem kept\n  show 1 < 2\n", []
    assert verify(written, timeout=5).passed

    def spy(entries, timeout, each):
        passes.append((timeout, [entry.outline.name for entry in entries]))
        verify_entries(entries, timeout=timeout, each=each)

    monkeypatch.setattr(checking, "verify_entries", spy)
    messages(f"{written}theorem new\n  show 2 < 3\n", timeout=5)
    assert passes == [(0.5, ["new"]), (5, ["kept"])]
