from deltaphi.proofs import check, verify
from deltaphi.proofs.audit import audit
from deltaphi.reference import FlowTimeInstance, load_algorithm


def test_a_checked_claim_shows_its_formula_and_witness():
    html = check("eta^2 >= eta", ["0 < eta < 1"])._repr_html_()
    assert "<msup><mi>η</mi><mn>2</mn></msup>" in html and "refuted" in html
    assert "<mfrac>" in html.partition("witness")[2]


def test_a_verification_lists_theorems_and_errata_and_opens_a_failed_proof(tmp_path):
    path = tmp_path / "wrong.proof"
    path.write_text("theorem wrong\n  trust large: x > 1\n  step flipped: x < 1\n  show x > 0\n")
    found = verify(path, "equation-1", jobs=1)
    html = found._repr_html_()
    assert all(word in html for word in ("flipped", "large: x &gt; 1", "one-minus-x", "as printed"))
    assert found.theorems[0]._repr_html_() in html


def test_a_vacuous_claim_shows_the_assumptions_at_fault():
    html = check("x > 0", ["x > 1", "x < 0", "y > 0"])._repr_html_()
    assert "contradict each other" in html and html.count("at fault") == 2


def test_an_audit_shows_its_violations():
    jobs = FlowTimeInstance([0, 1], [5, 1])
    assert "violated" not in audit("srpt", jobs)._repr_html_()
    assert "violated" in audit(load_algorithm("fifo"), jobs, proof="srpt")._repr_html_()
