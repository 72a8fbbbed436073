import pytest

from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.library.naming import in_own_names
from deltaphi.proofs.library.shelf import load

LETS = """theorem t
  integer n, t
  let W[s] = sum(i in 1..n: w[s, i])
  let Phi[s] = log(W[s]) - log(w[s, 1])
  show """


@pytest.mark.parametrize(
    "text",
    ["W[t + 1] > 0", "Phi[t + 1] - Phi[t] <= W[1]", "forall s in 1..t: W[s - 1] <= w[s, 2]", "w[t, 1] > 0"],
)
def test_a_formula_gets_its_names_back(text):
    outline = load(LETS + text)[0].outline
    assert show(in_own_names(outline.statement.claim, outline.abbreviations)) == text


def test_a_name_is_found_in_a_sum_that_was_multiplied_out():
    outline = load(LETS + "2*Phi[t + 1] > x")[0].outline
    shown = show(in_own_names(normal(outline.statement.claim), outline.abbreviations))
    assert "Phi[t + 1]" in shown and "log" not in shown
