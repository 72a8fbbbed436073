import json
import os

import pytest

from deltaphi.proofs import verify
from deltaphi.proofs.library import cache, worker

TEXT = """
theorem lemma
  given x > 1
  step half: x/2 > 0
  show x^2 > x
theorem user
  given y > 2
  show y^2 > y
    by lemma(x = y)
"""
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="only a forked worker inherits the fault")


@pytest.fixture
def entries(tmp_path, monkeypatch):
    monkeypatch.setenv("DELTAPHI_CACHE", str(tmp_path))
    return lambda: sorted(tmp_path.glob("proofs/*.json"))


def verdicts(text, **options):
    return [theorem.verdict for theorem in verify(text, jobs=1, timeout=1, **options).theorems]


@needs_fork
def test_only_the_theorem_that_was_edited_is_proved_again(entries, monkeypatch):
    assert verdicts(TEXT) == ["proved", "proved"]
    prove = worker.prove_outline
    monkeypatch.setattr(
        worker, "prove_outline", lambda it, *rest: prove(it, *rest) if it.name == "lemma" else 0 / 0
    )
    assert verdicts("# A remark moves every line.\n" + TEXT.replace("x/2", "x/3")) == ["proved", "proved"]
    assert len(entries()) == 3


def test_a_theorem_from_the_cache_is_reported_as_before(entries):
    assert verify(TEXT, jobs=1).to_json() == verify(TEXT, jobs=1).to_json()


@pytest.mark.parametrize(
    ("right", "wrong", "expected"),
    [("x/2 > 0", "x/2 < 0", ["unknown", "proved"]), ("y^2 > y", "y^2 < y", ["proved", "refuted"])],
)
def test_a_stale_entry_proves_nothing(entries, monkeypatch, right, wrong, expected):
    with monkeypatch.context() as patch:
        patch.setattr(cache.Cache, "_path", lambda it, entry: it._folder / f"{entry.outline.name}.json")
        assert verdicts(TEXT) == ["proved", "proved"]
        assert verdicts(TEXT.replace(right, wrong)) == expected


@pytest.mark.parametrize(
    "damage", [lambda text: text[:50], lambda text: "[1, 2]", lambda text: text.replace("0", "1")]
)
def test_a_damaged_entry_is_replaced(entries, damage):
    verdicts(TEXT)
    for path in entries():
        path.write_text(damaged := damage(path.read_text()))
    assert verdicts(TEXT) == ["proved", "proved"]
    assert path.read_text() != damaged and json.loads(path.read_text())


def test_nothing_is_kept_without_the_cache_and_one_that_cannot_be_written_is_no_error(entries, tmp_path):
    assert verdicts(TEXT, cache=False) == ["proved", "proved"] and not entries()
    (tmp_path / "proofs").write_text("a file")
    assert verdicts(TEXT) == ["proved", "proved"]


def test_the_entries_used_longest_ago_go_first(entries, monkeypatch):
    verdicts(TEXT)
    old, new = entries()
    os.utime(old, (0, 0))
    monkeypatch.setattr(cache, "MAX_BYTES", new.stat().st_size)
    cache.Cache(old.parent, 1).trim()
    assert entries() == [new]
