import pytest

from deltaphi.cli.reporting import report

_MARKUP = """<script>document.title = "run"</script><img src=x> {{ 7*7 }} w[<b>]"""
_PROOFS = f"""
theorem helper
  show x^2 >= 0

# {_MARKUP}
theorem trusting
  trust positive: x > 0
  let gap = x^2 + x
  # Squares first.
  step outer: gap > 0
    step inner: x^2 >= 0
      by helper
  show gap > 0

theorem broken
  given 0 < x < 1
  step outer: x^2 >= x
    step wrong: x >= 1
  show x^2 >= x

theorem detour
  given 0 < x < 1
  step fine: x^2 > 0
  step wrong: x >= 1
  show x^3 > 0
    by wrong

erratum slip
  repair helper
  given -1 <= x <= 2
  show x^2 > 0
"""


@pytest.fixture(scope="session")
def markup():
    return _MARKUP


@pytest.fixture(scope="session")
def page(tmp_path_factory):
    """A user's file, with markup in its name and a comment, beside a theorem and an erratum of ours."""
    path = tmp_path_factory.mktemp("report") / "<i>&mine.proof"
    path.write_text(_PROOFS)
    return report(path, "halving", "logarithm-fact-for-a-gain", jobs=1)


@pytest.fixture(scope="session")
def long_page():
    """Long formulas, with sums, cases and powers, and one that begins with a narrow letter."""
    narrow = "theorem narrow\n  show i != j and i != j + 1 implies (i - j)^2 > 0\n"
    return report("theorem-3.1", "weight-upper-bound", narrow, jobs=1)
